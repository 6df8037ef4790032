#include "core/base/text.h"
#include "core/graph/operator_classes.h"
#include "core/query/expressions.h"
#include "core/query/printer.h"
#include "core/suggest/features.h"
#include "core/suggest/trial.h"
#include "core/suggest/type_edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

/// A feature's values at one place; nothing stands for an unknown one.
using Values = std::vector<std::optional<Expr>>;

std::optional<double> numberIn(const Expr& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value.literal))
        return static_cast<double>(*integer);
    const auto* real = std::get_if<double>(&value.literal);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

Expr setOf(std::vector<Expr> items) {
    return {.kind = Expr::Kind::Set, .sort = Sort::List, .operands = std::move(items), .height = 2};
}

TypeList typesIn(const std::vector<Expr>& strings) {
    TypeList types;
    for (const Expr& string : strings)
        types.push_back(std::get<std::string>(string.literal));
    return types;
}

class Narrower {
public:
    Narrower(const Trial& trial, std::span<const Mark> marks)
        : trial_(trial),
          base_(trial.candidate()),
          model_(trial.answer().model()),
          slots_(slotsOf(base_.query)) {
        for (std::size_t place = 0; place < marks.size(); ++place) {
            if (!trial.finds(place))
                continue;
            Witness witness = trial.witnessOf(marks[place]);
            // A long path or chain repeats itself, and each idea is run anyway.
            constexpr std::size_t mostSamples = 32;
            for (std::vector<Subjects>& asked : witness.bySlot)
                asked.resize(std::min(asked.size(), mostSamples));
            (marks[place].isWanted ? wanted_ : unwanted_).push_back(std::move(witness));
        }
    }

    std::vector<Candidate> candidates() {
        for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
            // The root's own piece says the same as `where`, and says it in its place.
            const auto* find = base_.query.as<FindQuery>();
            if (slots_[slot].kind != Slot::Kind::Where || !find->pattern.isPlainOperator())
                addConditionsIn(slot);
        }
        addClauses();
        std::ranges::stable_sort(ideas_, {}, [](const Idea& idea) {
            return std::pair(-static_cast<std::ptrdiff_t>(idea.ridCount), idea.cost);
        });
        constexpr std::size_t mostTried = 12;
        std::vector<Candidate> made;
        for (const Idea& idea : std::span(ideas_).first(std::min(ideas_.size(), mostTried)))
            made.push_back(idea.make());
        return made;
    }

private:
    struct Idea {
        /// How many unwanted places it should drop, going by their witnesses.
        std::size_t ridCount = 0;
        int cost = 0;
        std::function<Candidate()> make;
    };

    void addConditionsIn(std::size_t slot) {
        std::vector<Subjects> samples;
        for (const Witness& witness : unwanted_)
            samples.insert(samples.end(), witness.bySlot[slot].begin(), witness.bySlot[slot].end());
        if (samples.empty())
            return;
        for (const Witness& witness : wanted_)
            samples.insert(samples.end(), witness.bySlot[slot].begin(), witness.bySlot[slot].end());
        const Expr condition = conditionIn(base_.query, slots_[slot]);
        const bool hasTypes = listsTypes(conjunctsOf(condition).front(), slots_[slot].arity);
        for (const NodeFeature& feature : featuresFor(model_, slots_[slot], samples, base_.query.lets)) {
            // Where types are listed, a shorter list says it better than a class does.
            if (!hasTypes || classOfField(feature.expr.field) == nullptr)
                addConditionsOn(slot, feature, hasTypes);
        }
    }

    void addConditionsOn(std::size_t slot, const NodeFeature& feature, bool hasTypes) {
        const Predicate read(model_, feature.expr, {}, trial_.reading());
        std::vector<Expr> kept;
        for (const Witness& witness : wanted_) {
            for (const Subjects& subjects : witness.bySlot[slot]) {
                std::optional<Expr> value = valueOf(read, subjects);
                if (!value)
                    return;
                if (std::ranges::count(kept, *value) == 0)
                    kept.push_back(std::move(*value));
            }
        }
        std::vector<Values> others;
        std::vector<Expr> banned;
        for (const Witness& witness : unwanted_) {
            Values& values = others.emplace_back();
            for (const Subjects& subjects : witness.bySlot[slot]) {
                const std::optional<Expr>& value = values.emplace_back(valueOf(read, subjects));
                if (value && std::ranges::count(kept, *value) == 0 && std::ranges::count(banned, *value) == 0)
                    banned.push_back(*value);
            }
        }
        if (!feature.isOwnType) {
            addComparisons(slot, feature, kept, banned, others);
            return;
        }
        addTypeBans(slot, banned, others);
        if (!kept.empty() && !hasTypes)
            addCondition(slot, anyOfTypes(typesIn(kept), slots_[slot].arity), static_cast<int>(kept.size()),
                         others, isAmong(kept));
    }

    using Test = std::function<bool(const Expr& value)>;

    static Test isAmong(const std::vector<Expr>& values, bool wanted = true) {
        return [&values, wanted](const Expr& value) {
            return (std::ranges::count(values, value) > 0) == wanted;
        };
    }

    void add(const std::vector<Values>& others, const Test& passes, int cost,
             std::function<Candidate()> make) {
        const auto ridCount = std::ranges::count_if(others, [&](const Values& values) {
            return std::ranges::any_of(
                values, [&](const std::optional<Expr>& value) { return !value || !passes(*value); });
        });
        if (ridCount > 0)
            ideas_.push_back({static_cast<std::size_t>(ridCount), cost, std::move(make)});
    }

    void addTypeBans(std::size_t slot, const std::vector<Expr>& banned, const std::vector<Values>& others) {
        const auto addBan = [&](const std::vector<Expr>& types, int cost) {
            add(others, isAmong(types, false), cost, [this, slot, cost, names = typesIn(types)] {
                const Slot& at = slots_[slot];
                Candidate next = base_.changed(
                    fmt::format("{}: {} {}", at.title, at.keepsOut() ? "+" : "no", fmt::join(names, ", ")),
                    cost);
                setCondition(next.query, at, withoutTypes(conditionIn(next.query, at), names, at.arity));
                return next;
            });
        };
        for (const Expr& type : banned)
            addBan({type}, 1);
        if (banned.size() > 1)
            addBan(banned, static_cast<int>(banned.size()));
    }

    void addComparisons(std::size_t slot, const NodeFeature& feature, const std::vector<Expr>& kept,
                        const std::vector<Expr>& banned, const std::vector<Values>& others) {
        const auto compared = [&](Operation operation, Expr value, int moreCost, const Test& passes) {
            addCondition(slot, comparisonOf(feature.expr, operation, std::move(value)),
                         feature.cost + moreCost, others, passes);
        };
        if (feature.expr.sort == Sort::Boolean) {
            for (const bool truth : {true, false}) {
                const std::vector<Expr> allowed{literalOf(truth)};
                if (std::ranges::all_of(kept, isAmong(allowed)))
                    addCondition(slot, truth ? feature.expr : negationOf(feature.expr), feature.cost, others,
                                 isAmong(allowed));
            }
            return;
        }
        constexpr std::size_t longestSet = 3;
        if (kept.size() == 1)
            compared(Operation::Equal, kept.front(), 0, isAmong(kept));
        else if (!kept.empty() && kept.size() <= longestSet)
            compared(Operation::In, setOf(kept), static_cast<int>(kept.size()), isAmong(kept));
        for (const Expr& value : banned)
            compared(Operation::NotEqual, value, 1, [&](const Expr& other) { return other != value; });
        if (banned.size() > 1 && banned.size() <= longestSet)
            compared(Operation::NotIn, setOf(banned), static_cast<int>(banned.size()) + 1,
                     isAmong(banned, false));
        if (kept.size() < 2 ||
            !std::ranges::all_of(kept, [](const Expr& value) { return numberIn(value).has_value(); }))
            return;
        const auto [least, greatest] = std::ranges::minmax(kept, {}, numberIn);
        compared(Operation::GreaterEqual, least, 1,
                 [bound = numberIn(least)](const Expr& value) { return numberIn(value) >= bound; });
        compared(Operation::LessEqual, greatest, 1,
                 [bound = numberIn(greatest)](const Expr& value) { return numberIn(value) <= bound; });
    }

    void addCondition(std::size_t slot, const Expr& condition, int cost, const std::vector<Values>& others,
                      const Test& passes) {
        add(others, passes, cost, [this, slot, condition, cost] {
            const Slot& at = slots_[slot];
            Candidate next = base_.changed(
                fmt::format("{}: {} {}", at.title, at.keepsOut() ? "+" : "only",
                            printPredicate(at.keepsOut() ? negationOf(condition) : condition, at.arity)),
                cost);
            setCondition(next.query, at,
                         junctionOf(Expr::Kind::And, listOf(conditionIn(next.query, at), condition)));
            return next;
        });
    }

    template <typename Form>
    void addClause(const std::string& change, int cost, const std::function<void(Form&)>& edit,
                   std::size_t ridCount) {
        if (ridCount == 0)
            return;
        ideas_.push_back({ridCount, cost, [this, change, cost, edit] {
                              Candidate next = base_.changed(change, cost);
                              edit(std::get<Form>(next.query.form));
                              return next;
                          }});
    }

    std::size_t countUnwanted(std::size_t shortest, std::size_t longest) const {
        return static_cast<std::size_t>(std::ranges::count_if(unwanted_, [&](const Witness& witness) {
            return witness.length < shortest || witness.length > longest;
        }));
    }

    void addClauses() {
        // What these three do cannot be read from a witness, so each is taken to drop all.
        const std::size_t all = unwanted_.size();
        const Query& query = base_.query;
        if (const auto* find = query.as<FindQuery>()) {
            addClause<FindQuery>(
                "Add contained", 2, [](FindQuery& form) { form.contained = true; },
                find->contained ? 0 : all);
            addClause<FindQuery>(
                "Add greedy", 2, [](FindQuery& form) { form.greedy = true; }, find->greedy ? 0 : all);
        } else if (const auto* graph = query.as<GraphQuery>()) {
            addClause<GraphQuery>(
                "Add exclusive", 2, [](GraphQuery& form) { form.exclusive = true; },
                graph->exclusive ? 0 : all);
        }
        if (wanted_.empty())
            return;
        const auto shortest =
            static_cast<std::uint32_t>(std::ranges::min(wanted_, {}, &Witness::length).length);
        const auto longest =
            static_cast<std::uint32_t>(std::ranges::max(wanted_, {}, &Witness::length).length);
        if (query.kind() == QueryKind::Repeat) {
            addClause<RepeatQuery>(
                "At least " + counted(shortest, "cell"), 2,
                [=](RepeatQuery& form) { form.fewestCells = shortest; }, countUnwanted(shortest, noIndex));
        } else if (query.kind() == QueryKind::Walk) {
            addClause<WalkQuery>(
                "Paths of at least " + counted(shortest, "node"), 3,
                [=](WalkQuery& form) { form.minLength = shortest; }, countUnwanted(shortest, noIndex));
            addClause<WalkQuery>(
                "Paths of at most " + counted(longest, "node"), 3,
                [=](WalkQuery& form) { form.maxLength = longest; }, countUnwanted(0, longest));
            if (!query.walk().via)
                addVias();
        }
    }

    void addVias() {
        constexpr std::size_t relay = 1;
        const auto passesType = [](const std::string& type) {
            return [&type](const Witness& witness) {
                return std::ranges::any_of(witness.bySlot[relay],
                                           [&](const Subjects& step) { return step.y->type() == type; });
            };
        };
        TypeList tried;
        for (const Subjects& step : wanted_.front().bySlot[relay]) {
            const std::string& type = step.y->type();
            if (std::ranges::count(tried, type) > 0 || !std::ranges::all_of(wanted_, passesType(type)))
                continue;
            tried.push_back(type);
            addClause<WalkQuery>(
                "Via " + type, 2, [type](WalkQuery& form) { form.via = anyOfTypes({type}, Arity::Node); },
                unwanted_.size() -
                    static_cast<std::size_t>(std::ranges::count_if(unwanted_, passesType(type))));
        }
    }

    const Trial& trial_;
    const Candidate& base_;
    const Model& model_;
    std::vector<Slot> slots_;
    std::vector<Witness> wanted_;
    std::vector<Witness> unwanted_;
    std::vector<Idea> ideas_;
};

} // namespace

std::vector<Candidate> narrowingsFor(const Trial& trial, std::span<const Mark> marks) {
    return Narrower(trial, marks).candidates();
}

} // namespace opscope
