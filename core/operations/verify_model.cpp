#include "core/operations/verify_model.h"

#include "core/base/text.h"
#include "core/io/derive_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

template <typename T>
Result<T> ofSource(RunResult<T> result) {
    if (result)
        return std::move(*result);
    // A successor that is at fault is named already.
    return prefixed(result.error().side == ComparedSide::A ? "the source cannot be run: " : "",
                    Result<T>(tl::unexpected<Error>(result.error())));
}

/// What nothing reads cannot make outputs differ, and may be left unspecified, as an old Dropout's mask is.
bool isComputedAndRead(const Model& model, ValueId value) {
    return value && !model[value].tensor && (model[value].isGraphOutput || !model.uses[value.index].empty());
}

/// For a value that is gone, what its readers get in its place.
ValueId standInFor(const Correspondence& edits, ValueId value) {
    const Model& before = *edits.before();
    for (const Use& use : edits.of(value) ? std::span<const Use>() : before.uses[value.index]) {
        const NodeId reader = edits.of(use.node);
        if (reader && (*edits.after())[reader].inputs.size() == before[use.node].inputs.size() &&
            use.slot < before[use.node].ownInputCount)
            return (*edits.after())[reader].inputs[use.slot];
    }
    return edits.of(value);
}

Result<Successor> successorOf(const Submodel& piece, std::string name, const Control& control) {
    const Model& source = *piece.blueprint.source;
    if (std::ranges::any_of(piece.nodes, [&](NodeId id) { return source[id].graph != mainGraphId; }))
        return failure("the nodes lie in a body or a function, whose values a run does not show; inline the "
                       "functions first, or take the node that owns them");
    return deriveModel(piece.blueprint, control).map([&](const DerivedModel& derived) {
        const Model& model = *derived.model;
        Successor successor{derived.model, std::move(name)};
        for (std::size_t place = 0; place < piece.inputs.size(); ++place)
            successor.inputs.push_back({piece.inputs[place].value, model.mainGraph().inputs.at(place)});
        const std::vector<ValueId>& weights = piece.blueprint.boundary->weights;
        for (const Value& value : model.values) {
            const auto weight =
                value.isOverridable && value.graph == mainGraphId
                    ? std::ranges::find(weights, value.name,
                                        [&](ValueId id) { return piece.blueprint.nameOf(id); })
                    : weights.end();
            if (weight != weights.end())
                successor.inputs.push_back({*weight, value.id});
        }
        for (std::size_t place = 0; place < piece.outputs.size(); ++place)
            successor.outputs.push_back({piece.outputs[place].value, model.mainGraph().outputs.at(place)});
        for (const NodeId id : model.mainGraph().sorted) {
            const NodeId origin = derived.origins[id.index];
            for (std::size_t slot = 0; origin && !model[id].op->isConstant && slot < model[id].outputs.size();
                 ++slot) {
                if (model[id].outputs[slot])
                    successor.values.push_back({source[origin].outputs[slot], model[id].outputs[slot]});
            }
        }
        return successor;
    });
}

/// Each part is run on the source's values, which would hide one that no part gives.
std::optional<Divergence> looseEndOf(const Partition& partition) {
    const Model& source = *partition.source;
    std::set<std::string> given;
    for (const ValueId input : source.mainGraph().inputs)
        given.insert(source[input].name);
    const auto lacking = [&](ValueId value) {
        return Divergence{
            source[value].producer,
            {},
            fmt::format("no part gives '{}' before it is needed", printable(source[value].name))};
    };
    for (const Part& part : partition.parts) {
        for (const Port& input : part.inputs) {
            if (!given.contains(input.name))
                return lacking(input.value);
        }
        std::ranges::transform(part.outputs, std::inserter(given, given.end()), &Port::name);
    }
    for (const ValueId output : source.mainGraph().outputs) {
        if (!given.contains(source[output].name))
            return lacking(output);
    }
    return std::nullopt;
}

} // namespace

Result<Verification> verifyEdits(const Correspondence& edits, const Given& given,
                                 const VerifyOptions& options, const Control& control) {
    const Model& before = *edits.before();
    Successor successor{edits.after(), "the new model"};
    for (const Value& value : before.values) {
        const ValueId later = value.graph == mainGraphId ? edits.of(value.id) : ValueId();
        if (later && ((*edits.after())[later].isGraphInput || (*edits.after())[later].isOverridable))
            successor.inputs.push_back({value.id, later});
    }
    const Correspondence back = edits.reversed();
    std::vector<std::string> unpaired;
    for (const ValueId output : edits.after()->mainGraph().outputs) {
        if (back.of(output))
            successor.outputs.push_back({back.of(output), output});
        else
            unpaired.push_back(
                fmt::format("the source has no value for the output '{}', which is not compared",
                            printable((*edits.after())[output].name)));
    }
    for (const NodeId id : before.mainGraph().sorted) {
        for (const ValueId output : before[id].outputs) {
            if (const ValueId later =
                    isComputedAndRead(before, output) ? standInFor(edits, output) : ValueId())
                successor.values.push_back({output, later});
        }
    }
    return modelAtSizes(edits.before(), given, control)
        .and_then([&](const ModelPtr& sized) {
            return ofSource(verifySuccessors(sized, {&successor, 1}, options, control));
        })
        .map([&](Verification verification) {
            verification.warnings.insert(verification.warnings.end(), unpaired.begin(), unpaired.end());
            return verification;
        });
}

Result<Verification> verifyExtraction(const Submodel& cut, const VerifyOptions& options,
                                      const Control& control) {
    return successorOf(cut, "the cut", control).and_then([&](const Successor& successor) {
        return ofSource(verifySuccessors(cut.blueprint.source, {&successor, 1}, options, control));
    });
}

Result<Verification> verifyPartition(const Partition& partition, const std::optional<Correspondence>& folded,
                                     const VerifyOptions& options, const Control& control) {
    if (folded) {
        Result<Verification> ofFolding = verifyEdits(*folded, {}, options, control);
        if (!ofFolding || ofFolding->divergence)
            return ofFolding;
    }
    if (std::optional<Divergence> loose = looseEndOf(partition))
        return Verification{std::move(loose)};
    std::vector<Successor> successors;
    for (const Part& part : partition.parts) {
        Result<Successor> successor =
            successorOf(part, fmt::format("part {}", successors.size() + 1), control);
        if (!successor)
            return errorOf(successor);
        successors.push_back(std::move(*successor));
    }
    return ofSource(verifySuccessors(partition.parts.front().blueprint.source, successors, options, control));
}

Result<void> requireAgreement(const Result<Verification>& verification) {
    if (!verification)
        return errorOf(prefixed("the result cannot be verified, because ", verification));
    if (verification->divergence)
        return failure(verification->divergence->message);
    return {};
}

Result<RealValues> realValuesOf(const Submodel& cut, const RunOptions& options, const Control& control) {
    return successorOf(cut, "the cut", control).and_then([&](const Successor& successor) {
        return ofSource(realValuesFor(cut.blueprint.source, successor, options, control));
    });
}

} // namespace opscope
