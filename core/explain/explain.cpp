#include "core/explain/explain.h"

#include "core/base/text.h"
#include "core/explain/inquiry.h"
#include "core/match/find.h"
#include "core/query/parser.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

bool involves(const NearMiss& miss, NodeId node) {
    return miss.root == node || miss.blockedAt == node || std::ranges::count(miss.matched, node) > 0;
}

/// Leaves those worth listing, closest first.
void shortlist(Inquiry& inquiry) {
    std::vector<Suspect>& suspects = inquiry.suspects;
    if (inquiry.node)
        std::erase_if(suspects, [&](const Suspect& one) { return !involves(one.miss, inquiry.node); });
    std::ranges::stable_sort(
        suspects, {}, [](const Suspect& one) { return std::pair(-one.miss.closeness, one.miss.root); });

    // A piece of a match, or of a closer miss, says nothing new.
    std::vector<bool> isTold = inquiry.node ? std::vector<bool>(inquiry.isMatched.size()) : inquiry.isMatched;
    constexpr double closeEnough = 0.5;
    const bool needsAnAnswer =
        inquiry.node || inquiry.answer.count() == 0 || inquiry.answer.kind() != QueryKind::Find;
    // Where there are matches already, a miss has to be closer to be worth listing.
    double least = needsAnAnswer ? closeEnough : 0.6;
    std::vector<Suspect> kept;
    for (Suspect& suspect : suspects) {
        if (kept.empty() && needsAnAnswer)
            least = std::min(closeEnough, suspect.miss.closeness);
        if (suspect.miss.closeness < least)
            break;
        const auto told =
            std::ranges::count_if(suspect.miss.matched, [&](NodeId node) { return isTold[node.index]; });
        const bool isEcho = inquiry.answer.kind() == QueryKind::Find &&
                            2 * told > std::ssize(suspect.miss.matched) &&
                            isTold[suspect.miss.blockedAt.index];
        if ((isTold[suspect.miss.root.index] || isEcho) && !suspect.standsAlone)
            continue;
        isTold[suspect.miss.root.index] = true;
        for (const NodeId node : suspect.miss.matched)
            isTold[node.index] = true;
        kept.push_back(std::move(suspect));
    }
    suspects = std::move(kept);
}

/// Those of `roots` that `text` admits, sorted.
std::vector<NodeId> admitted(const Inquiry& inquiry, const std::string& text,
                             const std::vector<NodeId>& roots) {
    const AnalysesPtr& analyses = inquiry.answer.analyses();
    constexpr std::uint64_t steps = 1'000'000;
    const Result<Query> query = parseQuery(text);
    std::vector<NodeId> nodes;
    if (const auto* find = query ? query->as<FindQuery>() : nullptr) {
        const FindOptions options{.roots = roots, .limits = {steps / 10, steps}, .analyses = analyses};
        std::ranges::transform(
            findMatches(inquiry.model, *find, options, inquiry.control).value_or(Matches()).list,
            std::back_inserter(nodes), &Match::root);
    } else if (query) {
        nodes = Answer::run(analyses, *query, inquiry.control)
                    .map([](const Answer& answer) { return answer.nodes(); })
                    .value_or(nodes);
    }
    std::ranges::sort(nodes);
    return nodes;
}

/// Takes away each fix that does not admit its near miss.
void checkFixes(const Inquiry& inquiry, QueryKind kind, std::vector<NearMiss>& misses) {
    // Other kinds than `find` have to be answered in full.
    const std::size_t mostTexts = kind == QueryKind::Find ? 40 : 6;
    std::map<std::string, std::vector<NodeId>> rootsByText;
    for (NearMiss& miss : misses) {
        if (miss.fix && (rootsByText.size() < mostTexts || rootsByText.contains(miss.fix->query)))
            rootsByText[miss.fix->query].push_back(inquiry.node && kind != QueryKind::Find ? inquiry.node
                                                                                           : miss.root);
    }
    for (auto& [text, roots] : rootsByText)
        roots = admitted(inquiry, text, roots);
    for (NearMiss& miss : misses) {
        const NodeId wanted = inquiry.node && kind != QueryKind::Find ? inquiry.node : miss.root;
        if (miss.fix && !std::ranges::binary_search(rootsByText[miss.fix->query], wanted))
            miss.fix.reset();
    }
}

} // namespace

Result<Explanation> explain(const Answer& answer, const Query& query, std::string_view text,
                            const ExplainOptions& options, const Control& control) {
    const Model& model = answer.model();
    Inquiry inquiry{model, answer, text, options.node, control, std::vector<bool>(model.nodes.size())};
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
    for (Suspect& suspect : std::span(inquiry.suspects).first(std::min(options.most, explanation.total))) {
        const Account account = suspect.account();
        NearMiss& miss = explanation.misses.emplace_back(std::move(suspect.miss));
        miss.reason = printable(account.reason);
        if (account.piece && !inquiry.textOf(*account.piece).empty())
            miss.piece = account.piece;
        if (const std::optional<TextEdit>& edit = account.edit;
            edit && !inquiry.textOf(edit->range).empty()) {
            std::string edited(text);
            edited.replace(edit->range.begin, edit->range.end - edit->range.begin, edit->replacement);
            miss.fix = {printable(edit->summary), std::string(trimmed(edited))};
        }
    }
    checkFixes(inquiry, query.kind(), explanation.misses);
    if (control.stopped())
        return cancelled();
    return explanation;
}

std::string whyIncomplete(const Answer& answer, const Explanation& explanation) {
    return explanation.complete || !answer.complete()
               ? answer.whyIncomplete()
               : "the search for near misses stopped at a limit, so there may be closer ones";
}

} // namespace opscope
