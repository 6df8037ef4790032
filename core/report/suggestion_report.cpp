#include "core/report/suggestion_report.h"

#include "core/base/text.h"
#include "core/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

/// Each text is a query that can be run, with what it does in a comment.
class QueryList {
public:
    void add(const std::string& comment, const std::string& query, Json facts) {
        text_ += fmt::format("{}# {}\n{}\n", text_.empty() ? "" : "\n", comment, validUtf8(query));
        facts["query"] = validUtf8(query);
        list_.push_back(std::move(facts));
    }

    std::string report(bool asJson, const char* key, Json facts = Json::object()) const {
        facts[key] = list_;
        return asJson ? facts.dump() + '\n' : text_;
    }

private:
    std::string text_;
    Json list_ = Json::array();
};

} // namespace

std::string walkChoicesReport(std::span<const WalkChoice> choices, bool asJson) {
    QueryList list;
    for (const WalkChoice& choice : choices)
        list.add(choice.summary + ": " + effectOf(choice), choice.query,
                 {{"summary", choice.summary},
                  {"path_count", choice.pathCount.digits()},
                  {"node_count", choice.nodeCount}});
    return list.report(asJson, "choices");
}

std::string relaysReport(std::span<const RelaySuggestion> suggestions, bool asJson) {
    QueryList list;
    for (const RelaySuggestion& suggestion : suggestions) {
        Json types = Json::array();
        std::ranges::transform(suggestion.types, std::back_inserter(types), validUtf8);
        list.add(summaryOf(suggestion), suggestion.query,
                 {{"types", types}, {"gain", suggestion.gain.digits()}});
    }
    return list.report(asJson, "relays");
}

std::string proposalsReport(const Model& model, const Proposals& proposals, bool asJson) {
    const auto idsOf = [&](const std::vector<NodeId>& nodes) {
        Json ids = Json::array();
        for (const NodeId node : nodes)
            ids.push_back(validUtf8(model.idText(node)));
        return ids;
    };
    QueryList list;
    for (const Proposal& proposal : proposals.list)
        list.add(fmt::format("{} ({})", fmt::join(proposal.changes, "; "), effectOf(proposal)),
                 proposal.query,
                 {{"changes", proposal.changes},
                  {"added_count", proposal.addedCount},
                  {"dropped_count", proposal.droppedCount},
                  {"added_nodes", idsOf(proposal.added)},
                  {"dropped_nodes", idsOf(proposal.dropped)}});
    if (!asJson && proposals.list.empty())
        return whyNoProposal(proposals) + '\n';
    return list.report(asJson, "proposals",
                       {{"fits", proposals.fitsAlready}, {"tried", proposals.triedCount}});
}

std::string writtenReport(const std::string& key, const std::string& text, bool asJson) {
    if (asJson)
        return Json{{key, validUtf8(text)}}.dump() + '\n';
    return text.ends_with('\n') ? text : text + '\n';
}

} // namespace opscope
