#include "core/rules/ledger.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace opscope {

Size Ledger::add(Symbol symbol, std::int64_t least, bool isNumbered) {
    const std::string stem = symbol.name;
    if (isNumbered || names_.contains(stem)) {
        std::uint32_t& number = nextNumbers_.try_emplace(stem, isNumbered ? 1 : 2).first->second;
        do
            symbol.name = stem + (isNumbered ? "" : "_") + std::to_string(number++);
        while (names_.contains(symbol.name));
    }
    names_.insert(symbol.name);
    symbol.size = Size::symbol(symbol.name, symbolCount(), least);
    return symbols.emplace_back(std::move(symbol)).size;
}

Size Ledger::addInputSymbol(const std::string& wanted, ValueId input, std::size_t axis, bool isUnnamed) {
    ++inputSymbolCount_;
    return add({wanted.empty() ? "d" : wanted, input, axis, isUnnamed}, leastInputSize, wanted.empty());
}

Size Ledger::addSymbol(const Model& model, const Node& maker, ValueId value, std::size_t axis) {
    if (!value)
        return {};
    // The symbols of a trial pass are dropped again, and should use up no names that are shown.
    if (reach == Reach::Never)
        return add({"n", value, axis}, 0, true);
    if (const std::string name = nameForAxis(model[value], axis); !name.empty())
        return add({name, value, axis}, 0, false);
    const std::string type = maker.type() == "NonMaxSuppression" ? "nms" : asciiLower(maker.type());
    return add({isIdentifier(type + '1') ? type : "n", value, axis}, 0, true);
}

void Ledger::dropSymbolsFrom(std::uint32_t index) {
    for (; symbols.size() > index; symbols.pop_back())
        names_.erase(symbols.back().name);
}

bool Ledger::isNewAssumption(const std::string& subject) {
    return reach != Reach::Never && subjects_.insert(subject).second;
}

void Ledger::assume(const std::string& sentence) {
    if (isNewAssumption(sentence))
        assumptions.push_back(sentence);
}

void Ledger::note(ShapeFault fault) {
    const bool counts = reach == Reach::Certain || fault.kind == ShapeFault::Kind::IdleMisfit ||
                        (reach == Reach::Possible && fault.kind != ShapeFault::Kind::Restriction);
    if (counts && places_.emplace(fault.kind, fault.node, fault.value).second)
        faults.push_back(std::move(fault));
}

bool Ledger::affords(std::size_t elements) {
    if (elements <= fewElements)
        return true;
    const bool isLeft = elements <= elementsLeft_;
    elementsLeft_ -= std::min(elements, elementsLeft_);
    return isLeft;
}

bool isIdentifier(std::string_view name) {
    static const RE2 word(R"([\p{L}_][\p{L}\p{Nd}_]*)");
    // Python has to be able to evaluate an expression.
    static const std::set<std::string_view> reserved{
        "False",    "None",   "True",   "and",  "as",     "assert", "async",   "await",    "break", "class",
        "continue", "def",    "del",    "elif", "else",   "except", "finally", "for",      "from",  "global",
        "if",       "import", "in",     "is",   "lambda", "max",    "min",     "nonlocal", "not",   "or",
        "pass",     "raise",  "return", "try",  "while",  "with",   "yield"};
    return RE2::FullMatch(re2::StringPiece(name.data(), name.size()), word) && !reserved.contains(name);
}

std::string nameForAxis(const Value& value, std::size_t axis) {
    constexpr std::size_t longest = 14;
    const std::string name = fmt::format("{}_{}", value.name.substr(0, longest), axis);
    return value.name.size() <= longest && isIdentifier(name) ? name : std::string();
}

} // namespace opscope
