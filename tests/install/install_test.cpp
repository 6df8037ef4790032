#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QThread>

#include <array>
#include <future>
#include <map>

namespace install_test {

using namespace opscope::testing;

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

/// Builds the example where neither Qt nor pkg-config, which finds Graphviz, may be looked for. Gives its
/// program.
QString buildExample(const QString& folder, const QStringList& settings) {
    mustRun(OPSCOPE_CMAKE, QStringList{"-S", QString::fromStdString(sourceFile("docs/example").string()),
                                       "-B", folder, QString("-DCMAKE_CXX_COMPILER=") + OPSCOPE_COMPILER,
                                       QString("-DCMAKE_C_COMPILER=") + OPSCOPE_C_COMPILER,
                                       "-DCMAKE_PREFIX_PATH=" + QString(OPSCOPE_PREFIXES).replace(':', ';'),
                                       "-DCMAKE_CXX_FLAGS=-Og", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON",
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", "-GNinja"} +
                               settings);
    mustRun(OPSCOPE_CMAKE, {"--build", folder, "--parallel", QString::number(QThread::idealThreadCount())});
    return scratchName("") + folder + "/conv-paths";
}

/// From a repository made of the files as they are now, committed or not.
QString buildFetchedExample() {
    fs::create_directory(scratchFile("origin"));
    for (const char* name : {"CMakeLists.txt", "cmake", "core", "resources"})
        fs::copy(sourceFile(name), scratchFile("origin") / name, fs::copy_options::recursive);
    mustRun("git", {"init", "--initial-branch=main", "origin"});
    mustRun("git", {"-C", "origin", "add", "."});
    mustRun("git", {"-C", "origin", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false",
                    "commit", "-m", "Copy"});
    return buildExample("fetched", {"-DOPSCOPE_GIT_URL=file://" + scratchName("origin")});
}

/// The worker has to parse it.
QString textModel() {
    writeFile(scratchFile("neg.onnxtxt"),
              "<ir_version: 8, opset_import: [\"\": 13]> g (float[2] x) => (float[2] y) { y = Neg (x) }");
    return scratchName("neg.onnxtxt");
}

Outcome runExample(const QString& program, const QString& model = modelFile("resnet_small")) {
    return runProgram(program, {model});
}

void installAndMove(const QString& component, const std::string& prefix) {
    mustRun(OPSCOPE_CMAKE,
            {"--install", OPSCOPE_BUILD_DIR, "--component", component, "--prefix", scratchName("first")});
    fs::rename(scratchFile("first"), scratchFile(prefix));
}

/// Whether `header` includes `other`, directly or not. Both are relative to `folder`.
bool includes(const fs::path& folder, const std::string& header, const std::string& other) {
    static const QRegularExpression directive("^#include \"(.*)\"", QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match :
         directive.globalMatch(QString::fromStdString(readFile(folder / header)))) {
        if (const std::string name = match.captured(1).toStdString();
            name == other || includes(folder, name, other))
            return true;
    }
    return false;
}

} // namespace

class InstallTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        // It takes longest, and leaves a core free while it configures, so the other tests run beside it.
        if (!QStandardPaths::findExecutable("git").isEmpty())
            fetched_ = std::async(std::launch::async, buildFetchedExample);
        installAndMove("Program", "moved prefix");
        installAndMove("Library", "moved library");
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

    void theProgramKnowsNothingOfItsBuild() {
        fs::remove(scratchFile("moved prefix/bin/opscope-onnx"));
        const Outcome outcome = runProgram(scratchName("moved prefix/bin/opscope"), {"info", textModel()});
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains("looked for in " + scratchName("moved prefix/bin.")),
                 qPrintable(outcome.errors));
    }

    void whatTheFirstReleaseDocumentedIsInstalledAndLittleElse() {
        const fs::path core = scratchFile("moved library/include/opscope/core");
        for (const std::string name : {"base/control",        "base/result",
                                       "base/text",           "explain/explain",
                                       "graph/model",         "graph/tensor",
                                       "io/blueprint",        "io/load_model",
                                       "match/answer",        "match/cone",
                                       "match/find",          "match/matching",
                                       "match/path_index",    "match/pattern_builders",
                                       "match/similar",       "match/subgraphs",
                                       "query/parser",        "query/printer",
                                       "trace/trace",         "transform/extract",
                                       "transform/partition", "transform/rewrite"})
            QVERIFY2(fs::exists(core / (name + ".h")), name.c_str());
        for (const char* name : {"io/skim.h", "onnx/model_builder.h", "platform", "worker"})
            QVERIFY2(!fs::exists(core / name), name);
    }

    /// A header that includes a common one anyway gets it precompiled, which tells it nothing more and is far
    /// quicker.
    void eachInstalledHeaderCompilesAlone() {
        const fs::path folder = scratchFile("moved library/include/opscope");
        QStringList flags{"-std=c++20", "-I", QString::fromStdString(folder.string())};
        for (const QString& prefix : QString(OPSCOPE_PREFIXES).split(':', Qt::SkipEmptyParts))
            flags << "-I" << prefix + "/include";
        const std::array<std::string, 2> common{"core/graph/model.h", "core/base/result.h"};
        std::map<std::string, QStringList> byCommon;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (!entry.is_regular_file())
                continue;
            const std::string header = entry.path().lexically_relative(folder);
            const auto first = std::ranges::find_if(
                common, [&](const auto& other) { return includes(folder, header, other); });
            byCommon[first == common.end() ? "" : *first] << QString::fromStdString(entry.path().string());
        }
        QCOMPARE(byCommon.size(), common.size() + 1);
        for (const auto& [header, users] : byCommon) {
            writeFile(scratchFile("common.h"), header.empty() ? "" : "#include \"" + header + "\"\n");
            mustRun(OPSCOPE_COMPILER, flags + QStringList{"-xc++-header", "common.h", "-o", "common.h.gch"});
            mustRun(OPSCOPE_COMPILER,
                    flags + QStringList{"-include", "common.h", "-fsyntax-only", "-xc++"} + users);
        }
    }

    void theLibraryIsFound() {
        found_ = buildExample("found", {"-DOpscope_ROOT=" + scratchName("moved library")});
        QCOMPARE(runExample(found_).output.count('\n'), pathCount_);
    }

    void aCopiedProgramTakesItsWorkerAlong() {
        const fs::path installed = scratchFile("moved library/bin/opscope-onnx");
        fs::create_directory(scratchFile("elsewhere"));
        fs::copy(found_.toStdString(), scratchFile("elsewhere"));
        fs::rename(installed, scratchFile("worker"));
        const QString copy = scratchName("elsewhere/conv-paths");
        const Outcome alone = runExample(copy, textModel());
        QCOMPARE(alone.status, 2);
        QVERIFY2(alone.errors.contains("opscope-onnx was not found; it was looked for in " +
                                       scratchName("elsewhere") + ", " + scratchName("moved library/bin")),
                 qPrintable(alone.errors));

        fs::rename(scratchFile("worker"), scratchFile("elsewhere/opscope-onnx"));
        writeFile(installed, "a stale worker, which is not to be preferred");
        QCOMPARE(runExample(copy, textModel()).errors, "");
    }

    void theLibraryIsFetched() {
        if (!fetched_.valid())
            QSKIP("git is not installed");
        QCOMPARE(runExample(fetched_.get()).output.count('\n'), pathCount_);
    }

private:
    int pathCount_ = 0;
    QString found_;
    std::future<QString> fetched_;
};

OPSCOPE_TEST(InstallTest, QCoreApplication)

} // namespace install_test

#include "install_test.moc"
