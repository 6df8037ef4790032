#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "ui/document/document.h"
#include "ui/document/graph_selection.h"
#include "ui/outline/finder.h"
#include "ui/results/path_pager.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QSignalSpy>

namespace item_models_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr int patience = 60'000;

bool open(Document& document, const std::string& model) {
    document.revisions.open(modelFile(model));
    return QSignalSpy(&document.revisions, &Revisions::changed).wait(patience);
}

bool ask(Document& document, const QString& query) {
    document.query.edit(query);
    return QTest::qWaitFor([&] { return !document.match.jobs().busy(); }, patience);
}

} // namespace

class ItemModelsTest : public QObject {
    Q_OBJECT

private slots:
    void theGraphIsATreeOfEveryItem() {
        Pins pins;
        Document document(pins, std::make_shared<LayoutEngine>());
        GraphModel& graph = document.graph;
        const QAbstractItemModelTester tester(&graph);
        GraphSelection selection(graph);
        for (const char* name : {"resnet_small_functions", "awkward/if_outer_scope", "llama_4_dynamo"}) {
            QVERIFY(open(document, name));
            QVERIFY(selection.currentItem() == Item());
            const Revision& revision = *document.revisions.current();
            std::vector<Item> items;
            std::ranges::transform(revision.model->nodes, std::back_inserter(items), &Node::id);
            std::ranges::transform(revision.model->values, std::back_inserter(items), &Value::id);
            std::ranges::transform(revision.outline.groups, std::back_inserter(items), &Group::id);
            for (const Item& item : items) {
                const QModelIndex index = graph.indexOf(item);
                QVERIFY(graph.itemAt(graph.index(index.row(), 0, index.parent())) == item);
                selection.choose(item);
                QVERIFY(selection.selectedItems() == std::vector{item});
            }
        }
    }

    void pathsArePaged() {
        Pins pins;
        Document document(pins, std::make_shared<LayoutEngine>());
        PathPager paths(document.match);
        QVERIFY(open(document, "awkward/deep_residual_chain") &&
                ask(document, "from name == 'f0' to name == 's1099'"));
        QTRY_VERIFY_WITH_TIMEOUT(paths.sheet(), patience);
        QCOMPARE(paths.sheet()->paths.size(), 100U);
        paths.turnPage(true);
        QTRY_VERIFY_WITH_TIMEOUT(paths.sheet()->first == 100, patience);

        const auto current = [&] { return document.match.pick().value_or(Pick()); };
        paths.step(false);
        QTRY_VERIFY_WITH_TIMEOUT(document.match.pick(), patience);
        QVERIFY(current().number + 1 == document.match.pathIndex()->count());
        QVERIFY(current().nodes == paths.sheet()->paths.back());
        QCOMPARE(current().nodes.size(), 1101U);
        paths.step(true);
        QTRY_COMPARE_WITH_TIMEOUT(current().nodes.size(), 2200U, patience);

        QVERIFY(ask(document, "from LSTM"));
        QVERIFY(!paths.sheet() || paths.sheet()->paths.empty());
    }

    void findsByNameTypeAndValue() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        QVERIFY(findItems(*model, "gemm", 5).entries.front().item == Item(NodeId(174)));
        QCOMPARE(findItems(*model, "layer4.2 BN3.running", 5).total, 2U);
        QCOMPARE(findItems(*model, "Relu", 5).entries.size(), 5U);
        QCOMPARE(findItems(*model, "nothing like it", 5).total, 0U);
    }
};

OPSCOPE_TEST(ItemModelsTest, QApplication)

} // namespace item_models_test

#include "item_models_test.moc"
