#include "core/match/cone.h"

#include "core/match/tracer.h"
#include <algorithm>
#include <ranges>
#include <set>

namespace opscope {
namespace {

class ConeSearch {
public:
    ConeSearch(const Model& model, const SearchRules& rules, Tracer* tracer)
        : model_(model),
          rules_(rules),
          tracer_(tracer),
          outputsTried_(model.graphs.size()),
          isReached_(model.values.size()) {
        cone_.goesDown = rules.kind == SearchKind::Users;
        cone_.values = rules.values;
        for (const ValueId value : rules.values)
            isReached_[value.index] = true;
        cone_.cameFrom.resize(model.nodes.size());
        if (!cone_.goesDown)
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
        noteEnds();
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

    void noteEnds() {
        for (const ValueId value : cone_.goesDown ? model_.mainGraph().outputs : model_.mainGraph().inputs) {
            if (!value || !isReached_[value.index] || (!cone_.goesDown && !model_[value].isGraphInput))
                continue;
            cone_.ends.push_back(value);
            // A model may list a value twice.
            isReached_[value.index] = false;
        }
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
            stack_.push_back({id, cone_.goesDown ? usersOf(node) : sourcesOf(node)});
    }

    /// The next node to visit from a frame; nothing if there is none left. A scoped search goes to a graph's
    /// outputs first from any of its nodes, so one counter for each graph is enough.
    std::optional<NodeId> advance(Frame& frame) {
        const Graph& graph = model_[model_[frame.node].graph];
        std::size_t& outputsTried = outputsTried_[graph.id.index];
        if (rules_.kind == SearchKind::Scoped && outputsTried < graph.outputs.size())
            return goUpTo(graph.outputs[outputsTried++]);
        if (frame.tried == frame.successors.size())
            return std::nullopt;
        return frame.successors[frame.tried++];
    }

    /// Reaches a value on the way up, and gives its producer.
    NodeId goUpTo(ValueId value) {
        if (!value)
            return {};
        while (model_[value].outer)
            value = model_[value].outer;
        isReached_[value.index] = true;
        return model_[value].producer;
    }

    std::vector<NodeId> sourcesOf(const Node& node) {
        std::vector<NodeId> sources;
        for (const ValueId input : std::views::reverse(node.inputs))
            sources.push_back(goUpTo(input));
        if (rules_.kind == SearchKind::Linked)
            return sources;
        for (const GraphId graph : model_.graphsBelow(node.id)) {
            for (const ValueId output : model_[graph].outputs)
                sources.push_back(goUpTo(output));
        }
        return sources;
    }

    std::vector<NodeId> usersOf(const Node& node) {
        std::vector<NodeId> users;
        std::vector<ValueId> values;
        std::ranges::copy_if(node.outputs, std::back_inserter(values), [](ValueId id) { return bool(id); });
        const bool leavesBody =
            std::ranges::any_of(values, [&](ValueId id) { return model_[id].isGraphOutput; });
        while (!values.empty()) {
            const ValueId value = values.back();
            values.pop_back();
            isReached_[value.index] = true;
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
    /// By value index.
    std::vector<bool> isReached_;
    std::vector<Frame> stack_;
    Cone cone_;
};

/// NAME if `test` is `SIDE[…].name == 'NAME'`, and else null.
const std::string* valueNameIn(const Expr& test, std::string_view side) {
    if (test.kind != Expr::Kind::Compare || test.operations != std::vector{Operation::Equal})
        return nullptr;
    const Expr& name = test.operands[0];
    if (name.field != "name" || name.operands[0].kind != Expr::Kind::Index)
        return nullptr;
    const Expr& list = name.operands[0].operands[0];
    return list.field == side && list.operands[0].kind == Expr::Kind::Subject
               ? std::get_if<std::string>(&test.operands[1].literal)
               : nullptr;
}

std::vector<ValueId> valuesNamedBy(const Model& model, const SearchQuery& query) {
    std::set<std::string_view> names;
    for (const Expr& test :
         query.from.kind == Expr::Kind::Or ? std::span(query.from.operands) : std::span(&query.from, 1)) {
        if (const std::string* name =
                valueNameIn(test, query.kind == SearchKind::Users ? "inputs" : "outputs"))
            names.insert(*name);
    }
    std::vector<ValueId> values;
    for (const Value& value : names.empty() ? std::span<const Value>() : model.values) {
        if (value.graph == mainGraphId && names.contains(value.name))
            values.push_back(value.id);
    }
    return values;
}

} // namespace

SearchRules rulesOf(const Model& model, const SearchQuery& query, const Reading& reading) {
    const Reading shared = reading.about(model, query.withoutConstants);
    const auto given = [&](const std::optional<Expr>& clause) {
        return clause ? NodePredicate(Predicate(model, *clause, {}, shared)) : NodePredicate();
    };
    NodePredicate exclude = given(query.exclude);
    if (query.withoutConstants)
        exclude = [exclude](const Node& node) { return node.op->isConstant || (exclude && exclude(node)); };
    return {query.kind,        Predicate(model, query.from, {}, shared),
            given(query.stop), exclude,
            given(query.hide), valuesNamedBy(model, query)};
}

Result<Cone> searchCone(const Model& model, const SearchRules& rules, const Control& control,
                        Tracer* tracer) {
    return ConeSearch(model, rules, tracer).run(control);
}

} // namespace opscope
