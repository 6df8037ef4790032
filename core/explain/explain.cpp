#include "core/explain/explain.h"

#include "core/base/text.h"
#include "core/explain/fix_checks.h"
#include "core/explain/inquiry.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

bool involves(const NearMiss& miss, NodeId node) {
    return miss.root == node || miss.blockedAt == node || std::ranges::count(miss.matched, node) > 0;
}

bool liesMostlyIn(const std::vector<bool>& isTold, const NearMiss& miss) {
    const auto told = std::ranges::count_if(miss.matched, [&](NodeId node) { return isTold[node.index]; });
    return 2 * told > std::ssize(miss.matched);
}

/// Leaves those worth listing, closest first.
void shortlist(Inquiry& inquiry) {
    std::vector<Suspect>& suspects = inquiry.suspects;
    const QueryKind kind = inquiry.answer.kind();
    if (inquiry.node)
        std::erase_if(suspects, [&](const Suspect& one) { return !involves(one.miss, inquiry.node); });
    // A node that ends one path may well fail to start another, so a walk sees to this itself.
    if (!inquiry.node && kind != QueryKind::Walk) {
        std::erase_if(suspects, [&](const Suspect& one) {
            return inquiry.isMatched[one.miss.root.index] ||
                   (kind == QueryKind::Find && liesMostlyIn(inquiry.isMatched, one.miss));
        });
    }
    std::ranges::stable_sort(suspects, {}, [](const Suspect& one) {
        return std::tuple(one.isLoose, -one.miss.closeness, one.miss.root);
    });

    std::vector<bool> isTold(inquiry.isMatched.size());
    std::vector<Suspect> kept;
    for (Suspect& suspect : suspects) {
        // The question about one node has an answer, however far off that node is.
        if (suspect.isLoose && (!inquiry.node || !kept.empty()))
            break;
        // A piece of a closer miss says nothing new.
        const bool isEcho = kind == QueryKind::Find && isTold[suspect.miss.blockedAt.index] &&
                            liesMostlyIn(isTold, suspect.miss);
        if (!suspect.standsAlone && (isTold[suspect.miss.root.index] || isEcho))
            continue;
        isTold[suspect.miss.root.index] = true;
        for (const NodeId node : suspect.miss.matched)
            isTold[node.index] = true;
        kept.push_back(std::move(suspect));
    }
    suspects = std::move(kept);
}

std::optional<Fix> fixOf(const Inquiry& inquiry, const std::optional<TextEdit>& edit) {
    if (!edit || inquiry.textOf(edit->range).empty())
        return std::nullopt;
    std::string edited(inquiry.text);
    edited.replace(edit->range.begin, edit->range.end - edit->range.begin, edit->replacement);
    return Fix{printable(edit->summary), std::string(trimmed(edited))};
}

/// Words the suspects, and gathers those that say the same. Only the first `most` groups get their members.
void gather(Inquiry& inquiry, std::size_t most, Explanation& explanation) {
    std::map<std::tuple<std::string, std::size_t, std::size_t>, std::size_t> groupOf;
    for (Suspect& suspect : inquiry.suspects) {
        if (inquiry.control.stopped())
            return;
        const Account account = suspect.account();
        NearMiss& miss = suspect.miss;
        miss.reason = printable(account.reason);
        if (account.piece && !inquiry.textOf(*account.piece).empty())
            miss.piece = account.piece;
        const TextRange piece = miss.piece.value_or(TextRange());
        const auto [entry, isNew] = groupOf.try_emplace(
            {account.gist.empty() ? account.reason : account.gist, piece.begin, piece.end}, groupOf.size());
        miss.group = entry->second;
        if (miss.group >= most)
            continue;
        if (isNew)
            explanation.groups.push_back({.fix = fixOf(inquiry, account.edit)});
        explanation.groups[miss.group].members.push_back(miss);
    }
    explanation.groupCount = groupOf.size();
}

} // namespace

NearMiss MissGroup::at(std::size_t place) const {
    NearMiss miss = members[place];
    if (isAdmitted[place])
        miss.fix = fix;
    return miss;
}

Result<Explanation> explain(const Answer& answer, const Query& query, std::string_view text,
                            const ExplainOptions& options, const Control& control) {
    const Model& model = answer.model();
    Inquiry inquiry{model,
                    answer,
                    text,
                    options.node,
                    control,
                    query.isWithoutConstants(),
                    std::vector<bool>(model.nodes.size())};
    for (const NodeId node : answer.nodes())
        inquiry.isMatched[node.index] = true;
    for (std::size_t place = 0; answer.matches() != nullptr && place < answer.count(); ++place)
        inquiry.isMatched[answer.matches()->list[place].root.index] = true;
    if (options.node && inquiry.isMatched[options.node.index])
        return Explanation{.complete = answer.complete(), .nodeMatches = true};

    const Result<void> found =
        std::visit([&](const auto& form) { return findMisses(inquiry, form); }, query.form);
    if (!found || control.stopped())
        return found ? cancelled() : errorOf(found);
    shortlist(inquiry);

    Explanation explanation{{}, inquiry.suspects.size(), inquiry.complete && answer.complete()};
    gather(inquiry, options.most, explanation);
    checkFixes(inquiry, explanation.groups);
    if (control.stopped())
        return cancelled();
    std::vector<std::size_t> taken(explanation.groups.size());
    for (const Suspect& suspect :
         std::span(inquiry.suspects).first(std::min(options.most, explanation.total)))
        explanation.misses.push_back(explanation.groups[suspect.miss.group].at(taken[suspect.miss.group]++));
    return explanation;
}

std::string whyIncomplete(const Answer& answer, const Explanation& explanation) {
    return explanation.complete || !answer.complete()
               ? answer.whyIncomplete()
               : "the search for near misses stopped at a limit, so there may be closer ones";
}

} // namespace opscope
