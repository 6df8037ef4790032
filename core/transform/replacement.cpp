#include "core/transform/replacement.h"

#include "core/graph/nesting.h"

#include <algorithm>

namespace opscope {
namespace {

class Reconnector {
public:
    Reconnector(Blueprint start, std::vector<Replacement> replacements, FreshNames& names)
        : model_(*start.source),
          replacements_(std::move(replacements)),
          names_(names),
          blueprint_(std::move(start)),
          reads_(model_.values.size()),
          givenBy_(model_.values.size()),
          isGone_(model_.nodes.size()) {}

    Reconnected run() {
        redirect();
        const std::size_t applied = replacements_.size();
        countReads();
        for (const Replacement& replacement : replacements_)
            doubtful_.push_back(replacement.root);
        sweep();
        plan();
        dropUncalledFunctions();
        avoidShadowing();
        return {std::move(blueprint_), applied};
    }

    Blueprint prune(std::span<const ValueId> suspects) {
        countReads();
        std::ranges::copy_if(suspects, std::back_inserter(unread_),
                             [&](ValueId id) { return reads_[id.index] == 0; });
        sweep();
        plan();
        dropUncalledFunctions();
        return std::move(blueprint_);
    }

private:
    ValueId target(ValueId value) {
        value = definitionOf(model_, value);
        std::vector<ValueId*> passed;
        for (auto next = blueprint_.readAs.find(value); next != blueprint_.readAs.end();
             next = blueprint_.readAs.find(value)) {
            passed.push_back(&next->second);
            value = next->second;
        }
        for (ValueId* link : passed)
            *link = value;
        return value;
    }

    void redirect() {
        const auto givesOutput = [&](const Replacement& each) {
            return model_[each.values.front()].isPinned();
        };
        for (const Replacement& replacement : replacements_) {
            if (replacement.existing && !givesOutput(replacement))
                blueprint_.readAs[replacement.values.front()] = definitionOf(model_, replacement.existing);
        }
        for (Replacement& replacement : replacements_) {
            if (replacement.existing && givesOutput(replacement))
                handOverName(replacement);
        }
        std::erase_if(replacements_, [](const Replacement& each) { return each.values.empty(); });
        for (const auto& entry : blueprint_.readAs)
            target(entry.first);
        for (Replacement& replacement : replacements_) {
            for (const ValueId value : replacement.existing ? std::vector<ValueId>() : replacement.values)
                givenBy_[value.index] = &replacement;
        }
    }

    /// An output's name goes to the value that replaces it or, if that must keep its own, to an Identity.
    void handOverName(Replacement& replacement) {
        const Value& output = model_[replacement.values.front()];
        const Value& heir = model_[target(replacement.existing)];
        const Node& root = model_[replacement.root];
        if (heir.graph == output.graph && heir.producer && !heir.isPinned() &&
            blueprint_.valueNames.emplace(heir.id, output.name).second) {
            blueprint_.readAs[output.id] = heir.id;
            blueprint_.droppedValues.insert(heir.id);
        } else if (root.type() == "Identity" && root.op->isOnnx() && target(root.inputs.front()) == heir.id) {
            replacement.values.clear();
        } else {
            replacement.nodes = {{"",
                                  "Identity",
                                  root.name.empty() ? "" : root.name + "_Identity",
                                  {std::exchange(replacement.existing, {})},
                                  {output.id},
                                  {},
                                  root.id}};
        }
    }

    template <typename Visit>
    void forEachRead(const Replacement& replacement, const Visit& visit) {
        for (const NewNode& node : replacement.nodes) {
            for (const Operand& input : node.inputs) {
                if (const auto* value = std::get_if<ValueId>(&input))
                    visit(*value);
            }
        }
    }

    void countReads() {
        const auto count = [&](ValueId value) {
            if (value)
                ++reads_[target(value).index];
        };
        for (const Node& node : model_.nodes)
            std::ranges::for_each(std::span(node.inputs).first(node.ownInputCount), count);
        for (const Graph& graph : std::span(model_.graphs).subspan(blueprint_.outputs ? 1 : 0))
            std::ranges::for_each(graph.outputs, count);
        if (blueprint_.outputs)
            std::ranges::for_each(*blueprint_.outputs, count, &TypedValue::value);
        for (const Value& value : model_.values) {
            if (value.isNamedOutsideGraph)
                count(value.id);
        }
        for (const Replacement& replacement : replacements_)
            forEachRead(replacement, count);
    }

    void release(ValueId value) {
        if (!value)
            return;
        const ValueId read = target(value);
        if (--reads_[read.index] == 0)
            unread_.push_back(read);
    }

    void discard(Replacement& replacement) {
        forEachRead(replacement, [&](ValueId value) { release(value); });
        for (const ValueId value : replacement.values) {
            givenBy_[value.index] = nullptr;
            blueprint_.droppedValues.insert(value);
        }
        replacement = {replacement.root};
    }

    void remove(const Node& node) {
        if (isGone_[node.id.index])
            return;
        isGone_[node.id.index] = true;
        for (const ValueId input : std::span(node.inputs).first(node.ownInputCount))
            release(input);
        for (const ValueId output : node.outputs) {
            if (output && givenBy_[output.index] == nullptr)
                blueprint_.droppedValues.insert(output);
        }
        for (const GraphId body : node.bodies) {
            for (const ValueId output : model_[body].outputs)
                release(output);
            for (const NodeId inner : model_[body].nodes)
                remove(model_[inner]);
        }
    }

    void sweep() {
        const auto isRead = [&](ValueId value) { return value && reads_[value.index] > 0; };
        while (!doubtful_.empty() || !unread_.empty()) {
            for (const ValueId value : std::exchange(unread_, {})) {
                if (Replacement* giver = givenBy_[value.index]) {
                    if (std::ranges::none_of(giver->values, isRead))
                        discard(*giver);
                } else if (model_[value].producer) {
                    doubtful_.push_back(model_[value].producer);
                } else if ((blueprint_.outputs && model_[value].graph == mainGraphId) ||
                           (model_[value].isInitializer && !staysAnInput(model_[value]))) {
                    blueprint_.droppedValues.insert(value);
                }
            }
            for (const NodeId id : std::exchange(doubtful_, {})) {
                if (std::ranges::none_of(model_[id].outputs, [&](ValueId value) {
                        return isRead(value) && givenBy_[value.index] == nullptr;
                    }))
                    remove(model_[id]);
            }
        }
    }

    /// Whether an unread initializer has to stay because it is an input too: a body's inputs are matched by
    /// position, and callers may still feed those of the model.
    bool staysAnInput(const Value& value) const {
        return value.isOverridable &&
               (value.graph != mainGraphId || mayChange(model_, value.id, blueprint_.freezesInputs));
    }

    void plan() {
        std::map<NodeId, Replacement*> byRoot;
        std::set<GraphId> changed;
        for (Replacement& replacement : replacements_) {
            byRoot[replacement.root] = &replacement;
            changed.insert(
                {model_[replacement.root].graph, outermostGraph(model_, model_[replacement.root].graph)});
            if (!replacement.weights.empty())
                changed.insert(mainGraphId);
        }
        for (const Node& node : model_.nodes) {
            if (isGone_[node.id.index])
                changed.insert(node.graph);
        }
        for (const GraphId graph : changed) {
            if (model_[graph].owner && isGone_[model_[graph].owner.index])
                continue;
            GraphPlan& plan = blueprint_.plans[graph];
            for (const NodeId id : model_[graph].sorted) {
                if (!isGone_[id.index])
                    plan.steps.emplace_back(id);
                if (const auto found = byRoot.find(id); found != byRoot.end())
                    place(*found->second, plan);
            }
        }
    }

    void place(Replacement& replacement, GraphPlan& plan) {
        for (const ValueId id : replacement.values) {
            const Value& value = model_[id];
            if (!isGone_[replacement.root.index])
                blueprint_.spareNames[id] = names_.take(value.name + "_unused");
            if (replacement.existing)
                blueprint_.droppedValues.insert(id);
            else if (replacement.hidesTypes && !value.type.dtype().empty() &&
                     value.typeSource == TypeSource::Inferred && !blueprint_.valueNames.contains(id))
                plan.declarations.push_back({id, value.type});
        }
        std::ranges::move(replacement.nodes, std::back_inserter(plan.steps));
        for (NewWeight& weight : replacement.weights) {
            if (weightNames_.insert(weight.name).second)
                blueprint_.plans[mainGraphId].weights.push_back(std::move(weight));
        }
        OpsetImports& imports =
            blueprint_.plans[outermostGraph(model_, model_[replacement.root].graph)].imports;
        for (const auto& opset : replacement.imports) {
            if (std::ranges::count(imports, opset) == 0)
                imports.push_back(opset);
        }
    }

    void dropUncalledFunctions() {
        // A new node may call a function too. It has no Operator yet, so only its type shows that.
        std::set<std::string> newTypes;
        for (const auto& entry : blueprint_.plans) {
            for (const auto& step : entry.second.steps) {
                if (const auto* made = std::get_if<NewNode>(&step))
                    newTypes.insert(made->type);
            }
        }
        std::vector<std::size_t> calls(model_.graphs.size());
        std::vector<const Node*> lostCalls;
        std::map<GraphId, std::vector<const Node*>> callsWithin;
        for (const Node& node : model_.nodes) {
            if (!node.op->function || newTypes.contains(node.type()))
                continue;
            ++calls[node.op->function.index];
            if (isGone_[node.id.index])
                lostCalls.push_back(&node);
            else
                callsWithin[outermostGraph(model_, node.graph)].push_back(&node);
        }
        while (!lostCalls.empty()) {
            const GraphId function = lostCalls.back()->op->function;
            lostCalls.pop_back();
            if (--calls[function.index] > 0)
                continue;
            blueprint_.droppedFunctions.insert(function);
            std::ranges::copy(callsWithin[function], std::back_inserter(lostCalls));
        }
    }

    bool liesWithin(GraphId inner, GraphId outer) const {
        while (model_[inner].owner) {
            inner = model_[model_[inner].owner].graph;
            if (inner == outer)
                return true;
        }
        return false;
    }

    /// A name that is now read in new places must not mean something else in a body there.
    void avoidShadowing() {
        std::multimap<std::string, GraphId> readAnew;
        std::set<ValueId> targets;
        for (const auto& entry : blueprint_.readAs) {
            if (targets.insert(entry.second).second)
                readAnew.emplace(blueprint_.nameOf(entry.second), model_[entry.second].graph);
        }
        for (const Value& value : model_.values) {
            const bool isGone =
                blueprint_.droppedValues.contains(value.id) && !blueprint_.valueNames.contains(value.id);
            if (value.outer || !model_[value.graph].owner || isGone)
                continue;
            const auto [first, last] = readAnew.equal_range(blueprint_.nameOf(value.id));
            if (std::any_of(first, last,
                            [&](const auto& entry) { return liesWithin(value.graph, entry.second); }))
                blueprint_.valueNames[value.id] = names_.take(value.name);
        }
    }

    const Model& model_;
    std::vector<Replacement> replacements_;
    FreshNames& names_;
    Blueprint blueprint_;
    /// By value index.
    std::vector<std::size_t> reads_;
    std::vector<Replacement*> givenBy_;
    /// By node index.
    std::vector<bool> isGone_;
    /// Values that have just lost their last reader, and nodes that may be dead.
    std::vector<ValueId> unread_;
    std::vector<NodeId> doubtful_;
    std::set<std::string> weightNames_;
};

} // namespace

Reconnected reconnect(const ModelPtr& model, std::vector<Replacement> replacements, FreshNames& names,
                      bool freezesInputs) {
    return Reconnector({.source = model, .freezesInputs = freezesInputs}, std::move(replacements), names)
        .run();
}

Blueprint withoutUnread(Blueprint start, std::span<const ValueId> suspects) {
    FreshNames unused;
    return Reconnector(std::move(start), {}, unused).prune(suspects);
}

} // namespace opscope
