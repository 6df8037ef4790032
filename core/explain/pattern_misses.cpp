#include "core/base/text.h"
#include "core/explain/fused_operators.h"
#include "core/explain/pattern_accounts.h"

#include <fmt/format.h>

namespace opscope {
namespace {

/// Lower than the limits of matching: near misses are only advice, and are sought at every node.
constexpr SearchLimits lenientLimits{20'000, 20'000'000};

std::size_t operatorsIn(const Query& query) {
    std::size_t count = 0;
    forEachPattern(query,
                   [&](const Pattern& pattern) { count += pattern.kind == Pattern::Kind::Operator ? 1 : 0; });
    return count;
}

/// Runs the machine leniently, and turns what it finds into suspects.
class PatternInquiry {
public:
    PatternInquiry(Inquiry& inquiry, std::shared_ptr<const CompiledPattern> pattern)
        : inquiry_(inquiry),
          model_(inquiry.model),
          pattern_(std::move(pattern)),
          find_(pattern_->query().as<FindQuery>()),
          examiner_(std::make_shared<Examiner>(model_, pattern_->reading(), pattern_->labels())) {
        if (find_ != nullptr && find_->where)
            where_.emplace(model_, *find_->where, pattern_->labels(), pattern_->reading());
    }

    /// Tries the pattern at every node that is not in the answer.
    void tryRoots() {
        suspectFusedNodes(inquiry_, [this](const Node& node) { return asFusedForm(node); });
        for (const Node& root : model_.nodes) {
            if (inquiry_.isMatched[root.id.index] || budget_.isSpent())
                continue;
            std::optional<Attempt> best;
            for (const ValueId output : root.outputs) {
                std::optional<Attempt> attempt =
                    output ? attemptAt(pattern_->root(), output, {}) : std::nullopt;
                if (attempt && (!best || attempt->closeness > best->closeness))
                    best = std::move(attempt);
            }
            if (!best && root.id == inquiry_.node) {
                const ValueId output = root.outputs.empty() ? ValueId() : root.outputs.front();
                best = {.part = &pattern_->root(), .entry = &pattern_->root(), .value = output};
            }
            if (best)
                inquiry_.suspects.push_back(suspectOf(std::move(*best), root.id));
        }
        inquiry_.complete = !budget_.wasCutShort();
    }

    /// Says why a chain is no longer than it is, if that is of interest.
    void tryChainEnd(const Match& chain, const RepeatQuery& query) {
        const std::size_t labelCount = pattern_->labels().size();
        const auto last = std::span(chain.bindings).last(labelCount);
        std::vector<ValueId> bound(labelCount);
        for (const std::string& label : query.same)
            bound[pattern_->labelIndex(label)] = last[pattern_->labelIndex(label)];
        const ValueId next = last[pattern_->labelIndex(query.next)];
        const NodeId beyond = next ? model_[next].producer : NodeId();
        std::optional<Attempt> attempt = beyond ? attemptAt(pattern_->cell(), next, bound) : std::nullopt;
        std::optional<Suspect> end =
            attempt ? std::optional(suspectOf(std::move(*attempt), beyond)) : std::nullopt;

        const std::size_t cells = chain.cells.size();
        if (cells < query.fewestCells) {
            const auto account = [cells, &query, why = end ? end->account : nullptr] {
                return Account{fmt::format("The chain has {}, where min wants {}{}", counted(cells, "cell"),
                                           query.fewestCells, why ? "; past its end, " + why().reason : ""),
                               query.minClause,
                               TextEdit{fmt::format("Lower min to {}", cells), query.minClause,
                                        fmt::format("min {}", cells)}};
            };
            const double closeness = 0.5 + 0.5 * static_cast<double>(cells) / query.fewestCells;
            inquiry_.suspects.push_back(
                {{chain.root, end ? end->miss.blockedAt : (beyond ? beyond : chain.root), chain.nodes,
                  closeness},
                 account,
                 false,
                 chain.nodes.size() < 2 || 2 * cells < query.fewestCells});
        } else if (end) {
            end->account = [why = end->account] {
                Account account = why();
                account.reason.insert(0, "A chain ends here: ");
                return account;
            };
            end->standsAlone = true;
            inquiry_.suspects.push_back(std::move(*end));
        }
    }

private:
    /// Empty unless the node is what the whole pattern would be fused into.
    std::string asFusedForm(const Node& node) {
        if (namesTypeOf(pattern_->query(), node))
            return {};
        std::string sentence = fused_.sentenceFor(pattern_->root(), node);
        const bool fuses = find_ != nullptr && find_->replacement &&
                           find_->replacement->kind == Target::Kind::Operator &&
                           pattern_->root().weight >= 2 * PatternPart::operatorWeight;
        if (sentence.empty() && fuses && hasType(*node.op, {&find_->replacement->type, 1}))
            return node.type() + " is already fused: it is what this rule makes";
        return sentence;
    }

    bool passesWhere(NodeId root, std::span<const ValueId> bindings) const {
        return !where_ || (*where_)({&model_[root], &model_[root], {}, bindings});
    }

    std::optional<Attempt> attemptAt(const PatternPart& part, ValueId value, std::span<const ValueId> bound) {
        const NodeId root = model_[value].producer;
        budget_.startRoot();
        return machine_.nearest(part, value, bound, [&](bool isWhole) {
            return passesWhere(root, machine_.bindings()) &&
                   (!isWhole || find_ == nullptr || !find_->contained ||
                    isContained(model_, {root, machine_.nodes()}));
        });
    }

    /// Whether so little holds that the fit is likely to be chance.
    bool isLoose(const Attempt& attempt) const {
        if (!attempt.isOnlyFault)
            return attempt.closeness < 0.85;
        constexpr std::array ofDetail{Fault::Clause, Fault::Guard, Fault::InputCount, Fault::Swapped};
        if (std::ranges::count(ofDetail, attempt.fault) > 0)
            return false;
        const Tensor* constant = attempt.value ? model_[attempt.value].tensor.get() : nullptr;
        if (operatorsInQuery_ == 1 && attempt.part->syntax->kind == Pattern::Kind::Number &&
            constant != nullptr)
            return constant->elementCount() != 1;
        // One operator is no likeness: every Mul would be a near miss of x * sigmoid(x).
        if (attempt.operators < 2 || attempt.nodes.size() < 2)
            return true;
        // A long pattern has so many ways to fit that more of it has to hold.
        constexpr std::size_t fewOperators = 8;
        if (operatorsInQuery_ <= fewOperators)
            return attempt.closeness < 0.65;
        return attempt.closeness < (attempt.fault == Fault::Interposed ? 0.75 : 0.85);
    }

    /// Whether it is a match of one alternative, with the node that a longer alternative would end in.
    bool extendsAMatch(const Attempt& attempt, NodeId root) const {
        return pattern_->root().syntax->kind == Pattern::Kind::Either && attempt.nodes.size() > 1 &&
               std::ranges::all_of(attempt.nodes, [&](NodeId node) {
                   return node == root || inquiry_.isMatched[node.index];
               });
    }

    Suspect suspectOf(Attempt attempt, NodeId root) {
        const bool isClause = attempt.fault == Fault::Clause;
        const std::optional<Leak> leak = isClause && passesWhere(root, attempt.bindings)
                                             ? firstLeak(model_, {root, attempt.nodes})
                                             : std::nullopt;
        NodeId culprit = attempt.value ? model_[attempt.value].producer : NodeId();
        const std::string fused = culprit && attempt.reader.node && attempt.isOnlyFault
                                      ? fused_.sentenceFor(*attempt.entry, model_[culprit])
                                      : std::string();
        if (leak)
            culprit = leak->reader ? leak->reader : model_[leak->value].producer;
        if (!culprit)
            culprit = attempt.reader.node ? attempt.reader.node : root;
        NearMiss miss{root, culprit, attempt.nodes, attempt.closeness};
        if (!fused.empty() && !namesTypeOf(pattern_->query(), model_[culprit])) {
            miss.isFused = true;
            return {std::move(miss),
                    [fused, piece = attempt.entry->syntax->origin] { return Account{fused, piece}; }};
        }
        const bool loose = isLoose(attempt) || extendsAMatch(attempt, root);
        return {std::move(miss),
                [&inquiry = inquiry_, pattern = pattern_, examiner = examiner_, attempt = std::move(attempt),
                 root, leak] { return accountOf(inquiry, *pattern, *examiner, attempt, root, leak); },
                isClause, loose};
    }

    Inquiry& inquiry_;
    const Model& model_;
    std::shared_ptr<const CompiledPattern> pattern_;
    const FindQuery* find_;
    std::shared_ptr<Examiner> examiner_;
    FusedForms fused_;
    std::size_t operatorsInQuery_ = operatorsIn(pattern_->query());
    std::optional<Predicate> where_;
    StepBudget budget_{lenientLimits, inquiry_.control};
    PatternMachine machine_{*pattern_, budget_};
};

} // namespace

Result<void> findMisses(Inquiry& inquiry, const FindQuery& query) {
    auto pattern = CompiledPattern::compile(inquiry.model, {query}, inquiry.reading(strictnessOf(query)),
                                            inquiry.control);
    if (!pattern)
        return errorOf(pattern);
    PatternInquiry(inquiry, std::move(*pattern)).tryRoots();
    return {};
}

Result<void> findMisses(Inquiry& inquiry, const RepeatQuery& query) {
    RepeatQuery anyLength = query;
    anyLength.fewestCells = 1;
    auto pattern = CompiledPattern::compile(inquiry.model, {query}, inquiry.reading(), inquiry.control);
    const Result<Matches> chains =
        pattern
            ? findChains(inquiry.model, anyLength, {.analyses = inquiry.answer.analyses()}, inquiry.control)
            : errorOf(pattern);
    if (!chains)
        return errorOf(chains);
    PatternInquiry patterns(inquiry, std::move(*pattern));
    for (const Match& chain : chains->list)
        patterns.tryChainEnd(chain, query);
    patterns.tryRoots();
    return {};
}

} // namespace opscope
