#include "app/python/bindings.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>

#include <ranges>

namespace opscope::python {
namespace {

nb::bytes serialized(const ModelHandle& self) {
    const Serialized made =
        await([&](const Control& control) { return serializeModel(*self.blueprint, self.saving, control); });
    warnOfAll(made.warnings);
    return nb::bytes(made.bytes.data(), made.bytes.size());
}

std::vector<std::filesystem::path> save(const ModelHandle& self, const std::filesystem::path& path,
                                        const Word& weights, bool keepsAbsent) {
    SaveOptions options = withWeights(self.saving, weights);
    options.keepsAbsentWeights = options.keepsAbsentWeights || keepsAbsent;
    const Saved saved =
        await([&](const Control& control) { return saveModel(*self.blueprint, path, options, control); });
    warnOfAll(saved.warnings);
    return saved.files;
}

ModelHandle seenAt(const ModelHandle& self, const Sizes& sizes, const TypeTexts& inputs,
                   const nb::kwargs& more) {
    return self.at(sizesIn(sizes, more), statedTypesOf(inputs));
}

std::string modelRepr(const ModelHandle& self) {
    const Model& model = *self.model();
    std::string text = fmt::format("<Model {}: {}", printable(model.path.filename().string()),
                                   counted(model.nodes.size(), "node"));
    if (self.isCut)
        text += " cut out";
    if (!self.edits.steps.empty())
        text += " after " + counted(self.edits.steps.size(), "edit");
    for (const auto& [name, size] : model.inference->given.sizes)
        text += fmt::format(", {}={}", printable(name), size);
    for (const auto& [name, type] : model.inference->given.inputs)
        text += printable(fmt::format(", {}={}", name, spellValueType(type)));
    return text + '>';
}

void bindContents(ModelClass& model) {
    model
        .def_prop_ro(
            "nodes",
            [](const ModelHandle& self) -> NodeList {
                return self.items->list(self.model()->nodes | std::views::transform(&Node::id));
            },
            "All nodes in file order, with those of bodies and functions.")
        .def_prop_ro(
            "values",
            [](const ModelHandle& self) -> ValueList {
                return self.items->list(self.model()->values | std::views::transform(&Value::id));
            },
            "All values, with those of bodies and functions.")
        .def_prop_ro(
            "graph_inputs",
            [](const ModelHandle& self) -> ValueList {
                return self.items->list(self.model()->mainGraph().inputs);
            },
            "The inputs of the main graph, without its weights.")
        .def_prop_ro(
            "graph_outputs",
            [](const ModelHandle& self) -> ValueList {
                return self.items->list(self.model()->mainGraph().outputs);
            },
            "The outputs of the main graph.")
        .def(
            "node",
            [](const ModelHandle& self, const NodeOrName& name) -> NodeObject {
                return self.items->object(self.items->nodeIn(name));
            },
            "name"_a, "The node with that name or id.")
        .def(
            "value", [](const ModelHandle& self, const ValueOrName& name)->Typed<"opscope._core.Value"> {
                return self.items->object(self.items->valueIn(name));
            },
            "name"_a, "The value with that name.");
}

} // namespace

void bindModel(nb::module_& module, ModelClass& model) {
    module.def(
        "load",
        [](const ModelOrSource& source, const OptionalPath& folder) { return modelIn(source, folder); },
        "source"_a, "folder"_a = nb::none(),
        "Reads a model from a path, from bytes or from an onnx.ModelProto.\n\n"
        "`folder` holds the external data of the last two. Without it, those weights are unknown.");
    bindContents(model);
    model
        .def("at", seenAt, "dim"_a = nb::none(), "input"_a = nb::none(), "more"_a,
             nb::sig("def at(self, dim: collections.abc.Mapping[str, int] | None = None, input: "
                     "collections.abc.Mapping[str, str] | None = None, **more: int) -> opscope._core.Model"),
             "The same model seen at given sizes, as with --dim and --input: `at(batch=1)`.\n\n"
             "Cuts and parts get these sizes. Edits and save() keep the free ones, until dim() fixes them.")
        .def("save", save, "path"_a, nb::kw_only(), "weights"_a = nb::none(), "keep_absent"_a = false,
             "Checks the model and writes it, whole or not at all, and never over the files it was read "
             "from.\n\n"
             "`weights` is 'inside' or 'external'. With `keep_absent`, a cut is written even if its weights "
             "are\n"
             "in a missing file. It gives the files written.")
        .def("to_bytes", serialized, "Checks the model and serializes it, with its weights inside.")
        .def(
            "to_proto", [](const ModelHandle& self)->Typed<"onnx.ModelProto"> {
                return call(imported("opscope._protos", "parsed"), serialized(self));
            },
            "As to_bytes(), but as a message of the package onnx.")
        .def("__repr__", modelRepr);
}

} // namespace opscope::python
