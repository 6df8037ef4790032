#include "core/onnx_worker/one_line.h"

#include "core/base/text.h"

#include <sstream>

namespace opscope {

std::string oneLine(const std::string& message) {
    std::istringstream words(message);
    std::string line;
    for (std::string word; words >> word;)
        line += (line.empty() ? "" : " ") + word;
    constexpr std::size_t longest = 400;
    return printable(line.size() > longest ? line.substr(0, longest) + "..." : line);
}

} // namespace opscope
