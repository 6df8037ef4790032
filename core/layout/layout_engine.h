#pragma once

#include "core/layout/layout.h"

#include <chrono>
#include <filesystem>
#include <mutex>
#include <unordered_map>

namespace opscope {

/// Lays sketches out with Graphviz in worker processes, one for each core, and remembers their answers.
/// Graphviz is not thread-safe, cannot be interrupted and may call exit(); a process can be killed.
class LayoutEngine {
public:
    struct Settings {
        /// By default opscope-layout, wherever workers are found.
        std::filesystem::path worker;
        /// A slice that takes longer is tried once more with the cheapest settings.
        std::chrono::milliseconds patience{20'000};
    };

    struct Outcome {
        Geometry geometry;
        /// How many slices got the cheapest settings.
        std::size_t hurriedSlices = 0;
    };

    /// These start a worker, so that it is ready for the first sketch.
    LayoutEngine();
    explicit LayoutEngine(Settings settings);

    /// Blocks; several threads may call it at once.
    Result<Outcome> layOut(const Sketch& sketch, const Control& control = {},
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

/// What to tell the user of Outcome::hurriedSlices.
std::string hurriedNotice(std::size_t hurriedSlices);

} // namespace opscope
