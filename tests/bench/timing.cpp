#include "tests/bench/timing.h"

#include <benchmark/benchmark.h>

#include <malloc.h>

namespace opscope::bench {
namespace {

class MedianCollector : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median")
                milliseconds = run.GetAdjustedRealTime();
        }
    }

    double milliseconds = 0;
};

} // namespace

double timeOf(const std::function<void()>& work, double secondsEach, const std::function<void()>& prepare) {
    benchmark::ClearRegisteredBenchmarks();
    const auto repeat = [&](benchmark::State& state) {
        while (state.KeepRunning()) {
            state.PauseTiming();
            if (prepare)
                prepare();
            // Or else only large inputs would pay for fresh pages: the allocator keeps what a small one
            // frees.
            malloc_trim(0);
            state.ResumeTiming();
            work();
        }
    };
    benchmark::RegisterBenchmark("work", repeat)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime()
        ->MinTime(secondsEach)
        ->Repetitions(5);
    MedianCollector collector;
    benchmark::RunSpecifiedBenchmarks(&collector);
    return collector.milliseconds;
}

} // namespace opscope::bench
