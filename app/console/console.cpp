#include "app/console/console.h"

#include "core/base/text.h"
#include "core/io/load_model.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace opscope {

void Report::warn(std::string_view message) {
    messages += fmt::format("opscope: warning: {}\n", message);
}

void Report::warnOfAll(std::span<const std::string> warnings) {
    for (const std::string& warning : warnings)
        warn(warning);
}

void Report::warnOfAll(std::span<const Diagnostic> warnings, std::string_view query) {
    for (const Diagnostic& warning : warnings)
        warn(describe(warning, query));
}

Report& Report::fail(std::string_view message) {
    messages += fmt::format("opscope: error: {}\n", message);
    status = ExitStatus::Error;
    return *this;
}

ModelPtr Report::load(const std::string& path, const SizeOptions& sizes,
                      std::optional<ModelWarning::Kind> onlyOf) {
    const Result<Given> given = sizes.given();
    Result<ModelPtr> model = given ? loadModel(path) : errorOf(given);
    if (model && given->changesTypes()) {
        model = modelGiven(*model, *given);
        if (!model)
            model.error().message.insert(0, printable(path) + ": ");
    }
    if (!model) {
        fail(model.error().message);
        return nullptr;
    }
    for (const ModelWarning& warning : (*model)->warnings) {
        if (!onlyOf || warning.kind == onlyOf)
            warn(printable(path) + ": " + warning.message);
    }
    return *model;
}

ExitStatus Report::print() const {
    std::fputs(messages.c_str(), stderr);
    if (std::fwrite(output.data(), 1, output.size(), stdout) == output.size() && std::fflush(stdout) == 0)
        return status;
    std::fputs(
        Report().fail("cannot write the output: " + std::generic_category().message(errno)).messages.c_str(),
        stderr);
    return ExitStatus::Error;
}

} // namespace opscope
