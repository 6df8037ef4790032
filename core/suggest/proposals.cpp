#include "core/suggest/proposals.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/query/expressions.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/suggest/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// Adds to `nodes` those of what `answer` has and `other` lacks, and counts that.
std::size_t collectExtra(const Answer& answer, const Answer& other, std::vector<NodeId>& nodes) {
    if (answer.matches() == nullptr) {
        std::vector<bool> isInOther(other.model().nodes.size());
        for (const NodeId node : other.nodes())
            isInOther[node.index] = true;
        std::ranges::copy_if(answer.nodes(), std::back_inserter(nodes),
                             [&](NodeId node) { return !isInOther[node.index]; });
        return nodes.size();
    }
    const auto identityOf = [&](const Match& match) {
        return answer.kind() == QueryKind::Graph ? match.nodes : std::vector{match.root};
    };
    std::set<std::vector<NodeId>> others;
    std::ranges::transform(other.matches()->list, std::inserter(others, others.end()), identityOf);
    std::size_t count = 0;
    for (const Match& match : answer.matches()->list) {
        if (others.contains(identityOf(match)))
            continue;
        ++count;
        nodes.insert(nodes.end(), match.nodes.begin(), match.nodes.end());
    }
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return count;
}

/// Best first: a query is widened until it has all the wanted places, then narrowed until it has no unwanted
/// one. The limit counts runs and their sizes, so the proposals are the same on every machine.
class ProposalSearch {
public:
    ProposalSearch(const AnalysesPtr& analyses, std::span<const Mark> marks, const Control& control)
        : analyses_(analyses),
          marks_(marks),
          control_(control),
          effortAllowed_(std::clamp<std::size_t>(900'000 / (analyses->model()->nodes.size() + 1), 50, 500)) {}

    Result<Proposals> from(const Query& query) {
        const Result<Trial> first = Trial::run(analyses_, {query}, marks_, control_);
        if (!first)
            return errorOf(first);
        Proposals proposals{.fitsAlready = fits(*first)};
        if (!proposals.fitsAlready)
            open_.push_back(*first);
        constexpr std::size_t enough = 8;
        while (!open_.empty() && fitting_.size() < enough && effort_ < effortAllowed_ &&
               !control_.stopped()) {
            const auto best = std::ranges::min_element(open_, {}, [](const Trial& trial) {
                return std::tuple(trial.missingCount(), trial.surplusCount(), trial.candidate().cost);
            });
            const Trial trial = std::move(*best);
            open_.erase(best);
            // Once one change does it, two are of no interest.
            if (std::ranges::all_of(fitting_, [&](const Trial& found) {
                    return trial.candidate().changes.size() < found.candidate().changes.size();
                }))
                expand(trial);
        }
        if (control_.stopped())
            return cancelled();
        proposals.triedCount = runCount_;
        proposals.list = bestOf(first->answer());
        return proposals;
    }

private:
    static bool fits(const Trial& trial) { return trial.missingCount() + trial.surplusCount() == 0; }

    std::optional<Trial> run(Candidate candidate) {
        if (effort_ >= effortAllowed_)
            return std::nullopt;
        Result<Trial> trial = Trial::run(analyses_, std::move(candidate), marks_, control_);
        // A run costs more the more of the model it goes through.
        constexpr std::size_t effortOfWholeModel = 4;
        ++runCount_;
        effort_ += 1 + (trial ? effortOfWholeModel * trial->answer().nodes().size() /
                                    analyses_->model()->nodes.size()
                              : 0);
        return trial && !trial->answer().reachedLimit() ? std::optional(std::move(*trial)) : std::nullopt;
    }

    std::vector<Candidate> changesTo(const Trial& trial) {
        for (std::size_t place = 0; place < marks_.size(); ++place) {
            if (marks_[place].isWanted && !trial.finds(place))
                return wideningsFor(
                    trial, marks_[place], [this](Candidate looser) { return run(std::move(looser)); },
                    control_);
        }
        return narrowingsFor(trial, marks_);
    }

    void expand(const Trial& trial) {
        constexpr std::size_t mostChanges = 6;
        // Each step leaves enough for several more.
        const std::size_t effortAtEnd = effort_ + effortAllowed_ / 4;
        const std::size_t keptBefore = fitting_.size() + open_.size();
        for (Candidate& candidate : changesTo(trial)) {
            if (effort_ >= effortAtEnd && fitting_.size() + open_.size() > keptBefore)
                return;
            // What is run is what the user would get: the text, parsed anew.
            const std::string text = printQuery(candidate.query);
            Result<Query> parsed = parseQuery(text);
            if (!parsed || candidate.changes.size() > mostChanges || !seen_.insert(text).second)
                continue;
            candidate.query = std::move(*parsed);
            std::optional<Trial> next = run(std::move(candidate));
            if (next &&
                std::pair(next->missingCount(), trial.missingCount() > 0 ? 0 : next->surplusCount()) <
                    std::pair(trial.missingCount(), trial.missingCount() > 0 ? 0 : trial.surplusCount()))
                (fits(*next) ? fitting_ : open_).push_back(std::move(*next));
        }
    }

    std::vector<Proposal> bestOf(const Answer& before) const {
        std::vector<std::pair<int, Proposal>> ranked;
        for (const Trial& trial : fitting_) {
            Proposal proposal{.query = printQuery(trial.candidate().query),
                              .countsMatches = before.matches() != nullptr};
            std::ranges::transform(trial.candidate().changes, std::back_inserter(proposal.changes),
                                   printable);
            proposal.addedCount = collectExtra(trial.answer(), before, proposal.added);
            proposal.droppedCount = collectExtra(before, trial.answer(), proposal.dropped);
            ranked.emplace_back(trial.candidate().cost, std::move(proposal));
        }
        std::ranges::stable_sort(ranked, {}, [](const auto& entry) {
            const auto& [cost, proposal] = entry;
            return std::tuple(proposal.changes.size(), cost, proposal.addedCount + proposal.droppedCount);
        });
        constexpr std::size_t mostShown = 4;
        constexpr std::ptrdiff_t mostOfOneEffect = 2;
        std::vector<Proposal> best;
        for (auto& entry : ranked) {
            const auto hasSameEffect = [&](const Proposal& other) {
                return other.added == entry.second.added && other.dropped == entry.second.dropped;
            };
            // A larger change is shown only beside a single smaller one.
            const bool isSmallest =
                best.empty() || entry.second.changes.size() == best.front().changes.size();
            if (best.size() < (isSmallest ? mostShown : 2) &&
                std::ranges::count_if(best, hasSameEffect) < mostOfOneEffect)
                best.push_back(std::move(entry.second));
        }
        return best;
    }

    const AnalysesPtr& analyses_;
    std::span<const Mark> marks_;
    const Control& control_;
    std::size_t effortAllowed_;
    std::size_t effort_ = 0;
    std::size_t runCount_ = 0;
    std::set<std::string> seen_;
    std::vector<Trial> open_;
    std::vector<Trial> fitting_;
};

} // namespace

Result<Proposals> proposeChanges(const AnalysesPtr& analyses, const std::optional<Query>& query,
                                 std::span<const Mark> marks, const Control& control) {
    if (marks.size() > limits::marks)
        return failure("there are more marks than the limit of " + groupedDigits(limits::marks));
    const std::size_t nodeCount = analyses->model()->nodes.size();
    for (const Mark& mark : marks) {
        if (mark.nodes.empty() ||
            std::ranges::any_of(mark.nodes, [&](NodeId node) { return node.index >= nodeCount; }))
            return failure("a mark names no node of this model");
    }
    const Query nothing{WalkQuery{.start = literalOf(false), .relay = literalOf(false)}};
    return ProposalSearch(analyses, marks, control).from(query.value_or(nothing));
}

std::string effectOf(const Proposal& proposal) {
    const auto inUnits = [&](std::size_t count) {
        return proposal.countsMatches ? groupedDigits(count) + (count == 1 ? " match" : " matches")
                                      : counted(count, "node");
    };
    if (proposal.addedCount > 0 && proposal.droppedCount > 0)
        return fmt::format("adds {}, drops {}", inUnits(proposal.addedCount),
                           groupedDigits(proposal.droppedCount));
    if (proposal.addedCount > 0)
        return "adds " + inUnits(proposal.addedCount);
    return proposal.droppedCount > 0 ? "drops " + inUnits(proposal.droppedCount)
                                     : "other paths, the same nodes";
}

std::string whyNoProposal(const Proposals& proposals) {
    if (proposals.fitsAlready)
        return "The query fits all the marks as it is.";
    return proposals.triedCount == 0
               ? "Nothing that Opscope looks at separates the wanted places from the others."
               : fmt::format("Nothing that was tried ({}) separates the wanted places from the others.",
                             counted(proposals.triedCount, "change"));
}

} // namespace opscope
