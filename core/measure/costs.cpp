#include "core/measure/costs.h"

#include "core/base/limits.h"
#include "core/graph/nesting.h"
#include "core/measure/operator_rules.h"
#include "core/measure/shape_folding.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// Functions that call others many times over could stand for more nodes than there is memory for.
constexpr std::size_t mostRuns = 4'000'000;
constexpr std::size_t mostWeightsHandedOn = 8;

const std::set<std::string_view> weightHandlers{"Cast",     "CastLike",       "DequantizeLinear",
                                                "Identity", "QuantizeLinear", "Reshape",
                                                "Squeeze",  "Transpose",      "Unsqueeze"};

std::string dimensionName(const Value& input, std::size_t axis) {
    const std::string& symbol = (*input.type.shape)[axis].symbol;
    return symbol.empty() ? fmt::format("{}[{}]", input.name, axis) : symbol;
}

/// Fills what is unknown in `type` from the type that loading found.
void complete(ValueType& type, const ValueType& stored) {
    if (type.dtype().empty()) {
        type.element = stored.element;
        type.container = stored.container;
    }
    if (!type.shape)
        type.shape = stored.shape;
    if (!type.shape || !stored.shape || type.shape->size() != stored.shape->size())
        return;
    for (std::size_t axis = 0; axis < type.shape->size(); ++axis) {
        if ((*type.shape)[axis].size < 0 && (*stored.shape)[axis].known())
            (*type.shape)[axis] = (*stored.shape)[axis];
    }
}

/// Goes through the model as a runtime would, with types in place of tensors.
class DryRun {
public:
    DryRun(const ModelPtr& model, const DimensionSizes& sizes, const Control& control)
        : model_(*model), sizes_(sizes), control_(control), costs_{.model = model} {
        for (const Value& value : model_.values) {
            State& state = states_.emplace_back();
            state.known = value.outer ? Known() : knownOf(value);
            if (value.tensor)
                state.weights = {value.id};
            else
                state.known.type = storedType(value);
        }
    }

    Result<Costs> run() {
        runGraph(model_.mainGraph(), noIndex);
        if (control_.stopped())
            return cancelled();
        costs_.weights = {costs_.runs.size(), reads_};
        for (const Value& value : model_.values)
            costs_.types.push_back(stateOf(value.id).known.type);
        return std::move(costs_);
    }

private:
    struct State {
        Known known;
        /// The constants that it was made from by casts, transposes and the like alone.
        std::vector<ValueId> weights;
        /// An input that the call of its function leaves out.
        bool isAbsent = false;
    };
    using States = std::vector<State>;

    State& stateOf(ValueId value) { return states_[definitionOf(model_, value).index]; }

    State inputOf(const Node& node, std::size_t slot) {
        return slot < node.ownInputCount && node.inputs[slot] ? stateOf(node.inputs[slot])
                                                              : State{.isAbsent = true};
    }

    ValueType storedType(const Value& value) const {
        ValueType type = value.type;
        const bool isInput = value.isGraphInput && value.graph == mainGraphId;
        for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
            Dimension& dimension = (*type.shape)[axis];
            if (dimension.size >= 0 || (dimension.symbol.empty() && !isInput))
                continue;
            if (const auto given = sizes_.find(dimensionName(value, axis)); given != sizes_.end())
                dimension = {given->second, {}};
        }
        return type;
    }

    void assign(const std::vector<ValueId>& values, States states) {
        states.resize(values.size());
        for (std::size_t slot = 0; slot < values.size(); ++slot) {
            if (!values[slot] || model_[values[slot]].tensor)
                continue;
            complete(states[slot].known.type, storedType(model_[values[slot]]));
            states_[values[slot].index] = std::move(states[slot]);
        }
    }

    States runGraph(const Graph& graph, std::uint32_t parent) {
        active_.push_back(graph.id);
        for (const NodeId id : graph.sorted) {
            if (control_.stopped())
                break;
            if (parent == noIndex && id.index % 1024 == 0)
                control_.report("Measuring", id.index / static_cast<double>(model_.nodes.size()));
            runNode(model_[id], parent);
        }
        active_.pop_back();
        States outputs;
        for (const ValueId output : graph.outputs)
            outputs.push_back(stateOf(output));
        return outputs;
    }

    void runNode(const Node& node, std::uint32_t parent) {
        const std::uint32_t run = nextIndex(costs_.runs);
        costs_.runs.push_back({.node = node.id, .parent = parent, .handsOn = true});
        Application applied{model_, node, calls_, {}};
        std::vector<ValueId> weights;
        for (const ValueId input : std::span(node.inputs).first(node.ownInputCount)) {
            applied.inputs.push_back(input && !stateOf(input).isAbsent ? &stateOf(input).known : nullptr);
            if (input)
                std::ranges::copy(stateOf(input).weights, std::back_inserter(weights));
        }
        if (node.op->isConstant && !node.outputs.empty() && node.outputs[0] &&
            model_[node.outputs[0]].tensor) {
            reads_.emplace_back(run, node.outputs[0]);
            return;
        }
        for (const ValueId weight : weights)
            reads_.emplace_back(run, weight);
        if (node.op->function)
            assign(node.outputs, call(node, run));
        else if (!node.bodies.empty())
            assign(node.outputs, runBodies(applied, run));
        else
            assign(node.outputs, apply(applied, costs_.runs.back(), std::move(weights)));
    }

    States apply(const Application& applied, Costs::Run& run, std::vector<ValueId> weights) {
        const Node& node = applied.node;
        States outputs;
        for (ValueType& type : outputTypes(applied, probe_))
            outputs.push_back({{std::move(type), {}}, {}});
        outputs.resize(std::max<std::size_t>(outputs.size(), 1));
        Known& first = outputs[0].known;
        if (!node.outputs.empty() && node.outputs[0])
            complete(first.type, storedType(model_[node.outputs[0]]));
        first.elements = node.op->isConstant ? elementsFromCall(applied) : foldOutput(applied, first.type);
        if (node.type() == "Split")
            splitElements(applied, outputs);

        run.handsOn = weightHandlers.contains(node.type()) && !inputOf(node, 0).weights.empty() &&
                      weights.size() <= mostWeightsHandedOn;
        if (run.handsOn)
            outputs[0].weights = std::move(weights);
        const Arithmetic arithmetic = arithmeticOf(*node.op);
        if (arithmetic == Arithmetic::Unknown) {
            run.gap = Gap::Operator;
        } else if (arithmetic == Arithmetic::Counted) {
            const std::optional<double> count = multiplyAddsOf(applied, first.type);
            run.multiplyAdds = count.value_or(0);
            run.gap = count ? Gap::None : Gap::Shape;
        }
        return outputs;
    }

    /// Of a Constant that takes its value from an attribute of its function.
    static std::optional<std::vector<double>> elementsFromCall(const Application& applied) {
        const Sizes integers =
            applied.node.attributes.empty() ? Sizes() : applied.integers(applied.node.attributes[0].name);
        if (integers.empty())
            return std::nullopt;
        return std::vector<double>(integers.begin(), integers.end());
    }

    static void splitElements(const Application& applied, States& outputs) {
        if (applied.elements(0) == nullptr || applied.sizes(0).value_or(Sizes()).size() != 1)
            return;
        std::span<const double> rest = *applied.elements(0);
        for (State& output : outputs) {
            const Sizes sizes = sizesOf(output.known.type).value_or(Sizes());
            if (sizes.size() != 1 || sizes[0] > std::ssize(rest))
                return;
            output.known.elements.emplace(rest.begin(), rest.begin() + sizes[0]);
            rest = rest.subspan(static_cast<std::size_t>(sizes[0]));
        }
    }

    States call(const Node& node, std::uint32_t run) {
        const Graph& function = model_[node.op->function];
        if (std::ranges::count(active_, function.id) > 0 || std::ssize(active_) > 2 * limits::bodyNesting ||
            costs_.runs.size() > mostRuns) {
            costs_.runs[run].gap = Gap::Repeats;
            return {};
        }
        States inputs;
        for (std::size_t slot = 0; slot < function.inputs.size(); ++slot)
            inputs.push_back(inputOf(node, slot));
        assign(function.inputs, std::move(inputs));
        calls_.push_back(node.id);
        States outputs = runGraph(function, run);
        calls_.pop_back();
        return outputs;
    }

    /// Multiplies the counts of the runs from `first` on. A product with zero is known even if the other
    /// factor is not.
    void repeat(std::size_t first, std::optional<double> times) {
        for (Costs::Run& run : std::span(costs_.runs).subspan(first)) {
            if (times == 0.0)
                run.gap = Gap::None;
            else if (!times && run.multiplyAdds > 0)
                run.gap = Gap::Repeats;
            run.multiplyAdds *= times.value_or(0);
        }
    }

    static std::optional<double> scalarOf(const State& state) {
        const auto& elements = state.known.elements;
        return elements && elements->size() == 1 ? std::optional(elements->front()) : std::nullopt;
    }

    States runBodies(const Application& applied, std::uint32_t run) {
        const Node& node = applied.node;
        if (node.domain().empty() && node.type() == "If")
            return branch(node, run);
        if (node.domain().empty() && node.bodies.size() == 1 &&
            (node.type() == "Loop" || (node.type() == "Scan" && node.op->schemaVersion > 8)))
            return iterate(applied, run);
        for (const GraphId body : node.bodies)
            runGraph(model_[body], run);
        repeat(run + 1, std::nullopt);
        return {};
    }

    States branch(const Node& node, std::uint32_t run) {
        const std::optional<double> condition = scalarOf(inputOf(node, 0));
        std::optional<States> outputs;
        for (const GraphId body : node.bodies) {
            const std::size_t first = costs_.runs.size();
            States yielded = runGraph(model_[body], run);
            const bool isTaken = condition && (*condition != 0) == (model_[body].name == "then_branch");
            repeat(first, condition ? std::optional(isTaken ? 1.0 : 0.0) : std::nullopt);
            if (isTaken || (!condition && !outputs)) {
                outputs = std::move(yielded);
            } else if (!condition) {
                yielded.resize(outputs->size());
                for (std::size_t slot = 0; slot < yielded.size(); ++slot) {
                    const ValueType& type = yielded[slot].known.type;
                    const bool isSame = type == (*outputs)[slot].known.type;
                    (*outputs)[slot] = {{isSame ? type : ValueType{type.element, {}, type.container}, {}},
                                        {}};
                }
            }
        }
        return outputs.value_or(States());
    }

    /// A Loop or a Scan. One pass stands for all, if it leaves the shapes that it carries as they were.
    States iterate(const Application& applied, std::uint32_t run) {
        const Node& node = applied.node;
        const bool isLoop = node.type() == "Loop";
        const std::size_t count = node.ownInputCount;
        const std::size_t begin = isLoop ? 2 : 0;
        const auto scanned = static_cast<std::size_t>(isLoop ? 0 : applied.integer("num_scan_inputs"));
        const bool stacksFirst =
            std::ranges::all_of(applied.integers("scan_output_axes"), std::logical_not<>());
        const bool hasCondition = isLoop && applied.has(1);
        if (scanned > count || begin > count - scanned)
            return {};
        std::optional<double> times = isLoop ? scalarOf(inputOf(node, 0)) : std::nullopt;
        States inputs;
        if (isLoop)
            inputs = {{{tensorType(ElementType::Int64, {}), {}}, {}},
                      {{tensorType(ElementType::Bool, {}), std::vector{1.0}}, {}}};
        Sizes axes = applied.integers("scan_input_axes");
        axes.resize(scanned);
        for (std::size_t slot = begin; slot < count; ++slot) {
            std::optional<Shape>& shape =
                inputs.emplace_back(State{{inputOf(node, slot).known.type, {}}, {}}).known.type.shape;
            if (slot < count - scanned || !shape)
                continue;
            const std::int64_t given = axes[slot - (count - scanned)];
            const std::int64_t axis = given < 0 ? given + std::ssize(*shape) : given;
            if (axis < 0 || axis >= std::ssize(*shape))
                return {};
            if ((*shape)[axis].size >= 0)
                times = static_cast<double>((*shape)[axis].size);
            shape->erase(shape->begin() + axis);
        }
        assign(model_[node.bodies[0]].inputs, inputs);
        States outputs = runGraph(model_[node.bodies[0]], run);
        if (isLoop && !outputs.empty()) {
            if (hasCondition && (scalarOf(inputOf(node, 1)) != 1.0 || scalarOf(outputs[0]) != 1.0))
                times.reset();
            outputs.erase(outputs.begin());
        }
        const std::size_t carried = std::min(count - scanned - begin, outputs.size());
        const bool isSteady = std::equal(
            outputs.begin(), outputs.begin() + static_cast<std::ptrdiff_t>(carried),
            inputs.begin() + static_cast<std::ptrdiff_t>(begin), [](const State& one, const State& other) {
                return one.known.type.shape == other.known.type.shape;
            });
        times = isSteady && times ? std::optional(std::max(*times, 0.0)) : std::nullopt;
        repeat(run + 1, times);
        for (std::size_t slot = 0; slot < outputs.size(); ++slot) {
            outputs[slot] = {{outputs[slot].known.type, {}}, {}};
            std::optional<Shape>& shape = outputs[slot].known.type.shape;
            if (!isSteady || (slot >= carried && !stacksFirst))
                shape.reset();
            if (shape && slot >= carried)
                shape->insert(shape->begin(), Dimension{toInteger(times.value_or(-1)), {}});
        }
        return outputs;
    }

    const Model& model_;
    const DimensionSizes& sizes_;
    const Control& control_;
    Costs costs_;
    NodeProbe probe_{model_};
    /// By value index.
    States states_;
    std::vector<std::pair<std::uint32_t, ValueId>> reads_;
    std::vector<GraphId> active_;
    std::vector<NodeId> calls_;
};

} // namespace

std::vector<std::string> freeDimensions(const Model& model) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const ValueId id : model.mainGraph().inputs) {
        const Value& input = model[id];
        for (std::size_t axis = 0; input.type.shape && axis < input.type.shape->size(); ++axis) {
            if ((*input.type.shape)[axis].size < 0 && seen.insert(dimensionName(input, axis)).second)
                names.push_back(dimensionName(input, axis));
        }
    }
    return names;
}

Result<Costs> costsOf(const ModelPtr& model, const DimensionSizes& sizes, const Control& control) {
    return DryRun(model, sizes, control).run();
}

} // namespace opscope
