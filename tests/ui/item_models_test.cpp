#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "ui/models/finder.h"
#include "ui/models/graph_selection.h"
#include "ui/models/opset_model.h"
#include "ui/models/paths_model.h"
#include "ui/session/session.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr int patience = 60'000;

bool open(Session& session, const std::string& model) {
    session.model.open(modelFile(model));
    return QSignalSpy(&session.model, &ModelSession::changed).wait(patience);
}

bool ask(Session& session, const QString& query) {
    session.query.edit(query);
    return QTest::qWaitFor([&] { return !session.match.jobs().busy(); }, patience);
}

QString cell(const QAbstractItemModel& model, int row, int column) {
    return model.index(row, column).data().toString();
}

} // namespace

class ItemModelsTest : public QObject {
    Q_OBJECT

private slots:
    void theGraphIsATreeOfEveryItem() {
        Session session;
        GraphModel graph(session.model);
        const QAbstractItemModelTester tester(&graph);
        GraphSelection selection(graph);
        for (const char* name : {"resnet_small_functions", "awkward/if_outer_scope", "llama_4_dynamo"}) {
            QVERIFY(open(session, name));
            QVERIFY(selection.currentItem() == Item());
            const Revision& revision = *session.model.revision();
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

    void theOpsetSorts() {
        Session session;
        OpsetModel opset(session.match, session.view);
        const QAbstractItemModelTester tester(&opset);
        QVERIFY(open(session, "resnet50") && ask(session, "from Conv through BatchNormalization to Add"));
        QCOMPARE(opset.rowCount(), 56);
        QCOMPARE(cell(opset, 0, OpsetModel::IdColumn), "10");
        opset.sort(OpsetModel::TypeColumn, Qt::AscendingOrder);
        QCOMPARE(cell(opset, 0, OpsetModel::TypeColumn), "Add");
        opset.sort(OpsetModel::RoleColumn, Qt::DescendingOrder);
        QCOMPARE(cell(opset, 0, OpsetModel::RoleColumn), "end");
        QVERIFY(ask(session, "from Gemm through none to Flatten up"));
        QCOMPARE(cell(opset, 0, OpsetModel::TypeColumn), "Flatten");
        QVERIFY(open(session, "bert"));
        QCOMPARE(opset.rowCount(), 0);
    }

    void pathsArePaged() {
        Session session;
        PathsModel paths(session.match);
        const QAbstractItemModelTester tester(&paths);
        QVERIFY(open(session, "awkward/deep_residual_chain") &&
                ask(session, "from name == 'f0' to name == 's1099'"));
        QTRY_COMPARE_WITH_TIMEOUT(paths.rowCount(), 100, patience);
        paths.turnPage(true);
        QTRY_COMPARE_WITH_TIMEOUT(cell(paths, 0, PathsModel::NumberColumn), "101", patience);

        const auto current = [&] { return session.match.pick().value_or(Pick()); };
        paths.step(false);
        QTRY_VERIFY_WITH_TIMEOUT(session.match.pick(), patience);
        QVERIFY(current().number + 1 == session.match.pathIndex()->count());
        QCOMPARE(paths.currentRow(), paths.rowCount() - 1);
        QCOMPARE(cell(paths, paths.currentRow(), PathsModel::LengthColumn), "1101");
        paths.step(true);
        QTRY_COMPARE_WITH_TIMEOUT(current().nodes.size(), 2200U, patience);

        QVERIFY(ask(session, "from LSTM"));
        QCOMPARE(paths.rowCount(), 0);
    }

    void findsByNameTypeAndValue() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        QVERIFY(findItems(*model, "gemm", 5).entries.front().item == Item(NodeId(174)));
        QCOMPARE(findItems(*model, "layer4.2 BN3.running", 5).total, 2U);
        QCOMPARE(findItems(*model, "Relu", 5).entries.size(), 5U);
        QCOMPARE(findItems(*model, "nothing like it", 5).total, 0U);
    }
};

QTEST_MAIN(ItemModelsTest)
#include "item_models_test.moc"
