#include "core/io/load_model.h"
#include "tests/bench/rows.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"

#include <CLI/CLI.hpp>
#include <QGuiApplication>
#include <fmt/format.h>

namespace {

using namespace opscope;

void print(const bench::Rows& rows) {
    for (const bench::Row& row : rows) {
        const bool missed = row.target > 0 && row.measured > row.target;
        fmt::print("| {} | {:.{}f} {}{} | {} | {} |\n", row.work, row.measured,
                   row.unit == "s" ? 2 : (row.unit == "MB" ? 0 : 1), row.unit, missed ? " (missed)" : "",
                   row.target > 0 ? fmt::format("{} {}", row.target, row.unit) : "", row.remark);
    }
    std::fflush(stdout);
}

int run(int argc, char** argv) {
    bench::Inputs inputs{.dotSeconds = 60};
    CLI::App options("Measures Opscope against its targets, and prints a Markdown table.");
    options
        .add_option("MODELS", inputs.models,
                    "A folder with bert, swin_t, maskrcnn, ssdlite and llama_80, or some of them")
        ->required()
        ->check(CLI::ExistingDirectory);
    options.add_option("--walks", inputs.walks,
                       "Reference walks to time (default: MODELS/../cases/walks.jsonl)");
    options.add_option("--dot-seconds", inputs.dotSeconds,
                       "How long whole-graph dot may take on each model; 0 leaves it out");
    const std::vector<std::pair<std::string, std::function<bench::Rows(const bench::Inputs&)>>> sections{
        {"process", bench::processRows},    {"core", bench::coreRows},
        {"measure", bench::measureRows},    {"shapes", bench::shapeRows},
        {"patterns", bench::patternRows},   {"transform", bench::transformRows},
        {"proposals", bench::proposalRows}, {"growth", bench::growthRows},
        {"blocks", bench::blockRows},       {"layout", bench::layoutRows},
        {"compare", bench::compareRows},    {"run", bench::runRows},
        {"python", bench::pythonRows},      {"peer", bench::peerRows}};
    options.add_option("--python", inputs.python, "The Python of tests/environment.yml, to compare with");
    options.add_option("--peer", inputs.peer, "Another opscope program, to compare with")
        ->check(CLI::ExistingFile);
    std::string only;
    options.add_option("--only", only, "Just one section of the table")->check(CLI::IsMember(sections));
    CLI11_PARSE(options, argc, argv);
    if (inputs.walks.empty())
        inputs.walks = inputs.models / ".." / "cases" / "walks.jsonl";

    int count = 1;
    const QGuiApplication application(count, argv);
    qputenv("XDG_CONFIG_HOME", testing::scratchName("settings").toUtf8());
    inputs.smaller = testing::scratchFile("smaller.onnx");
    inputs.larger = testing::scratchFile("larger.onnx");
    inputs.heavy = testing::scratchFile("heavy.onnx");
    testing::transformer(10'000 / testing::nodesPerLayer).save(inputs.smaller);
    testing::transformer(100'000 / testing::nodesPerLayer).save(inputs.larger);
    testing::saveHeavyModel(inputs.heavy, 64, 16U << 20U);

    fmt::print("ONNX {}, Qt {} on {}\n\n| Work | Measured | Target | |\n|---|---|---|---|\n", onnxVersion(),
               qVersion(), QGuiApplication::platformName().toStdString());
    for (const auto& [name, measure] : sections) {
        if (only.empty() || only == name)
            print(measure(inputs));
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "opscope-bench: %s\n", error.what());
        return 2;
    }
}
