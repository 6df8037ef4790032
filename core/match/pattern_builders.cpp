#include "core/match/pattern_builders.h"

#include "core/base/text.h"

namespace opscope::pattern {
namespace {

using Kind = Pattern::Kind;

Pattern run(std::string_view types, Pattern::Count count, Pattern inner) {
    Pattern pattern = op(types, {std::move(inner)});
    pattern.count = count;
    return pattern;
}

} // namespace

Pattern any() {
    return {};
}

Pattern rest() {
    return {.kind = Kind::Rest};
}

Pattern constant() {
    return {.kind = Kind::Constant};
}

Pattern input() {
    return {.kind = Kind::Input};
}

Pattern number(double value) {
    return {.kind = Kind::Number, .number = value};
}

Pattern named(std::string name) {
    return {.kind = Kind::Named, .name = std::move(name)};
}

Pattern label(std::string name, Pattern inner) {
    Pattern pattern = inner.label.empty() ? std::move(inner) : either({std::move(inner)});
    pattern.label = std::move(name);
    return pattern;
}

Pattern op(std::string_view types) {
    Pattern pattern{.kind = Kind::Operator};
    while (!types.empty()) {
        const std::string_view listed = types.substr(0, types.find('|'));
        types.remove_prefix(std::min(listed.size() + 1, types.size()));
        const std::string type(trimmed(listed));
        const std::size_t colons = type.find("::");
        pattern.types.push_back(colons == std::string::npos
                                    ? TypeName{{}, type, {}}
                                    : TypeName{type.substr(0, colons), type.substr(colons + 2), {}});
    }
    return pattern;
}

Pattern op(std::string_view types, std::vector<Pattern> inputs) {
    Pattern pattern = op(types);
    pattern.listsInputs = true;
    pattern.operands = std::move(inputs);
    return pattern;
}

Pattern maybe(std::string_view types, Pattern inner) {
    return run(types, Pattern::Count::Optional, std::move(inner));
}

Pattern anyNumberOf(std::string_view types, Pattern inner) {
    return run(types, Pattern::Count::AnyNumber, std::move(inner));
}

Pattern either(std::vector<Pattern> alternatives) {
    if (alternatives.empty())
        return anythingBut(any());
    return {.kind = Kind::Either, .operands = std::move(alternatives)};
}

Pattern anythingBut(Pattern inner) {
    return {.kind = Kind::Not, .operands = {std::move(inner)}};
}

Pattern guarded(Pattern inner, std::function<bool(const Value&)> test) {
    Pattern pattern = inner.test ? either({std::move(inner)}) : std::move(inner);
    pattern.test = std::make_shared<const std::function<bool(const Value&)>>(std::move(test));
    return pattern;
}

} // namespace opscope::pattern
