#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/graph/encoding.h"
#include "core/imports/tensor_files.h"
#include "core/measure/npy.h"

#include <fmt/format.h>

namespace opscope {

Result<Edited> make(const ModelPtr& model, const ReplaceWeight& edit, const Control& control) {
    const std::vector<ValueId> named = valuesCalled(*model, edit.name, edit.graph);
    if (named.empty())
        return noSuchValue(*model, edit.name, "weight");
    if (named.size() > 1)
        return failure(fmt::format("{} of bodies and functions are called '{}'; rename one first",
                                   counted(named.size(), "value"), printable(edit.name)));
    const Value& weight = (*model)[named.front()];
    if (!weight.tensor)
        return failure(
            fmt::format("'{}' is no constant, but {}", printable(edit.name),
                        weight.producer ? "the output of " + model->mention(weight.producer) : "an input"));

    Result<Tensor> tensor =
        (edit.tensor ? *edit.tensor : openTensor(edit.file, control)).and_then([&](Tensor read) {
            return read.shape == weight.tensor->shape
                       ? narrowedFromNpy(std::move(read), weight.tensor->element)
                       : read;
        });
    if (!tensor)
        return errorOf(tensor);
    if (tensor->element != weight.tensor->element || tensor->shape != weight.tensor->shape)
        return failure(fmt::format("'{}' is {}, but {} holds {}", printable(edit.name),
                                   spellValueType(tensorType(weight.tensor->element, weight.tensor->shape)),
                                   edit.tensor ? "the given array" : printable(edit.file.string()),
                                   spellValueType(tensorType(tensor->element, tensor->shape))));

    // Whole numbers may be shapes or axes, which decide the types of what follows.
    std::vector<NodeId> readers;
    for (const Use& use : isFloating(tensor->element) ? std::span<const Use>() : model->uses[weight.id.index])
        readers.push_back(use.node);
    const std::string summary = "Replaced " + counted(tensor->elementCount(), "element");
    Blueprint blueprint{model};
    blueprint.tensors.emplace(weight.id, std::move(*tensor));
    return realize(std::move(blueprint), summary, control)
        .and_then([&](Edited edited) { return followTypes(std::move(edited), readers, control); })
        .and_then([&](Edited edited) { return refuseFaults(std::move(edited), readers, control); });
}

} // namespace opscope
