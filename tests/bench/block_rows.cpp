#include "core/blocks/known_blocks.h"
#include "core/diagram/architecture.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/large_models.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace opscope::bench {
namespace {

using namespace testing;

struct BlockStage {
    const char* work;
    std::size_t (*run)(const Model&);
    /// In percent of the load; 0 for none.
    double target;
};

constexpr std::array blockStages{
    BlockStage{"Find repeated blocks", [](const Model& model) { return findRepeats(model).value().size(); },
               20},
    BlockStage{"Find known blocks", [](const Model& model) { return findKnownBlocks(model).size(); }, 20},
    BlockStage{"Both, with modules, runs and the summary",
               [](const Model& model) { return Architecture(model).summary.size(); }, 0}};

/// Blocks are found once, just after loading. Timed over and over, only a small model would stay in the
/// cache.
double timeOfStage(const BlockStage& stage, const std::filesystem::path& path) {
    constexpr double secondsEach = 0.01;
    ModelPtr model;
    return timeOf([&] { benchmark::DoNotOptimize(stage.run(*model)); }, secondsEach,
                  [&] { model = mustLoad(path); });
}

void addBlockGrowth(Rows& rows, const std::string& unit, ModelWriter (*make)(int), int size) {
    const std::filesystem::path smaller = scratchFile("fewer_blocks.onnx");
    const std::filesystem::path larger = scratchFile("more_blocks.onnx");
    make(size).save(smaller);
    make(10 * size).save(larger);
    for (const BlockStage& stage : blockStages) {
        const double time = timeOfStage(stage, larger);
        rows.push_back({fmt::format("{}, {} {} against {}", stage.work, 10 * size, unit, size),
                        time / timeOfStage(stage, smaller), 12, "x", fmt::format("{:.1f} ms", time)});
    }
}

} // namespace

Rows blockRows(const Inputs& inputs) {
    Rows rows;
    if (const std::filesystem::path path = inputs.model("llama_80"); std::filesystem::exists(path)) {
        const double loading = timeOf([&] { mustLoad(path); });
        for (const BlockStage& stage : blockStages) {
            const double time = timeOfStage(stage, path);
            rows.push_back({fmt::format("{}, llama_80, as a share of loading", stage.work),
                            100 * time / loading, stage.target, "%",
                            fmt::format("{:.1f} ms against {:.0f} ms", time, loading)});
        }
    }
    addBlockGrowth(rows, "steps", unrolledCell, 200);
    addBlockGrowth(rows, "experts", wideMixture, 26);
    addBlockGrowth(rows, "layers", cachingDecoder, 80);
    return rows;
}

} // namespace opscope::bench
