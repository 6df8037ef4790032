#include "tests/cli/program.h"
#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <QImage>
#include <QJsonArray>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QXmlStreamReader>

namespace command_line_test {

using namespace opscope::testing;

namespace {

constexpr const char* convToConv = "from Conv through BatchNormalization | Relu | Add to Conv";

QString contents(const std::string& name) {
    return QString::fromStdString(readFile(scratchFile(name)));
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

    const QString resnet_ = modelFile("resnet50");
    const QString small_ = modelFile("resnet_small");

private slots:
    void versionAndHelpNeedNoDisplay() {
        QVERIFY(run({"--version"}).output.startsWith("opscope 0."));
        for (const QStringList& arguments : {QStringList{"--help"},
                                             {"info", "--help"},
                                             {"match", "--help"},
                                             {"render", "--help"},
                                             {"explain", "--help"},
                                             {"patterns", "--help"}}) {
            const Outcome help = run(arguments);
            QCOMPARE(help.status, 0);
            QVERIFY(help.output.contains(QRegularExpression("Examples:\n *opscope ")));
        }
    }

    void infoSumsUp() {
        const Outcome info = run({"info", resnet_, "--json"});
        QCOMPARE(info.status, 0);
        QCOMPARE(info.json()["node_count"].toInt(), 175);
        QVERIFY(info.errors.contains("resnet50.onnx.data"));
        QVERIFY(run({"info", resnet_}).output.contains("image  float32 1×3×224×224"));
    }

    void queriesReadCosts() {
        // The stem has 64 filters of 3×7×7, and an output of 112×112.
        const QString stem = "from cost.parameters == 9408 and cost.multiply_adds == 9408 * 112 * 112 and "
                             "outputs[0].bytes == 4 * 64 * 112 * 112 through none";
        QCOMPARE(run({"match", resnet_, "-q", stem, "--count"}).output, "1\n");
        QVERIFY(run({"explain", resnet_, "-q", "find Conv[cost.parameters < 10]", "--node", "0"})
                    .output.contains("cost.parameters is 9408"));
    }

    void explainNamesTheCulprit() {
        const QStringList asked{"explain", modelFile("awkward/gelu_near_misses"), "-q",
                                "find Mul(Mul($a, Add(Erf(Div($a, 1.41421)), 1)), 0.5)"};
        const QJsonObject closest =
            run(asked + QStringList{"--json"}).json().value("near_misses")[0].toObject();
        QCOMPARE(closest["root"].toString(), "21");
        QCOMPARE(closest["blocked_at"].toString(), "18");
        QVERIFY(closest["fixed_query"].toString().contains("Cast?("));
        QVERIFY(run(asked + QStringList{"--node", "18"}).output.contains(closest["reason"].toString()));
        const Outcome unknown = run(asked + QStringList{"--node", "nowhere"});
        QCOMPARE(unknown.status, 2);
        QVERIFY(unknown.errors.contains("'nowhere'"));
    }

    void theLibraryIsListedCountedAndUsed() {
        QVERIFY(run({"patterns"}).output.contains("squeeze-excite"));
        QVERIFY(run({"patterns", resnet_}).output.contains(QRegularExpression("53 +conv-bn|conv-bn +53")));
        QCOMPARE(run({"match", resnet_, "-p", "conv-bn", "--count"}).output, "53\n");
        QCOMPARE(run({"match", resnet_, "-p", "gelu"}).status, 1);
        QVERIFY(run({"match", resnet_, "-p", "glu"}).errors.contains("gelu"));
    }

    void renderDrawsSeriesAndSteps() {
        const QStringList asked{"render", resnet_, "-q", "find Relu(Add)"};
        const Outcome each =
            run(asked + QStringList{"--each-match", "--limit", "3", "--caption", "-o", "m.svg"});
        QCOMPARE(each.output, "m-1.svg\nm-2.svg\nm-3.svg\n");
        QVERIFY(each.errors.contains("only the first 3"));
        QVERIFY(QString::fromStdString(readFile(scratchFile("m-3.svg"))).contains(">find Relu(Add)<"));
        QCOMPARE(run(asked + QStringList{"--steps", "--start-at", "15", "-o", "s.svg"}).output.count('\n'),
                 4);
        QVERIFY(QString::fromStdString(readFile(scratchFile("s-4.svg"))).contains("this is a match"));
        QCOMPARE(run(asked + QStringList{"--contact-sheet", "-o", "sheet.dot"}).status, 2);
    }

    void matchGivesEachFormat() {
        const QJsonObject answer = run({"match", resnet_, "-q", convToConv, "--json"}).json();
        QCOMPARE(answer["path_count"].toString(), "103");
        QCOMPARE(answer["paths"].toArray().size(), 100);
        QCOMPARE(answer["paths"][0].toArray(), (QJsonArray{"4", "5", "6", "7"}));
        QCOMPARE(answer["nodes"].toArray().size(), 165);
        QVERIFY(answer["complete"].toBool());
        QCOMPARE(run({"match", resnet_, "-q", convToConv, "--json", "--paths", "2"})
                     .json()["paths"]
                     .toArray()
                     .size(),
                 2);
        QCOMPARE(run({"match", resnet_, "-q", convToConv, "--count"}).output, "165\n");
        QVERIFY(run({"match", resnet_, "-q", convToConv}).output.contains("165 operators, 103 paths"));
        QCOMPARE(run({"match", resnet_, "-q", "from Flatten", "--names"}).output, "/Flatten\n/fc/Gemm\n");
        QCOMPARE(run({"match", resnet_, "-q", "from Flatten", "--python"}).output,
                 "[\"/Flatten\", \"/fc/Gemm\"]\n");
        QCOMPARE(run({"match", resnet_, "-q", "from Gemm", "--csv"}).output,
                 "id,name,type\n174,/fc/Gemm,Gemm\n");
    }

    void takesAQueryInEachWay() {
        writeFile(scratchFile("a query.opq"), "\ufeff# title: Up\r\nfrom conv\r\nthrough Relu to Add up\r\n");
        const QString expected =
            run({"match", resnet_, "-q", "from Conv through Relu to Add up", "--names"}).output;
        QVERIFY(!expected.isEmpty());
        QCOMPARE(run({"match", resnet_, "-f", "a query.opq", "--names"}).output, expected);
        QCOMPARE(run({"match", resnet_, "--sp", "lambda op: op.type == 'Conv'", "--rp",
                      "lambda a, b: b.type == 'Relu'", "--ep", "Add", "--direction", "up", "--names"})
                     .output,
                 expected);
    }

    void severalModelsKeepTheirOrder() {
        const QStringList models{modelFile("bert"), small_, resnet_, modelFile("awkward/unnamed_nodes"),
                                 modelFile("bert")};
        const Outcome all = run(QStringList{"match"} + models + QStringList{"-q", "from Conv", "--json"});
        QCOMPARE(all.status, 0);
        for (int line = 0; line < models.size(); ++line)
            QCOMPARE(all.json(line)["model"].toString(), models[line]);
        QCOMPARE(run({"match", small_, resnet_, "-q", "from LSTM", "--count"}).status, 1);

        const Outcome broken = run({"match", "absent.onnx", resnet_, "-q", "from Gemm", "--count"});
        QCOMPARE(broken.status, 2);
        QCOMPARE(broken.output, resnet_ + ":1\n");
    }

    void badInputNamesTheCause_data() {
        QTest::addColumn<QStringList>("arguments");
        writeFile(scratchFile("empty.onnx"), "");
        writeFile(scratchFile("broken.opq"), "# opscope-query: 1\n\nfrom Conv\nto to");
        std::filesystem::copy_file(modelPath("resnet_small"), scratchFile("model.svg"));
        const auto row = [](const char* words, const QStringList& arguments) {
            QTest::newRow(words) << arguments;
        };
        row("no such file", {"info", "absent.onnx"});
        row("is empty", {"match", "empty.onnx", "-q", "from Conv"});
        row("LFS", {"render", modelFile("awkward/lfs_pointer"), "-o", "a.svg"});
        row("line 1, column 13: expected a condition or a value, but the query ends here\n    from Conv to\n "
            "               ^",
            {"match", small_, "-q", "from Conv to"});
        row("broken.opq, line 4, column 4", {"match", small_, "-f", "broken.opq"});
        row("in --rp, line 1", {"match", small_, "--sp", "Conv", "--rp", "y.nonsense"});
        row("a query is needed", {"match", small_});
        row("excludes", {"match", small_, "-q", "from Conv", "--json", "--csv"});
        row("--paths", {"match", small_, "-q", "from Conv", "--paths", "-1"});
        row("must end in .svg", {"render", small_, "-o", "a.gif"});
        row("no such directory", {"render", small_, "-o", "absent/a.svg"});
        row("the model itself", {"render", "model.svg", "-o", "model.svg"});
        row("would fit", {"render", small_, "--scale", "50", "-o", "a.png"});
        row("the last path, which is number 25",
            {"render", small_, "-q", convToConv, "--match", "26", "-o", "a.svg"});
        row("from 1 up", {"render", small_, "-q", convToConv, "--match", "0", "-o", "a.svg"});
        row("no display", {small_});
    }

    void badInputNamesTheCause() {
        QFETCH(const QStringList, arguments);
        const Outcome outcome = run(arguments);
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.errors.contains(QTest::currentDataTag()), qPrintable(outcome.errors));
        QVERIFY(outcome.output.isEmpty());
        QVERIFY(!std::filesystem::exists(scratchFile("a.svg")));
    }

    void rendersEachFormat() {
        for (const char* name : {"all.svg", "all.PNG", "all.pdf", "all.dot"})
            QCOMPARE(run({"render", small_, "-q", convToConv, "-o", name}).status, 0);
        QCOMPARE(contents("all.svg").count(">Conv</text>"), 15);
        QVERIFY(contents("all.pdf").startsWith("%PDF") && contents("all.pdf").contains("/ToUnicode"));
        QCOMPARE(contents("all.dot").count("label=\"Conv\\n"), 15);
        QCOMPARE(run({"render", small_, "--scale", "1", "-o", "half.png"}).status, 0);
        QCOMPARE(QImage(scratchName("all.PNG")).size(), 2 * QImage(scratchName("half.png")).size());
    }

    void rendersOnePathOfManyDigits() {
        const QString query = "from name == 'f0' to name == 's1099'";
        const QString chain = modelFile("awkward/deep_residual_chain");
        const QString last = run({"match", chain, "-q", query, "--json"}).json()["path_count"].toString();
        QCOMPARE(
            run({"render", chain, "-q", query, "--match", last, "--only-matches", "-o", "last.dot"}).status,
            0);
        QCOMPARE(contents("last.dot").count("label=\"Tanh"), 1);
    }

    void foldsUnlessToldNotTo() {
        QCOMPARE(run({"render", modelFile("bert"), "-o", "folded.svg"}).status, 0);
        QCOMPARE(contents("folded.svg").count(">Softmax</text>"), 0);
        for (const QStringList& more : {QStringList{"--unfold"}, {"-q", "from Softmax through none"}}) {
            QCOMPARE(run(QStringList{"render", modelFile("bert"), "-o", "open.svg"} + more).status, 0);
            QCOMPARE(contents("open.svg").count(">Softmax</text>"), 12);
        }
    }

    void noneIsNoEnd() {
        const QStringList walk{"match",  modelFile("resnet_small"), "--sp", "Gemm", "--direction", "up",
                               "--count"};
        const Outcome none = run(walk + QStringList{"--ep", "None"});
        QCOMPARE(none.status, 0);
        QCOMPARE(none.output, run(walk).output);
    }

    void aDecimalCommaChangesNoNumber() {
        writeFile(scratchFile("leaky.onnxtxt"),
                  "<ir_version: 8, opset_import: [\"\" : 17]>\n"
                  "g (float[4] x) => (float[4] y) { y = LeakyRelu<alpha = 0.25>(x) }");
        if (runInShell("mkdir -p locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8").status != 0)
            QSKIP("localedef cannot make de_DE; Debian has its source in the package locales");
        const Outcome outcome =
            runInShell("LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8 opscope render leaky.onnxtxt "
                       "-q 'from attr.alpha == 0.25' --scale 1.5 -o leaky.svg");
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.errors, "");
    }

    void aCaptionWithControlsLeavesTheSvgWellFormed() {
        QCOMPARE(run({"render", modelFile("resnet_small"), "-q", "find Relu where name != '\x01\x1b' # \a",
                      "--caption", "-o", "controls.svg"})
                     .status,
                 0);
        const QByteArray svg = QByteArray::fromStdString(readFile(scratchFile("controls.svg")));
        QVERIFY(svg.contains("\\x1b"));
        QXmlStreamReader reader(svg);
        while (!reader.atEnd())
            reader.readNext();
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
    }

    void dotTakesTheLongestNames() {
        ModelWriter writer;
        writer.input("x").output("y").node("Relu", {"x"}, {"y"},
                                           std::string(20'000, '"') + std::string(40'000, 'n'));
        writer.save(scratchFile("long.onnx"));
        QCOMPARE(run({"render", "long.onnx", "-o", "long.dot"}).status, 0);
        const Outcome drawn = runProgram(QStandardPaths::findExecutable("dot"), {"-Tplain", "long.dot"});
        QVERIFY2(drawn.status == 0, qPrintable(drawn.errors));
        QVERIFY(drawn.output.count('n') >= 40'000);
    }

    void noFontAndNoDisplayAreErrors() {
        writeFile(scratchFile("no-fonts.conf"), "<fontconfig><dir>/nonexistent</dir></fontconfig>");
        const Outcome fontless = runInShell(
            "FONTCONFIG_FILE=$PWD/no-fonts.conf opscope render -o squares.png " + modelFile("resnet_small"));
        QCOMPARE(fontless.status, 2);
        QVERIFY(fontless.errors.contains("no font is installed") &&
                !QFile::exists(scratchName("squares.png")));

        const Outcome blind = runInShell("DISPLAY=nonsense opscope");
        QCOMPARE(blind.status, 2);
        QVERIFY(blind.errors.contains("DISPLAY=nonsense"));
    }

    void anEmptyMatchAloneWritesNothing() {
        QCOMPARE(run({"render", small_, "-q", "from LSTM", "--only-matches", "-o", "nothing.svg"}).status, 1);
        QVERIFY(!std::filesystem::exists(scratchFile("nothing.svg")));
    }
};

OPSCOPE_TEST(CommandLineTest, QCoreApplication)

} // namespace command_line_test

#include "command_line_test.moc"
