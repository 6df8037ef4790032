#include "core/measure/costs.h"

#include "core/graph/nesting.h"
#include "core/infer/pass.h"
#include "core/measure/arithmetic.h"
#include "core/measure/live_bytes.h"
#include "core/measure/parameters.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr std::size_t mostWeightsHandedOn = 8;

/// Adds up what each node costs as inference goes through the model.
class CostMeter : public PassObserver {
public:
    explicit CostMeter(const ModelPtr& model)
        : model_(*model), costs_{.model = model}, live_(*model), weights_(model->values.size()) {
        costs_.parameters.resize(model_.values.size(), 0);
        for (const Value& value : model_.values) {
            if (value.tensor && !value.outer) {
                weights_[value.id.index] = {value.id};
                costs_.parameters[value.id.index] = parametersIn(*value.tensor);
            }
        }
        for (const auto& op : model_.operators)
            arithmetic_.push_back(arithmeticOf(*op));
    }

    Result<Costs> measure(const Control& control) {
        Pass pass(model_, *model_.inference, control, this);
        for (const ValueId input : model_.mainGraph().inputs)
            live_.hold(input, pass.inputFactOf(input));
        return pass.run().map([&] {
            costs_.weights = {costs_.runs.size(), reads_};
            costs_.liveBytes = std::move(live_.amounts());
            if (model_.graphs.size() > 1)
                dropUnlistedSymbols();
            return std::move(costs_);
        });
    }

    void beforeNode(Application& in) override {
        const Node& node = in.node;
        const std::uint32_t run = nextIndex(costs_.runs);
        costs_.runs.push_back(
            {.node = node.id, .parent = open_.empty() ? noIndex : open_.back(), .handsOn = true});
        open_.push_back(run);
        for (const ValueId weight : weightsRead(node))
            reads_.emplace_back(run, weight);
        if (!node.op->function)
            return;
        live_.beginScope();
        for (std::size_t slot = 0; const ValueId parameter : model_[node.op->function].inputs)
            weights_[parameter.index] = weightsAt(node, slot++);
    }

    void afterNode(Application& in) override {
        const Node& node = in.node;
        Costs::Run& run = costs_.runs[open_.back()];
        if (node.op->function)
            returnFrom(node, run);
        else if (node.bodies.empty() && !node.op->isConstant)
            count(in, run);
        run.live = live_.afterNode(in, !run.handsOn || node.op->function || !node.bodies.empty());
        open_.pop_back();
    }

    void beforeBody(const Graph& /*body*/) override {
        bodyStarts_.push_back(costs_.runs.size());
        live_.beginScope();
    }

    /// A product with zero is known even if the other factor is not.
    void afterBody(const Size& times, std::uint32_t firstVarying) override {
        for (Costs::Run& run : std::span(costs_.runs).subspan(bodyStarts_.back())) {
            const Size total = run.multiplyAdds.hasSymbolFrom(firstVarying) && times != 0
                                   ? Size()
                                   : run.multiplyAdds * times;
            run.gap = times == 0 ? Gap::None : (total.known() ? run.gap : Gap::Repeats);
            run.multiplyAdds = total.known() ? total : 0;
            if (times == 0)
                run.live = noIndex;
            else if (run.live != noIndex && live_.amounts()[run.live].known.hasSymbolFrom(firstVarying))
                run.live = live_.placeOf({0, 1});
        }
        bodyStarts_.pop_back();
        live_.endScope();
    }

private:
    /// A size that never leaves its function or body has no name that a reader could look up.
    void dropUnlistedSymbols() {
        std::set<std::uint32_t> listed;
        for (const Symbol& symbol : model_.inference->symbols)
            listed.insert(*symbol.size.asSymbol());
        const auto isUnlisted = [&](const Size& size) {
            return size.isExpression() && !std::ranges::all_of(size.symbols(), [&](std::uint32_t index) {
                       return listed.contains(index);
                   });
        };
        for (Costs::Run& run : costs_.runs) {
            if (isUnlisted(run.multiplyAdds)) {
                run.multiplyAdds = 0;
                run.gap = Gap::Shape;
            }
        }
        for (Amount& bytes : costs_.liveBytes)
            bytes = isUnlisted(bytes.known) ? Amount{0, 1} : bytes;
    }

    std::vector<ValueId> weightsAt(const Node& node, std::size_t slot) const {
        return slot < node.ownInputCount && node.inputs[slot]
                   ? weights_[definitionOf(model_, node.inputs[slot]).index]
                   : std::vector<ValueId>();
    }

    /// A Constant reads its own.
    std::vector<ValueId> weightsRead(const Node& node) const {
        if (node.op->isConstant && !node.outputs.empty() && node.outputs[0])
            return weights_[node.outputs[0].index];
        std::vector<ValueId> all;
        for (std::size_t slot = 0; slot < node.ownInputCount; ++slot)
            std::ranges::copy(weightsAt(node, slot), std::back_inserter(all));
        return all;
    }

    void returnFrom(const Node& call, Costs::Run& run) {
        const Graph& function = model_[call.op->function];
        live_.endScope();
        if (&run == &costs_.runs.back() && !function.nodes.empty())
            run.gap = Gap::Repeats;
        for (std::size_t slot = 0; slot < std::min(call.outputs.size(), function.outputs.size()); ++slot) {
            if (call.outputs[slot])
                weights_[call.outputs[slot].index] = weights_[function.outputs[slot].index];
        }
    }

    void count(Application& in, Costs::Run& run) {
        const Node& node = in.node;
        std::vector<ValueId> read =
            handsWeightOn(node) && !weightsAt(node, 0).empty() ? weightsRead(node) : std::vector<ValueId>();
        run.handsOn = !read.empty() && read.size() <= mostWeightsHandedOn;
        if (!node.outputs.empty() && node.outputs[0])
            weights_[node.outputs[0].index] = run.handsOn ? std::move(read) : std::vector<ValueId>();
        if (node.domain() == runtimeDomain)
            countPackedWeights(node);
        if (arithmetic_[node.op->index] == Arithmetic::None)
            return;
        const bool hasRule = arithmetic_[node.op->index] == Arithmetic::Counted;
        const Size multiplyAdds = hasRule ? multiplyAddsOf(in) : Size();
        run.multiplyAdds = multiplyAdds.known() ? multiplyAdds : 0;
        run.gap = multiplyAdds.known() ? Gap::None : (hasRule ? Gap::Shape : Gap::Operator);
    }

    void countPackedWeights(const Node& node) {
        const std::vector<ValueId> first = weightsAt(node, 0);
        for (const auto& [slot, parameters] :
             packedParameters(node, first.empty() ? ValueType() : model_[first.front()].type)) {
            if (const std::vector<ValueId> weights = weightsAt(node, slot); weights.size() == 1)
                costs_.parameters[weights.front().index] = parameters;
        }
    }

    const Model& model_;
    Costs costs_;
    LiveBytes live_;
    /// By operator index.
    std::vector<Arithmetic> arithmetic_;
    /// By value index: the constants that it was made from by casts, transposes and the like alone.
    std::vector<std::vector<ValueId>> weights_;
    std::vector<std::pair<std::uint32_t, ValueId>> reads_;
    /// The runs that are under way, and the first run of each body that is.
    std::vector<std::uint32_t> open_;
    std::vector<std::size_t> bodyStarts_;
};

} // namespace

Result<Costs> costsOf(const ModelPtr& model, const Control& control) {
    return CostMeter(model).measure(control);
}

} // namespace opscope
