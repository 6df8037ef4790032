#include "core/blocks/known_blocks.h"
#include "core/diagram/architecture.h"
#include "tests/bench/rows.h"
#include "tests/support/files.h"
#include "tests/support/large_models.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include <malloc.h>

namespace opscope::bench {
namespace {

using namespace testing;

struct BlockStage {
    const char* work;
    std::size_t (*run)(const Model&);
};

constexpr std::array blockStages{
    BlockStage{"Find repeated blocks", [](const Model& model) { return findRepeats(model).value().size(); }},
    BlockStage{"Find known blocks", [](const Model& model) { return findKnownBlocks(model).size(); }},
    BlockStage{"Both, with modules, runs and the summary",
               [](const Model& model) { return Architecture(model).summary.size(); }}};

/// In milliseconds, taken one right after the other, so that a machine that is busy for a while slows both.
struct TimePair {
    double own = 0;
    double base = 0;

    double ratio() const { return own / base; }
    std::string text() const { return fmt::format("{:.1f} ms against {:.1f} ms", own, base); }
};

/// Blocks are found once, just after loading. Timed over and over, only a small model would stay in the
/// cache.
TimePair stageAndLoad(const BlockStage& stage, const std::filesystem::path& path) {
    const auto milliseconds = [](const auto& work) {
        malloc_trim(0);
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    ModelPtr model;
    const double loading = milliseconds([&] { model = mustLoad(path); });
    return {milliseconds([&] { benchmark::DoNotOptimize(stage.run(*model)); }), loading};
}

TimePair medianPair(const std::function<TimePair()>& measure) {
    std::array<TimePair, 21> pairs;
    std::ranges::generate(pairs, measure);
    std::ranges::sort(pairs, {}, &TimePair::ratio);
    return pairs[pairs.size() / 2];
}

void addBlockGrowth(Rows& rows, const std::string& unit, ModelWriter (*make)(int), int size) {
    const std::filesystem::path smaller = scratchFile("fewer_blocks.onnx");
    const std::filesystem::path larger = scratchFile("more_blocks.onnx");
    make(size).save(smaller);
    make(10 * size).save(larger);
    for (const BlockStage& stage : blockStages) {
        const TimePair times = medianPair(
            [&] { return TimePair{stageAndLoad(stage, larger).own, stageAndLoad(stage, smaller).own}; });
        rows.push_back({fmt::format("{}, {} {} against {}", stage.work, 10 * size, unit, size), times.ratio(),
                        12, "x", times.text()});
    }
}

} // namespace

Rows blockRows(const Inputs& inputs) {
    Rows rows;
    if (const std::filesystem::path path = inputs.model("llama_80"); std::filesystem::exists(path)) {
        for (const BlockStage& stage : blockStages) {
            const TimePair times = medianPair([&] { return stageAndLoad(stage, path); });
            rows.push_back({fmt::format("{}, llama_80, as a share of loading", stage.work),
                            100 * times.ratio(), 20, "%", times.text()});
        }
    }
    addBlockGrowth(rows, "steps", unrolledCell, 200);
    addBlockGrowth(rows, "experts", wideMixture, 26);
    addBlockGrowth(rows, "layers", cachingDecoder, 80);
    return rows;
}

} // namespace opscope::bench
