#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/transform/replacement.h"
#include "core/transform/submodel.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Result<std::vector<ValueId>> chosenOutputs(const Model& model, const SetOutputs& edit) {
    std::vector<ValueId> outputs =
        edit.way == SetOutputs::Way::Replace ? std::vector<ValueId>() : model.mainGraph().outputs;
    for (const std::string& name : edit.names) {
        const Result<ValueId> named = valueCalled(model, name);
        if (!named)
            return errorOf(named);
        if (model[*named].graph != mainGraphId)
            return failure(
                fmt::format("'{}' lies in a body or a function, so it cannot be an output of the model",
                            printable(name)));
        if (edit.way == SetOutputs::Way::Remove && std::erase(outputs, *named) == 0)
            return failure(fmt::format("'{}' is no output", printable(name)));
        if (edit.way != SetOutputs::Way::Remove && std::ranges::count(outputs, *named) == 0)
            outputs.push_back(*named);
    }
    if (outputs.empty())
        return failure("a model needs an output");
    return outputs;
}

} // namespace

Result<Edited> make(const ModelPtr& model, const SetOutputs& edit, const Control& control) {
    const Result<std::vector<ValueId>> outputs = chosenOutputs(*model, edit);
    if (!outputs)
        return errorOf(outputs);
    if (*outputs == model->mainGraph().outputs)
        return unchanged(model, "These are the outputs already");

    Blueprint blueprint{.source = model, .outputs = std::vector<TypedValue>()};
    TypeFinder types(model);
    std::vector<std::string> unranked;
    for (const ValueId id : *outputs) {
        ValueType type = types.typeOf(id);
        if (!(*model)[id].isGraphOutput && type.dtype().empty())
            return failure(fmt::format("the element type of '{}' cannot be inferred, and an output needs one",
                                       printable((*model)[id].name)));
        if (!(*model)[id].isGraphOutput && !type.shape && type.container.empty())
            unranked.push_back((*model)[id].name);
        blueprint.outputs->push_back({id, std::move(type)});
    }
    std::vector<ValueId> suspects;
    for (const Value& value : model->values) {
        if (value.graph == mainGraphId && (value.isGraphOutput || edit.way == SetOutputs::Way::Replace))
            suspects.push_back(value.id);
    }
    blueprint = withoutUnread(std::move(blueprint), suspects);
    std::vector<std::string> lostInputs;
    for (const ValueId input : model->mainGraph().inputs) {
        if (blueprint.droppedValues.contains(input))
            lostInputs.push_back((*model)[input].name);
    }
    return realize(std::move(blueprint), "The model has " + counted(outputs->size(), "output"), control)
        .map([&](Edited edited) {
            if (const std::size_t gone = model->nodes.size() - edited.model()->nodes.size(); gone > 0)
                edited.summary += ", and has lost " + counted(gone, "node");
            if (!lostInputs.empty())
                edited.warnings.push_back(fmt::format("no output needs {}, so the model no longer takes {}",
                                                      quotedList(lostInputs),
                                                      lostInputs.size() == 1 ? "it" : "them"));
            if (!unranked.empty())
                edited.warnings.push_back(unrankedNotice(unranked));
            return edited;
        });
}

} // namespace opscope
