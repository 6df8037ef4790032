#include "core/explain/pattern_accounts.h"

#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

using Kind = Pattern::Kind;

constexpr std::size_t mostWanted = 4;

void collectWanted(const PatternPart& part, std::vector<std::string>& wanted) {
    const auto add = [&](std::string text) {
        if (wanted.size() < mostWanted && std::ranges::count(wanted, text) == 0)
            wanted.push_back(std::move(text));
    };
    const Pattern& syntax = *part.syntax;
    if (syntax.isPlainOperator()) {
        for (const TypeName& type : syntax.types)
            add(type.type);
        if (syntax.types.empty())
            add("an operator");
    } else if (syntax.kind == Kind::Not) {
        add("anything but " + shortened(printPattern(syntax.operands.front())));
    } else if (syntax.kind == Kind::Number) {
        add(printLiteral(syntax.number));
    } else if (syntax.kind == Kind::Any && !syntax.label.empty()) {
        add("$" + syntax.label);
    } else if (part.operands.empty()) {
        add(syntax.kind == Kind::Constant ? "a constant"
                                          : (syntax.kind == Kind::Input ? "a graph input" : "a value"));
    } else {
        // Definitions can refer to each other so often that visiting every use would take exponential time.
        for (const PatternPart* operand : part.operands) {
            const std::size_t before = wanted.size();
            collectWanted(*operand, wanted);
            if (wanted.size() == before)
                break;
        }
    }
}

std::string wantedAt(const PatternPart& part) {
    std::vector<std::string> wanted;
    collectWanted(part, wanted);
    if (wanted.size() == mostWanted)
        wanted.back() = "the like";
    if (wanted.size() < 2)
        return wanted.empty() ? "something else" : wanted.front();
    return fmt::format("{} or {}", fmt::join(wanted.begin(), wanted.end() - 1, ", "), wanted.back());
}

class Narrator {
public:
    Narrator(const Inquiry& inquiry, const CompiledPattern& pattern, Examiner& examiner,
             const Attempt& attempt, NodeId root)
        : inquiry_(inquiry),
          model_(inquiry.model),
          pattern_(pattern),
          examiner_(examiner),
          attempt_(attempt),
          syntax_(*attempt.part->syntax),
          root_(root),
          found_(attempt.value && model_[attempt.value].producer ? &model_[model_[attempt.value].producer]
                                                                 : nullptr) {}

    Account account() const {
        switch (attempt_.fault) {
        case Fault::Guard: return guard();
        case Fault::InputCount: return inputCount();
        case Fault::LabelClash:
            return {fmt::format("{} is {}, but ${} is already {}", place(),
                                quotedName(model_[attempt_.value].name), syntax_.label,
                                quotedName(model_[attempt_.bindings[attempt_.part->label]].name)),
                    syntax_.origin, std::nullopt, place()};
        case Fault::Swapped: return swapped();
        default:
            return {fmt::format("{} is {}{}, where the pattern wants {}", place(),
                                valuePhrase(model_, attempt_.value), strictRemark(),
                                wantedAt(attempt_.fault == Fault::Other ? *attempt_.entry : *attempt_.part)),
                    headOf(syntax_), edit()};
        }
    }

    Account clause(const std::optional<Leak>& leak) const {
        const FindQuery& query = *pattern_.query().as<FindQuery>();
        const Node& root = model_[root_];
        if (!leak) {
            const Culprit culprit =
                examiner_.whyFalse(*query.where, Arity::Match, {&root, &root, {}, attempt_.bindings});
            return blaming("The pattern matches, but fails", culprit,
                           withoutCondition(inquiry_, *query.where, culprit)
                               .value_or(TextEdit{"Drop “where”", query.whereClause, ""}));
        }
        return {fmt::format("{}'s output is also {}, so this match is not contained",
                            model_[model_[leak->value].producer].type(),
                            leak->reader ? "read by " + model_[leak->reader].type() : "a graph output"),
                query.containedClause, TextEdit{"Drop “contained”", query.containedClause, ""}};
    }

private:
    static TextRange headOf(const Pattern& pattern) {
        return pattern.isPlainOperator() ? pattern.head : pattern.origin;
    }

    std::string place() const {
        const Use& reader = attempt_.reader;
        return reader.node ? fmt::format("{}'s input {}", model_[reader.node].type(), reader.slot)
                           : "The root";
    }

    /// Why a rule's stricter reading refuses a value that a search would take; empty if it does not.
    std::string strictRemark() const {
        const Strictness strictness = pattern_.reading().strictness;
        if (attempt_.value && model_[attempt_.value].tensor &&
            elementsOf(model_, attempt_.value, strictness) == nullptr)
            return " but can be given another value";
        return strictness.types && found_ != nullptr && !found_->op->isOnnx() ? " that is not ONNX's" : "";
    }

    std::optional<TextEdit> edit() const {
        const std::string_view whole = inquiry_.textOf(syntax_.origin);
        if (attempt_.fault == Fault::Interposed) {
            return TextEdit{
                fmt::format("Allow {} there: {}?(…)", withArticle(found_->type()), found_->type()),
                syntax_.origin, fmt::format("{}?({})", spelledType(*found_), whole)};
        }
        if (attempt_.fault == Fault::Missing) {
            const std::string summary = fmt::format("Make {} optional", printTypes(syntax_.types));
            if (syntax_.operands.size() == 1)
                return TextEdit{summary, syntax_.head, fmt::format("{}?", inquiry_.textOf(syntax_.head))};
            return TextEdit{
                summary, syntax_.origin,
                fmt::format("({} | {})", whole, inquiry_.textOf(syntax_.operands[attempt_.operand].origin))};
        }
        if (syntax_.kind == Kind::Number && attempt_.value && model_[attempt_.value].isConstant)
            return TextEdit{"Allow any constant there", syntax_.origin,
                            syntax_.label.empty() ? "const" : "$" + syntax_.label + ":const"};
        if (syntax_.kind != Kind::Operator || found_ == nullptr || syntax_.types.empty())
            return std::nullopt;
        std::vector<TypeName> types = syntax_.types;
        types.push_back({{}, found_->type(), {}});
        return TextEdit{"Allow " + printTypes(types),
                        {syntax_.head.begin, syntax_.guard ? syntax_.guardClause.begin : syntax_.head.end},
                        printTypes(types)};
    }

    Account guard() const {
        const std::string subject = syntax_.kind == Kind::Operator ? found_->type() : place();
        if (!syntax_.guard)
            return {subject + " fails its guard"};
        const Culprit culprit = examiner_.whyFalse(*syntax_.guard, Arity::Guard,
                                                   {found_, nullptr, attempt_.value, attempt_.bindings});
        return blaming(subject + " fails", culprit,
                       withoutCondition(inquiry_, *syntax_.guard, culprit)
                           .value_or(TextEdit{"Drop the guard", syntax_.guardClause, ""}));
    }

    Account swapped() const {
        const std::uint32_t first = attempt_.operand;
        const std::uint32_t second = attempt_.otherOperand;
        Account account{fmt::format("{}'s inputs {} and {} are in the other order: {}, then {}",
                                    found_->type(), first, second, valuePhrase(model_, found_->inputs[first]),
                                    valuePhrase(model_, found_->inputs[second])),
                        syntax_.origin};
        const TextRange left = syntax_.operands[first].origin;
        const TextRange right = syntax_.operands[second].origin;
        const std::string turned =
            fmt::format("{}{}{}", inquiry_.textOf(right), inquiry_.textOf({left.end, right.begin}),
                        inquiry_.textOf(left));
        if (inquiry_.answer.count() == 0) {
            account.edit = {"Swap the two inputs", {left.begin, right.end}, turned};
            return account;
        }
        // A swap would lose the matches that there are.
        account.edit = {"Allow either order", syntax_.origin,
                        fmt::format("({} | {}{}{})", inquiry_.textOf(syntax_.origin),
                                    inquiry_.textOf({syntax_.origin.begin, left.begin}), turned,
                                    inquiry_.textOf({right.end, syntax_.origin.end}))};
        return account;
    }

    Account inputCount() const {
        const std::size_t count = countedInputs(*found_).size();
        Account account{
            fmt::format("{} has {}, where the pattern wants {}{}", found_->type(), counted(count, "input"),
                        attempt_.part->lastRest == noIndex ? "" : "at least ", attempt_.part->fixedInputs),
            syntax_.head};
        if (count > attempt_.part->fixedInputs && !syntax_.operands.empty()) {
            const TextRange last = syntax_.operands.back().origin;
            account.edit = {"Allow further inputs: …", last, fmt::format("{}, ...", inquiry_.textOf(last))};
        }
        return account;
    }

    const Inquiry& inquiry_;
    const Model& model_;
    const CompiledPattern& pattern_;
    Examiner& examiner_;
    const Attempt& attempt_;
    const Pattern& syntax_;
    NodeId root_;
    const Node* found_;
};

} // namespace

Account accountOf(const Inquiry& inquiry, const CompiledPattern& pattern, Examiner& examiner,
                  const Attempt& attempt, NodeId root, std::optional<Leak> leak) {
    const Narrator narrator(inquiry, pattern, examiner, attempt, root);
    return attempt.fault == Fault::Clause ? narrator.clause(leak) : narrator.account();
}

} // namespace opscope
