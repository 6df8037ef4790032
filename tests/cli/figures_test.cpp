#include "tests/cli/svg_file.h"
#include "tests/runner/runner.h"

#include <QImage>
#include <QRegularExpression>

namespace figures_test {

using namespace opscope::testing;

namespace {

Outcome render(const std::string& model, const QStringList& flags, const QString& output = "figure.svg") {
    return run(QStringList{"render", modelFile(model), "-o", output} + flags);
}

SvgFile drawn(const std::string& model, const QStringList& flags) {
    if (const Outcome outcome = render(model, flags); outcome.status != 0)
        throw std::runtime_error(outcome.errors.toStdString());
    return SvgFile("figure.svg");
}

QString fileText(const std::string& name) {
    return QString::fromLatin1(QByteArray::fromStdString(readFile(scratchFile(name))));
}

} // namespace

class FiguresTest : public QObject {
    Q_OBJECT

private slots:
    void aPageHasItsSizeInEveryFormat_data() {
        QTest::addColumn<QString>("page");
        QTest::addColumn<QSizeF>("points");
        QTest::addRow("slide") << "slide" << QSizeF(960, 540);
        QTest::addRow("a4") << "A4" << QSizeF(595.28, 841.89);
        QTest::addRow("letter") << "letter" << QSizeF(612, 792);
        QTest::addRow("own") << "127x254" << QSizeF(360, 720);
    }

    void aPageHasItsSizeInEveryFormat() {
        QFETCH(const QString, page);
        QFETCH(const QSizeF, points);
        const QStringList flags{"--group", "layer1.0", "--fit",   page, "--title",
                                "A block", "--legend", "--scale", "3"};
        QCOMPARE(drawn("resnet_small", flags).size,
                 QString("%1pt %2pt").arg(points.width()).arg(points.height()));
        QCOMPARE(render("resnet_small", flags, "figure.pdf").status, 0);
        const QRegularExpressionMatch box =
            QRegularExpression(R"(/MediaBox \[0 0 ([\d.]+) ([\d.]+)\])").match(fileText("figure.pdf"));
        QCOMPARE(QSizeF(box.captured(1).toDouble(), box.captured(2).toDouble()).toSize(), points.toSize());
        QCOMPARE(render("resnet_small", flags, "figure.png").status, 0);
        QCOMPARE(QImage(scratchName("figure.png")).size(), (points * 4).toSize());
    }

    void aColumnEndsWhereItsFigureDoes() {
        const QStringList size =
            drawn("bert", {"-p", "gelu", "--match", "1", "--only-matches", "--fit", "column"})
                .size.remove("pt")
                .split(' ');
        QCOMPARE(size[0], "240");
        QVERIFY(size[1].toInt() > 100 && size[1].toInt() < 680);
    }

    void aLongPictureIsWrappedToFillASlide() {
        const QStringList flags{"--group", "layer3", "--style", "clean", "--hide-weights", "--fit", "slide"};
        // In one line of 60 operators, text would have under 3 pt.
        QVERIFY(drawn("resnet50", flags).smallestText > 5);
    }

    void overviewsCanBeReadOnASlide() {
        const QStringList names{"resnet50", "bert", "llama_80", "mixtral", "unet", "swin_t", "maskrcnn"};
        int seen = 0;
        for (const fs::path& model : allModels()) {
            if (!names.contains(model.stem().c_str()))
                continue;
            const Outcome outcome =
                run({"render", model.c_str(), "--overview", "--fit", "slide", "-o", "figure.svg"});
            QVERIFY2(outcome.status == 0 && !outcome.errors.contains(" pt"), qPrintable(outcome.errors));
            QVERIFY2(SvgFile("figure.svg").smallestText >= 7, model.c_str());
            ++seen;
        }
        QVERIFY(seen >= 3);
    }

    void smallTextGetsAWarningThatSaysWhatToLeaveOut() {
        const Outcome outcome = render("bert", {"--unfold", "--fit", "column", "--hide-shapes"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(SvgFile("figure.svg").smallestText < 7);
        for (const char* advice :
             {"under 7 pt", "--overview", "--group", "--hide-names", "--hide-shape-arithmetic"})
            QVERIFY2(outcome.errors.contains(advice), advice);
        QVERIFY(!outcome.errors.contains("--hide-shapes"));
    }

    void aModuleIsDrawnAloneWithItsBoundary() {
        for (const char* scope : {"layer2/layer2.0", "/layer2/layer2.0/", "layer2.0"}) {
            const SvgFile svg = drawn("resnet50", {"--group", scope});
            QCOMPARE(svg.textsOf("node").count("Conv"), 4);
            QCOMPARE(svg.all("value").size(), 2U);
        }
        QVERIFY(render("bert", {"--group", "attention"}).errors.contains("12 modules end in 'attention'"));
        QVERIFY(render("bert", {"--group", "layer.3/atention"})
                    .errors.contains("nearest name is 'layer.3/attention'"));
        QVERIFY(drawn("unet", {"--group", "mid_block", "--overview"}).texts.filter("down_blocks").size() <=
                2);
    }

    void theCleanStyleHasNothingOfTheExporters() {
        const SvgFile svg =
            drawn("gpt2", {"-p", "attention", "--match", "2", "--only-matches", "--style", "clean"});
        for (const char* name : {"q", "k", "v", "x", "y"})
            QVERIFY2(svg.textsOf("value").contains(name), name);
        QVERIFY(svg.textsOf("node").contains("= 0.288675") && svg.all("halos").empty());
        QVERIFY(!fileText("figure.svg").contains("attn") && !svg.texts.contains("#2"));
        QCOMPARE(render("gpt2", {"--group", "h.0/mlp", "--style", "clean"}, "figure.html").status, 0);
        QVERIFY(!fileText("figure.html").contains("c_fc"));
        QVERIFY(drawn("resnet_small_functions", {"--style", "clean"}).texts.filter("onnx::").isEmpty());
    }

    void eachNodeEdgeAndGroupCanBePicked() {
        const SvgFile svg = drawn("resnet_small", {"-q", "from Conv to Add"});
        QCOMPARE(static_cast<int>(svg.all("node").size()),
                 run({"info", modelFile("resnet_small"), "--json"}).json()["node_count"].toInt());
        QVERIFY(svg.all("edge").size() > svg.all("node").size());
        const SvgFile folded = drawn("bert", {});
        QVERIFY(folded.all("group").size() > 12);
        for (const SvgFile& file :
             {svg, folded, drawn("awkward/gelu_near_misses", {"-p", "gelu", "--contact-sheet"})}) {
            QSet<QString> ids;
            for (const SvgFile::Group& group : file.groups) {
                QVERIFY2(!group.id.isEmpty() && !ids.contains(group.id), qPrintable(group.id));
                QVERIFY(!group.title.isEmpty() ||
                        !QStringList({"node", "edge", "group", "value"}).contains(group.kind));
                ids << group.id;
            }
        }
    }

    void aClosedGroupHasNoButton() {
        drawn("bert", {});
        // Its arms were the only lines of that width.
        QVERIFY(!fileText("figure.svg").contains("stroke-width=\"1.5\""));
    }

    void badgesDimmingAndHalosHaveSwitches() {
        const QStringList query{"-q", "find Relu(Add($x, _))"};
        const auto coloursOfConvs = [](const SvgFile& svg) { return svg.all("node").front().colours; };
        const SvgFile plain = drawn("resnet_small", {});
        const SvgFile all = drawn("resnet_small", query);
        QVERIFY(all.texts.contains("#1") && all.texts.contains("$x") && !all.all("halos").empty());
        QVERIFY(coloursOfConvs(all) != coloursOfConvs(plain));
        const SvgFile none =
            drawn("resnet_small", query + QStringList{"--hide-badges", "--hide-halos", "--no-dimming"});
        QVERIFY(!none.texts.contains("#1") && !none.texts.contains("$x") && none.all("halos").empty());
        QCOMPARE(coloursOfConvs(none), coloursOfConvs(plain));
        QCOMPARE(coloursOfConvs(drawn("resnet_small", {"--group", "layer1.0", "-q", "find Gemm"})),
                 coloursOfConvs(plain));
    }

    void weightsStayRowsWhereTheirQuantizersAreNotDrawn() {
        const SvgFile svg =
            drawn("resnet_small_qdq", {"-q", "find Conv", "--match", "2", "--only-matches", "--hide-qdq"});
        QCOMPARE(svg.all("value").size(), 2U);
        QVERIFY(svg.textsOf("node").contains("W"));
    }

    void dotHasNoTextThatCouldBeSmall() {
        QCOMPARE(render("resnet_small", {"--fit", "slide"}, "figure.dot").errors, "");
    }

    void aContactSheetDrawsAlikeMatchesOnce() {
        const SvgFile same = drawn("bert", {"-p", "gelu", "--contact-sheet"});
        QVERIFY(same.all("picture").size() == 1 && same.texts.contains("12 alike"));
        const QString titles =
            drawn("awkward/gelu_near_misses", {"-p", "gelu", "--contact-sheet"}).texts.join(' ').simplified();
        QVERIFY2(titles.contains("3 alike") && titles.contains("Match 4: with a Cast") &&
                     titles.contains("Erf is also read outside"),
                 qPrintable(titles));
        // One panel would show shapes that the others do not have.
        const QStringList sums{"-q", "find Relu(Add)", "--contact-sheet"};
        const SvgFile stages = drawn("resnet50", sums);
        QCOMPARE(stages.all("picture").size(), 4U);
        QVERIFY(stages.texts.join(' ').simplified().contains("6 alike: from 1×1024×14×14"));
        QCOMPARE(drawn("resnet50", sums + QStringList("--hide-shapes")).all("picture").size(), 1U);
    }

    void theLegendExplainsEachColourOnce() {
        for (const QStringList& theme : {QStringList(), QStringList("--grey"), QStringList("--dark")}) {
            const SvgFile svg =
                drawn("resnet_small", theme + QStringList{"-q", "from Conv through BatchNormalization to Add",
                                                          "--legend", "--no-dimming"});
            const SvgFile::Group legend = svg.all("legend").at(0);
            QSet<QString> used;
            for (const SvgFile::Group& node : svg.all("node"))
                used += node.colours;
            // What is left is the paper of a box, and wires.
            QVERIFY2((used - legend.colours - QSet<QString>{"", "none"}).size() <= 2,
                     qPrintable(theme.join(' ')));
            QCOMPARE(legend.texts.contains("layer"), theme != QStringList("--grey"));
            QCOMPARE(legend.texts.contains("operator"), theme == QStringList("--grey"));
            QVERIFY(legend.texts.contains("start") && legend.texts.contains("input or output"));
        }
        QVERIFY(drawn("gpt2", {"-p", "attention", "--only-matches", "--grey", "--legend"})
                    .textsOf("legend")
                    .contains("$q, $k, $v"));
    }

    void aPatternsCaptionIsItsTitle() {
        QCOMPARE(drawn("bert", {"-p", "gelu", "--only-matches", "--caption"}).textsOf("caption"),
                 QStringList("GELU"));
        QCOMPARE(drawn("bert", {"-q", "find Erf", "--only-matches", "--caption"}).textsOf("caption"),
                 QStringList("find Erf"));
    }

    void contextMeansTheMatchAlone() {
        QCOMPARE(drawn("bert", {"-q", "find Erf", "--match", "1", "--context", "1"}).all("node").size(), 3U);
        QVERIFY(
            render("bert", {"-q", "find Erf", "--context", "1", "--overview"}).errors.contains("--context"));
    }

    void shapeArithmeticCanBeHiddenAroundAMatch() {
        const QStringList flags{"-q", "find Transpose(Reshape)", "--match", "1", "--context", "2"};
        QVERIFY(drawn("bert", flags).textsOf("node").contains("Concat"));
        const SvgFile hidden = drawn("bert", flags + QStringList("--hide-shape-arithmetic"));
        QVERIFY(!hidden.textsOf("node").contains("Concat") && hidden.textsOf("node").contains("from shapes"));
        QVERIFY(!drawn("bert", {"-q", "find Shape", "--only-matches", "--hide-shape-arithmetic"})
                     .all("node")
                     .empty());
    }

    void aViewIsDrawnAgainAfterANewExport() {
        fs::copy_file(modelPath("resnet_small"), scratchFile("net.onnx"));
        writeFile(scratchFile("figure.opv"),
                  R"({"opscope_view": 1, "model": "net.onnx", "title": "The <stem>",
            "export": {"draw": "selection", "clean": true, "fit": "column"},
            "selection": [{"kind": "module", "name": "layer1/layer1.0"}],
            "names": [{"text": "sum", "of": {"node": {"name": "/layer1/layer1.0/Add", "type": "Add"}}}],
            "notes": [{"text": "third", "of": {"node": {"name": "/layer1/layer1.0/conv3/Conv", "type": "Conv"}}}],
            "hidden": [{"node": {"name": "/layer1/layer1.0/bn1/BatchNormalization", "type": "BatchNormalization"}}]})");
        const Outcome small = run({"render", "figure.opv", "-o", "figure.svg"});
        QVERIFY2(small.status == 0 &&
                     small.errors.contains("not found in this model: Conv '/layer1/layer1.0/conv3/Conv'"),
                 qPrintable(small.errors));
        const SvgFile before("figure.svg");
        QVERIFY(before.size.startsWith("240pt") && before.texts.contains("The <stem>") &&
                before.texts.contains("sum"));
        QCOMPARE(before.texts.count("BatchNormalization"), 1);

        fs::copy_file(modelPath("resnet50"), scratchFile("net.onnx"), fs::copy_options::overwrite_existing);
        QVERIFY(!run({"render", "figure.opv", "--fit", "slide", "--title", "Deeper", "-o", "figure.svg"})
                     .errors.contains("not found"));
        const SvgFile after("figure.svg");
        QVERIFY(after.size == "960pt 540pt" && after.textsOf("title") == QStringList("Deeper"));
        QCOMPARE(after.textsOf("note"), QStringList("third"));

        const Outcome other = run({"render", "figure.opv", "--model", modelFile("bert"), "-o", "figure.svg"});
        QVERIFY(other.status == 2 && other.errors.contains("the module 'layer1/layer1.0'"));
        fs::remove(scratchFile("net.onnx"));
        QVERIFY(run({"render", "figure.opv", "-o", "figure.svg"})
                    .errors.contains("net.onnx is missing; say where it is with --model"));
    }

    void theManualsFiguresAreDrawnWithNothingMissing() {
        int seen = 0;
        for (const fs::directory_entry& view : fs::directory_iterator(sourceFile("docs/figures"))) {
            const Outcome outcome = run({"render", view.path().c_str(), "-o", "figure.svg"});
            QVERIFY2(outcome.status == 0 && !outcome.errors.contains("not found in this model"),
                     qPrintable(outcome.errors));
            QVERIFY(!SvgFile("figure.svg").all("note").empty());
            ++seen;
        }
        QCOMPARE(seen, 4);
    }
};

OPSCOPE_TEST(FiguresTest, QCoreApplication)

} // namespace figures_test

#include "figures_test.moc"
