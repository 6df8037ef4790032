#include "core/blocks/repeats.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/large_models.h"

#include <fmt/format.h>

namespace opscope::bench {
namespace {

using namespace testing;

double timeToFindRepeats(const Model& model) {
    return timeOf([&] { findRepeats(model).value(); });
}

Row growthOfFindingRepeats(const std::string& unit, testing::ModelWriter (*make)(int), int size) {
    constexpr double mostTimes = 12;
    const double larger = timeToFindRepeats(*make(10 * size).load());
    return {fmt::format("Find repeated blocks, {} {} against {}", 10 * size, unit, size),
            larger / timeToFindRepeats(*make(size).load()), mostTimes, "x", fmt::format("{:.1f} ms", larger)};
}

} // namespace

Rows blockRows(const Inputs& inputs) {
    Rows rows;
    if (const std::filesystem::path path = inputs.model("llama_80"); std::filesystem::exists(path)) {
        const double loading = timeOf([&] { testing::mustLoad(path); });
        const double finding = timeToFindRepeats(*testing::mustLoad(path));
        rows.push_back({"Find repeated blocks in llama_80, as a share of loading", 100 * finding / loading,
                        20, "%", fmt::format("{:.1f} ms against {:.0f} ms", finding, loading)});
    }
    rows.push_back(growthOfFindingRepeats("steps", unrolledCell, 200));
    rows.push_back(growthOfFindingRepeats("experts", wideMixture, 26));
    rows.push_back(growthOfFindingRepeats("layers", cachingDecoder, 80));
    return rows;
}

} // namespace opscope::bench
