#include "core/io/load_model.h"
#include "core/io/save_model.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_checks.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <onnx/onnx_pb.h>

namespace file_forms_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* inOnnxText = "<ir_version: 8, opset_import: [\"\" : 15]>\n"
                                   "tiny (float[2, 3] x) => (float[3, 2] y)\n"
                                   "{\n"
                                   "  # a comment\n"
                                   "  r = Relu(x)\n"
                                   "  y = Transpose <perm = [1, 0]> (r)\n"
                                   "}\n";

Result<ModelPtr> loadAs(const std::string& name, const std::string& bytes) {
    writeFile(scratchFile(name), bytes);
    return loadModel(scratchFile(name));
}

} // namespace

class FileFormsTest : public QObject {
    Q_OBJECT

private slots:
    void refusesWhatIsNoModel_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray whole = QByteArray::fromStdString(readFile(modelPath("resnet_small")));
        QTest::newRow("empty") << QByteArray() << "empty";
        QTest::newRow("text") << QByteArray("Hello, this is a letter.\n") << "not an ONNX model";
        QTest::newRow("web page") << QByteArray("<!DOCTYPE html><html></html>") << "a web page";
        QTest::newRow("saved page")
            << QByteArray("\xef\xbb\xbf\r\n<!-- saved from url=(0014)about:internet -->\r\n<HTML>")
            << "a web page";
        QTest::newRow("checkpoint") << QByteArray("PK\3\4....archive/data.pkl") << "a PyTorch checkpoint";
        QTest::newRow("old checkpoint")
            << QByteArray("\x80\x02\x8a\x0al\xfc\x9c\x46\xf9") << "a PyTorch checkpoint";
        QTest::newRow("safetensors") << QByteArray::fromHex("0800000000000000") + "{\"w\":{}}"
                                     << "safetensors";
        QTest::newRow("TFLite") << QByteArray::fromHex("1c000000") + "TFL3...." << "TFLite";
        QTest::newRow("ORT") << QByteArray::fromHex("14000000") + "ORTM...." << ".ort format";
        QTest::newRow("misnamed text") << QByteArray(inOnnxText) << "ends in .onnxtxt";
        QTest::newRow("zeros") << QByteArray(4096, '\0') << "not an ONNX model";
        QTest::newRow("half") << whole.left(whole.size() / 2) << "truncated";
        QTest::newRow("header only") << whole.left(2) << "truncated";
        QTest::newRow("pointer") << QByteArray::fromStdString(readFile(modelPath("awkward/lfs_pointer")))
                                 << "git lfs pull";
    }

    void refusesWhatIsNoModel() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        writeFile(scratchFile("bad.onnx"), bytes.toStdString());
        const Result<ModelPtr> model = loadModel(scratchFile("bad.onnx"));
        QVERIFY(!model);
        QVERIFY2(mentions(model.error().message, cause.toStdString()), model.error().message.c_str());
        QVERIFY(mentions(model.error().message, "bad.onnx"));
    }

    void refusesMissingFilesAndFolders() {
        QVERIFY(mentions(loadModel(scratchFile("absent.onnx")).error().message, "no such file"));
        QVERIFY(mentions(loadModel(scratchFile("")).error().message, "directory"));
    }

    void readsOnnxTextAsEditorsSaveIt() {
        const std::string saved = "\ufeff" + QByteArray(inOnnxText).replace("\n", "\r\n").toStdString();
        for (const auto& [name, text] :
             {std::pair<std::string, std::string>("clean.onnxtxt", inOnnxText), {"SAVED.ONNXTXT", saved}}) {
            const ModelPtr model = loadAs(name, text).value();
            QCOMPARE(model->nodes.size(), 2U);
            QCOMPARE(typeNamed(*model, "r"), "float32 2×3");
        }
    }

    void protobufsTextFormsGiveTheSameModel() {
        onnx::ModelProto proto;
        QVERIFY(proto.ParseFromString(readFile(modelPath("resnet_small"))));
        std::string text;
        std::string json;
        QVERIFY(google::protobuf::TextFormat::PrintToString(proto, &text));
        QVERIFY(google::protobuf::util::MessageToJsonString(proto, &json).ok());
        QVERIFY(saveModel(mustLoad(modelPath("resnet_small")), scratchFile("from-binary.onnx")));
        for (const auto& [name, bytes] : {std::pair("model.textproto", text), {"model.json", json}}) {
            QVERIFY(saveModel(loadAs(name, bytes).value(), scratchFile("from-text.onnx")));
            onnx::ModelProto expected;
            onnx::ModelProto written;
            QVERIFY(expected.ParseFromString(readFile(scratchFile("from-binary.onnx"))) &&
                    written.ParseFromString(readFile(scratchFile("from-text.onnx"))));
            QVERIFY2(written.SerializeAsString() == expected.SerializeAsString(), name);
        }
    }

    void weightsOfATextModelCanGoExternal() {
        const std::string numbers = QByteArray("1, ").repeated(999).toStdString() + "5";
        const ModelPtr model =
            loadAs("typed.textproto", "ir_version: 8 opset_import { version: 13 } graph { name: 'g' "
                                      "initializer { name: 'w' data_type: 1 dims: 1000 float_data: [" +
                                          numbers + "] } }")
                .value();
        QCOMPARE(saveModel(model, scratchFile("typed.onnx"), {WeightPlace::External}).value().files.size(),
                 2U);
        QVERIFY(valueNamed(*mustLoad(scratchFile("typed.onnx")), "w").tensor->read(999, 1) ==
                std::vector<Scalar>{5.0});
    }

    void aRefusalOfTextNamesTheLinkedOnnx() {
        std::string deep = "<ir_version: 8> g (";
        for (int level = 0; level < 1'000'000; ++level)
            deep += "seq(";
        for (const auto& [name, text] :
             {std::pair<std::string, std::string>("bad.onnxtxt", "<ir_version: 8> g ("),
              {"deep.onnxtxt", deep},
              {"bad.textproto", "ir_version: 8\nfuture_field: 1"},
              {"config.json", "{\"hidden_size\": 768}"}}) {
            const std::string message = loadAs(name, text).error().message;
            QVERIFY2(mentions(message, "ONNX " + onnxVersion() + " cannot read it"), message.c_str());
        }
        QVERIFY(mentions(loadModel(scratchFile("bad.textproto")).error().message, "line 2"));
        QVERIFY(mentions(loadAs("page.json", "<!DOCTYPE html>").error().message, "a web page"));
    }

    void binaryIsNeverWrittenUnderTheNameOfText() {
        QVERIFY(!saveModel(mustLoad(modelPath("resnet_small")), scratchFile("written.json")));
        QVERIFY(!std::filesystem::exists(scratchFile("written.json")));
    }
};

OPSCOPE_TEST(FileFormsTest, QCoreApplication)

} // namespace file_forms_test

#include "file_forms_test.moc"
