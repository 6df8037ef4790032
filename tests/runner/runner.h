#pragma once

#include <QTest>

#include <filesystem>

/// The tests of a folder are one program, since compiling and linking take longer than most tests.
namespace opscope::testing {

using TestMain = int (*)(int argc, char** argv);

/// The test is called as its file is, without the ending.
bool addTest(const std::filesystem::path& file, TestMain run) noexcept;

/// For a test of code that must work without Qt's application object.
struct NoApplication {
    NoApplication(int /*argc*/, char** /*argv*/) {}
};

template <typename Test, typename Application>
int runTest(int argc, char** argv) {
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    const Application application(argc, argv);
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace opscope::testing

/// In place of QTEST_MAIN.
#define OPSCOPE_TEST(Test, Application)                                                                      \
    const bool isAdded = opscope::testing::addTest(__FILE__, opscope::testing::runTest<Test, Application>);
