#pragma once

#include "core/base/control.h"
#include "core/onnx/data_file.h"

#include <variant>

/// The reverse of skimming: tensor data goes back into a serialized model without passing through memory
/// whole.
namespace opscope {

/// A file's contents, in order.
class FileContents {
public:
    void add(std::string bytes);
    void add(FileSpan span);
    void add(FileContents others);

    std::uint64_t size() const { return size_; }
    /// It stops once `file` has failed, and leaves that for the caller to report.
    Result<void> write(std::ostream& file, const Control& control) const;

private:
    std::vector<std::variant<std::string, FileSpan>> stretches_;
    std::uint64_t size_ = 0;
};

/// The data field of one tensor.
struct Insert {
    std::uint32_t fieldNumber = 0;
    FileSpan span;
};

/// What a tensor's skippedDataField has to hold for splice() to put an insert in its place.
std::string insertMark(std::size_t index);

FileContents splice(std::string_view structure, std::span<const Insert> inserts);

} // namespace opscope
