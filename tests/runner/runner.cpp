#include "tests/runner/runner.h"

#include <cstdio>
#include <map>
#include <string>

namespace opscope::testing {
namespace {

std::map<std::string, TestMain>& tests() {
    static std::map<std::string, TestMain> byName;
    return byName;
}

} // namespace

bool addTest(const std::filesystem::path& file, TestMain run) noexcept {
    return tests().emplace(file.stem().string(), run).second;
}

} // namespace opscope::testing

int main(int argc, char** argv) {
    const auto& tests = opscope::testing::tests();
    if (const auto chosen = tests.find(argc > 1 ? argv[1] : ""); chosen != tests.end()) {
        argv[1] = argv[0];
        return chosen->second(argc - 1, argv + 1);
    }
    std::fprintf(stderr, "usage: %s TEST [QtTest's arguments], where TEST is one of\n", argv[0]);
    for (const auto& [name, run] : tests)
        std::fprintf(stderr, "    %s\n", name.c_str());
    return 2;
}
