#include "app/python/bindings.h"
#include "core/base/text.h"
#include "core/edit/aiming.h"
#include "core/edit/steps_file.h"
#include "core/operations/verify_model.h"

#include <fmt/format.h>

namespace opscope::python {
namespace {

using Aim =
    Typed<"str | opscope._core.Node | opscope._core.Answer | collections.abc.Iterable[opscope._core.Node]">;

/// Without the sizes that the steps have fixed, and the inputs that they have retyped, renamed or removed.
Given stillGiven(Given given, const std::vector<Edit>& steps, const ModelPtr& edited,
                 const Control& control) {
    for (const Edit& step : steps) {
        if (const auto* stated = std::get_if<SetSizes>(&step))
            std::erase_if(given.inputs,
                          [&](const auto& input) { return stated->inputs.contains(input.first); });
    }
    std::erase_if(given.inputs,
                  [&](const auto& input) { return !modelAtSizes(edited, {.inputs = {input}}, control); });
    std::erase_if(given.sizes,
                  [&](const auto& size) { return !modelAtSizes(edited, {{size}, given.inputs}, control); });
    return given;
}

ModelHandle editedBy(const ModelHandle& self, const std::vector<Edit>& steps,
                     const EditOptions& options = {}) {
    EditOutcome outcome =
        aside([&](const Control& control) { return editModel(self.edits, steps, options, control); });
    warnOfAll(outcome.warnings);
    if (outcome.neededOpset)
        outcome.result.error().message +=
            fmt::format("; call opset({}) before the rule", *outcome.neededOpset);
    const EditedModel edits = valueOrRaise(std::move(outcome.result));
    ModelHandle handle(edits.model());
    handle.edits = edits;
    handle.saving = self.saving;
    handle.isCut = self.isCut;
    // It is verified against the loaded model, whose inputs may have had other names.
    Given given = self.model()->inference->given;
    given.isLenient = true;
    handle.verifier = [edits, given](const VerifyOptions& verify, const Control& control) {
        return verifyEdits(edits.correspondence(), given, verify, control);
    };
    const Given kept = aside([&](const Control& control) {
        return stillGiven(self.model()->inference->given, steps, edits.model(), control);
    });
    return handle.at(kept.sizes, kept.inputs);
}

std::string queryFor(const ModelHandle& self, nb::handle aim) {
    if (std::string text; nb::try_cast(aim, text))
        return std::string(trimmed(queryIn(text, {}).source));
    const std::vector<NodeId> nodes = self.items->nodesIn(aim);
    if (nodes.empty())
        raiseError("no nodes are given, so there is nothing to change");
    return queryAimedAt(self.model(), nodes);
}

/// As a user would type it.
std::string attributeTextOf(nb::handle value) {
    if (nb::hasattr(value, "tolist"))
        return attributeTextOf(call(value.attr("tolist")));
    if (!nb::isinstance<nb::list>(value) && !nb::isinstance<nb::tuple>(value))
        return spelled(value);
    std::string text;
    for (const nb::handle item : value)
        text += (text.empty() ? "" : ", ") + spelled(item);
    return '[' + text + ']';
}

ModelHandle setAttributes(const ModelHandle& self, const Aim& aim, const nb::kwargs& attributes) {
    if (attributes.empty())
        throw nb::type_error("set() needs an attribute, as in alpha=0.1");
    // The first attribute may change what the query finds.
    std::string query = queryFor(self, aim);
    if (attributes.size() > 1)
        query = queryAimedAt(self.model(), await([&](const Control& control) {
                                 return nodesMatching(*modelAsStored(self.model()), query, control);
                             }));
    std::vector<Edit> steps;
    for (const auto& [name, value] : attributes)
        steps.emplace_back(SetAttribute{query, spelled(name), attributeTextOf(value)});
    return editedBy(self, steps);
}

ModelHandle fixSizes(const ModelHandle& self, const Sizes& sizes, const nb::kwargs& more) {
    return editedBy(self, {SetSizes{sizesIn(sizes, more)}});
}

ModelHandle rename(const ModelHandle& self,
                   const Typed<"opscope._core.Node | opscope._core.Value | str">& old,
                   const std::string& name) {
    const Model& model = *self.model();
    if (std::string from; nb::try_cast(old, from))
        return editedBy(self, {Rename{from, name}});
    if (nb::isinstance<NodeItem>(old))
        return editedBy(self,
                        {Rename{'#' + model.idText(self.items->nodeIn(old)), name, Rename::Subject::Node}});
    const Value& value = self.items->definitionIn(old);
    return editedBy(self, {Rename{value.name, name, Rename::Subject::Value, model[value.graph].idPrefix}});
}

ModelHandle setOutputs(const ModelHandle& self, const std::vector<ValueOrName>& values, SetOutputs::Way way) {
    SetOutputs step{.way = way};
    for (const ValueOrName& value : values)
        step.names.push_back(self.items->mainValueName(value));
    return editedBy(self, {step});
}

ModelHandle replaceWeight(const ModelHandle& self, const ValueOrName& weight, const FileOrArray& elements) {
    ReplaceWeight step;
    if (!nb::try_cast(weight, step.name)) {
        const Value& value = self.items->definitionIn(weight);
        step = {.name = value.name, .graph = (*self.model())[value.graph].idPrefix};
    }
    if (const OptionalPath file = pathIn(elements)) {
        requireFile(*file);
        step.file = std::filesystem::absolute(*file);
    } else {
        step.tensor = tensorOf(elements);
    }
    return editedBy(self, {step});
}

ModelHandle applyRule(const ModelHandle& self, const Word& text, const Word& pattern,
                      const OptionalPath& file, bool once, std::size_t mostPasses, bool freezesInputs) {
    const QuerySource source = querySourceIn(text, pattern, file);
    ApplyRule rule = await([&](const Control& /*quick*/) { return resolveRule(source); });
    rule.options = {.once = once, .mostPasses = mostPasses, .freezesInputs = freezesInputs};
    ModelHandle result = editedBy(self, {rule}, {.passesOverIdle = true});
    if (result.edits.steps.back()->freezingMayHelp)
        warn("to take initializers that are also inputs for constants, add freeze_inputs=True");
    if (result.edits.steps.back()->foundNothing)
        warn("there is nothing to replace");
    return result;
}

void bindSteps(ModelClass& model) {
    model
        .def(
            "steps",
            [](const ModelHandle& self, const std::filesystem::path& file) {
                requireFile(file);
                return editedBy(self, await([&](const Control& /*quick*/) { return readStepsFile(file); }));
            },
            "file"_a, "A new model, after the steps of an .opsteps file.")
        .def(
            "save_steps",
            [](const ModelHandle& self, const std::filesystem::path& file) {
                await([&](const Control& /*quick*/) {
                    const GuardedModel guard(filesOf(*self.model()));
                    return saveStepsFile(self.edits.edits(), file);
                });
            },
            "file"_a, "Writes the edits that led to this model, for steps().")
        .def_prop_ro(
            "history",
            [](const ModelHandle& self) {
                std::vector<std::string> summaries;
                for (const auto& step : self.edits.steps)
                    summaries.push_back(step->summary);
                return textsOf(summaries);
            },
            "A sentence for each edit that led to this model.");
}

} // namespace

void bindEdits(ModelClass& model) {
    model
        .def("dim", fixSizes, "sizes"_a = nb::none(), "more"_a,
             nb::sig("def dim(self, sizes: collections.abc.Mapping[str, int] | None = None, **more: int) -> "
                     "opscope._core.Model"),
             "A new model, with free sizes of the inputs fixed: `dim(batch=1)`.")
        .def(
            "input",
            [](const ModelHandle& self, const std::string& name, const std::string& type) {
                return editedBy(self, {SetSizes{{}, statedTypesOf(TypeTexts::value_type{{name, type}})}});
            },
            "name"_a, "type"_a,
            "A new model, with an input's sizes fixed or freed: `input('x', 'float32[batch,3]')`.")
        .def(
            "fold_shapes", [](const ModelHandle& self) { return editedBy(self, {FoldShapes()}); },
            "A new model, in which the shape arithmetic that the sizes decide is replaced by its result.")
        .def("rename", rename, "old"_a, "new"_a, "A new model, in which a value or a node has another name.")
        .def(
            "outputs",
            [](const ModelHandle& self, const OneOrMore<ValueOrName>::value_type& values) {
                return setOutputs(self, listIn<ValueOrName>(values), SetOutputs::Way::Replace);
            },
            "values"_a, "A new model with these outputs. What is no longer needed goes.")
        .def(
            "add_output",
            [](const ModelHandle& self, const ValueOrName& value) {
                return setOutputs(self, {value}, SetOutputs::Way::Add);
            },
            "value"_a, "A new model, in which a value is an output too.")
        .def(
            "bypass",
            [](const ModelHandle& self, const Aim& aim) {
                return editedBy(self, {Bypass{queryFor(self, aim)}});
            },
            "nodes"_a,
            "A new model without these nodes, or those of a query. Their readers get their first input.")
        .def(
            "set", setAttributes, "nodes"_a, "attributes"_a,
            nb::sig(
                "def set(self, nodes: str | opscope._core.Node | opscope._core.Answer | "
                "collections.abc.Iterable[opscope._core.Node], **attributes: object) -> opscope._core.Model"),
            "A new model, with attributes set on these nodes or those of a query. None removes one.")
        .def("weight", replaceWeight, "name"_a, "elements"_a,
             "A new model, with a constant replaced by an array or a .npy file of the same type and shape.")
        .def("rewrite", applyRule, "rule"_a = nb::none(), nb::kw_only(), "pattern"_a = nb::none(),
             "file"_a = nb::none(), "once"_a = false, "max_passes"_a = RewriteOptions().mostPasses,
             "freeze_inputs"_a = false,
             "A new model, after a rule: `find PATTERN replace TARGET`, its name in the library, or an .opq "
             "file.")
        .def(
            "opset",
            [](const ModelHandle& self, std::int64_t version) {
                return editedBy(self, {ConvertOpset{version}});
            },
            "version"_a, "A new model, converted to that opset.")
        .def(
            "inline", [](const ModelHandle& self) { return editedBy(self, {InlineCalls()}); },
            "A new model, with the calls of local functions replaced by their bodies.");
    bindSteps(model);
}

} // namespace opscope::python
