#include "core/match/cone.h"

#include "core/match/tracer.h"
#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

class ConeSearch {
public:
    ConeSearch(const Model& model, const SearchRules& rules, Tracer* tracer)
        : model_(model), rules_(rules), tracer_(tracer), outputsTried_(model.graphs.size()) {
        cone_.cameFrom.resize(model.nodes.size());
        if (rules.kind != SearchKind::Users)
            return;
        std::vector<std::pair<std::uint32_t, ValueId>> captures;
        for (const Value& value : model.values) {
            if (value.outer)
                captures.emplace_back(value.outer.index, value.id);
        }
        captures_ = {model.values.size(), captures};
    }

    Result<Cone> run(const Control& control) {
        for (const Node& root : model_.nodes) {
            if (rules_.from && rules_.from(root) && mayBeginAt(tracer_, root.id))
                visit(root.id, root.id);
            while (!stack_.empty()) {
                if (control.stopped())
                    return cancelled();
                const NodeId from = stack_.back().node;
                if (const std::optional<NodeId> next = advance(stack_.back()); !next) {
                    stack_.pop_back();
                    trace(Event::Back, from, from);
                } else if (*next) {
                    visit(*next, from);
                }
            }
        }
        return std::move(cone_);
    }

private:
    using Event = TraceEvent::Kind;

    struct Frame {
        NodeId node;
        std::vector<NodeId> successors;
        std::size_t tried = 0;
    };

    void trace(Event event, NodeId node, NodeId from) const {
        if (tracer_ == nullptr)
            return;
        std::vector<NodeId> path;
        std::ranges::transform(stack_, std::back_inserter(path), &Frame::node);
        tracer_->note({event, node, from == node ? NodeId() : from}, path);
    }

    void visit(NodeId id, NodeId from) {
        if (cone_.cameFrom[id.index]) {
            trace(Event::Known, id, from);
            return;
        }
        cone_.cameFrom[id.index] = from;
        const Node& node = model_[id];
        const auto holds = [&](const NodePredicate& predicate) { return predicate && predicate(node); };
        if (holds(rules_.exclude)) {
            trace(Event::Excluded, id, from);
            return;
        }
        const bool hides = holds(rules_.hide);
        const bool stops = holds(rules_.stop);
        trace(hides ? (stops ? Event::Excluded : Event::Hidden) : (stops ? Event::Stopped : Event::Reached),
              id, from);
        if (!hides)
            cone_.nodes.push_back(id);
        if (!stops)
            stack_.push_back({id, rules_.kind == SearchKind::Users ? usersOf(node) : sourcesOf(node)});
    }

    /// The next node to visit from a frame; nothing if there is none left. A scoped search goes to a graph's
    /// outputs first from any of its nodes, so one counter for each graph is enough.
    std::optional<NodeId> advance(Frame& frame) {
        const Graph& graph = model_[model_[frame.node].graph];
        std::size_t& outputsTried = outputsTried_[graph.id.index];
        if (rules_.kind == SearchKind::Scoped && outputsTried < graph.outputs.size())
            return producerOf(graph.outputs[outputsTried++]);
        if (frame.tried == frame.successors.size())
            return std::nullopt;
        return frame.successors[frame.tried++];
    }

    NodeId producerOf(ValueId value) const {
        while (value && model_[value].outer)
            value = model_[value].outer;
        return value ? model_[value].producer : NodeId();
    }

    std::vector<NodeId> sourcesOf(const Node& node) const {
        std::vector<NodeId> sources;
        for (const ValueId input : std::views::reverse(node.inputs))
            sources.push_back(producerOf(input));
        if (rules_.kind == SearchKind::Linked)
            return sources;
        for (const GraphId graph : model_.graphsBelow(node.id)) {
            for (const ValueId output : model_[graph].outputs)
                sources.push_back(producerOf(output));
        }
        return sources;
    }

    std::vector<NodeId> usersOf(const Node& node) const {
        std::vector<NodeId> users;
        std::vector<ValueId> values;
        std::ranges::copy_if(node.outputs, std::back_inserter(values), [](ValueId id) { return bool(id); });
        const bool leavesBody =
            std::ranges::any_of(values, [&](ValueId id) { return model_[id].isGraphOutput; });
        while (!values.empty()) {
            const ValueId value = values.back();
            values.pop_back();
            std::ranges::transform(model_.uses[value.index], std::back_inserter(users), &Use::node);
            std::ranges::copy(captures_[value.index], std::back_inserter(values));
        }
        std::ranges::sort(users);
        if (leavesBody)
            users.push_back(model_[node.graph].owner);
        return users;
    }

    const Model& model_;
    const SearchRules& rules_;
    Tracer* tracer_;
    /// By value index: what stands for it in the bodies that use it.
    Adjacency<ValueId> captures_;
    std::vector<std::size_t> outputsTried_;
    std::vector<Frame> stack_;
    Cone cone_;
};

} // namespace

SearchRules rulesOf(const Model& model, const SearchQuery& query, const Reading& reading) {
    const Reading shared = reading.about(model, query.withoutConstants);
    const auto given = [&](const std::optional<Expr>& clause) {
        return clause ? NodePredicate(Predicate(model, *clause, {}, shared)) : NodePredicate();
    };
    NodePredicate exclude = given(query.exclude);
    if (query.withoutConstants)
        exclude = [exclude](const Node& node) { return node.op->isConstant || (exclude && exclude(node)); };
    return {query.kind, Predicate(model, query.from, {}, shared), given(query.stop), exclude,
            given(query.hide)};
}

Result<Cone> searchCone(const Model& model, const SearchRules& rules, const Control& control,
                        Tracer* tracer) {
    return ConeSearch(model, rules, tracer).run(control);
}

} // namespace opscope
