#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/match/answer.h"
#include "core/measure/npy.h"
#include "core/transform/extract.h"
#include "core/transform/partition.h"
#include "core/transform/rewrite.h"
#include "tests/bench/child_process.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <fmt/format.h>

namespace opscope::bench {
namespace {

using namespace testing;

/// Does its work up to the written files, and gives the row's remark.
using Transform = std::function<std::string(const ModelPtr&)>;

std::string extractLayer(const ModelPtr& model) {
    const Answer layer = Answer::run(*model, mustParse("from name =~ 'layers.40/' through none")).value();
    const Extraction piece = extract(model, layer.nodes(), {.fillsGaps = true}).value();
    const Saved saved = saveModel(piece.blueprint, scratchFile("layer.onnx"), selfContained).value();
    return fmt::format("{}, {}", counted(piece.nodes.size(), "node"), sizeText(saved.bytes));
}

Transform partitionBy(const std::string& type) {
    return [type](const ModelPtr& model) {
        const PartFile rules{
            {"cpu", "npu"}, "cpu", PartFile::Table::Opcode, {{PartFile::Table::Opcode, type, "npu"}}};
        const Partition parts = partition(model, assignBackends(*model, rules).value()).value();
        const Saved saved = savePartition(parts, scratchFile("parts-" + type)).value();
        return fmt::format("{}, {}", counted(parts.parts.size(), "part"), sizeText(saved.bytes));
    };
}

Transform rewriteBy(const std::string& readyRule) {
    const Query rule = mustParse(libraryText(readyRule));
    return [rule](const ModelPtr& model) {
        const Rewritten result = rewrite(model, rule).value();
        saveModel(result.model, scratchFile("rewritten.onnx")).value();
        return summaryOf(*model, result);
    };
}

void addWholeModel(const std::filesystem::path& path, Rows& rows) {
    const auto add = [&](const char* work, double target, const Transform& transform) {
        // A model that has been written from before has less left to do.
        ModelPtr model;
        std::string remark;
        const double milliseconds =
            timeOf([&] { remark = transform(model); }, 0.001, [&] { model = mustLoad(path); });
        rows.push_back({fmt::format("{} and write, llama_80, after loading", work), milliseconds / 1000,
                        target, "s", remark});
    };
    add("Extract one layer", 0.2, extractLayer);
    add("Partition by Softmax", 1, partitionBy("Softmax"));
    add("Partition by MatMul", 1, partitionBy("MatMul"));
    add("Rewrite by fuse-silu", 1, rewriteBy("fuse-silu"));
    add("Rewrite by drop-casts", 1, rewriteBy("drop-casts"));
}

void addHeavyModel(const std::filesystem::path& path, Rows& rows) {
    const std::filesystem::path piece = scratchFile("piece.onnx");
    const auto add = [&](const char* work, const char* query, double target) {
        const FinishedProcess run =
            runMedian({program("opscope"), "extract", path.string(), "-q", query, "-o", piece.string()});
        rows.push_back(
            {fmt::format("`extract` {} 1 GB of inline weights: memory", work), run.megabytes, target, "MB",
             fmt::format("{} in {:.2f} s", sizeText(std::filesystem::file_size(piece)), run.seconds)});
    };
    add("of two nodes from", "from id in {'20', '21'} through none", 200);
    add("of all", "find op", 0);

    const ModelPtr model = mustLoad(path);
    const Value& weight = *std::ranges::find(model->values, true, &Value::isInitializer);
    if (!saveNpy(*model, *weight.tensor, scratchFile("weight.npy")))
        throw std::runtime_error("cannot write the weight");
    const FinishedProcess run =
        runMedian({program("opscope"), "edit", path.string(), "--rename", weight.name + "=first", "--bypass",
                   "find Relu", "--weight", "first=" + scratchFile("weight.npy").string(), "--opset", "17",
                   "-o", piece.string()});
    rows.push_back({"`edit` 1 GB of inline weights (rename, bypass, weight, opset): memory", run.megabytes,
                    200, "MB",
                    fmt::format("{} in {:.2f} s", sizeText(std::filesystem::file_size(piece)), run.seconds)});
}

void addEditsInWindow(const std::filesystem::path& path, Rows& rows) {
    for (const char* folding : {"folded", "unfolded"}) {
        const FinishedProcess run =
            runMedian({program("opscope-bench-window"), "edits", path.string(), folding});
        const double opening = 1000 * run.figures.at("first-picture");
        for (const std::string edit : {"rename", "bypass"}) {
            const double editing = run.figures.at(edit + "-ms");
            rows.push_back(
                {fmt::format("A {} on screen, against launch to first picture, llama_80, {}", edit, folding),
                 editing / opening, 0.5, "x",
                 fmt::format("{:.0f} ms and {:.0f} ms; {:.2f}x opening it in a running program", editing,
                             opening, editing / run.figures.at("open-ms"))});
        }
    }
}

} // namespace

Rows transformRows(const Inputs& inputs) {
    Rows rows;
    if (std::filesystem::exists(inputs.model("llama_80"))) {
        addWholeModel(inputs.model("llama_80"), rows);
        addEditsInWindow(inputs.model("llama_80"), rows);
    }
    addHeavyModel(inputs.heavy, rows);
    return rows;
}

} // namespace opscope::bench
