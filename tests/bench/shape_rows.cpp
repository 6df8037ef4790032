#include "core/infer/inference.h"
#include "tests/bench/child_process.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace opscope::bench {
namespace {

/// From the built graph to a type on each value, in milliseconds.
double inferenceTime(const std::filesystem::path& path) {
    const ModelPtr loaded = testing::mustLoad(path);
    Model built = *loaded;
    for (Value& value : built.values) {
        const auto declared = loaded->inference->declared.find(value.id);
        if (!value.tensor)
            value.type = declared == loaded->inference->declared.end() ? ValueType() : declared->second;
    }
    Model model;
    return timeOf([&] { benchmark::DoNotOptimize(inferShapes(model, {}).has_value()); }, 0.3,
                  [&] { model = Model(built); });
}

} // namespace

Rows shapeRows(const Inputs& inputs) {
    Rows rows;
    for (const std::string name : {"gpt2", "unet", "llama_80"}) {
        if (inputs.python.empty() || !std::filesystem::exists(inputs.model(name)))
            continue;
        const double ours = inferenceTime(inputs.model(name));
        const double theirs =
            runOnce({inputs.python, testing::sourceFile("tests/bench/time_symbolic_shape_infer.py"),
                     inputs.model(name)})
                .figures.at("milliseconds");
        rows.push_back({"Inference on " + name + ", against symbolic_shape_infer", 100 * ours / theirs, 10,
                        "%", fmt::format("{:.1f} ms and {:.0f} ms", ours, theirs)});
    }
    const double larger = inferenceTime(inputs.larger);
    rows.push_back({"Inference on ten times the nodes", larger / inferenceTime(inputs.smaller), 12, "x",
                    fmt::format("{:.0f} ms", larger)});
    return rows;
}

} // namespace opscope::bench
