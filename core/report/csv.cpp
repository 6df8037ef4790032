#include "core/report/csv.h"

#include "core/base/text.h"

namespace opscope {
namespace {

bool looksLikeFormula(std::string_view text) {
    return trimmed(text).find_first_of("=+-@") == 0;
}

} // namespace

std::string csvCell(std::string_view bytes) {
    // Line breaks are kept, unless a reader that splits rows at one would then see a formula.
    std::string text;
    for (std::size_t end = 0; end != std::string_view::npos;) {
        end = bytes.find('\n');
        text += printable(bytes.substr(0, end));
        if (end != std::string_view::npos) {
            bytes.remove_prefix(end + 1);
            text += looksLikeFormula(bytes.substr(0, bytes.find('\n'))) ? "\\n" : "\n";
        }
    }
    if (looksLikeFormula(text))
        text.insert(0, 1, '\'');
    if (text.find_first_of(",\"\r\n") == std::string::npos)
        return text;
    std::string cell = "\"";
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

} // namespace opscope
