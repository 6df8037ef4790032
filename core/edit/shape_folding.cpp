#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/graph/shape_arithmetic.h"
#include "core/infer/pass.h"
#include "core/transform/replacement.h"

namespace opscope {
namespace {

/// Nothing unless its sizes and all its elements are numbers.
std::optional<Tensor> decidedTensor(Fact& fact) {
    const auto sizes = fact.shape && fact.container.empty() ? numbersOf(*fact.shape) : std::nullopt;
    const Elements* elements = sizes ? fact.readElements() : nullptr;
    if (elements == nullptr)
        return std::nullopt;
    std::vector<Scalar> scalars;
    for (const Element& element : *elements) {
        if (element.real)
            scalars.emplace_back(*element.real);
        else if (element.whole.isNumber() && element.divisor == 1 && !element.isRounded)
            scalars.emplace_back(*element.whole.number());
        else
            return std::nullopt;
    }
    Result<Tensor> tensor = encodeTensor(fact.element, *sizes, scalars);
    return tensor ? std::optional(std::move(*tensor)) : std::nullopt;
}

/// Gathers the results of shape arithmetic that are the same each time that the pass comes by.
class ResultGatherer final : public PassObserver {
public:
    explicit ResultGatherer(const Model& model) : isArithmetic_(findShapeArithmetic(model, true)) {}

    void beforeNode(Application& /*in*/) override {}

    void afterNode(Application& in) override {
        for (std::size_t slot = 0; isArithmetic_[in.node.id.index] && slot < in.outputs.size(); ++slot) {
            std::optional<Tensor> tensor = decidedTensor(in.outputs[slot]);
            std::optional<Tensor>& known = results.try_emplace(in.node.outputs[slot], tensor).first->second;
            if (known &&
                (!tensor || tensor->element != known->element || tensor->shape != known->shape ||
                 std::get<Tensor::Bytes>(tensor->storage) != std::get<Tensor::Bytes>(known->storage)))
                known.reset();
        }
    }

    std::map<ValueId, std::optional<Tensor>> results;

private:
    std::vector<bool> isArithmetic_;
};

} // namespace

Result<Edited> make(const ModelPtr& model, const FoldShapes& /*edit*/, const Control& control) {
    const Result<ModelPtr> general = modelWithAnyVariables(model, false, control);
    if (!general)
        return errorOf(general);
    ResultGatherer gatherer(**general);
    // What is shown of a model may rest on likely assumptions, but what is written into it may not.
    Inference certain = *(*general)->inference;
    certain.given.mayBeEmpty = true;
    certain.sameAxes.clear();
    Pass pass(**general, certain, control, &gatherer);
    if (const Result<void> done = pass.run(); !done)
        return errorOf(done);

    std::vector<Replacement> replacements;
    std::size_t left = 0;
    for (const Node& node : model->nodes) {
        if (node.outputs.empty() || !gatherer.results.contains(node.outputs.front()))
            continue;
        // A call that the pass has left out might give something else.
        const bool isCertain =
            pass.whyCutShort().empty() || outermostGraph(*model, node.graph) == mainGraphId;
        if (!isCertain || !std::ranges::all_of(
                              node.outputs, [&](ValueId id) { return gatherer.results[id].has_value(); })) {
            ++left;
            continue;
        }
        Replacement& replacement = replacements.emplace_back(Replacement{node.id, node.outputs});
        for (const ValueId output : node.outputs)
            replacement.nodes.push_back(
                {"", "Constant", node.name, {}, {output}, {{"value", *gatherer.results[output]}}, node.id});
    }
    const std::string rest = left == 0 ? ""
                                       : "; " + counted(left, "node") + (left == 1 ? " depends" : " depend") +
                                             " on free sizes or data";
    if (replacements.empty())
        return unchanged(model, "The sizes decide no shape arithmetic" + rest);
    const std::string summary = "Folded " + counted(replacements.size(), "node") + rest;
    FreshNames names = namesBeside(*model);
    return realize(reconnect(model, std::move(replacements), names, false).blueprint, summary, control)
        .and_then([&](Edited edited) { return refuseFaults(std::move(edited), {}, control); });
}

} // namespace opscope
