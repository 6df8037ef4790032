#include "app/transform_commands.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>

namespace opscope {

SaveOptions WritingOptions::applyTo(SaveOptions usual) const {
    if (weights)
        usual.weights = *weights == "external" ? WeightPlace::External : WeightPlace::Inside;
    return usual;
}

Result<StatedTypes> WritingOptions::statedTypes() const {
    StatedTypes stated;
    for (const std::string& entry : types) {
        const std::size_t equals = entry.rfind('=');
        if (equals == std::string::npos)
            return failure(
                fmt::format("--type takes NAME=TYPE, as in x=float32[1,3], not '{}'", printable(entry)));
        const Result<ValueType> type = parseValueType(entry.substr(equals + 1));
        if (!type)
            return failure("in --type, " + type.error().message);
        stated[entry.substr(0, equals)] = *type;
    }
    return stated;
}

void warnOfAll(Report& report, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings)
        report.warn(warning);
}

std::string filesText(const Saved& saved) {
    std::string text;
    for (const std::filesystem::path& file : saved.files)
        text += (text.empty() ? "" : " and ") + printable(file.string());
    return fmt::format("{} ({})", text, sizeText(saved.bytes));
}

} // namespace opscope
