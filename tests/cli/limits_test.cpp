#include "core/base/limits.h"
#include "core/io/wire_format.h"
#include "tests/cli/program.h"
#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"

#include <QDir>

#include <csignal>

namespace limits_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// The address sanitizer reserves terabytes, so its build runs without the cap.
#ifdef OPSCOPE_IS_SANITIZED
constexpr const char* memoryCap = "";
#else
constexpr const char* memoryCap = "ulimit -v 1500000; ";
#endif

std::string repeated(const std::string& piece, std::size_t times) {
    return QByteArray::fromStdString(piece).repeated(static_cast<qsizetype>(times)).toStdString();
}

std::string field(std::uint32_t number, const std::string& contents) {
    return wire::delimitedHeader(number, contents.size()) + contents;
}

std::string modelOf(const std::string& graph) {
    return "\x08\x08" + field(7, graph);
}

std::string nestedGraph(int depth) {
    std::string graph;
    for (int level = 0; level < depth; ++level)
        graph = field(1, field(5, field(6, graph)));
    return graph;
}

/// Its state, such as R or Z; empty for one that is gone.
QString stateOf(const QString& process) {
    return QString::fromStdString(readFile(("/proc/" + process + "/stat").toStdString()))
        .section(") ", 1)
        .left(1);
}

QString childNamed(const QProcess& parent, const std::string& name) {
    for (const QString& process : QDir("/proc").entryList({"[0-9]*"})) {
        const QString stat = QString::fromStdString(readFile(("/proc/" + process + "/stat").toStdString()));
        if (stat.section(' ', 3, 3).toLongLong() == parent.processId() &&
            stat.contains(QString::fromStdString('(' + name + ')')))
            return process;
    }
    return {};
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        std::filesystem::copy_file(modelPath("resnet_small"), scratchFile("small.onnx"));
        writeFile(scratchFile("many.onnx"), modelOf(repeated(field(1, ""), 10 * limits::nodes)));
        writeFile(scratchFile("nested.onnx"), modelOf(nestedGraph(5000)));
        writeFile(scratchFile("just-nested.onnx"), modelOf(nestedGraph(limits::bodyNesting + 1)));
        for (const char* name : {"long.opq", "long.part", "long.onnxtxt"}) {
            writeFile(scratchFile(name), "#");
            std::filesystem::resize_file(scratchFile(name), std::uint64_t{8} << 30U);
        }
        writeFile(scratchFile("brackets.opq"), "from " + repeated("(", 200'000));
        writeFile(scratchFile("negations.opq"), "from " + repeated("not ", 200'000) + "Conv");
        writeFile(scratchFile("sum.opq"), "from " + repeated("1 + ", 200'000) + "1");
        writeFile(scratchFile("pattern.opq"), "find " + repeated("Relu(", 200'000));
        writeFile(scratchFile("chains.opq"),
                  "from " + repeated("(", 150) + "1" +
                      repeated(repeated("*1", 40) + repeated("+1", 40) + ")", 150));
        writeFile(scratchFile("tensors.onnx"), modelOf(repeated(field(5, ""), 10 * limits::tensors)));
        ModelWriter claim;
        claim.weight("rows", {1 << 20, 1 << 20, 0}, {}).node("Neg", {"rows"}, {"a"});
        claim.weight("axes", std::vector<std::int64_t>(100'000, 1), {1}).node("Neg", {"axes"}, {"b"});
        claim.weight("w", {1'000'000, 1'000'000}, {}).output("y").node("Relu", {"w"}, {"y"});
        claim.save(scratchFile("claim.onnx"));
    }

    void refusesWithinACapOnMemory_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("cause");
        QTest::newRow("nodes") << "info many.onnx" << "limit of 2,000,000 nodes";
        QTest::newRow("tensors") << "info tensors.onnx" << "limit of 2,000,000 tensors";
        QTest::newRow("bodies") << "info nested.onnx" << "nested more than 64";
        QTest::newRow("one body too many") << "info just-nested.onnx" << "nested more than 64";
        QTest::newRow("text model") << "info long.onnxtxt" << "longer than the limit";
        QTest::newRow("query length") << "match small.onnx -f long.opq" << "longer than the limit";
        QTest::newRow("rules length")
            << "partition small.onnx --part long.part -o parts" << "longer than the limit";
        for (const char* name : {"brackets", "negations", "sum", "pattern", "chains"})
            QTest::newRow(name) << QString("match small.onnx -f %1.opq").arg(name) << "200";
        QTest::newRow("picture") << "render small.onnx --scale 100 -o huge.png" << "scale";
    }

    void refusesWithinACapOnMemory() {
        QFETCH(const QString, command);
        QFETCH(const QString, cause);
        const Outcome outcome = runInShell(memoryCap + ("opscope " + command));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains(cause), qPrintable(outcome.errors.left(400)));
    }

    void aClaimedSizeIsNotAllocated() {
        const Outcome outcome = runInShell(
            memoryCap +
            QString(
                "opscope render claim.onnx -o claim.svg && "
                "opscope match claim.onnx -q 'from not known(inputs[0].value == inputs[0].value)' --count"));
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY(outcome.output.endsWith("3\n"));
    }

    void aFullDiskLeavesTheEarlierFile_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("picture") << "render small.onnx -o full/out.svg";
        QTest::newRow("model") << "extract small.onnx -q 'find Conv' -o full/out.onnx";
    }

    void aFullDiskLeavesTheEarlierFile() {
        QFETCH(const QString, command);
        const std::filesystem::path target = scratchFile(command.section(' ', -1).toStdString());
        std::filesystem::remove_all(target.parent_path());
        writeFile(target, "earlier");
        const Outcome outcome = runInShell("ulimit -f 2; opscope " + command);
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains("cannot write"), qPrintable(outcome.errors));
        QCOMPARE(readFile(target), "earlier");
        QCOMPARE(QDir(scratchName("full")).entryList(QDir::Files | QDir::Hidden).size(), 1);
        QCOMPARE(runInShell("opscope info small.onnx > /dev/full").status, 2);
    }

    void noWorkerOutlivesTheProgram_data() {
        QTest::addColumn<QString>("worker");
        QTest::addColumn<QStringList>("command");
        QTest::newRow("layout") << "opscope-layout"
                                << QStringList{"render", "--unfold", "-o", scratchName("large.svg")};
        QTest::newRow("checker") << "opscope-onnx" << QStringList{"check"};
    }

    /// A stopped worker cannot notice that its input has closed, like one that is busy.
    void noWorkerOutlivesTheProgram() {
        QFETCH(const QString, worker);
        QFETCH(const QStringList, command);
        transformer(1500).save(scratchFile("large.onnx"));
        // The worker may end, or be caught before its first step, so this may take another try.
        for (int attempt = 0; attempt < 10; ++attempt) {
            QProcess program;
            program.start(programPath(), command + QStringList{scratchName("large.onnx")});
            QString child;
            while (child.isEmpty() && !program.waitForFinished(1))
                child = childNamed(program, worker.toStdString());
            QTest::qSleep(20);
            if (child.isEmpty() || ::kill(child.toInt(), SIGSTOP) != 0 ||
                !QTest::qWaitFor([&] { return stateOf(child) == "T"; }, 1000))
                continue;
            program.kill();
            program.waitForFinished();
            if (QTest::qWaitFor([&] { return stateOf(child).isEmpty() || stateOf(child) == "Z"; }))
                return;
            ::kill(child.toInt(), SIGKILL);
        }
        QFAIL("the worker lives on");
    }
};

OPSCOPE_TEST(LimitsTest, QCoreApplication)

} // namespace limits_test

#include "limits_test.moc"
