#include "core/explain/explain.h"
#include "core/explain/miss_wording.h"
#include "core/query/expressions.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/suggest/features.h"
#include "core/suggest/routes.h"
#include "core/suggest/trial.h"
#include "core/suggest/type_edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

/// What is done about a condition that fails.
enum class Remedy : std::uint8_t { Stretch, Drop };

/// Changes a candidate until each of its slots lets pass what a witness asks of it.
class Admitter {
public:
    Admitter(const Trial& seen, Candidate base, Remedy remedy)
        : seen_(seen), model_(seen.answer().model()), made_(std::move(base)), remedy_(remedy) {}

    Candidate admit(const Witness& witness) {
        const std::vector<Slot> slots = slotsOf(made_.query);
        for (std::size_t place = 0; place < slots.size(); ++place) {
            slot_ = slots[place];
            addedTypes_.clear();
            Expr condition = conditionIn(made_.query, slot_);
            const Expr before = condition;
            Predicate passes = compiled(condition);
            for (const Subjects& subjects : witness.bySlot[place]) {
                if (passes(subjects))
                    continue;
                condition = widened(condition, subjects);
                passes = compiled(condition);
            }
            if (!addedTypes_.empty())
                note(fmt::format("{} {}", slot_.keepsOut() ? "no" : "+", fmt::join(addedTypes_, ", ")),
                     static_cast<int>(addedTypes_.size()));
            if (condition != before)
                setCondition(made_.query, slot_, std::move(condition));
        }
        return std::move(made_);
    }

private:
    Predicate compiled(const Expr& expr) const { return {model_, expr, seen_.labels(), seen_.reading()}; }

    void note(const std::string& change, int cost) {
        made_.changes.push_back(slot_.title + ": " + change);
        made_.cost += cost;
    }

    Expr widened(const Expr& condition, const Subjects& subjects) {
        const Node* node = slot_.isOfValue ? nullptr : bareNodeOf(subjects, slot_.arity);
        std::vector<Expr> parts;
        for (const Expr& part : conjunctsOf(condition)) {
            if (compiled(part)(subjects)) {
                parts.push_back(part);
                continue;
            }
            const bool isAboutType = listsTypes(part, slot_.arity) ||
                                     listsTypes(negationOf(part), slot_.arity) ||
                                     part.literal == Literal(false);
            std::optional<Expr> wider =
                remedy_ == Remedy::Stretch && !isAboutType ? stretched(part, subjects) : std::nullopt;
            if (wider) {
                note(printPredicate(*wider, slot_.arity), 2);
                parts.push_back(std::move(*wider));
            } else if (node != nullptr &&
                       (isAboutType || (remedy_ == Remedy::Stretch && &part == &condition))) {
                parts.push_back(withTypes(part, {node->type()}, slot_.arity));
                addedTypes_.push_back(node->type());
            } else {
                note("drop " + printPredicate(slot_.keepsOut() ? negationOf(part) : part, slot_.arity), 2);
            }
        }
        return junctionOf(Expr::Kind::And, std::move(parts));
    }

    /// A comparison with a literal, made just wide enough.
    std::optional<Expr> stretched(const Expr& comparison, const Subjects& subjects) const {
        using enum Operation;
        if (comparison.kind != Expr::Kind::Compare || comparison.operations.size() != 1)
            return std::nullopt;
        const Expr& left = comparison.operands[0];
        const Expr& right = comparison.operands[1];
        const Operation operation = comparison.operations[0];
        std::optional<Expr> actual = valueOf(compiled(left), subjects);
        const bool isList = right.kind == Expr::Kind::List || right.kind == Expr::Kind::Set;
        if (!actual || left.kind == Expr::Kind::Literal || (right.kind != Expr::Kind::Literal && !isList))
            return std::nullopt;
        if (operation >= Less && operation <= GreaterEqual)
            return comparisonOf(left, operation <= LessEqual ? LessEqual : GreaterEqual, std::move(*actual));
        if (operation != Equal && (operation != In || !isList))
            return std::nullopt;
        Expr values{.kind = Expr::Kind::Set,
                    .sort = Sort::List,
                    .operands = operation == In ? right.operands : listOf(right)};
        values.operands.push_back(std::move(*actual));
        return comparisonOf(left, In, std::move(values));
    }

    const Trial& seen_;
    const Model& model_;
    Candidate made_;
    Remedy remedy_;
    Slot slot_;
    TypeList addedTypes_;
};

class WideningSearch {
public:
    WideningSearch(const Trial& trial, const Mark& missing, const Runner& run, const Control& control)
        : trial_(trial),
          base_(trial.candidate()),
          model_(trial.answer().model()),
          missing_(missing),
          run_(run),
          control_(control) {}

    std::vector<Candidate> candidates() {
        const std::vector<Candidate> bases = withFewerClauses();
        made_ = {bases.begin() + 1, bases.end()};
        if (base_.query.kind() == QueryKind::Walk) {
            addRoutes(bases.back());
        } else {
            addLoosenedSlots(bases.back());
            addFixOfNearMiss();
            addAsPiece();
        }
        std::ranges::stable_sort(
            made_, {}, [](const Candidate& one) { return std::pair(one.changes.size(), one.cost); });
        constexpr std::size_t mostTried = 10;
        made_.resize(std::min(made_.size(), mostTried));
        return std::move(made_);
    }

private:
    /// The candidate as it is, then without each clause that narrows it, and last without all of them.
    std::vector<Candidate> withFewerClauses() const {
        std::vector<Candidate> bases{base_};
        Candidate withNone = base_;
        const auto drop = [&]<typename Form, typename Clause>(Clause Form::* clause, const char* name) {
            const Form* form = base_.query.as<Form>();
            if (form == nullptr || form->*clause == Form().*clause)
                return;
            bases.push_back(base_.changed(std::string("Drop ") + name, 2));
            withNone = withNone.changed(bases.back().changes.back(), 2);
            for (Candidate* without : {&bases.back(), &withNone})
                std::get<Form>(without->query.form).*clause = Form().*clause;
        };
        drop(&WalkQuery::via, "via");
        drop(&WalkQuery::minLength, "the least length");
        drop(&WalkQuery::maxLength, "the greatest length");
        drop(&FindQuery::contained, "contained");
        drop(&FindQuery::greedy, "greedy");
        drop(&GraphQuery::exclusive, "exclusive");
        drop(&RepeatQuery::fewestCells, "min");
        drop(&RepeatQuery::same, "same");
        drop(&SearchQuery::stop, "stop");
        drop(&SearchQuery::exclude, "exclude");
        if (bases.size() > 2)
            bases.push_back(std::move(withNone));
        return bases;
    }

    void addAdmitting(const Trial& seen, const Witness& witness, const Candidate& barest) {
        for (const Candidate* from : {&base_, &barest}) {
            for (const Remedy remedy : {Remedy::Stretch, Remedy::Drop}) {
                Candidate wider = Admitter(seen, *from, remedy).admit(witness);
                if (wider.changes.size() > base_.changes.size() &&
                    std::ranges::count(made_, wider.changes, &Candidate::changes) == 0)
                    made_.push_back(std::move(wider));
            }
        }
    }

    void addRoutes(const Candidate& barest) {
        const WalkQuery& walk = base_.query.walk();
        const std::vector<Path> routes =
            missing_.isWhole
                ? std::vector<Path>{missing_.nodes}
                : routesThrough(model_, rulesOf(model_, walk, trial_.reading()), missing_.nodes.front());
        for (const Path& route : routes)
            addAdmitting(trial_, witnessOfPath(model_, base_.query, route), barest);
        if (walk.end) {
            Candidate& other =
                made_.emplace_back(base_.changed(walk.greedy ? "Drop greedy" : "Add greedy", 2));
            std::get<WalkQuery>(other.query.form).greedy = !walk.greedy;
        }
    }

    /// Takes conditions away to see how the place would then match, and admits that match.
    void addLoosenedSlots(const Candidate& barest) {
        const std::vector<Slot> slots = slotsOf(base_.query);
        const auto tryLooser = [&](const Candidate& looser) {
            const std::optional<Trial> seen = run_(looser);
            const bool finds = seen && isFound(seen->answer(), looser.query, missing_);
            if (finds)
                addAdmitting(*seen, seen->witnessOf(missing_), barest);
            return finds;
        };
        Candidate typesAlone = barest;
        for (const Slot& slot : slots) {
            std::vector<Expr> kept;
            const Expr condition = conditionIn(barest.query, slot);
            std::ranges::copy_if(conjunctsOf(condition), std::back_inserter(kept), [&](const Expr& part) {
                return listsTypes(part, slot.arity) || slot.kind == Slot::Kind::From;
            });
            setCondition(typesAlone.query, slot, junctionOf(Expr::Kind::And, std::move(kept)));
        }
        if (typesAlone.query.form != base_.query.form && tryLooser(typesAlone))
            return;
        if (base_.query.kind() == QueryKind::Search) {
            Witness asRoot{.bySlot = std::vector<std::vector<Subjects>>(slots.size())};
            const Node* node = &model_[missing_.nodes.front()];
            asRoot.bySlot.front().push_back({node, node});
            addAdmitting(trial_, asRoot, base_);
            return;
        }
        Candidate shapeAlone = typesAlone;
        bool anyFinds = false;
        for (const Slot& slot : slots) {
            if (conditionIn(typesAlone.query, slot).literal == Literal(true))
                continue;
            Candidate looser = typesAlone;
            for (Candidate* without : {&looser, &shapeAlone})
                setCondition(without->query, slot, literalOf(true));
            anyFinds = tryLooser(looser) || anyFinds;
        }
        constexpr std::size_t mostUntyped = 4;
        if (!anyFinds && slots.size() <= mostUntyped)
            tryLooser(shapeAlone);
    }

    /// A node that feeds a match can become a piece of the pattern, where that takes any value.
    void addAsPiece() {
        const Node& node = model_[missing_.nodes.front()];
        const std::vector<NodeId>& matched = trial_.answer().nodes();
        if (trial_.answer().matches() == nullptr ||
            std::ranges::none_of(model_.consumers[node.id.index],
                                 [&](NodeId reader) { return std::ranges::binary_search(matched, reader); }))
            return;
        Query whole = base_.query;
        const std::vector<Pattern*> pieces = piecesOf(whole);
        for (Pattern* piece : pieces) {
            for (std::size_t slot = 0; slot < piece->operands.size(); ++slot) {
                Pattern& input = piece->operands[slot];
                if (input.kind != Pattern::Kind::Any)
                    continue;
                const Pattern before = input;
                input.kind = Pattern::Kind::Operator;
                input.types = {{{}, node.type(), {}}};
                made_
                    .emplace_back(
                        base_.changed(fmt::format("The {}: input {} is {}", printTypes(piece->types), slot,
                                                  withArticle(node.type())),
                                      2))
                    .query = whole;
                input = before;
            }
        }
    }

    /// This one can change a pattern's shape, as by allowing a Cast.
    void addFixOfNearMiss() {
        const std::string text = printQuery(base_.query);
        const Result<Query> query = parseQuery(text);
        const Result<Answer> answer =
            query ? Answer::run(trial_.answer().analyses(), *query, control_) : errorOf(query);
        if (!answer)
            return;
        const Explanation why =
            explain(*answer, *query, text, {.node = missing_.nodes.front(), .most = 2}, control_)
                .value_or(Explanation());
        for (const NearMiss& miss : why.misses) {
            if (Result<Query> fixed = miss.fix ? parseQuery(miss.fix->query) : failure({}))
                made_.emplace_back(base_.changed(miss.fix->summary, 2)).query = std::move(*fixed);
        }
    }

    const Trial& trial_;
    const Candidate& base_;
    const Model& model_;
    const Mark& missing_;
    const Runner& run_;
    const Control& control_;
    std::vector<Candidate> made_;
};

} // namespace

std::vector<Candidate> wideningsFor(const Trial& trial, const Mark& missing, const Runner& run,
                                    const Control& control) {
    return WideningSearch(trial, missing, run, control).candidates();
}

} // namespace opscope
