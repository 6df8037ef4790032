#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QDir>

#include <csignal>

namespace files_test {

using namespace opscope;
using namespace opscope::testing;
namespace {

const std::string secret = [] {
    std::string bytes;
    while (bytes.size() < 4096)
        bytes += "SECRET!!";
    return bytes;
}();

/// It names not_shipped.bin as the file of its MatMul's weight.
std::string modelWithData() {
    return readFile(modelPath("awkward/missing_external_data"));
}

QStringList namesIn(const std::string& folder) {
    return QDir(scratchName(folder)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

/// Sends the signal once the program has begun to write hundreds of pictures. Gives whether it died of one.
bool diesWhileRendering(const std::string& folder, int signal) {
    fs::create_directories(scratchFile(folder));
    QProcess process;
    // A job that a script puts in the background inherits SIGINT as ignored.
    process.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
    process.start(programPath(), {"render", modelFile("bert"), "-q", "find Add | Mul | MatMul",
                                  "--each-match", "-o", scratchName(folder + "/match.png")});
    if (!QTest::qWaitFor([&] { return !namesIn(folder).isEmpty(); }, 120'000))
        return false;
    ::kill(static_cast<pid_t>(process.processId()), signal);
    return process.waitForFinished(120'000) && process.exitStatus() == QProcess::CrashExit;
}

} // namespace

/// Which files the commands read, and which they replace or leave behind.
class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void dataIsNotReadThroughALinkToElsewhere_data() {
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<bool>("isRead");
        QTest::newRow("to another folder") << "cp ../m.onnx a; ln -s ../../data a/not_shipped.bin" << false;
        QTest::newRow("to a folder whose name starts alike")
            << "mkdir ab; cp ../m.onnx a; cp ../data ab; ln -s ../ab/data a/not_shipped.bin" << false;
        QTest::newRow("by way of a link inside")
            << "cp ../m.onnx a; ln -s ../../data a/hop; ln -s hop a/not_shipped.bin" << false;
        QTest::newRow("within the folder") << "cp ../m.onnx ../data a; ln -s data a/not_shipped.bin" << true;
        QTest::newRow("as a model cache has it") << "mkdir blobs; cp ../m.onnx ../data blobs; ln -s "
                                                    "../blobs/m.onnx a; ln -s ../blobs/data a/not_shipped.bin"
                                                 << true;
    }

    void dataIsNotReadThroughALinkToElsewhere() {
        QFETCH(const QString, setUp);
        QFETCH(const bool, isRead);
        writeFile(scratchFile("m.onnx"), modelWithData());
        writeFile(scratchFile("data"), secret);
        const Outcome outcome = runInShell("set -e; rm -rf links; mkdir -p links/a; cd links; " + setUp +
                                           "; opscope extract a/m.onnx -q 'find MatMul' -o cut.onnx");
        QCOMPARE(outcome.status, isRead ? 0 : 2);
        QCOMPARE(outcome.errors.contains("outside the model's folder"), !isRead);
        QCOMPARE(readFile(scratchFile("links/cut.onnx")).find("SECRET") != std::string::npos, isRead);
    }

    void noFileOfTheModelIsWrittenOver() {
        writeFile(scratchFile("own/m.onnx"), modelWithData());
        writeFile(scratchFile("own/not_shipped.bin"), secret);
        fs::create_symlink("not_shipped.bin", scratchFile("own/data.svg"));
        fs::create_hard_link(scratchFile("own/not_shipped.bin"), scratchFile("own/data.onnx"));
        fs::create_symlink("m.onnx", scratchFile("own/model.svg"));
        for (const char* command : {"render m.onnx -o data.svg", "render m.onnx -o model.svg",
                                    "extract m.onnx -q 'find Relu' -o data.onnx"}) {
            const Outcome outcome = runInShell(QString("cd own; opscope ") + command);
            QVERIFY2(outcome.status == 2 && outcome.errors.contains("the model"), command);
        }
        QVERIFY(readFile(scratchFile("own/not_shipped.bin")) == secret);
        QVERIFY(readFile(scratchFile("own/m.onnx")) == modelWithData());
    }

    void theFileBehindALinkIsWritten() {
        for (const QString command : {"render", "extract"}) {
            const std::string name = command == "render" ? "latest.svg" : "latest.onnx";
            writeFile(scratchFile("real/" + name), "stale");
            fs::create_symlink("real/" + name, scratchFile(name));
            QCOMPARE(run({command, modelFile("resnet_small"), "-q", "find Relu", "-o", name.c_str()}).status,
                     0);
            QVERIFY(fs::is_symlink(scratchFile(name)));
            QVERIFY(readFile(scratchFile("real/" + name)).find("Relu") != std::string::npos);
        }
    }

    void aNameThatIsNotUtf8StaysAsItIs() {
        const Outcome outcome =
            runInShell("opscope render " + modelFile("resnet_small") + " -o $'caf\\xe9.svg' > /dev/null");
        QCOMPARE(outcome.status, 0);
        QVERIFY(fs::exists(scratchFile("caf\xe9.svg")));
    }

    void aSignalLeavesNothingAndEndsTheCaller() {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            QVERIFY(diesWhileRendering("signalled", signal));
            QCOMPARE(namesIn("signalled"), QStringList());
        }
    }

    void whatAKillLeavesGoesAtTheNextWrite() {
        QVERIFY(diesWhileRendering("killed", SIGKILL));
        QVERIFY(!namesIn("killed").isEmpty());
        writeFile(scratchFile("killed/.opscope-mine.tmp"), "mine");
        QCOMPARE(run({"render", modelFile("resnet_small"), "-o", "killed/next.svg"}).status, 0);
        QCOMPARE(namesIn("killed"), QStringList({".opscope-mine.tmp", "next.svg"}));
    }
};

OPSCOPE_TEST(FilesTest, QCoreApplication)

} // namespace files_test

#include "files_test.moc"
