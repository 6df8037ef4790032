#include "app/python/answer_handle.h"
#include "app/python/bindings.h"
#include "app/python/running.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/operations/plan_extraction.h"
#include "core/operations/plan_partition.h"
#include "core/operations/verify_model.h"

#include <fmt/format.h>

namespace opscope::python {
namespace {

void requireTypes(const std::vector<std::string>& untyped) {
    if (!untyped.empty())
        raiseError(fmt::format("{}; add type={{'{}': 'float32'}} or the like", untypedNotice(untyped),
                               printable(untyped.front())));
}

/// `options` may drop more outputs than those that were `asked` for, which need not all be there.
ModelHandle cutOut(const ModelHandle& source, const std::vector<NodeId>& nodes, const ExtractOptions& options,
                   const ExtractOptions& asked) {
    if (nodes.empty())
        raiseError("there are no nodes to extract");
    const auto cut = std::make_shared<const Extraction>(await([&](const Control& control) {
                                                            return planExtraction(source.model(), nodes,
                                                                                  {.cut = options}, control);
                                                        }).submodel);
    const std::vector<std::string> dropped(asked.droppedOutputs.begin(), asked.droppedOutputs.end());
    if (const std::optional<std::string> name = firstNotDropped(*cut, dropped))
        raiseError(fmt::format("drop_output names '{}', which is no output here", printable(*name)));
    warnOfAll(cut->warnings);
    requireTypes(untypedValues(cut->blueprint));
    return ModelHandle::ofCut(cut, selfContained);
}

/// Defines extract(), which takes the options of a cut after its own arguments, which `extra` names.
template <typename Self, typename... Own, typename... Extra>
void defineExtract(nb::class_<Self> type, ModelHandle (*method)(const Self&, const ExtractOptions&, Own...),
                   const Extra&... extra) {
    const auto extract = [method](const Self& self, Own... own, bool between, bool toInputs,
                                  const TypeTexts& types, const OneOrMore<std::string>& dropped,
                                  const TypeTexts& names, const TypeTexts& casts) {
        ExtractOptions options{
            between, toInputs, statedTypesOf(types), {}, names.value_or(TypeTexts::value_type())};
        for (const std::string& name : listIn(dropped))
            options.droppedOutputs.insert(name);
        for (const auto& [name, cast] : statedTypesOf(casts)) {
            if (cast.shape || !cast.container.empty())
                raiseError(
                    "`cast` takes an element type alone, as in {'x': 'float16'}; `type` states a shape");
            options.casts[name] = cast.element;
        }
        return method(self, options, own...);
    };
    type.def("extract", extract, extra..., "between"_a = false, "to_inputs"_a = false, "type"_a = nb::none(),
             "drop_output"_a = nb::none(), "rename"_a = nb::none(), "cast"_a = nb::none());
}

ModelHandle cutOfMatch(const MatchHandle& self, const ExtractOptions& options) {
    return cutOut(self.whole->model, self.nodes, options, options);
}

ModelHandle cutOfAnswer(const AnswerHandle& self, const ExtractOptions& options) {
    return cutOut(self.model, self.answer->nodes(), options, options);
}

ModelHandle cutOfModel(const ModelHandle& self, const ExtractOptions& options,
                       const Typed<"collections.abc.Iterable[opscope._core.Node]">& nodes,
                       const ValueOrName& before, const ValueOrName& after) {
    const bool isBefore = !before.is_none();
    if ((nodes.is_none() ? 0 : 1) + (isBefore ? 1 : 0) + (after.is_none() ? 0 : 1) != 1)
        throw nb::type_error("give one of nodes, before= and after=");
    if (nb::isinstance<nb::str>(nodes))
        throw nb::type_error("extract() takes nodes; for a query, write model.match(query).extract()");
    ExtractOptions cut = options;
    const std::vector<NodeId> chosen =
        nodes.is_none()
            ? valueOrRaise(cutAtWire(*self.model(), self.items->mainValueName(isBefore ? before : after),
                                     isBefore ? SideOfCut::Before : SideOfCut::After, cut))
            : self.items->nodesIn(nodes);
    return cutOut(self, chosen, cut, options);
}

struct PartitionHandle {
    std::shared_ptr<const PartitionPlan> plan;
    Verifier verifier;
};

using Rules = std::variant<std::filesystem::path, Typed<"collections.abc.Mapping[str, str]">>;

PartFile partFileIn(const Rules& rules, const Word& defaultBackend) {
    if (const auto* path = std::get_if<std::filesystem::path>(&rules)) {
        requireFile(*path);
        return await([&](const Control& /*quick*/) { return readPartFile(*path); });
    }
    PartFile file{{defaultBackend.value_or("cpu")}, defaultBackend.value_or("cpu")};
    const nb::object& queries = std::get<1>(rules);
    // In the dict's own order, since later rules go before earlier ones.
    if (TypeTexts::value_type unordered; !nb::try_cast(queries, unordered))
        throw nb::type_error(
            "the rules are a .part file, or a dict with the text of a query for each backend");
    for (const nb::handle key : queries) {
        const auto backend = nb::cast<std::string>(key);
        file.rules.push_back(
            {PartFile::Table::Query, queryIn(nb::cast<std::string>(queries[key]), {}).source, backend});
        if (backend != file.defaultBackend)
            file.backends.push_back(backend);
    }
    return file;
}

PartitionHandle split(const ModelHandle& self, const Rules& rules,
                      const std::optional<std::vector<std::string>>& backends, const Word& defaultBackend,
                      const Word& shapes, const TypeTexts& types) {
    const PartFile file = partFileIn(rules, defaultBackend);
    PartitionPlanOptions options{backends, defaultBackend, {}, statedTypesOf(types)};
    if (shapes)
        options.shapes = valueOrRaise(shapesSettingNamed(*shapes));
    const auto plan = std::make_shared<const PartitionPlan>(
        await([&](const Control& control) { return planPartition(self.model(), file, options, control); }));
    requireTypes(plan->partition.untypedPorts());
    return {plan, [plan](const VerifyOptions& verify, const Control& control) {
                return verifyPartition(plan->partition, plan->folded, verify, control);
            }};
}

ModelHandle partAt(const PartitionHandle& self, const Typed<"typing.SupportsIndex">& index) {
    const std::vector<Part>& parts = self.plan->partition.parts;
    const Part& part = parts[nb::cast<std::size_t>(placesAt(index, parts.size()))];
    return ModelHandle::ofCut({self.plan, &part}, {});
}

Table partRows(const PartitionHandle& self) {
    const Partition& partition = self.plan->partition;
    const auto namesOf = [](const std::vector<Port>& ports) {
        nb::list names;
        for (const Port& port : ports)
            names.append(textOf(port.name));
        return names;
    };
    nb::list rows;
    for (const Part& part : partition.parts) {
        nb::dict row;
        row["file"] = textOf(partition.fileName(rows.size()));
        row["backend"] = textOf(part.backend);
        row["nodes"] = part.nodes.size();
        row["inputs"] = namesOf(part.inputs);
        row["outputs"] = namesOf(part.outputs);
        rows.append(row);
    }
    return tableOf(rows);
}

void bindPartition(nb::module_& module) {
    nb::class_<PartitionHandle> type(
        module, "Partition", "A sequence of models for several backends, in an order in which they can run.");
    const auto partsIn = [](const PartitionHandle& self, const nb::slice& slice) {
        std::vector<ModelHandle> parts;
        for (const nb::handle place : placesAt(slice, self.plan->partition.parts.size()))
            parts.push_back(partAt(self, nb::borrow(place)));
        return parts;
    };
    const auto saveAll = [](const PartitionHandle& self, const std::filesystem::path& folder,
                            const Word& weights) {
        const SaveOptions options = withWeights({}, weights);
        const Saved saved = await([&](const Control& control) {
            return savePartition(self.plan->partition, folder, options, control);
        });
        warnOfAll(saved.warnings);
        return saved.files;
    };
    defineVerify(type);
    type.def("__len__", [](const PartitionHandle& self) { return self.plan->partition.parts.size(); })
        .def("__getitem__", partsIn)
        .def("__getitem__", partAt)
        .def(
            "__iter__", [](nb::pointer_and_handle<PartitionHandle> self)
                            ->Typed<"collections.abc.Iterator[opscope._core.Model]"> {
                                return nb::steal(PySeqIter_New(self.h.ptr()));
                            })
        .def("table", partRows, "A row for each part, with its backend, its inputs and its outputs.")
        .def("save", saveAll, "folder"_a, nb::kw_only(), "weights"_a = nb::none(),
             "Writes the parts and their descriptions, all or none, and gives the files.")
        .def("__repr__", [](const PartitionHandle& self) {
            const Partition& partition = self.plan->partition;
            return fmt::format("<Partition: {}, with {} between them>",
                               counted(partition.parts.size(), "part"),
                               counted(partition.crossings.size(), "tensor"));
        });
}

} // namespace

void bindCuts(nb::module_& module, ModelClass& model) {
    defineExtract(classOf<MatchHandle>(), cutOfMatch,
                  "These nodes as a model that runs, with the options of Model.extract().", nb::kw_only());
    defineExtract(classOf<AnswerHandle>(), cutOfAnswer,
                  "All matched nodes as one model that runs, with the options of Model.extract().",
                  nb::kw_only());
    defineExtract(
        model, cutOfModel,
        "Some nodes as a model that runs; or all that lies before or after a value.\n\n"
        "`between` adds the nodes that lie between these, and `to_inputs` all back to the model's inputs.\n"
        "`type`, `rename` and `cast` are dicts by the names of the cut's inputs and outputs.",
        "nodes"_a = nb::none(), nb::kw_only(), "before"_a = nb::none(), "after"_a = nb::none());
    bindPartition(module);
    model.def("partition", split, "part"_a, nb::kw_only(), "backends"_a = nb::none(),
              "default"_a = nb::none(), "shapes"_a = nb::none(), "type"_a = nb::none(),
              "Splits the model by a .part file, or by a dict with a query for each backend.\n\n"
              "With a dict, all other nodes go to `default`, or else to 'cpu'.");
}

} // namespace opscope::python
