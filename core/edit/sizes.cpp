#include "core/edit/changes.h"
#include "core/edit/target_mending.h"

#include <fmt/format.h>

namespace opscope {
namespace {

/// "image[0]" may name an axis that is a number, which inference takes only as part of a type.
Given givenFor(const Model& model, const SetSizes& edit) {
    Given given{edit.sizes, edit.inputs};
    for (const ValueId input : model.mainGraph().inputs) {
        const Value& value = model[input];
        for (std::size_t axis = 0;
             value.type.shape && axis < value.type.shape->size() && !edit.inputs.contains(value.name);
             ++axis) {
            const auto size = given.sizes.find(fmt::format("{}[{}]", value.name, axis));
            if (size == given.sizes.end() || (*value.type.shape)[axis].size < 0)
                continue;
            (*given.inputs.try_emplace(value.name, model.inference->declared.at(input))
                  .first->second.shape)[axis] = {size->second};
            given.sizes.erase(size);
        }
    }
    return given;
}

} // namespace

SetSizes sizesGivenTo(const Model& sized) {
    const Model& stored = sized.inference->asStored ? *sized.inference->asStored : sized;
    const Given& given = sized.inference->given;
    SetSizes edit;
    // What was given may hold names that the model lacks, so the inputs tell.
    for (const ValueId input : stored.mainGraph().inputs) {
        const Value& value = stored[input];
        if (given.inputs.contains(value.name)) {
            edit.inputs[value.name] = given.inputs.at(value.name);
            continue;
        }
        for (std::size_t axis = 0; value.type.shape && axis < value.type.shape->size(); ++axis) {
            const std::string& symbol = (*value.type.shape)[axis].symbol;
            if (const std::int64_t size = sized[input].type.shape->at(axis).size;
                size >= 0 && std::ranges::count(stored.inference->freeSizes, symbol) > 0)
                edit.sizes[symbol] = size;
        }
    }
    return edit;
}

Result<Edited> make(const ModelPtr& model, const SetSizes& edit, const Control& control) {
    const Given given = givenFor(*model, edit);
    Result<ModelPtr> sized = modelGiven(model, given, control);
    const Result<Edited> mended = sized ? withMendedTargets(model, **sized, control) : errorOf(sized);
    if (mended && mended->model() != model)
        sized = modelGiven(mended->model(), given, control);
    if (!mended || !sized)
        return mended ? errorOf(sized) : errorOf(mended);

    Blueprint blueprint{.source = mended->model(), .types = outdatedTypes(mended->correspondence, **sized)};
    for (const ValueId input : (*sized)->mainGraph().inputs) {
        if (!(*sized)->inference->declared.contains(input))
            blueprint.types[input] = (**sized)[input].type;
    }
    if (blueprint.types.empty())
        return unchanged(model, "The inputs have these sizes already");
    return realizeNext(*mended, std::move(blueprint), control).and_then([&](Edited edited) {
        return prefixed("at these sizes, ", refuseFaults(std::move(edited), {}, control));
    });
}

} // namespace opscope
