#pragma once

#include "app/console/console.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace opscope {

enum class Success : std::uint8_t { OfAny, OfAll };

/// Works on the models with every core and prints their reports in the order given. The status is an error if
/// any is, else done if any is, or if all are.
template <typename Work>
ExitStatus reportInOrder(const std::vector<std::string>& models, const Work& work,
                         Success needed = Success::OfAny) {
    std::vector<std::packaged_task<Report()>> tasks;
    std::vector<std::future<Report>> reports;
    for (const std::string& path : models)
        reports.push_back(tasks.emplace_back([&] { return work(path); }).get_future());

    std::atomic_size_t next = 0;
    std::vector<std::jthread> threads(
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, models.size()));
    for (std::jthread& thread : threads) {
        thread = std::jthread([&](const std::stop_token& stop) {
            for (std::size_t index = next++; index < tasks.size() && !stop.stop_requested(); index = next++)
                std::packaged_task(std::move(tasks[index]))();
        });
    }

    std::vector<ExitStatus> statuses;
    for (std::future<Report>& report : reports)
        statuses.push_back(report.get().print());
    const auto [best, worst] = std::ranges::minmax(statuses);
    return worst == ExitStatus::Error || needed == Success::OfAll ? worst : best;
}

} // namespace opscope
