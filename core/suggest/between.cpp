#include "core/base/text.h"
#include "core/compose/draft.h"
#include "core/graph/operator_classes.h"
#include "core/match/path_index.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/suggest/walk_choices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

class Widener {
public:
    Widener(const AnalysesPtr& analyses, NodeId first, NodeId last, const Control& control)
        : analyses_(analyses),
          model_(*analyses->model()),
          first_(model_[first]),
          last_(model_[last]),
          control_(control) {}

    Result<std::vector<WalkChoice>> choices() {
        const WalkDraft exact{.start = {conditionFor(model_, first_, false)},
                              .end = {conditionFor(model_, last_, false)}};
        offer("These two nodes", exact);
        if (choices_.empty())
            return control_.stopped() ? cancelled() : failure(whyNot_);

        const std::string anyFirst = "any " + printable(first_.type());
        const std::string anyLast = "any " + printable(last_.type());
        const Condition needed = neededRelay();
        WalkDraft wide{.start = {conditionFor(model_, first_, true)},
                       .relay = {needed},
                       .end = {conditionFor(model_, last_, true)}};
        const std::string ends = fmt::format("From {} to {}", anyFirst, anyLast);
        offer(ends + (needed.types.empty() ? ", directly" : ", through " + typesInBrief(needed.types)), wide);
        offer("From this node to " + anyLast, {exact.start, wide.relay, wide.end});
        offer("From " + anyFirst + " to this node", {wide.start, wide.relay, exact.end});
        for (const OperatorClass& types : operatorClasses()) {
            if (types.name.empty() || inner_.empty() ||
                !std::ranges::all_of(inner_, [&](const Node* node) { return types.has(*node->op); }))
                continue;
            wide.relay = {{.kind = Condition::Kind::Field, .field = std::string(types.field)}};
            offer(fmt::format("{}, through {} operators", ends, types.name), wide);
            break;
        }
        wide.relay.clear();
        offer(ends + ", through anything", wide);
        if (control_.stopped())
            return cancelled();
        return std::move(choices_);
    }

private:
    static std::string typesInBrief(const std::vector<std::string>& types) {
        constexpr std::size_t mostNamed = 3;
        return types.size() > mostNamed ? fmt::format("the same {} types", types.size())
                                        : printable(fmt::format("{}", fmt::join(types, ", ")));
    }

    Condition neededRelay() const {
        Condition relay;
        for (const Node* node : inner_) {
            if (std::string type = printType({{}, node->type(), {}});
                std::ranges::count(relay.types, type) == 0)
                relay.types.push_back(std::move(type));
        }
        return inner_.empty() ? Condition{.kind = Condition::Kind::Nothing} : relay;
    }

    /// A node between the two that has the last one's type would end the paths early, unless it is greedy.
    void offer(const std::string& summary, WalkDraft draft) {
        for (const bool greedy : {false, true}) {
            draft.greedy = greedy;
            const std::string text = queryText(draft);
            const Result<Answer> answer = parseQuery(text).and_then(
                [&](const Query& query) { return Answer::run(analyses_, query, control_); });
            if (!answer)
                whyNot_ = answer.error().message;
            if (!answer || !answer->walk()->roles(first_.id).start || !answer->walk()->roles(last_.id).any())
                continue;
            if (choices_.empty()) {
                for (const NodeId node : answer->nodes()) {
                    if (node != first_.id && node != last_.id)
                        inner_.push_back(&model_[node]);
                }
            } else if (!greedy && !draft.end.front().types.empty() &&
                       std::ranges::any_of(inner_,
                                           [&](const Node* node) { return node->type() == last_.type(); })) {
                continue;
            }
            if (const Result<PathIndex> index = PathIndex::build(*answer->walk(), control_))
                choices_.push_back(
                    {summary + (greedy ? ", greedy" : ""), text, index->count(), answer->count()});
            return;
        }
    }

    const AnalysesPtr& analyses_;
    const Model& model_;
    const Node& first_;
    const Node& last_;
    const Control& control_;
    /// The nodes between the two.
    std::vector<const Node*> inner_;
    std::vector<WalkChoice> choices_;
    std::string whyNot_ = "no path leads from either of these nodes to the other";
};

} // namespace

Result<std::vector<WalkChoice>> pathsBetween(const AnalysesPtr& analyses, NodeId one, NodeId other,
                                             const Control& control) {
    const Model& model = *analyses->model();
    if (one == other)
        return failure("a path needs two different nodes");
    if (model[one].graph != model[other].graph)
        return failure("a path stays within one graph, and these nodes lie in two");
    const std::vector<NodeId>& sorted = model[model[one].graph].sorted;
    if (std::ranges::find(sorted, other) < std::ranges::find(sorted, one))
        std::swap(one, other);
    return Widener(analyses, one, other, control).choices();
}

std::string effectOf(const WalkChoice& choice) {
    return fmt::format("{} path{}, {}", choice.pathCount.brief(), choice.pathCount == 1 ? "" : "s",
                       counted(choice.nodeCount, "node"));
}

} // namespace opscope
