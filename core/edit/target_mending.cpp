#include "core/edit/target_mending.h"

#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/edit/reshape_targets.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/graph/shape_arithmetic.h"
#include "core/infer/pass.h"
#include "core/transform/replacement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

/// The input that holds the sizes of the output, for a Reshape or a Resize.
std::optional<std::size_t> targetSlotOf(const Node& node) {
    const std::size_t slot = node.type() == "Reshape" ? 1 : 3;
    const bool hasOne = slot == 1 || (node.type() == "Resize" && node.attribute("axes") == nullptr);
    return hasOne && node.op->isOnnx() && slot < node.ownInputCount && node.inputs[slot] ? std::optional(slot)
                                                                                         : std::nullopt;
}

std::optional<Extents> extentsOf(const Fact* fact) {
    return fact != nullptr && fact->shape ? numbersOf(*fact->shape) : std::nullopt;
}

std::optional<Extents> wholeElementsOf(Fact* fact) {
    const Elements* elements = fact != nullptr ? fact->readElements() : nullptr;
    Sizes sizes;
    if (elements != nullptr)
        std::ranges::transform(*elements, std::back_inserter(sizes), &Element::asSize);
    return elements != nullptr ? numbersOf(sizes) : std::nullopt;
}

/// Watches a pass at the old sizes, and then mends the targets during one at the new, so that each node sees
/// the mended shapes of those before it.
class TargetMender final : public PassObserver {
public:
    TargetMender(const Model& model, SizeChange change)
        : isConstant_(findConstantDerived(model)), change_(std::move(change)) {}

    void beforeNode(Application& in) override {
        const std::optional<std::size_t> slot = isMending ? targetSlotOf(in.node) : std::nullopt;
        const auto seen = slot && fault.empty() ? seen_.find(visitOf(in)) : seen_.end();
        if (seen == seen_.end())
            return;
        ReshapeAtSizes now = seen->second;
        const std::optional<Extents> input = extentsOf(in.inputs[0]);
        // A target that has changed with the sizes is computed from them.
        if (!input || wholeElementsOf(in.inputs[*slot]) != now.target)
            return;
        now.input = *input;
        const Result<Extents> target =
            in.node.type() == "Reshape" ? mendedTarget(now, change_) : resizedTarget(now);
        const Result<void> adopted =
            target.and_then([&](const Extents& sizes) { return adopt(in, *slot, now.target, sizes); });
        if (!adopted)
            fault =
                fmt::format("{} has the old size in its target [{}], and {}", in.model.mention(in.node.id),
                            fmt::join(now.target, ", "), adopted.error().message);
    }

    void afterNode(Application& in) override {
        const std::optional<std::size_t> slot = isMending ? std::nullopt : targetSlotOf(in.node);
        if (!slot || in.outputs.empty())
            return;
        const std::optional<Extents> input = extentsOf(in.inputs[0]);
        const std::optional<Extents> output = extentsOf(in.outputs.data());
        const std::optional<Extents> target = wholeElementsOf(in.inputs[*slot]);
        if (input && output && target && target->size() == output->size() && !target->empty())
            seen_[visitOf(in)] = {*input, *output, {}, *target, in.node.integerAttribute("allowzero") == 1};
    }

    bool isMending = false;
    std::string fault;
    std::map<NodeId, Extents> mended;

private:
    static std::vector<NodeId> visitOf(const Application& in) {
        std::vector<NodeId> visit(in.calls.begin(), in.calls.end());
        visit.push_back(in.node.id);
        return visit;
    }

    /// It would resample the batch.
    Result<Extents> resizedTarget(const ReshapeAtSizes& resize) const {
        Extents target = resize.target;
        if (resize.input.empty() || resize.input[0] == resize.inputBefore[0] ||
            target[0] != resize.inputBefore[0])
            return target;
        if (change_.hasFreeSizes)
            return failure("a constant target cannot leave a size free");
        target[0] = resize.input[0];
        return target;
    }

    Result<void> adopt(Application& in, std::size_t slot, const Extents& stored, const Extents& target) {
        if (targets_.try_emplace(in.node.id, target).first->second != target)
            return failure("the calls of its function need different ones; inline the functions first");
        if (target == stored)
            return {};
        const Value& operand = in.model[definitionOf(in.model, in.node.inputs[slot])];
        const bool isFixed = operand.tensor || (operand.producer && isConstant_[operand.producer.index]) ||
                             !change_.hadFreeSizes;
        if (!isFixed || mayChange(in.model, operand.id))
            return failure("that target is no constant that could be mended");
        mended[in.node.id] = target;
        Elements elements;
        std::ranges::transform(target, std::back_inserter(elements),
                               [](std::int64_t size) { return Element{size}; });
        replacement_ = {.element = ElementType::Int64,
                        .shape = Sizes{std::ssize(target)},
                        .elements = std::make_shared<const Elements>(std::move(elements))};
        in.inputs[slot] = &replacement_;
        return {};
    }

    std::vector<bool> isConstant_;
    SizeChange change_;
    /// By the calls that lead to a node, and the node.
    std::map<std::vector<NodeId>, ReshapeAtSizes> seen_;
    std::map<NodeId, Extents> targets_;
    Fact replacement_;
};

/// Numbers for all sizes of the inputs, before and after.
struct Trials {
    Inference before;
    Inference after;
    SizeChange change;
};

Trials trialsFor(const Model& model, const Model& sized) {
    // Large enough for most poolings, and a multiple keeps whatever divided the old size.
    constexpr std::int64_t anySize = 64;
    constexpr std::int64_t anyFactor = 3;
    Trials trials{*model.inference,
                  *model.inference,
                  {{}, !model.inference->freeSizes.empty(), !sized.inference->freeSizes.empty()}};
    for (const ValueId input : model.mainGraph().inputs) {
        ValueType before = model[input].type;
        ValueType after = sized[input].type;
        if (!before.shape || !after.shape || before.shape->size() != after.shape->size())
            continue;
        for (std::size_t axis = 0; axis < before.shape->size(); ++axis) {
            Dimension& was = (*before.shape)[axis];
            Dimension& is = (*after.shape)[axis];
            if (was.size < 0) {
                was = is = {is.size >= 0 ? is.size : anySize};
            } else if (was != is) {
                is = {is.size >= 0 ? is.size : was.size * anyFactor};
                trials.change.numbers.emplace_back(was.size, is.size);
            }
        }
        trials.before.given.inputs[model[input].name] = before;
        trials.after.given.inputs[model[input].name] = after;
    }
    return trials;
}

Result<std::map<NodeId, Extents>> mendedTargets(const Model& model, const Model& sized,
                                                const Control& control) {
    const Trials trials = trialsFor(model, sized);
    if (trials.change.numbers.empty())
        return {};
    TargetMender mender(model, trials.change);
    Pass before(model, trials.before, control, &mender);
    Pass after(model, trials.after, control, &mender);
    const Result<void> done = before.run().and_then([&] {
        mender.isMending = true;
        return after.run();
    });
    if (!done)
        return errorOf(done);
    if (!mender.fault.empty())
        return failure(mender.fault);
    const auto isMisfitOf = [](NodeId node) {
        return [node](const ShapeFault& fault) {
            return fault.kind == ShapeFault::Kind::Misfit && fault.node == node;
        };
    };
    for (const ShapeFault& fault : after.ledger().faults) {
        if (fault.kind == ShapeFault::Kind::Misfit &&
            std::ranges::none_of(before.ledger().faults, isMisfitOf(fault.node)))
            return failure(
                fmt::format("{} works only at the old size: {}", model.mention(fault.node), fault.message));
    }
    return std::move(mender.mended);
}

Result<Edited> withTargets(const ModelPtr& model, const std::map<NodeId, Extents>& targets,
                           const Control& control) {
    if (targets.empty())
        return unchanged(model, "Set the sizes");
    FreshNames names = namesBeside(*model);
    std::vector<Replacement> replacements;
    for (const auto& [id, target] : targets) {
        const Node& node = (*model)[id];
        const std::string name = names.take((*model)[node.outputs.front()].name + "_target");
        const std::vector<Scalar> sizes(target.begin(), target.end());
        const NewNode constant{
            "",
            "Constant",
            node.name.empty() ? "" : node.name + "_target",
            {},
            {name},
            {{"value", encodeTensor(ElementType::Int64, {std::ssize(target)}, sizes).value()}},
            id};
        NewNode mended{"", node.type(), node.name, {}, {node.outputs.front()}, {}, id};
        for (const ValueId input : node.inputs)
            mended.inputs.push_back(input ? Operand(input) : Operand());
        mended.inputs[*targetSlotOf(node)] = name;
        for (const Attribute& attribute : node.attributes)
            mended.attributes.push_back({attribute.name, NewAttribute::Copy{id, attribute.name}});
        replacements.push_back({.root = id, .values = {node.outputs.front()}, .nodes = {constant, mended}});
    }
    return realize(reconnect(model, std::move(replacements), names, false).blueprint,
                   "Set the sizes, and mended " + counted(targets.size(), "target"), control);
}

} // namespace

Result<Edited> withMendedTargets(const ModelPtr& model, const Model& sized, const Control& control) {
    return mendedTargets(*model, sized, control).and_then([&](const auto& targets) {
        return withTargets(model, targets, control);
    });
}

} // namespace opscope
