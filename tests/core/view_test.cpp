#include "core/diagram/architecture.h"
#include "core/diagram/part.h"
#include "core/learn/lesson.h"
#include "core/learn/tour.h"
#include "core/view/view_file.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace view_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

struct Referred {
    explicit Referred(ModelPtr loaded) : model(std::move(loaded)) {}

    ModelPtr model;
    Architecture architecture{*model};
    Referrer referrer{*model, *architecture.modules};
};

/// The id of what a node of one model is in another, or -1.
int follow(Referred& before, std::size_t node, Referred& after) {
    return static_cast<int>(after.referrer.findNode(before.referrer.to(NodeId(node))).index);
}

/// A chain of those types, named as an exporter that counts would: "Relu_2".
ModelPtr countedChain(const QString& types) {
    ModelWriter model;
    model.input("0");
    int count = 0;
    for (const QString& type : types.split(' ')) {
        model.node(type.toStdString(), {std::to_string(count)}, {std::to_string(count + 1)},
                   type.toStdString() + '_' + std::to_string(count));
        ++count;
    }
    return model.output(std::to_string(count)).load();
}

enum class Export : std::uint8_t { Same, ShortcutsFirst, WithoutABlock, WithAnIdentity };

/// Another export of the small ResNet. Each node's documentation is its first name.
ModelWriter resnetExport(Export change, bool isCounted) {
    ModelWriter model;
    model.proto() = readProto(modelPath("resnet_small"));
    onnx::GraphProto& graph = *model.proto().mutable_graph();
    std::vector<onnx::NodeProto> nodes(graph.node().begin(), graph.node().end());
    const auto isIn = [](const char* scope) {
        return [scope](const onnx::NodeProto& node) { return node.name().starts_with(scope); };
    };
    if (change == Export::ShortcutsFirst) {
        std::stable_partition(std::ranges::find_if(nodes, isIn("/layer2/")), nodes.end(),
                              isIn("/layer2/layer2.0/downsample"));
    } else if (change != Export::Same) {
        // The second block gives way to an Identity, or gets one before it.
        const auto block = std::ranges::find_if(nodes, isIn("/layer1/layer1.1/"));
        const auto next = std::ranges::find_if(nodes, isIn("/layer2/"));
        onnx::NodeProto& before = *std::prev(block);
        onnx::NodeProto identity;
        identity.set_op_type("Identity");
        identity.add_input("passed");
        identity.add_output(before.output(0));
        before.set_output(0, change == Export::WithAnIdentity ? "passed" : std::prev(next)->output(0));
        if (change == Export::WithAnIdentity)
            nodes.insert(block, identity);
        else
            nodes.erase(block, next);
    }
    graph.clear_node();
    graph.clear_value_info();
    for (onnx::NodeProto& node : nodes) {
        node.set_doc_string(node.name());
        if (isCounted)
            node.set_name(node.op_type() + '_' + std::to_string(graph.node_size()));
        *graph.add_node() = node;
    }
    return model;
}

/// "x>Relu Relu>y": each link, by the types or names of its boxes.
QString linksOf(const Model& model, const View& view) {
    const Diagram diagram = diagramOf(model, moduleOutline(model), view);
    const auto nameOf = [&](const Diagram::Box& box) {
        return QString::fromStdString(box.node ? model[box.node].type() : model[box.value].name);
    };
    QStringList links;
    for (const Diagram::Link& link : diagram.links)
        links << nameOf(diagram.boxes[link.from]) + '>' + nameOf(diagram.boxes[link.to]);
    links.sort();
    return links.join(' ');
}

std::string faultIn(const std::string& fields) {
    return faultOf(decodeView(R"({"opscope_view": 1, "model": "m.onnx", )" + fields + '}', "/"));
}

} // namespace

class ViewTest : public QObject {
    Q_OBJECT

private slots:
    void pagesAreCalledAsPeopleWriteThem() {
        QVERIFY(must(sheetCalled(" Slide ")).points == (Extent{960, 540}));
        QVERIFY(must(sheetCalled("column")).isHeightFree);
        for (const char* name : {"127x50.8", "127 X 50,8 mm", "127mm×50.8mm"}) {
            QCOMPARE(must(sheetCalled(name)).name, "127x50.8");
            QCOMPARE(must(sheetCalled(name)).points.width, 360.0);
        }
        QVERIFY(mentions(faultOf(sheetCalled("poster")), "slide, a4, letter, column"));
        for (const std::string& name :
             {std::string("0x0"), std::string("100x9000"), std::string(400, '9') + "x90"})
            QVERIFY(mentions(faultOf(sheetCalled(name)), "from 20 to 5000"));
    }

    /// The file has each key with a value other than the usual one.
    void aViewOfVersionOneKeepsEveryField() {
        const fs::path file = sourceFile("tests/data/version_1.opv");
        const SavedView view = must(readView(file));
        QVERIFY(fs::equivalent(view.model, modelPath("resnet_small")));
        QVERIFY(view.figure->scope == FigureOptions::Scope::Picked && view.figure->style.isClean);
        QCOMPARE(view.retouches.notes.at(0).of.node->scope, "/conv1");
        const auto jsonOf = [](const std::string& text) {
            return QJsonDocument::fromJson(QByteArray::fromStdString(text));
        };
        QCOMPARE(jsonOf(must(encodeView(view, file.parent_path()))), jsonOf(readFile(file)));

        const SavedView bare = must(decodeView(R"({"opscope_view": 1, "model": "m", "export": {}})", "/"));
        QVERIFY(bare.style == (Style{Flow::TopDown, true, true, false, true, false}));
        QVERIFY(bare.focusDistance == 2 && bare.figure->most == 100 && bare.figure->picksFlow);
    }

    void aViewReadsTheSameAsAnEditorSavesIt() {
        const std::string text = readFile(sourceFile("tests/data/version_1.opv"));
        const std::string windows =
            "\ufeff" + QByteArray::fromStdString(text).replace("\n", "\r\n").toStdString();
        QVERIFY(must(decodeView(windows, "/a")) == must(decodeView(text, "/a")));
    }

    void aViewMovesWithItsModel() {
        fs::create_directories(scratchFile("paper/figures"));
        writeFile(scratchFile("paper/m.onnx"), "");
        QCOMPARE(
            faultOf(saveView({.model = scratchFile("paper/m.onnx")}, scratchFile("paper/figures/f.opv"))),
            "");
        QVERIFY(mentions(readFile(scratchFile("paper/figures/f.opv")), R"("../m.onnx")"));
        fs::rename(scratchFile("paper"), scratchFile("sent"));
        QVERIFY(fs::equivalent(must(readView(scratchFile("sent/figures/f.opv"))).model,
                               scratchFile("sent/m.onnx")));
        fs::rename(scratchFile("sent/m.onnx"), scratchFile("sent/figures/m.onnx"));
        QVERIFY(fs::exists(must(readView(scratchFile("sent/figures/f.opv"))).model));
    }

    void aBadViewIsRefusedWithTheCause() {
        QVERIFY(mentions(faultOf(decodeView(R"({"opscope_view": 2, "model": 5})", "/")), "format version 2"));
        QVERIFY(mentions(faultOf(decodeView("{\n\"opscope_view\": 1, \"mod", "/")),
                         "damaged: parse error at line 2"));
        QVERIFY(mentions(faultOf(decodeView("[1]", "/")), "no view"));
        QVERIFY(mentions(faultOf(decodeView(std::string(100'000, '['), "/")), "damaged"));
        QVERIFY(mentions(faultOf(decodeView(R"({"opscope_view": 1})", "/")), "names no model"));
        QCOMPARE(faultIn(R"("notes": [{}, {"text": 3}])"),
                 "the view is damaged: notes[1].text must be a text");
        QVERIFY(
            mentions(faultIn(R"("export": {"draw": "all"})"), "export.draw must be one of whole-graph, "));
        QVERIFY(mentions(faultIn(R"("export": {"limit": 0})"), "from 1 to 1000"));
        QVERIFY(mentions(faultIn(R"("sizes": {"batch": -1})"), "sizes.batch must be a whole number"));
        QVERIFY(mentions(faultIn(R"("camera": {"zoom": 0})"), "camera.zoom"));
        QCOMPARE(faultIn(R"("of_a_later_release": true)"), "");
    }

    void everyItemIsFoundInItsOwnModel() {
        for (const char* name : {"resnet_small_functions", "llama_4_dynamo", "awkward/unnamed_nodes",
                                 "awkward/duplicate_node_names", "awkward/odd_names_and_bytes",
                                 "awkward/if_outer_scope", "awkward/function_overloads"}) {
            Referred one(mustLoad(modelPath(name)));
            const Outline& outline = *one.architecture.detailed;
            std::vector<Item> items;
            std::ranges::transform(one.model->nodes, std::back_inserter(items), &Node::id);
            std::ranges::transform(one.model->values, std::back_inserter(items), &Value::id);
            std::ranges::transform(outline.groups, std::back_inserter(items), &Group::id);
            for (const Item& item : items) {
                if (const std::optional<Referent> referent = referentOf(outline, item))
                    QVERIFY2(itemOf(outline, one.referrer.find(one.referrer.to(*referent)).value()) == item,
                             name);
            }
        }
    }

    void nodesAreFoundAfterAllAreRenamed() {
        Referred before(mustLoad(modelPath("resnet_small")));
        ModelWriter nameless;
        nameless.proto() = readProto(modelPath("resnet_small"));
        for (onnx::NodeProto& node : *nameless.proto().mutable_graph()->mutable_node())
            node.clear_name();
        Referred after(nameless.load());
        for (std::size_t node = 0; node < before.model->nodes.size(); ++node)
            QCOMPARE(follow(before, node, after), static_cast<int>(node));
    }

    void aCountedNameIsNotTakenForItsNode() {
        Referred before(countedChain("Abs Relu Neg Relu Exp"));
        // Relu_3 is now the first Relu.
        Referred shifted(countedChain("Sin Cos Abs Relu Neg Relu Exp"));
        QCOMPARE(follow(before, 1, shifted), 3);
        QCOMPARE(follow(before, 3, shifted), 5);
        Referred shorter(countedChain("Abs Neg Relu Exp"));
        QCOMPARE(follow(before, 1, shorter), -1);
        QCOMPARE(follow(before, 3, shorter), 2);
    }

    void aNodeIsNeverTakenForAnother() {
        for (const auto& [change, leastFound] : {std::pair(Export::Same, 52),
                                                 {Export::ShortcutsFirst, 52},
                                                 {Export::WithoutABlock, 2},
                                                 {Export::WithAnIdentity, 52}}) {
            for (const auto& [wasCounted, isCounted] :
                 {std::pair(false, false), {false, true}, {true, true}}) {
                ModelWriter first = resnetExport(Export::Same, wasCounted);
                ModelWriter second = resnetExport(change, isCounted);
                Referred before(first.load());
                Referred after(second.load());
                int found = 0;
                for (int node = 0; node < first.proto().graph().node_size(); ++node) {
                    if (const int same = follow(before, static_cast<std::size_t>(node), after); same >= 0) {
                        QCOMPARE(second.proto().graph().node(same).doc_string(),
                                 first.proto().graph().node(node).doc_string());
                        ++found;
                    }
                }
                QVERIFY2(found >= leastFound, qPrintable(QString::number(found)));
            }
        }
    }

    void whatIsGoneIsListed() {
        Referred before(mustLoad(modelPath("resnet_small")));
        Referred other(countedChain("Abs Neg"));
        const GroupId stage = must(moduleCalled(*before.architecture.modules, "layer1"));
        Missing missing;
        const Retouches found = retouchesIn({.title = "kept",
                                             .names = {{before.referrer.to({.module = stage}), "first"}},
                                             .hidden = {before.referrer.to(NodeId(0))}},
                                            other.referrer, missing);
        QVERIFY(found == Retouches{"kept"});
        QCOMPARE(missingNotice(missing, 9),
                 "not found in this model: the module 'layer1', which was renamed; "
                 "Conv '/conv1/Conv', which was hidden");
    }

    void wiresLeadPastHiddenNodes() {
        const ModelPtr model = modelOf("a=Relu(x) b=Add(a,x) c=Neg(b) y=Abs(c)").load();
        const auto hiding = [](std::set<NodeId> nodes) {
            return View{.retouches =
                            std::make_shared<const Retouches>(Retouches{.hidden = std::move(nodes)})};
        };
        QCOMPARE(linksOf(*model, hiding({NodeId(2)})), "Abs>y Add>Abs Relu>Add x>Add x>Relu");
        QCOMPARE(linksOf(*model, hiding({NodeId(1), NodeId(2)})), "Abs>y Relu>Abs x>Abs x>Relu");
        QCOMPARE(linksOf(*model, hiding({NodeId(0), NodeId(1), NodeId(2), NodeId(3)})), "x>y");
        View alone = hiding({NodeId(2)});
        alone.only = {NodeId(1), NodeId(2)};
        QCOMPARE(linksOf(*model, alone), "Add>c a>Add x>Add");
    }

    void aTourIsAnOrdinaryLessonWhateverItsText() {
        const fs::path model = modelPath("resnet_small");
        const fs::path folder = newFolderFor({"My <first> tour!"}, scratchFile("lessons"));
        QCOMPARE(folder.filename(), "my-first-tour");
        const SavedView view{.model = folder / model.filename(),
                             .query = "let @s = Add(_, _)\nfind Relu(@s) # sums"};
        Tour tour{"My <first> tour!",
                  {{"*Stem*", "## no page\n```exercise\n- a \\ b_c [x](query:y)", view},
                   {"Sums", "Find them.", view, true}}};
        QCOMPARE(faultOf(saveTour(tour, {&model, 1}, folder)), "");
        const Lesson lesson = must(readLesson(folder));
        QVERIFY(lesson.pages.size() == 2 && !lesson.pages[0].exercise && lesson.pages[1].exercise);
        QVERIFY(readFile(lesson.models[0]) == readFile(model));
        QVERIFY(must(readTour(folder)) == tour);

        tour.steps.pop_back();
        QCOMPARE(faultOf(saveTour(tour, {&model, 1}, folder)), "");
        QCOMPARE(listingOf(folder), QStringList({"lesson.md", "resnet_small.onnx", "step-1.opv"}));
        QCOMPARE(newFolderFor(tour, scratchFile("lessons")).filename(), "my-first-tour-2");
    }

    void aTourReplacesNothingThatItDidNotWrite() {
        const fs::path model = modelPath("resnet_small");
        const fs::path folder = scratchFile("mine");
        Tour tour{"Mine", {{"One", "", {.model = model}}}};
        QCOMPARE(faultOf(saveTour(tour, {&model, 1}, folder)), "");
        writeFile(folder / model.filename(), "another");
        QVERIFY(mentions(faultOf(saveTour(tour, {&model, 1}, folder)), "another model"));
        QCOMPARE(readFile(folder / model.filename()), "another");

        writeFile(folder / "lesson.md", readFile(folder / "lesson.md") + "\nWith **bold** text.\n");
        QVERIFY(mentions(faultOf(readTour(folder)), "changed as text"));
        QVERIFY(mentions(faultOf(saveTour(tour, {&model, 1}, folder)), "would be lost"));
        tour.steps[0].isExercise = true;
        QVERIFY(mentions(faultOf(saveTour(tour, {&model, 1}, scratchFile("new"))), "step 1 is an exercise"));
        QVERIFY(!fs::exists(scratchFile("new")));
    }
};

OPSCOPE_TEST(ViewTest, NoApplication)

} // namespace view_test

#include "view_test.moc"
