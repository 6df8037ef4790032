#include "core/report/problem_report.h"

#include "core/base/text.h"
#include "core/report/json.h"

#include <fmt/format.h>

namespace opscope {
namespace {

std::string_view severityOf(const Problem& problem) {
    return problem.severity == Problem::Severity::Error ? "error" : "warning";
}

} // namespace

std::string problemsText(const Model& model, std::span<const Problem> problems) {
    const std::string path = printable(model.path.string());
    std::string text = problems.empty() ? path + ": no problems\n" : "";
    for (const Problem& problem : problems)
        text += fmt::format("{}: {}: {}{} [{}]\n", path, severityOf(problem),
                            problem.node ? model.mention(problem.node) + ": " : "",
                            printable(problem.message), problem.code);
    return text;
}

std::string problemsJson(const Model& model, std::span<const Problem> problems) {
    Json list = Json::array();
    for (const Problem& problem : problems)
        list.push_back({{"code", problem.code},
                        {"severity", severityOf(problem)},
                        {"node", problem.node ? Json(validUtf8(model.idText(problem.node))) : Json()},
                        {"value", problem.value ? Json(validUtf8(model[problem.value].name)) : Json()},
                        {"message", validUtf8(problem.message)}});
    return Json{{"model", validUtf8(model.path.string())}, {"problems", list}}.dump();
}

} // namespace opscope
