#pragma once

#include <chrono>
#include <string>

namespace opscope {

struct RuntimeChoice {
    /// In seconds.
    static constexpr int mostPatience = 10'000'000;

    /// The path of a build of ONNX Runtime. If empty, that in OPSCOPE_RUNTIME, or else the installed one.
    std::string library;
    /// "CUDA" or "CUDAExecutionProvider", in any letter case. If empty, the CPU's.
    std::string provider;
    /// How long one step of a run may take. The runs that are timed may take ten times that together.
    std::chrono::seconds patience{60};
};

} // namespace opscope
