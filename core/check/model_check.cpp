#include "core/check/model_check.h"

#include "core/onnx/worker_tasks.h"

namespace opscope {
namespace {

Result<std::set<std::string>> askChecker(OnnxTask task, std::string_view structure, const Control& control) {
    const WorkerReply reply = askOnnx(
        task, {.subject = "ONNX's checker", .bytes = structure, .limits = {.time = std::chrono::minutes(2)}},
        control);
    if (!reply)
        return tl::unexpected(reply.error().asError());
    std::set<std::string> complaints;
    for (const std::string_view complaint : splitParts(*reply))
        complaints.emplace(complaint);
    return complaints;
}

std::optional<std::string> onlyComplaint(const std::set<std::string>& complaints) {
    return complaints.empty() ? std::nullopt : std::optional(*complaints.begin());
}

} // namespace

Result<std::optional<std::string>> checkerComplaint(std::string_view structure, const Control& control) {
    return askChecker(OnnxTask::FindFirstComplaint, structure, control).map(onlyComplaint);
}

Result<std::optional<std::string>> checkerComplaintPastUnknownOperators(std::string_view structure,
                                                                        const Control& control) {
    return askChecker(OnnxTask::FindFirstComplaintPastUnknownOperators, structure, control)
        .map(onlyComplaint);
}

Result<std::set<std::string>> allCheckerComplaints(std::string_view structure, const Control& control) {
    return askChecker(OnnxTask::FindAllComplaints, structure, control);
}

} // namespace opscope
