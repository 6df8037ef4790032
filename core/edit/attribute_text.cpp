#include "core/edit/attribute_text.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace opscope {
namespace {

bool namesElementType(std::string_view attribute) {
    return attribute == "to" || attribute == "dtype" || attribute == "output_dtype";
}

template <typename Item>
std::optional<Item> parseItem(std::string_view text) {
    text = trimmed(text);
    if constexpr (std::is_same_v<Item, std::string>) {
        const bool isQuoted =
            text.size() > 1 && text.front() == text.back() && (text.front() == '\'' || text.front() == '"');
        return std::string(isQuoted ? text.substr(1, text.size() - 2) : text);
    } else {
        if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false"))
            return equalIgnoringCase(text, "true") ? 1 : 0;
        text.remove_prefix(text.starts_with('+') ? 1 : 0);
        // Attributes hold floats in 32 bits.
        std::conditional_t<std::is_integral_v<Item>, Item, float> number{};
        const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
        return read.ec == std::errc() && read.ptr == text.data() + text.size() ? std::optional<Item>(number)
                                                                               : std::nullopt;
    }
}

template <typename Item>
std::optional<std::vector<Item>> parseList(std::string_view text) {
    if (text.size() > 1 &&
        ((text.front() == '[' && text.back() == ']') || (text.front() == '(' && text.back() == ')')))
        text = trimmed(text.substr(1, text.size() - 2));
    const char separator = text.find(',') == std::string_view::npos ? ' ' : ',';
    std::vector<Item> items;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        const std::optional<Item> item = parseItem<Item>(text.substr(0, end));
        if (!item)
            return std::nullopt;
        items.push_back(*item);
        text = trimmed(text.substr(std::min(end + 1, text.size())));
    }
    return items;
}

} // namespace

std::string kindText(std::optional<AttributeKind> kind) {
    constexpr std::array texts{"a whole number",          "a number",          "a word",
                               "a list of whole numbers", "a list of numbers", "a list of words"};
    return kind ? texts.at(static_cast<std::size_t>(*kind)) : "a number, a word or a list";
}

std::string spellAttribute(const Attribute* attribute) {
    if (const auto* reference =
            attribute != nullptr ? std::get_if<Attribute::Reference>(&attribute->data) : nullptr)
        return '@' + reference->name;
    const auto* scalars = attribute != nullptr ? std::get_if<std::vector<Scalar>>(&attribute->data) : nullptr;
    std::vector<std::string> items;
    for (const Scalar& scalar : scalars != nullptr ? std::span(*scalars) : std::span<const Scalar>()) {
        if (const auto* whole = std::get_if<std::int64_t>(&scalar)) {
            const bool isType = namesElementType(attribute->name) && *whole > 0 && *whole < 256;
            const std::string_view type =
                isType ? elementTypeName(elementTypeFromOnnx(static_cast<int>(*whole))) : "";
            items.push_back(type.empty() ? std::to_string(*whole) : std::string(type));
        } else {
            const auto* real = std::get_if<double>(&scalar);
            items.push_back(real != nullptr ? fmt::to_string(static_cast<float>(*real))
                                            : std::get<std::string>(scalar));
        }
    }
    return scalars != nullptr && attribute->isList ? fmt::format("[{}]", fmt::join(items, ", "))
                                                   : fmt::to_string(fmt::join(items, ""));
}

std::optional<NewAttribute> parseAttribute(const std::string& name, std::string_view text,
                                           std::optional<AttributeKind> kind) {
    using enum AttributeKind;
    const auto named = [&](const auto& value) {
        return value ? std::optional(NewAttribute{name, *value}) : std::nullopt;
    };
    if (!kind) {
        const bool isList = text.starts_with('[') || text.starts_with('(');
        for (const AttributeKind guess :
             isList ? std::array{Ints, Floats, Strings} : std::array{Int, Float, String}) {
            if (std::optional<NewAttribute> parsed = parseAttribute(name, text, guess))
                return parsed;
        }
    }
    if (const ElementType type = elementTypeNamed(text);
        kind == Int && namesElementType(name) && type != ElementType::Unknown)
        return NewAttribute{name, static_cast<std::int64_t>(type)};
    switch (kind.value_or(Other)) {
    case Int: return named(parseItem<std::int64_t>(text));
    case Float: return named(parseItem<double>(text));
    case String: return named(parseItem<std::string>(text));
    case Ints: return named(parseList<std::int64_t>(text));
    case Floats: return named(parseList<double>(text));
    case Strings: return named(parseList<std::string>(text));
    default: return std::nullopt;
    }
}

} // namespace opscope
