#include "core/explain/fix_checks.h"

#include "core/match/find.h"
#include "core/query/parser.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// By node index: whether the changed query takes that node, where the near misses have these `roots`.
std::vector<bool> admittedBy(const Inquiry& inquiry, const std::string& text, std::vector<NodeId> roots) {
    const AnalysesPtr& analyses = inquiry.answer.analyses();
    std::vector<bool> admitted(inquiry.model.nodes.size());
    const Result<Query> query = parseQuery(text);
    if (!query)
        return admitted;
    if (const auto* find = query->as<FindQuery>()) {
        const SearchLimits limits{100'000, 1'000'000 + 1'000 * roots.size()};
        const FindOptions options{.roots = std::move(roots), .limits = limits, .analyses = analyses};
        const Matches matches =
            findMatches(inquiry.model, *find, options, inquiry.control).value_or(Matches());
        for (const Match& match : matches.list)
            admitted[match.root.index] = true;
    } else if (const Result<Answer> answer = Answer::run(analyses, *query, inquiry.control)) {
        // What was part of a path already has to start one now.
        for (const NodeId node : answer->nodes())
            admitted[node.index] = answer->walk() == nullptr || !inquiry.isMatched[node.index] ||
                                   answer->walk()->roles(node).start;
    }
    return admitted;
}

} // namespace

void checkFixes(const Inquiry& inquiry, std::vector<MissGroup>& groups) {
    // Other kinds than `find` have to be answered in full.
    const bool isFind = inquiry.answer.kind() == QueryKind::Find;
    const std::size_t mostTexts = isFind ? 40 : 6;
    const auto wantedBy = [&](const NearMiss& miss) {
        return inquiry.node && !isFind ? inquiry.node : miss.root;
    };

    std::map<std::string, std::vector<MissGroup*>> groupsByText;
    for (MissGroup& group : groups) {
        group.isAdmitted.resize(group.members.size());
        if (group.fix && (groupsByText.size() < mostTexts || groupsByText.contains(group.fix->query)))
            groupsByText[group.fix->query].push_back(&group);
    }
    for (const auto& [text, sharers] : groupsByText) {
        std::vector<NodeId> roots;
        for (const MissGroup* group : sharers)
            std::ranges::transform(group->members, std::back_inserter(roots), wantedBy);
        const std::vector<bool> admitted = admittedBy(inquiry, text, std::move(roots));
        for (MissGroup* group : sharers) {
            for (std::size_t place = 0; place < group->members.size(); ++place)
                group->isAdmitted[place] = admitted[wantedBy(group->members[place]).index];
        }
    }
    for (MissGroup& group : groups) {
        if (group.admittedCount() == 0)
            group.fix.reset();
    }
}

} // namespace opscope
