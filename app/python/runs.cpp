#include "app/python/answer_handle.h"
#include "app/python/bindings.h"
#include "app/python/measured_handle.h"
#include "app/python/running.h"
#include "core/base/text.h"
#include "core/readout/diff_report.h"
#include "core/readout/run_report.h"

#include <fmt/format.h>

namespace opscope::python {
namespace {

Measured measure(const ModelHandle& self, const MeasureOptions& options) {
    Measured measured =
        await([&](const Control& control) { return measureModel(self.model(), options, control); });
    warnOfAll(measured.warnings);
    return measured;
}

/// In addition to those that it has.
ModelHandle withMeasurements(const ModelHandle& self, const Measurements& newer) {
    Measurements all = self.analyses()->measurements();
    if (newer.run || newer.statuses)
        all.errors.reset();
    all.update(newer);
    return self.with(self.analyses()->with(all));
}

RunHandle runOnce(const ModelHandle& self, const RunArguments& arguments, const FeedArgument& feed,
                  const Sizes& sizes, bool times) {
    MeasureOptions options{.runs = true, .run = arguments.options(feed)};
    options.run.times = times;
    const ModelHandle sized = self.at(sizes);
    const Measured measured = measure(sized, options);
    return {withMeasurements(sized, measured.measurements), measured.run};
}

DiffHandle compare(const ModelHandle& self, const RunArguments& arguments, const ModelOrSource& other,
                   bool optimized, bool values, const FeedArgument& feed, const Sizes& sizes, double rtol,
                   double atol) {
    if (other.is_none() != optimized)
        throw nb::type_error("diff takes either another model or optimized=True");
    const std::optional<ModelHandle> given = optimized ? std::nullopt : std::optional(modelIn(other));
    const ModelHandle sized = self.at(sizes);
    const bool runs = values || feed || arguments.feeds || arguments.precision;
    const Measured measured = measure(sized, {.runs = runs,
                                              .run = arguments.options(feed),
                                              .againstModel = given ? modelAsStored(given->model()) : nullptr,
                                              .againstOptimized = optimized,
                                              .tolerances = {rtol, atol}});
    return {withMeasurements(sized, measured.measurements),
            withMeasurements(given ? *given : ModelHandle(measured.otherModel()),
                             measured.ofOtherSide().measurements),
            measured};
}

ModelHandle importFiles(const ModelHandle& self, const OptionalPath& profile,
                        const OneOrMore<std::filesystem::path>& data) {
    const MeasureOptions options{.profile = profile.value_or(""), .data = listIn(data)};
    if (profile)
        requireFile(*profile);
    std::ranges::for_each(options.data, requireFile);
    return withMeasurements(self, measure(self, options).measurements);
}

Facts jsonOf(const RunHandle& self) {
    return factsOf(aside([&](const Control& /*quick*/) { return runJson(*self.run); }));
}

Facts jsonOf(const DiffHandle& self) {
    return factsOf(aside(
        [&](const Control& /*quick*/) { return diffJson(self.comparison(), self.measured.values.get()); }));
}

/// A key of the subcommand's JSON as a table, which is empty if that was not asked for.
template <typename Handle>
void defineTable(nb::class_<Handle>& type, const char* key, const char* help) {
    const auto read = [key](const Handle& self) {
        return tableOf(call(jsonOf(self).attr("get"), key, nb::list()));
    };
    type.def_prop_ro(key, read, help);
}

Array computed(const RunHandle& self, const ValueOrName& value) {
    const ValueId id = self.model.items->valueIn(value);
    if ((*self.model.model())[id].graph != mainGraphId)
        raiseError("a run has only the values of the main graph");
    return arrayOf(await([&](const Control& control) { return computeValue(*self.run, id, control); }));
}

void bindRun(nb::module_& module) {
    nb::class_<RunHandle> type(
        module, "Run",
        "What a run has measured. `run[name]` computes a value's tensor from the same inputs.");
    defineTable(type, "values",
                "A row for each value, with its range and its numbers of zeros, NaNs and infinities.");
    defineTable(type, "times", "A row for each kernel; none without `time=True`.");
    defineTable(type, "inputs", "A row for each input, with where it came from.");
    type.def_prop_ro(
            "model", [](const RunHandle& self) { return self.model; },
            "The model, whose queries and fields can read `run.absmax` and the like.")
        .def_prop_ro(
            "first_not_finite",
            [](const RunHandle& self) -> OptionalNode {
                return self.model.items->object(self.run->summary->firstNotFinite());
            },
            "The node that starts a NaN or an infinity which reaches an output.")
        .def_prop_ro(
            "trouble_path",
            [](const RunHandle& self) -> NodeList {
                return self.model.items->list(self.run->summary->trouble);
            },
            "The nodes from that one to the output.")
        .def_prop_ro(
            "sizes", [](const RunHandle& self)->Typed<"dict[str, int]"> {
                nb::dict sizes;
                for (const auto& [name, size] : self.run->feeds.sizes)
                    sizes[textOf(name)] = size;
                return nb::object(sizes);
            },
            "Each free size of the inputs, as it was given or chosen.")
        .def("__getitem__", computed)
        .def("__repr__", [](const RunHandle& self) { return textOf(trimmed(runText(*self.run))); });
}

void bindDiff(nb::module_& module) {
    nb::class_<DiffHandle> type(module, "Diff", "How a model `b` differs from a model `a`.");
    defineTable(type, "regions", "A row for each difference, with the places where it occurs.");
    defineTable(type, "changed",
                "A row for each node that both have, with other attributes, weights or inputs.");
    defineTable(type, "values", "A row for each pair of values, with its error; none without `values=True`.");
    type.def_prop_ro(
            "a", [](const DiffHandle& self) { return self.a; },
            "The first model, whose queries and fields can read `diff.status` and the like.")
        .def_prop_ro(
            "b", [](const DiffHandle& self) { return self.b; }, "Likewise, the second.")
        .def_prop_ro(
            "same",
            [](const DiffHandle& self) {
                const auto& values = self.measured.values;
                return self.comparison().isSame() && !(values && values->firstDivergence);
            },
            "Whether no difference was found.")
        .def_prop_ro(
            "removed",
            [](const DiffHandle& self) -> NodeList { return self.a.items->list(self.comparison().removed); },
            "The nodes that only `a` has.")
        .def_prop_ro(
            "added",
            [](const DiffHandle& self) -> NodeList { return self.b.items->list(self.comparison().added); },
            "The nodes that only `b` has.")
        .def_prop_ro(
            "interface", [](const DiffHandle& self) { return textsOf(self.comparison().interface); },
            "Sentences on the inputs, outputs and opsets that differ.")
        .def_prop_ro(
            "first_divergence",
            [](const DiffHandle& self) -> OptionalNode {
                const auto& values = self.measured.values;
                return self.a.items->object(values ? values->firstDivergence : NodeId());
            },
            "With `values=True`, the first node of `a` whose output is not within the tolerances.")
        .def("__repr__", [](const DiffHandle& self) {
            // The first line names the files, and an edited model has its source's.
            const std::string text = diffText(self.comparison(), self.measured.values.get());
            return textOf(trimmed(std::string_view(text).substr(text.find('\n'))));
        });
}

} // namespace

void bindRuns(nb::module_& module, ModelClass& model) {
    bindRun(module);
    bindDiff(module);
    defineRunning(
        model, "run", runOnce,
        "Runs the model in ONNX Runtime, and with `time` times its kernels.\n\n"
        "`feed` has an array or a file for each input by name, and `feeds` is an .npz file or a test data\n"
        "folder. Other inputs are random, from `seed`. `as_='float16'` rounds each float32 on the way.",
        "feed"_a = nb::none(), nb::kw_only(), "dim"_a = nb::none(), "time"_a = false);
    defineRunning(model, "diff", compare,
                  "Compares the model with another, or with what ONNX Runtime's optimizer makes of it.\n\n"
                  "With `values`, `feed`, `feeds` or `as_`, both run on the same inputs, as in run().",
                  "other"_a = nb::none(), nb::kw_only(), "optimized"_a = false, "values"_a = false,
                  "feed"_a = nb::none(), "dim"_a = nb::none(), "rtol"_a = Tolerances().relative,
                  "atol"_a = Tolerances().absolute);
    defineVerify(model);
    model.def("measure", importFiles, nb::kw_only(), "profile"_a = nb::none(), "data"_a = nb::none(),
              "The same model, with the times of a profile and the columns of data files for its queries.");
}

} // namespace opscope::python
