#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QJsonArray>

namespace shape_commands_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Gives the file's name.
QString textModel(const std::string& name, const std::string& graph) {
    writeFile(scratchFile(name + ".onnxtxt"),
              R"(<ir_version: 8, opset_import: ["": 15, "vendor": 1]>)" + graph);
    return QString::fromStdString(name + ".onnxtxt");
}

QString compact(const QJsonValue& value) {
    return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).mid(1).chopped(1);
}

QString twoLayers() {
    return textModel("layers", "g (float[n,2] x) => (float[n,1] y) <float[2,3] v = {1,2,3,4,5,6}, float[3,1] "
                               "w = {1,2,3}, float[n,3] b> "
                               "{ a = MatMul (x, v) b = Relu (a) y = MatMul (b, w) }");
}

} // namespace

class ShapeCommandsTest : public QObject {
    Q_OBJECT

private slots:

    void shapesListsValuesAndSymbols() {
        const QJsonObject told = run({"shapes", twoLayers(), "--json"}).json();
        QCOMPARE(compact(told["values"].toArray().last()),
                 R"({"dtype":"float32","name":"y","node":"2","shape":["n",1]})");
        QCOMPARE(compact(told["symbols"]), R"({"n":{"axis":0,"value":"x"}})");
        QVERIFY(run({"shapes", twoLayers(), "--dim", "n=5"}).output.contains("b  float32 5×3"));
        QVERIFY(run({"shapes", twoLayers(), "--origin", "y", "--axis", "-1"})
                    .output.contains("1: the constant 'w' has it on axis 1"));
        QVERIFY(run({"shapes", twoLayers(), "--origin", "yy"}).errors.contains("nearest name is 'y'"));
    }

    void costsAreFormulasUntilSizesAreGiven() {
        const QJsonObject free = run({"costs", twoLayers(), "--json"}).json();
        QCOMPARE(free["multiply_adds"].toString() + ", " + free["peak_activation_bytes"].toString() + ", " +
                     free["parameters"].toString(),
                 "9*n, 24*n, 9");
        QVERIFY(free["complete"].toBool());
        QCOMPARE(run({"costs", twoLayers(), "--input", "x=float32[10,2]", "-q", "find MatMul(Relu, _)",
                      "--by", "node", "--csv"})
                     .output,
                 "id,name,type,nodes,parameters,weight_bytes,multiply_adds,peak_activation_bytes\n1,,Relu,1,"
                 "0,0,0,240\n2,,MatMul,1,3,12,30,160\n");
        QVERIFY(run({"info", twoLayers(), "--dim", "n=2"}).output.contains("Multiply-adds     18\n"));
        QCOMPARE(run({"costs", twoLayers(), "-q", "find Conv"}).status, 1);
    }

    void checkFailsIfAnyModelHasAnError() {
        const QString bad = textModel("bad", "g (float[2,3] x) => (float[2,3] y) { y = MatMul (x, x) }");
        QCOMPARE(run({"check", twoLayers()}).status, 0);
        const Outcome both = run({"check", twoLayers(), bad, "--json"});
        QCOMPARE(both.status, 1);
        const QJsonObject problem = both.json(1)["problems"].toArray().first().toObject();
        QCOMPARE(problem["code"].toString() + " " + problem["severity"].toString() + " " +
                     problem["node"].toString(),
                 "input_mismatch error 0");
        QCOMPARE(run({"check", bad, "missing.onnx"}).status, 2);
    }

    void everyCommandTakesSizes() {
        const QString query = "from Relu and outputs[0].bytes == 60 through none";
        QVERIFY(run({"match", twoLayers(), "-q", query}).errors.contains("--dim"));
        writeFile(scratchFile("relu.part"),
                  "[partition]\nbackends=a,b\ndefault=a\n[QUERY]\nb=" + query.toStdString());
        for (const QStringList& command :
             std::vector<QStringList>{{"match", "-q", query},
                                      {"explain", "-q", query, "--node", "1"},
                                      {"render", "-q", query, "-o", "sized.svg"},
                                      {"patterns"},
                                      {"extract", "-q", query, "-o", "cut.onnx"},
                                      {"partition", "--part", "relu.part", "-o", "parts"},
                                      {"rewrite", "-q", "find Relu($a) replace Elu($a)", "-o", "elu.onnx"}}) {
            QCOMPARE(run(command + QStringList{twoLayers(), "--dim", "n=5"}).status, 0);
            const Outcome misspelt = run(command + QStringList{twoLayers(), "--dim", "m=5"});
            QVERIFY2(misspelt.status == 2 && misspelt.errors.contains("they have 'n'"),
                     qPrintable(command.front()));
        }
        QVERIFY(run({"info", "cut.onnx"}).output.contains("a  float32 5×3"));
        QVERIFY(run({"info", "parts/layers.00002_b.onnx"}).output.contains("b  float32 5×3"));
        QVERIFY(run({"info", "elu.onnx"}).output.contains("x  float32 n×2"));
        for (const char* size : {"n", "n=-1", "n=2.5", "n=99999999999999999999"})
            QVERIFY2(run({"info", twoLayers(), "--dim", size}).errors.contains("--dim takes NAME=N"), size);
    }

    void aStatedTypeCarriesThrough() {
        const QString model = textModel("stated", "g (float[1,4] x) => (float[4,2] y) <float[2,4] b> { a = "
                                                  "Abs (x) b = Concat <axis = 0> (a, a) y = Transpose (b) }");
        const QStringList cut{"extract", model, "-q", "from Concat", "-o", "stated.onnx"};
        QVERIFY(run(cut + QStringList{"--type", "a=float32[n,4]"}).output.contains("y  float32[4,2*n]"));
        QCOMPARE(run({"check", "stated.onnx"}).output, "stated.onnx: no problems\n");
        QVERIFY(run(cut + QStringList{"--type", "y=float32[4,3]"})
                    .errors.contains("the type of 'y' is float32 4×2, not float32 4×3"));
    }

    void aStatedSizeHoldsForEveryPort() {
        const QString model = textModel(
            "ports", "g (float[b,4] x) => (float[b,4] y) { a = Abs (x) c = Neg (x) y = Add (a, c) }");
        const Outcome cut =
            run({"extract", model, "-q", "find Add", "-o", "ports-cut.onnx", "--type", "y=float32[2,4]"});
        QVERIFY(cut.output.contains("a  float32[2,4]") && cut.output.contains("c  float32[2,4]"));
    }

    void noCutIsWrittenThatTheGivenTypesBreak() {
        const QString model = textModel(
            "squeeze",
            "g (float[n,3] x, float[3] w) => (float[] y) { a = Add (x, w) s = Size (a) t = Constant "
            "<value_int = 3> () "
            "c = Equal (s, t) z = Constant <value_ints = [0]> () y = If (c) <then_branch = t () => (p) { p = "
            "Squeeze (a, z) }, else_branch = e () => (q) { q = Neg (w) }> }");
        const QStringList cut{"extract", model, "-q", "from Add", "-o", "broken.onnx"};
        QVERIFY(run(cut + QStringList{"--dim", "n=5"}).errors.contains("runtimes check it"));
        QVERIFY(run(cut + QStringList{"--input", "x=float16[n,3]"}).errors.contains("must have one type"));
        QVERIFY(!std::filesystem::exists(scratchFile("broken.onnx")));
        QCOMPARE(run(cut + QStringList{"--dim", "n=1"}).status, 0);
    }

    void aRuleTrustsNoShapeThatAnInputCanChange() {
        const QString model =
            textModel("default", "g (float[2,4] x, int64[2] s) => (float[?,?] y) <int64[2] s = {2, 4}> { r = "
                                 "Reshape (x, s) y = Relu (r) }");
        const QStringList rewrite{
            "rewrite", model,
            "-q",      "find Reshape($a, _)[outputs[0].shape == inputs[0].shape] replace Identity($a)",
            "-o",      "default-out.onnx"};
        QVERIFY(run(rewrite).errors.contains("nothing to replace"));
        QCOMPARE(run({"match", model, "-q", rewrite[3], "--count"}).output, "0\n");
        QVERIFY(run(rewrite + QStringList{"--freeze-inputs"}).output.contains("Replaced 1"));
    }

    void aCostNamesNoSizeThatStaysInsideAFunction() {
        const QString model =
            textModel("inner", "g (float[4] x) => (int64 y) { y = local.F (x) } <domain: \"local\", "
                               "opset_import: [\"\": 15]> F (p) => (q) { r = NonZero (p) q = Size (r) }");
        const Outcome costs = run({"costs", model});
        QVERIFY(costs.output.contains("≥") && !costs.output.contains("r_1"));
    }

    void aTypeThatCannotBeToldIsAskedFor() {
        const QString model =
            textModel("odd", "g (float[4] x) => (float[4] y) { a = vendor.Odd (x) y = Cast <to = 1> (a) }");
        writeFile(scratchFile("cast.part"),
                  "[partition]\nbackends=a,b\ndefault=a\ncomply=opcode\n[OPCODE]\nCast=b");
        for (const QStringList& command :
             std::vector<QStringList>{{"extract", model, "-q", "find Cast", "-o", "odd"},
                                      {"partition", model, "--part", "cast.part", "-o", "odd-parts"}}) {
            const Outcome refused = run(command);
            QVERIFY(refused.status == 2 && refused.errors.contains("'a'") &&
                    refused.errors.contains("--type"));
            QVERIFY(!std::filesystem::exists(scratchFile(command.back().toStdString())));
            QCOMPARE(run(command + QStringList{"--type", "a=int8[4]"}).status, 0);
        }
    }
};

OPSCOPE_TEST(ShapeCommandsTest, QCoreApplication)

} // namespace shape_commands_test

#include "shape_commands_test.moc"
