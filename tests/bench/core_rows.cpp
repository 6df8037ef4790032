#include "core/layout/layout_engine.h"
#include "core/match/path_index.h"
#include "tests/bench/rows.h"
#include "tests/bench/timing.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "ui/render/scene.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <fstream>
#include <map>

namespace opscope::bench {
namespace {

using namespace testing;

/// From the query's text to its opset.
double opsetTime(const Model& model, const std::string& query, double secondsEach = 0.2) {
    return timeOf([&] { benchmark::DoNotOptimize(mustWalk(model, query).opset().size()); }, secondsEach);
}

std::string queryOf(const QJsonArray& arguments) {
    const std::map<QString, std::string> keywords{
        {"-q", ""}, {"--sp", "from "}, {"--rp", " through "}, {"--ep", " to "}, {"--direction", " "}};
    std::string query;
    for (qsizetype place = 0; place + 1 < arguments.size(); place += 2)
        query += keywords.at(arguments[place].toString()) + arguments[place + 1].toString().toStdString();
    return query;
}

void addSlowestWalk(const Inputs& inputs, Rows& rows) {
    std::ifstream cases(inputs.walks);
    Row slowest{"", 0, 10, "ms", ""};
    ModelPtr model;
    int count = 0;
    for (std::string line; std::getline(cases, line); ++count) {
        const QJsonObject entry = QJsonDocument::fromJson(QByteArray::fromStdString(line)).object();
        const std::filesystem::path path =
            inputs.walks.parent_path().parent_path() / entry["model"].toString().toStdString();
        if (!model || model->path != path)
            model = mustLoad(path);
        const std::string query = queryOf(entry["args"].toArray());
        if (const double time = opsetTime(*model, query, 0.01); time > slowest.measured) {
            slowest.measured = time;
            slowest.remark = fmt::format("{}: {:.44}...", path.stem().string(), query);
        }
    }
    slowest.work = fmt::format("Nodes on paths, the slowest of {} reference walks", count);
    if (count > 0)
        rows.push_back(slowest);
}

void addScaling(const Inputs& inputs, Rows& rows) {
    std::map<std::string, std::vector<double>> times;
    for (const std::filesystem::path& path : {inputs.smaller, inputs.larger}) {
        times["load"].push_back(
            timeOf([&] { benchmark::DoNotOptimize(Revision(mustLoad(path)).outline.groups.size()); }));
        const auto revision = std::make_shared<const Revision>(mustLoad(path));
        times["opset"].push_back(opsetTime(*revision->model, "from is_computing_op"));
        times["layout"].push_back(timeOf([&] {
            const auto composition = compose(revision, {}, {});
            benchmark::DoNotOptimize(
                Scene(composition, LayoutEngine().layOut(composition->sketch).value()).bounds().height());
        }));
    }
    for (const char* stage : {"load", "opset", "layout"}) {
        const std::vector<double>& both = times[stage];
        rows.push_back({fmt::format("100,000 nodes against 10,000: time of {}", stage), both[1] / both[0], 12,
                        "x", fmt::format("{:.3g} ms and {:.3g} ms", both[1], both[0])});
    }
}

} // namespace

Rows coreRows(const Inputs& inputs) {
    Rows rows;
    if (std::filesystem::exists(inputs.model("llama_80"))) {
        const ModelPtr model = mustLoad(inputs.model("llama_80"));
        rows.push_back({"Nodes on the paths of `from is_computing_op`, llama_80",
                        opsetTime(*model, "from is_computing_op"), 2, "ms", ""});
        const Walk walk = mustWalk(*model, "from is_computing_op");
        rows.push_back({"Its exact path count",
                        timeOf([&] { benchmark::DoNotOptimize(PathIndex::build(walk).has_value()); }), 0,
                        "ms",
                        fmt::format("{} digits", PathIndex::build(walk).value().count().digits().size())});
    }
    addSlowestWalk(inputs, rows);
    addScaling(inputs, rows);
    return rows;
}

} // namespace opscope::bench
