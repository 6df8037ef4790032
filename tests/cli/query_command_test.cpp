#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QJsonArray>

namespace query_command_test {

using namespace opscope::testing;

namespace {

Outcome query(const QStringList& options) {
    return run(QStringList{"query", modelFile("resnet_small")} + options);
}

} // namespace

class QueryCommandTest : public QObject {
    Q_OBJECT

private slots:
    void readsAndWritesPython() {
        writeFile(scratchFile("call.py"),
                  "kinds = {'Conv'}\nfound = e.opset_matching(kinds, None, 'Relu', 'down')\n");
        QCOMPARE(query({"-f", "call.py"}).output.simplified(),
                 "from type in {'Conv'} through none to type == 'Relu' without constants");
        QVERIFY(query({"-q", "from Conv", "--ppq", "--json"})
                    .json()["python"]
                    .toString()
                    .contains("opset_matching("));
        const Outcome refused = query({"-q", "from Conv via Relu", "--ppq"});
        QVERIFY(refused.status == 2 && refused.errors.contains("'via'"));
    }

    void offersWalksAndRelays() {
        const QJsonObject wider = query({"--between", "3", "5", "--json"}).json()["choices"][1].toObject();
        QCOMPARE(wider["query"], "from Conv through BatchNormalization to Relu");
        QCOMPARE(wider["path_count"], "7");
        QCOMPARE(query({"-q", "from Conv through none to Relu", "--relays"}).output.section('\n', 0, 0),
                 "# + BatchNormalization: 7 more");
        QCOMPARE(query({"-q", "from Conv to Relu", "--relays"}).status, 1);
        QCOMPARE(query({"--between", "3", "nowhere"}).status, 2);
    }

    void proposesChanges() {
        const QJsonObject first =
            query({"-q", "find {Relu, Add}", "--wanted", "5", "--unwanted", "8", "--json"})
                .json()["proposals"][0]
                .toObject();
        QCOMPARE(first["query"], "find Relu");
        QCOMPARE(first["dropped_count"], 6);
        const Outcome torn = query({"-q", "find Relu", "--wanted", "5", "--unwanted", "5"});
        QVERIFY(torn.status == 1 && torn.output.contains("separates"));
    }
};

OPSCOPE_TEST(QueryCommandTest, QCoreApplication)

} // namespace query_command_test

#include "query_command_test.moc"
