#include "app/cli/writing_options.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <CLI/CLI.hpp>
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

void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    command.add_option("-o,--output", options.output, output)->type_name(kind)->required();
    command.add_option("--weights", options.weights, "In the model, or in a .data file beside it")
        ->transform(CLI::IsMember({"inside", "external"}, CLI::ignore_case))
        ->option_text("inside|external");
}

void addTypeOption(CLI::App& command, WritingOptions& options) {
    command
        .add_option("--type", options.types, "The type of an input or output, where it cannot be inferred")
        ->allow_extra_args(false)
        ->option_text("NAME=TYPE");
}

std::string filesText(const Saved& saved) {
    std::string text;
    for (const std::filesystem::path& file : saved.files)
        text += (text.empty() ? "" : " and ") + printable(file.string());
    return fmt::format("{} ({})", text, sizeText(saved.bytes));
}

} // namespace opscope
