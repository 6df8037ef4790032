#include "tests/bench/child_process.h"
#include "tests/bench/rows.h"
#include "tests/support/files.h"

#include <fmt/format.h>

namespace opscope::bench {

Rows pythonRows(const Inputs& inputs) {
    if (inputs.python.empty() || !std::filesystem::exists(inputs.model("llama_80")))
        return {};
    const std::map<std::string, double> milliseconds =
        runOnce({"/usr/bin/env", "PYTHONPATH=" + program("../python"), inputs.python,
                 testing::sourceFile("tests/bench/time_python.py"), inputs.model("llama_80")})
            .figures;
    const auto share = [&](const char* work, const char* own, const char* other, double target) {
        return Row{work, 100 * milliseconds.at(own) / milliseconds.at(other), target, "%",
                   fmt::format("{:.0f} ms and {:.0f} ms", milliseconds.at(own), milliseconds.at(other))};
    };
    return {
        share("opset_matching with Python's lambdas, against loading", "walk", "load", 50),
        share("Loading and matching silu in Python, against onnxscript", "match", "match_in_onnxscript", 20)};
}

} // namespace opscope::bench
