#include "core/compose/ppq_writer.h"

#include "core/compose/python_predicate.h"
#include "core/query/syntax_error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace opscope {
namespace {

class CallWriter {
public:
    explicit CallWriter(const Model& model) : model_(model) {}

    std::string script(const Query& query) {
        const std::string last = call(query);
        std::string text = needsRegex_ ? "import re\n" : "";
        text += "from ppq.IR import SearchableGraph\n\n";
        if (!query.isWithoutConstants())
            text += "# PPQ reads a Constant as a parameter, so this asks the query 'without constants'.\n";
        return fmt::format("{}engine = SearchableGraph(graph)\n{}found = {}\n", text, fmt::join(earlier_, ""),
                           last);
    }

private:
    std::string lambda(const Expr& predicate, Arity arity) {
        const auto nameAnswer = [this](const Query& inner) { return nameOf(inner); };
        const PythonCondition condition = pythonConditionOf(predicate, model_, nameAnswer);
        needsRegex_ = needsRegex_ || condition.needsRegex;
        return (arity == Arity::Step ? "lambda x, y: " : "lambda x: ") + condition.text;
    }

    std::string nameOf(const Query& inner) {
        if (const auto known = names_.find(&inner); known != names_.end())
            return known->second;
        std::string value = call(inner);
        if (inner.kind() == QueryKind::Graph)
            value = "{op for match in " + value + " for op in match}";
        std::string name = fmt::format("nodes{}", earlier_.size() + 1);
        earlier_.push_back(fmt::format("{} = {}\n", name, value));
        return names_[&inner] = name;
    }

    std::string call(const Query& query) {
        if (const auto* walk = query.as<WalkQuery>())
            return walkCall(*walk);
        if (const auto* graph = query.as<GraphQuery>())
            return graphCall(*graph);
        throw SyntaxError("PPQ searches only for walks and for a 'graph'", {});
    }

    std::string walkCall(const WalkQuery& walk) {
        for (const auto& [isUsed, clause] : {std::pair(walk.greedy, "greedy"),
                                             {walk.via.has_value(), "via"},
                                             {walk.minLength || walk.maxLength, "length"}}) {
            if (isUsed)
                throw SyntaxError(fmt::format("PPQ has nothing like '{}'", clause), {});
        }
        const std::string start = lambda(walk.start, Arity::Node);
        const std::string relay = walk.relay ? lambda(*walk.relay, Arity::Step) : "lambda x, y: True";
        const std::string end = walk.end ? lambda(*walk.end, Arity::Node) : "None";
        return fmt::format("engine.opset_matching(\n    sp_expr={},\n    rp_expr={},\n    ep_expr={},\n"
                           "    direction='{}',\n)",
                           start, relay, end, walk.direction == Direction::Up ? "up" : "down");
    }

    std::string graphCall(const GraphQuery& graph) {
        std::string patterns;
        for (const GraphQuery::Vertex& vertex : graph.vertices)
            patterns += fmt::format("        {},\n", lambda(vertex.predicate, Arity::Node));
        std::vector<std::string> edges;
        for (const GraphQuery::Edge& edge : graph.edges)
            edges.push_back(fmt::format("[{}, {}]", edge.from, edge.to));
        return fmt::format(
            "engine.pattern_matching(\n    patterns=[\n{}    ],\n    edges=[{}],\n    exclusive={},\n)",
            patterns, fmt::join(edges, ", "), graph.exclusive ? "True" : "False");
    }

    const Model& model_;
    /// The assignments of the named queries.
    std::vector<std::string> earlier_;
    std::map<const Query*, std::string> names_;
    bool needsRegex_ = false;
};

} // namespace

Result<std::string> ppqCallOf(const Query& query, const Model& model) {
    try {
        return CallWriter(model).script(query);
    } catch (const SyntaxError& error) {
        return failure(error.what());
    }
}

} // namespace opscope
