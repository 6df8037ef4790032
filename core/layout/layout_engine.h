#pragma once

#include "core/layout/layout.h"

#include <chrono>
#include <filesystem>
#include <mutex>
#include <unordered_map>

namespace opscope {

/// Lays sketches out with Graphviz in worker processes, one for each core, and remembers their answers.
/// Graphviz is not thread-safe, cannot be interrupted and may call exit(); a process can be killed. Requests
/// that do not suit dot go to the placer.
class LayoutEngine {
public:
    struct Settings {
        /// By default opscope-layout, wherever workers are found.
        std::filesystem::path worker;
        /// A worker that takes longer over one request counts as hung, and the layout fails.
        std::chrono::milliseconds patience{60'000};
    };

    /// These start a worker, so that it is ready for the first sketch.
    LayoutEngine();
    explicit LayoutEngine(Settings settings);

    /// Blocks; several threads may call it at once.
    Result<Geometry> layOut(const Sketch& sketch, const Control& control = {},
                            const std::function<void(Geometry)>& preview = {});

private:
    class Batch;

    std::optional<DotReply> remembered(const std::string& request);
    void remember(const std::string& request, const DotReply& reply);

    Settings settings_;
    std::mutex mutex_;
    std::unordered_map<std::string, DotReply> cache_;
    std::size_t cachedBytes_ = 0;
};

} // namespace opscope
