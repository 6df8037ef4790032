#include "core/suggest/proposals.h"
#include "core/suggest/walk_choices.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <fmt/format.h>

namespace opscope::bench {
namespace {

/// Five nodes from all over the answer to `query` that are not in that to `except`.
void addMarks(std::vector<Mark>& marks, const Model& model, const std::string& query, const char* except,
              bool isWanted) {
    const Answer found = Answer::run(model, testing::mustParse(query)).value();
    const Answer excepted = Answer::run(model, testing::mustParse(except)).value();
    std::vector<NodeId> nodes;
    std::ranges::set_difference(found.nodes(), excepted.nodes(), std::back_inserter(nodes));
    for (std::size_t fifth = 0; fifth < 5 && !nodes.empty(); ++fifth)
        marks.push_back({{nodes[(fifth * (nodes.size() / 5 + 1)) % nodes.size()]}, false, isWanted});
}

} // namespace

Rows proposalRows(const Inputs& inputs) {
    using testing::mustLoad;
    using testing::mustParse;
    if (!std::filesystem::exists(inputs.model("llama_80")))
        return {};
    const ModelPtr model = mustLoad(inputs.model("llama_80"));
    const double load = timeOf([&] { mustLoad(inputs.model("llama_80")); });
    Rows rows;
    // The query at hand, and the one that the marks are taken from.
    for (const auto& [given, meant] :
         {std::pair("from MatMul through Mul to MatMul", "from MatMul through Mul | Add | Cast to Softmax"),
          {"from is_computing_op to Softmax", "from MatMul through is_passive to Mul"},
          {"find Mul($x, Sigmoid($x))", "find Mul(Cast, Reciprocal | Div)"},
          {"find Mul(_, _)", "find {Mul, Add}(MatMul, _)"},
          {"graph a: MatMul, b: any edges a -> b",
           "graph a: MatMul | Pow, b: Sigmoid | ReduceMean edges a -> b"}}) {
        std::vector<Mark> marks;
        addMarks(marks, *model, meant, "from none", true);
        addMarks(marks, *model, given, meant, false);
        Proposals found;
        const double time = timeOf([&, text = given] {
            found = proposeChanges(Analyses::of(model), mustParse(text), marks).value();
        });
        rows.push_back({fmt::format("Proposals for `{}`, against loading llama_80", given), time / load, 2,
                        "x",
                        fmt::format("{:.0f} ms and {:.0f} ms; {} tried, {} proposed", time, load,
                                    found.triedCount, found.list.size())});
    }
    const Query narrow = mustParse("from MatMul through Mul to MatMul");
    rows.push_back({"Suggestions for a relay, llama_80",
                    timeOf([&] { suggestRelays(Analyses::of(model), narrow).value(); }), 0, "ms", ""});
    return rows;
}

} // namespace opscope::bench
