#include "app/commands.h"
#include "app/in_order.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"

namespace opscope {

ExitStatus runInfo(const InfoOptions& options) {
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        if (const ModelPtr model = report.load(path))
            report.output = options.json ? infoJson(*model) + '\n' : infoText(*model);
        return report;
    });
}

} // namespace opscope
