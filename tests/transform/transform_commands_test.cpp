#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QDir>
#include <QJsonArray>

namespace transform_commands_test {

using namespace opscope;
using namespace opscope::testing;
namespace {

const std::string twoBackends = "[partition]\nbackends=cpu,npu\ndefault=cpu\ncomply=opcode\n";

QJsonObject infoOf(const QString& model) {
    return run({"info", model, "--json"}).json();
}

QStringList filesIn(const std::string& folder) {
    return QDir(scratchName(folder)).entryList(QDir::Files | QDir::Hidden);
}

} // namespace

class TransformCommandsTest : public QObject {
    Q_OBJECT

    const QString resnet_ = modelFile("resnet_small");

private slots:
    void extractTakesAllMatchesOneMatchOrOnePath() {
        const auto nodesOf = [&](const QStringList& arguments) {
            const Outcome outcome = run(QStringList{"extract", resnet_, "-o", "cut.onnx"} + arguments);
            return outcome.status == 0 ? infoOf("cut.onnx")["node_count"].toInt() : -outcome.status;
        };
        QCOMPARE(nodesOf({"-q", "find Relu(Add)"}), 12);
        QCOMPARE(nodesOf({"-q", "find Relu(Add)", "--match", "1"}), 2);
        QCOMPARE(nodesOf({"-q", "find Relu(Add)", "--match", "1", "--to-inputs"}), 10);
        QCOMPARE(infoOf("cut.onnx")["inputs"], infoOf(resnet_)["inputs"]);
        QCOMPARE(nodesOf({"--sp", "Conv", "--ep", "Relu", "--match", "1"}), 3);
        QCOMPARE(nodesOf({"-q", "from GlobalAveragePool | Gemm through none", "--between"}), 3);
        QCOMPARE(nodesOf({"-q", "find Relu(Add)", "--match", "7"}), -2);
        fs::remove(scratchFile("cut.onnx"));
        QCOMPARE(nodesOf({"-q", "find Softmax"}), -1);
        QVERIFY(!fs::exists(scratchFile("cut.onnx")));
    }

    void extractStatesItsAssumptionsOrTakesAType() {
        const QStringList command{"extract",  modelFile("awkward/no_value_info"), "-q", "find Relu", "-o",
                                  "relu.onnx"};
        const Outcome unranked = run(command);
        QCOMPARE(unranked.status, 0);
        QVERIFY2(unranked.errors.contains("rank of 'a' and 'b' is unknown"), qPrintable(unranked.errors));
        QVERIFY(infoOf("relu.onnx")["inputs"].toArray().first()["shape"].isNull());
        QCOMPARE(run(command + QStringList{"--type", "a=float32[batch,4]"}).status, 0);
        QCOMPARE(infoOf("relu.onnx")["inputs"].toArray().first()["shape"].toArray(),
                 (QJsonArray{"batch", 4}));
        for (const char* type : {"a", "a=float33", "z=float32"})
            QCOMPARE(run(command + QStringList{"--type", type}).status, 2);
    }

    void absentWeightsAreNamed() {
        const QStringList command{"extract", modelFile("awkward/missing_external_data"), "-o", "absent.onnx",
                                  "-q"};
        const Outcome refused = run(command + QStringList{"find MatMul"});
        QCOMPARE(refused.status, 2);
        QVERIFY(refused.errors.contains("not_shipped.bin") && refused.errors.contains("'w'"));
        QVERIFY(!fs::exists(scratchFile("absent.onnx")));
        QCOMPARE(run(command + QStringList{"find Softmax(Relu)"}).status, 0);
        QCOMPARE(run(command + QStringList{"find MatMul", "--keep-absent"}).status, 0);
        QVERIFY(run({"info", "absent.onnx"}).errors.contains("not_shipped.bin"));
    }

    void theSourceIsNeverReplaced() {
        fs::copy_file(modelPath("resnet_small"), scratchFile("mine.onnx"));
        fs::create_symlink("mine.onnx", scratchFile("link.onnx"));
        for (const char* command : {"extract", "rewrite"}) {
            const Outcome outcome =
                run({command, "mine.onnx", "-q", "find Relu($a) replace Elu($a)", "-o", "link.onnx"});
            QCOMPARE(outcome.status, 2);
            QVERIFY(outcome.errors.contains("the model itself"));
        }
        QVERIFY(readFile(scratchFile("mine.onnx")) == readFile(modelPath("resnet_small")));
    }

    void partitionFlagsOverrideTheFile() {
        writeFile(scratchFile("gemm.part"), twoBackends + "[OPCODE]\nGEMM=npu\n");
        const QStringList command{"partition", resnet_, "--part", "gemm.part"};
        QCOMPARE(
            run(command + QStringList{"--backends", "dsp, npu", "--default", "dsp", "-o", "parts"}).status,
            0);
        QCOMPARE(filesIn("parts"), QStringList({"resnet_small.00001_dsp.onnx", "resnet_small.00002_npu.onnx",
                                                "resnet_small.conn.ini", "resnet_small.conn.json"}));
        const QJsonObject connections =
            QJsonDocument::fromJson(
                QByteArray::fromStdString(readFile(scratchFile("parts/resnet_small.conn.json"))))
                .object();
        QCOMPARE(connections["parts"][0]["inputs"], connections["source"]["inputs"]);
        QCOMPARE(connections["parts"][1]["inputs"].toArray(), QJsonArray{"/Flatten_output_0"});

        const Outcome astray = run(command + QStringList{"--backends", "cpu,npu,../up", "-o", "astray"});
        QCOMPARE(astray.status, 2);
        QVERIFY(astray.errors.contains("'../up' cannot name a backend"));
        QVERIFY(!fs::exists(scratchFile("astray")));
        QVERIFY(
            run({"partition", resnet_, "--part", "none.part", "-o", "parts"}).errors.contains("none.part"));
    }

    void theWindowTakesOnePartitionFile() {
        QVERIFY(run({resnet_, "a.part"}).errors.contains("no display"));
        QVERIFY(run({resnet_, "a.part", "b.part"}).errors.contains("one partition file"));
    }

    void rewriteWritesOnlyWhatSettles() {
        const QStringList command{"rewrite", resnet_, "-o", "new.onnx", "-q"};
        const QString swap = "find Add($a, $b) replace Add($b, $a)";
        const Outcome endless = run(command + QStringList{swap});
        QCOMPARE(endless.status, 2);
        QVERIFY(endless.errors.contains("never settles"));
        QCOMPARE(run(command + QStringList{"find Add($a, 0) replace $a"}).status, 1);
        QVERIFY(run(command + QStringList{"find Relu($a) replace Add($a, tensor())"}).errors.contains('^'));
        QVERIFY(!fs::exists(scratchFile("new.onnx")));

        QVERIFY(run(command + QStringList{swap, "--once"}).output.startsWith("Replaced 6 matches"));
        QCOMPARE(run(command + QStringList{"find Add($a, 0) replace $a", "--always-write"}).status, 1);
        QVERIFY(readFile(scratchFile("new.onnx")) == readFile(modelPath("resnet_small")));
    }
};

OPSCOPE_TEST(TransformCommandsTest, QCoreApplication)

} // namespace transform_commands_test

#include "transform_commands_test.moc"
