#include "core/explain/examiner.h"

#include "core/explain/miss_wording.h"
#include "core/graph/display.h"
#include "core/match/datum_operations.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

/// Whether the text says what it is, so that there is no need to tell.
bool isSpelledOut(const Expr& expr) {
    constexpr std::array kinds{ExprKind::Literal, ExprKind::List, ExprKind::Set, ExprKind::Negate,
                               ExprKind::Arithmetic};
    return std::ranges::count(kinds, expr.kind) > 0 && std::ranges::all_of(expr.operands, isSpelledOut);
}

bool isTypeTest(const Expr& expr) {
    return expr.kind == ExprKind::Types || (expr.kind == ExprKind::Not && isTypeTest(expr.operands.front()));
}

} // namespace

/// One way down from a predicate to its culprit. `wanted` is the truth that a part ought to have had.
class Examiner::Descent {
public:
    Descent(Examiner& examiner, Arity arity, const Subjects& subjects, bool blamesFailure)
        : examiner_(examiner), arity_(arity), subjects_(subjects), blamesFailure_(blamesFailure) {}

    Culprit into(const Expr& expr, bool wanted) {
        if (const std::string* reason = reasonOf(expr); reason != nullptr && wanted) {
            Culprit culprit = into(expr.operands.front(), wanted);
            culprit.phrase += fmt::format(" ({})", *reason);
            return culprit;
        }
        if (expr.kind == ExprKind::Not || expr.kind == ExprKind::Named)
            return into(expr.operands.front(), wanted == (expr.kind == ExprKind::Named));
        if (expr.kind == (wanted ? ExprKind::And : ExprKind::Or)) {
            const auto last = expr.operands.end() - 1;
            return into(*std::find_if(expr.operands.begin(), last,
                                      [&](const Expr& operand) { return !is(operand, wanted); }),
                        wanted);
        }
        if (expr.kind == ExprKind::And || expr.kind == ExprKind::Or) {
            if (const Expr* closest = closestAlternative(expr, wanted))
                return into(*closest, wanted);
        }
        const std::optional<Expr> link = wanted ? brokenLink(expr) : std::nullopt;
        noteFacts(expr, link ? &*link : nullptr);
        return {&expr,
                fmt::format("“{}”{}{}", textOf(link ? *link : expr, wanted != blamesFailure_),
                            facts_.empty() ? "" : ", as ", fmt::join(facts_, " and ")),
                tellsName_};
    }

private:
    bool is(const Expr& expr, bool wanted) {
        return examiner_.truthOf(expr, subjects_) == opscope::truthOf(wanted);
    }

    std::string textOf(const Expr& expr, bool isNegated = false) const {
        const Expr negation{.kind = ExprKind::Not,
                            .operands = isNegated ? std::vector{expr} : std::vector<Expr>()};
        return shortened(printPredicate(isNegated ? negation : expr, arity_));
    }

    /// Any operand would have done, and none does. Null if none is closer and together they are short.
    const Expr* closestAlternative(const Expr& junction, bool wanted) {
        const auto closenessOf = [&](const Expr& operand) {
            if (operand.kind != (wanted ? ExprKind::And : ExprKind::Or))
                return isTypeTest(operand) ? 0.0 : 0.1;
            // What follows a first condition that fails is about other nodes.
            if (!is(operand.operands.front(), wanted))
                return -1.0;
            const auto held =
                std::ranges::count_if(operand.operands, [&](const Expr& part) { return is(part, wanted); });
            return 0.1 + static_cast<double>(held) / static_cast<double>(operand.operands.size());
        };
        std::vector<double> closeness;
        std::ranges::transform(junction.operands, std::back_inserter(closeness), closenessOf);
        const auto best = std::ranges::max_element(closeness);
        constexpr std::size_t shortText = 50;
        if (std::ranges::count(closeness, *best) == std::ssize(closeness) &&
            printPredicate(junction, arity_).size() <= shortText)
            return nullptr;
        return &junction.operands[static_cast<std::size_t>(best - closeness.begin())];
    }

    /// Of a chain such as `1 < a <= 3`, the first comparison that does not hold.
    std::optional<Expr> brokenLink(const Expr& chain) const {
        if (chain.kind != ExprKind::Compare || chain.operations.size() < 2)
            return std::nullopt;
        for (std::size_t place = 0; place < chain.operations.size(); ++place) {
            Expr link = chain;
            link.operations = {chain.operations[place]};
            link.operands = {chain.operands[place], chain.operands[place + 1]};
            if (!Predicate(examiner_.model_, link, examiner_.labels_, examiner_.reading_)(subjects_))
                return link;
        }
        return std::nullopt;
    }

    /// With a `link`, only those that it speaks of.
    void noteFacts(const Expr& expr, const Expr* link = nullptr) {
        const auto calls = [&](Function function) {
            return expr.kind == ExprKind::Call && expr.function == function;
        };
        if (expr.kind == ExprKind::And || expr.kind == ExprKind::Or || expr.kind == ExprKind::Not) {
            for (const Expr& operand : expr.operands)
                noteFacts(operand);
        } else if (expr.kind == ExprKind::Compare || calls(Function::StartsWith) ||
                   calls(Function::EndsWith) || calls(Function::Known) || calls(Function::BroadcastsTo)) {
            for (const Expr& operand : expr.operands) {
                if (link == nullptr || std::ranges::count(link->operands, operand) > 0)
                    noteValue(operand, calls(Function::BroadcastsTo));
            }
        } else if (expr.kind != ExprKind::Types) {
            // That a condition which fails is False goes without saying.
            Scratch scratch;
            if (examiner_.ready(expr).evaluate(subjects_, scratch).as<bool>() == nullptr)
                noteValue(expr, false);
        }
    }

    void noteValue(const Expr& expr, bool byShape) {
        if (isSpelledOut(expr) || meaningOf(expr).kind == ExprKind::Answer)
            return;
        Scratch scratch;
        const Model& model = examiner_.model_;
        const Datum datum = examiner_.ready(expr).evaluate(subjects_, scratch);
        std::string value = datumText(model, datum, scratch);
        if (const auto* id = datum.as<ValueId>(); id != nullptr && byShape)
            value = model[*id].type.shape ? shapeText(model[*id].type) : "of unknown shape";
        else if (id != nullptr || datum.as<NodeId>() != nullptr || expr.field == "name" ||
                 expr.field == "scope" || expr.field == "id")
            tellsName_ = true;
        std::string fact = textOf(expr) + " is " + shortened(value);
        if (std::ranges::count(facts_, fact) == 0)
            facts_.push_back(std::move(fact));
    }

    Examiner& examiner_;
    Arity arity_;
    const Subjects& subjects_;
    /// Whether the phrase is to name a condition that fails, or one that holds.
    bool blamesFailure_;
    std::vector<std::string> facts_;
    bool tellsName_ = false;
};

Culprit Examiner::whyFalse(const Expr& predicate, Arity arity, const Subjects& subjects) {
    return Descent(*this, arity, subjects, true).into(predicate, true);
}

Culprit Examiner::whyTrue(const Expr& predicate, Arity arity, const Subjects& subjects) {
    return Descent(*this, arity, subjects, false).into(predicate, false);
}

bool Examiner::failsNarrowly(const Expr& predicate, const Node& node) {
    const std::span<const Expr> conditions = conjunctsOf(predicate);
    const auto fails = [&](const Expr& condition) { return !ready(condition)(node); };
    return conditions.size() > 1 && !fails(conditions.front()) &&
           std::ranges::count_if(conditions.subspan(1), fails) == 1;
}

const Predicate& Examiner::ready(const Expr& expr) {
    return ready_.try_emplace(&expr, model_, expr, labels_, reading_).first->second;
}

Truth Examiner::truthOf(const Expr& expr, const Subjects& subjects) {
    Scratch scratch;
    return truthiness(ready(expr).evaluate(subjects, scratch), scratch);
}

} // namespace opscope
