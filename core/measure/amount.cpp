#include "core/measure/amount.h"

#include "core/algebra/size_text.h"
#include "core/base/phrases.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace opscope {
namespace {

std::string markedIfPartial(const Amount& amount, const std::string& text) {
    if (amount.unknownTerms == 0)
        return text;
    return amount.known == 0 ? "unknown" : "≥ " + text;
}

std::string roundedCount(std::int64_t count, std::string_view gap) {
    constexpr std::array units{"", "k", "M", "G", "T", "P", "E"};
    auto number = static_cast<double>(count);
    std::size_t unit = 0;
    for (; number >= 999.5; ++unit)
        number /= 1000;
    return fmt::format("{:.3g}{}{}", number, unit > 0 ? gap : "", units.at(unit));
}

/// The leading terms of a long formula, which are those of the highest degree.
std::string abridged(std::string formula) {
    constexpr std::size_t longest = 90;
    if (formula.size() <= longest)
        return formula;
    const auto lastBefore = [&](std::string_view sign) { return formula.rfind(sign, longest) + 1; };
    const std::size_t end = std::max({lastBefore(" + "), lastBefore(" - "), lastBefore(", ")});
    if (end == 0)
        return formula;
    formula.resize(formula[end - 1] == ',' ? end : end + 1);
    const auto open = std::ranges::count(formula, '(') - std::ranges::count(formula, ')');
    return formula + " …" + std::string(static_cast<std::size_t>(open), ')');
}

} // namespace

void Amount::add(const Size& term) {
    if (const Size sum = known + term; sum.known())
        known = sum;
    else
        ++unknownTerms;
}

double Amount::magnitude() const {
    const std::optional<std::int64_t> value =
        evaluate(known, [](std::uint32_t /*symbol*/) { return Size(64); }).number();
    return value ? static_cast<double>(*value) : std::numeric_limits<double>::max();
}

Amount largestOf(std::span<const Amount> amounts) {
    // With the likely winners first, most of the others drop out at once.
    std::vector<std::pair<double, const Amount*>> ranked;
    Amount largest;
    for (const Amount& amount : amounts) {
        ranked.emplace_back(amount.magnitude(), &amount);
        largest.unknownTerms = std::max(largest.unknownTerms, amount.unknownTerms);
    }
    std::ranges::stable_sort(ranked, std::greater<>(), &std::pair<double, const Amount*>::first);
    Sizes sizes;
    for (const auto& entry : ranked)
        sizes.push_back(entry.second->known);
    if (sizes.empty())
        return largest;
    const Size all = maximumOf(sizes);
    return all.known() ? Amount{all, largest.unknownTerms} : Amount{sizes.front(), largest.unknownTerms + 1};
}

std::string amountText(const Amount& amount, Unit unit) {
    const std::int64_t number = amount.known.number().value_or(0);
    if (amount.known.isNumber())
        return markedIfPartial(amount, unit == Unit::Bytes ? sizeText(static_cast<std::uint64_t>(number))
                                                           : roundedCount(number, " "));
    const std::string formula =
        abridged(readableText(amount.known, [](std::int64_t factor) { return roundedCount(factor, ""); }));
    return markedIfPartial(amount, unit == Unit::Bytes ? formula + " bytes" : formula);
}

std::string exactText(const Amount& amount) {
    return markedIfPartial(amount, amount.known.isNumber() ? groupedDigits(textOf(amount.known))
                                                           : textOf(amount.known));
}

} // namespace opscope
