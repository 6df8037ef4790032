// A worker for the tests of the pool. A request is an order, and one that it does not know comes back.

#include "core/worker/serving.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <unistd.h>

namespace {

using namespace opscope;
using namespace std::chrono_literals;

/// In pieces too small to be mapped, of which the last stays, so that freeing them does not shrink the heap.
void litter() {
    static std::vector<std::string> lasting;
    const std::vector<std::string> pieces(200'000, std::string(1000, 'x'));
    lasting.emplace_back(50'000, 'x');
}

Result<std::string> obey(std::uint32_t task, std::string_view order) {
    if (order == "crash")
        std::raise(SIGSEGV);
    if (order == "exit") {
        std::fputs("last words\n", stderr);
        std::_Exit(1);
    }
    // What follows the word is a file to make, which shows that the worker is at it.
    if (constexpr std::string_view hang = "hang"; order.starts_with(hang)) {
        std::ofstream(std::string(order.substr(hang.size()))).put('!');
        std::this_thread::sleep_for(600s);
    }
    if (order == "print") {
        std::puts(std::string(1U << 20U, 'p').c_str());
        std::fflush(stdout);
    }
    if (order == "litter")
        litter();
    if (order == "throw")
        throw std::runtime_error("thrown");
    if (order == "refuse")
        return failure("refused");
    if (order == "devour")
        return std::string(std::size_t{1} << 30U, 'x');
    if (order == "task")
        return std::to_string(task);
    return order == "pid" ? std::to_string(getpid()) : std::string(order);
}

} // namespace

int main() {
    return serveRequests({"obedient-worker", {}, {}}, obey);
}
