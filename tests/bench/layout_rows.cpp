#include "tests/bench/child_process.h"
#include "tests/bench/rows.h"
#include "tests/support/files.h"
#include "tests/support/large_models.h"

#include <fmt/format.h>

namespace opscope::bench {
namespace {

double secondsToDraw(const std::filesystem::path& model, bool unfolds) {
    std::vector<std::string> command{program("opscope"), "render", model.string(), "-o",
                                     testing::scratchFile("drawn.svg").string()};
    if (unfolds)
        command.emplace_back("--unfold");
    return runMedian(command).seconds;
}

} // namespace

Rows layoutRows(const Inputs& inputs) {
    if (!std::filesystem::exists(inputs.model("llama_80")))
        return {};
    const double yardstick = secondsToDraw(inputs.model("llama_80"), true);
    Rows rows{{"Render llama_80, unfolded", yardstick, 0, "s", ""}};
    const auto add = [&](const std::string& name, const testing::ModelWriter& model) {
        const std::filesystem::path path = testing::scratchFile("hard.onnx");
        model.save(path);
        for (const bool unfolds : {false, true}) {
            const double seconds = secondsToDraw(path, unfolds);
            rows.push_back({fmt::format("Render {}, {}, against that", name, unfolds ? "unfolded" : "folded"),
                            seconds / yardstick, 1, "x", fmt::format("{:.2f} s", seconds)});
        }
    };
    add("an LSTM of 50 steps", testing::unrolledCell(50));
    add("a dense block of 200 layers", testing::denseBlock(200));
    add("4 layers of 260 experts without names", testing::wideMixture(260));
    add("4 layers of 64 experts", testing::namedMixture(64));
    return rows;
}

} // namespace opscope::bench
