#include "core/base/text.h"
#include "core/explain/pattern_accounts.h"

#include <fmt/format.h>

namespace opscope {
namespace {

/// Lower than the limits of matching: near misses are only advice, and are sought at every node.
constexpr SearchLimits lenientLimits{20'000, 20'000'000};

/// Runs the machine leniently, and turns what it finds into suspects.
class PatternInquiry {
public:
    PatternInquiry(Inquiry& inquiry, std::shared_ptr<const CompiledPattern> pattern)
        : inquiry_(inquiry),
          model_(inquiry.model),
          pattern_(std::move(pattern)),
          find_(pattern_->query().as<FindQuery>()) {
        if (find_ != nullptr && find_->where)
            where_.emplace(model_, *find_->where, pattern_->labels(), pattern_->reading());
    }

    /// Tries the pattern at every node that is not a root already.
    void tryRoots() {
        std::vector<bool> isRoot(model_.nodes.size());
        for (const Match& match : inquiry_.answer.matches()->list)
            isRoot[match.root.index] = true;
        for (const Node& root : model_.nodes) {
            if (isRoot[root.id.index] || budget_.isSpent())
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
                 account});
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

    Suspect suspectOf(Attempt attempt, NodeId root) const {
        const bool isClause = attempt.fault == Fault::Clause;
        const std::optional<Leak> leak = isClause && passesWhere(root, attempt.bindings)
                                             ? firstLeak(model_, {root, attempt.nodes})
                                             : std::nullopt;
        NodeId culprit = attempt.value ? model_[attempt.value].producer : NodeId();
        if (leak)
            culprit = leak->reader ? leak->reader : model_[leak->value].producer;
        if (!culprit)
            culprit = attempt.reader.node ? attempt.reader.node : root;
        NearMiss miss{root, culprit, attempt.nodes, attempt.closeness};
        return {std::move(miss),
                [&inquiry = inquiry_, pattern = pattern_, attempt = std::move(attempt), root, leak] {
                    return accountOf(inquiry, *pattern, attempt, root, leak);
                },
                isClause};
    }

    Inquiry& inquiry_;
    const Model& model_;
    std::shared_ptr<const CompiledPattern> pattern_;
    const FindQuery* find_;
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
