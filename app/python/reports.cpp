#include "app/python/answer_handle.h"
#include "app/python/bindings.h"
#include "core/check/diagnosis.h"
#include "core/diagram/architecture.h"
#include "core/operations/find_origins.h"
#include "core/operations/sum_up.h"
#include "core/operations/take_census.h"
#include "core/report/block_report.h"
#include "core/report/cost_report.h"
#include "core/report/info_report.h"
#include "core/report/json_report.h"
#include "core/report/problem_report.h"
#include "core/report/shape_report.h"

namespace opscope::python {
namespace {

/// `write` gives a subcommand's JSON, or an error.
template <typename Write>
Facts reported(const Write& write) {
    return factsOf(await([&](const Control& control) -> Result<std::string> { return write(control); }));
}

/// JSON has each amount as a string, since it may be long or an expression. Python's integers have any
/// length.
void makeAmountsNumbers(nb::handle totals) {
    for (const char* key : {"parameters", "weight_bytes", "multiply_adds", "peak_activation_bytes"}) {
        std::string text;
        if (const auto number = nb::try_cast(totals[key], text) ? BigCount::parse(text) : std::nullopt)
            totals[key] = integerOf(*number);
    }
}

Facts info(const ModelHandle& self) {
    const Facts facts = reported([&](const Control& control) {
        return addUpCosts(*self.analyses(), nullptr, RowsBy::Nothing, control)
            .map([&](const Breakdown& costs) {
                return infoJson(*self.model(), costs.all, Architecture(*self.model(), control).summary);
            });
    });
    makeAmountsNumbers(facts["costs"]);
    return facts;
}

Table shapes(const ModelHandle& self, const Sizes& sizes, const ValueOrName& origin,
             std::optional<std::int64_t> axis) {
    const ModelPtr model = self.at(sizes).model();
    if (axis && origin.is_none())
        throw nb::type_error("`axis` goes with `origin`");
    if (origin.is_none())
        return tableOf(reported([&](const Control& /*quick*/) { return shapesJson(*model); }), "values");
    const std::string name = self.items->mainValueName(origin);
    const Facts facts = reported([&](const Control& control) {
        return findOrigins(*model, name, axis, control).map([&](const std::vector<SizeOrigin>& origins) {
            return originsJson(*model, origins);
        });
    });
    return tableOf(facts, "origins");
}

Table costs(const ModelHandle& self, const Word& text, const Word& pattern, const Sizes& sizes,
            const std::string& word) {
    const RowsBy by = valueOrRaise(rowsByNamed(word));
    const ModelHandle sized = self.at(sizes);
    const auto among = text || pattern ? AnswerHandle::of(sized, queryIn(text, pattern)).answer : nullptr;
    const Facts facts = reported([&](const Control& control) {
        return addUpCosts(*sized.analyses(), among.get(), by, control).map([&](const Breakdown& breakdown) {
            return costsJson(*sized.model(), breakdown, by);
        });
    });
    makeAmountsNumbers(facts);
    for (const nb::handle row : facts["rows"])
        makeAmountsNumbers(row);
    return tableOf(facts, "rows");
}

Table problems(const ModelHandle& self) {
    const Facts facts = reported([&](const Control& control) {
        return self.analyses()->diagnosis(control).map(
            [&](const auto& diagnosis) { return problemsJson(*self.model(), diagnosis->problems); });
    });
    return tableOf(facts, "problems");
}

Table blocks(const ModelHandle& self) {
    const Facts facts = reported([&](const Control& control) {
        const TitledRepeats found = findTitledRepeats(*self.model(), control);
        return blocksJson(*self.model(), found.repeats, found.titles);
    });
    return tableOf(facts, "blocks");
}

Table census(const ModelHandle& self) {
    const Facts facts = reported([&](const Control& control) {
        const std::vector<LibraryPattern> library = readLibrary(libraryPattern({}).folders);
        return takeCensus(self.analyses(), library, {}, control).map([&](const auto& tallies) {
            return censusJson(*self.model(), library, tallies);
        });
    });
    return tableOf(facts, "patterns");
}

Table library() {
    const Facts facts = reported(
        [](const Control& /*quick*/) { return libraryJson(readLibrary(libraryPattern({}).folders)); });
    return tableOf(facts, "patterns");
}

} // namespace

void bindReports(nb::module_& module, ModelClass& model) {
    module.def("patterns", library, "A row for each pattern of the library.");
    model.def("info", info, "Inputs, outputs, opsets, operator counts and costs.")
        .def("shapes", shapes, nb::kw_only(), "dim"_a = nb::none(), "origin"_a = nb::none(),
             "axis"_a = nb::none(),
             "A row for each value of the main graph, with its type and shape.\n\n"
             "With `origin`, a value or its name, a row for each of its axes that tells where the size comes "
             "from.")
        .def("costs", costs, "query"_a = nb::none(), nb::kw_only(), "pattern"_a = nb::none(),
             "dim"_a = nb::none(), "by"_a = "type",
             "Parameters, multiply-adds and memory, of the model or of what a query matches.\n\n"
             "A row sums a 'type', a 'scope' or a 'node', and the table has the totals as attributes. An "
             "amount\n"
             "is an integer, an expression such as '64*seq', or None if it is unknown.")
        .def("check", problems, "A row for each problem of the model.")
        .def("blocks", blocks, "A row for each block that the model repeats.")
        .def("patterns", census, "A row for each pattern of the library, with its number of matches here.");
}

} // namespace opscope::python
