#include "core/io/weight_file.h"

#include "core/base/input_file.h"
#include "core/base/text.h"

namespace opscope {

Result<std::string> WeightFile::read(std::uint64_t offset, std::uint64_t size) const {
    const std::string name = printable(path_.filename().string());
    Result<std::ifstream> file = openInputFile(path_);
    if (!file)
        return failure(name + ": " + file.error().message);
    std::string bytes(size, '\0');
    file->seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(size));
    if (!*file || stampOf(path_) != stamp_)
        return failure(name + " has changed since the model was opened");
    return bytes;
}

} // namespace opscope
