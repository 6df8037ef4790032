#include "app/options/size_options.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <fmt/format.h>

namespace opscope {

Result<StatedTypes> parseStatedTypes(std::span<const std::string> entries, std::string_view flag) {
    StatedTypes stated;
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.rfind('=');
        if (equals == std::string::npos)
            return failure(
                fmt::format("{} takes NAME=TYPE, as in x=float32[1,3], not '{}'", flag, printable(entry)));
        const Result<ValueType> type = parseValueType(entry.substr(equals + 1));
        if (!type)
            return failure(fmt::format("in {}, {}", flag, type.error().message));
        stated[entry.substr(0, equals)] = *type;
    }
    return stated;
}

Result<Given> SizeOptions::given() const {
    DimensionSizes parsed;
    for (const std::string_view entry : sizes) {
        const std::size_t equals = entry.rfind('=');
        const std::string_view digits =
            equals == std::string_view::npos ? "" : trimmed(entry.substr(equals + 1));
        std::int64_t size = -1;
        const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), size);
        if (size < 0 || read.ptr != digits.data() + digits.size())
            return failure(fmt::format("--dim takes NAME=N with a whole number N, as in batch=1, not '{}'",
                                       printable(entry)));
        parsed[std::string(trimmed(entry.substr(0, equals)))] = size;
    }
    return parseStatedTypes(inputs, "--input").map([&](const StatedTypes& types) {
        return Given{parsed, types};
    });
}

void addSizeOptions(CLI::App& command, SizeOptions& options) {
    command.add_option("--dim", options.sizes, "The size of a free dimension, as in batch=1")
        ->allow_extra_args(false)
        ->option_text("NAME=N")
        ->group("Sizes");
    command.add_option("--input", options.inputs, "The type of an input, as in x=float32[1,3,224,224]")
        ->allow_extra_args(false)
        ->option_text("NAME=TYPE")
        ->group("Sizes");
}

} // namespace opscope
