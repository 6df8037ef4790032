#include "tests/cli/program.h"

#include <QStandardPaths>
#include <QTest>
#include <QThread>

using namespace opscope::testing;

namespace fs = std::filesystem;

namespace {

/// In the environment of the tests, which has the build tools. A failure throws, which fails the test.
QString mustRun(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setWorkingDirectory(scratchName(""));
    process.start(program, arguments);
    const bool succeeded = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit &&
                           process.exitCode() == 0;
    const QString output = process.readAll();
    if (!succeeded)
        throw std::runtime_error(
            (program + ' ' + arguments.join(' ') + '\n' + output.right(1500)).toStdString());
    return output;
}

/// Builds the example where neither Qt nor pkg-config, which finds Graphviz, may be looked for, and runs it.
QString outputOfExample(const QString& folder, const QStringList& settings) {
    mustRun(OPSCOPE_CMAKE, QStringList{"-S", QString::fromStdString(sourceFile("docs/example").string()),
                                       "-B", folder, QString("-DCMAKE_CXX_COMPILER=") + OPSCOPE_COMPILER,
                                       QString("-DCMAKE_C_COMPILER=") + OPSCOPE_C_COMPILER,
                                       "-DCMAKE_PREFIX_PATH=" + QString(OPSCOPE_PREFIXES).replace(':', ';'),
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON",
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", "-GNinja"} +
                               settings);
    mustRun(OPSCOPE_CMAKE, {"--build", folder, "--parallel", QString::number(QThread::idealThreadCount())});
    return mustRun(scratchName("") + folder + "/conv-paths", {modelFile("resnet_small")});
}

} // namespace

class InstallTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        mustRun(OPSCOPE_CMAKE, {"--install", OPSCOPE_BUILD_DIR, "--prefix", scratchName("first")});
        fs::rename(scratchFile("first"), scratchFile("moved prefix"));
        pathCount_ = run({"match", modelFile("resnet_small"), "-q",
                          "from Conv through not is_computing_op to Conv", "--json"})
                         .json()["path_count"]
                         .toString()
                         .toInt();
        QVERIFY(pathCount_ > 0);
    }

    void theProgramRunsFromAnywhere() {
        const QString program = scratchName("moved prefix/bin/opscope");
        const Outcome drawn = runProgram(program, {"render", "moved prefix/share/opscope/samples/bert.onnx",
                                                   "-p", "gelu", "-o", "gelu.png"});
        QVERIFY2(drawn.status == 0, qPrintable(drawn.errors));
        QVERIFY(runProgram(program, {"patterns", "--json"})
                    .output.contains("moved prefix/share/opscope/patterns/gelu.opq"));
        for (const char* file :
             {"opscope/lessons/08-attention/lesson.md", "icons/hicolor/scalable/apps/opscope.svg",
              "applications/opscope.desktop", "mime/packages/opscope.xml", "man/man1/opscope.1",
              "bash-completion/completions/opscope", "doc/opscope/docs/queries.md"})
            QVERIFY2(!readFile(scratchFile("moved prefix/share") / file).empty(), file);
    }

    void theLibraryIsFound() {
        QCOMPARE(outputOfExample("found", {"-DOpscope_ROOT=" + scratchName("moved prefix")}).count('\n'),
                 pathCount_);
    }

    /// From a repository made of the files as they are now, committed or not.
    void theLibraryIsFetched() {
        if (QStandardPaths::findExecutable("git").isEmpty())
            QSKIP("git is not installed");
        fs::create_directory(scratchFile("origin"));
        for (const char* name : {"CMakeLists.txt", "cmake", "core"})
            fs::copy(sourceFile(name), scratchFile("origin") / name, fs::copy_options::recursive);
        mustRun("git", {"init", "--initial-branch=main", "origin"});
        mustRun("git", {"-C", "origin", "add", "."});
        mustRun("git", {"-C", "origin", "-c", "user.name=test", "-c", "user.email=", "-c",
                        "commit.gpgsign=false", "commit", "-m", "Copy"});
        QCOMPARE(
            outputOfExample("fetched", {"-DOPSCOPE_GIT_URL=file://" + scratchName("origin")}).count('\n'),
            pathCount_);
    }

private:
    int pathCount_ = 0;
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
