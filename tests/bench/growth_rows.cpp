#include "tests/bench/child_process.h"
#include "tests/bench/large_models.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <QCoreApplication>
#include <fmt/format.h>

namespace opscope::bench {
namespace {

using namespace testing;
using Command = std::vector<std::string>;

constexpr double mostGrowth = 12;
constexpr const char* boundedWalk = "from MatMul to Concat length <= 5000";

/// A model at its least size, at some size, and at ten times that.
struct Series {
    Series(const std::string& name, ModelWriter (*make)(int), int size)
        : title(fmt::format("{} {} against {}", 10 * size, name, size)) {
        for (const int each : {1, size, 10 * size}) {
            files.push_back(scratchFile(fmt::format("{}-{}.onnx", name, each)));
            make(each).save(files.back());
        }
    }

    std::string title;
    std::vector<std::filesystem::path> files;
};

Command on(Command command, const std::filesystem::path& model,
           const std::string& program = QCoreApplication::applicationDirPath().toStdString() + "/opscope") {
    command.insert(command.begin() + 1, model.string());
    command.insert(command.begin(), program);
    return command;
}

std::string comparison(const Inputs& inputs, const Command& command, const Series& series, const Run& ours) {
    if (inputs.peer.empty())
        return {};
    const Run theirs = runOnce(on(command, series.files.back(), inputs.peer.string()));
    return fmt::format("; the peer takes {:.1f}x the time and {:.1f}x the memory",
                       theirs.seconds / ours.seconds, theirs.megabytes / ours.megabytes);
}

Row growthOf(const Inputs& inputs, const Command& command, const Series& series) {
    std::vector<Run> runs;
    for (const std::filesystem::path& model : series.files)
        runs.push_back(runMedian(on(command, model)));
    return {fmt::format("`{}`, {}", command.front(), series.title),
            (runs[2].seconds - runs[0].seconds) / (runs[1].seconds - runs[0].seconds), mostGrowth, "x",
            fmt::format("{:.2f} s and {:.2f} s, less {:.2f} s for a tiny model", runs[2].seconds,
                        runs[1].seconds, runs[0].seconds) +
                comparison(inputs, command, series, runs[2])};
}

void addBoundedWalk(const Inputs& inputs, Rows& rows) {
    const Series cells("steps", unrolledCell, 200);
    const auto timeOn = [](const std::filesystem::path& path) {
        return timeOf([model = mustLoad(path)] { mustWalk(*model, boundedWalk); });
    };
    const double larger = timeOn(cells.files[2]);
    rows.push_back({"Opset of a walk with a length, " + cells.title, larger / timeOn(cells.files[1]),
                    mostGrowth, "x", fmt::format("{:.1f} ms", larger)});
    const Command count{"match", "-q", boundedWalk};
    const Run run = runOnce(on(count, cells.files.back()));
    rows.push_back({"Its exact path count: memory", run.megabytes, 500, "MB",
                    fmt::format("{:.1f} s", run.seconds) + comparison(inputs, count, cells, run)});
}

} // namespace

Rows growthRows(const Inputs& inputs) {
    const std::string result = scratchFile("result.onnx").string();
    const Series functions("functions", manyFunctions, 500);
    const Command explain{"explain", "-p", "attention"};
    Rows rows{
        growthOf(inputs, {"rewrite", "-p", "fuse-silu", "-o", result}, functions),
        growthOf(inputs, {"extract", "-q", "find Mul(_, Sigmoid)", "--between", "-o", result}, functions),
        growthOf(inputs, explain, {"experts", wideMixture, 26}),
        growthOf(inputs, explain, {"layers", cachingDecoder, 80})};
    addBoundedWalk(inputs, rows);
    return rows;
}

} // namespace opscope::bench
