#include "tests/cli/program.h"
#include "tests/runner/runner.h"

#include <QJsonArray>

namespace match_rows_test {

using namespace opscope::testing;

namespace {

Outcome match(const QString& query, const QStringList& flags = {}) {
    return run(QStringList{"match", modelFile("resnet50"), "-q", query} + flags);
}

} // namespace

class MatchRowsTest : public QObject {
    Q_OBJECT

private slots:
    void matchesAndPathsAreGathered() {
        const QString query = "find Conv(MaxPool | Relu, ...)";
        QVERIFY(match(query).output.endsWith(
            "By structure: 50 alike, 2 with a MaxPool instead of a Relu (#1, #4)\n"));
        QCOMPARE(match(query, {"--json"}).json()["alike"][1].toObject(),
                 (QJsonObject{{"count", 2},
                              {"difference", "with a MaxPool instead of a Relu"},
                              {"numbers", QJsonArray{1, 4}}}));
        QVERIFY(match("from Add to Relu").output.endsWith("By structure: all 16 alike\n"));
        QVERIFY(match("from Conv to Gemm", {"--json"}).json().value("alike").isNull());
    }

    void aColumnReadsItsFieldAsTheQueryDoes() {
        const auto fanIns = [](const QString& query) {
            return run({"match", modelFile("bert"), "-q", query, "--column", "fan_in", "--csv"})
                .output.section('\n', 1, 1)
                .section(',', -1);
        };
        QCOMPARE(fanIns("from Pow through none"), "2");
        QCOMPARE(fanIns("from Pow through none without constants"), "1");
    }

    void aRoleAndColumnsChooseTheTable() {
        const QString query = "from Flatten to Gemm";
        QCOMPARE(match(query, {"--role", "end", "--names"}).output, "/fc/Gemm\n");
        QCOMPARE(match(query, {"--role", "end", "--column", "attr.transB,rank", "--csv"}).output,
                 "id,name,type,attr.transB,rank\n174,/fc/Gemm,Gemm,1,2\n");
        QCOMPARE(match("find Gemm(_, $w, ...)", {"--role", "w", "--python"}).output, "[\"fc.weight\"]\n");
        const QJsonObject report = match(query, {"--role", "start", "--column", "fan_out", "--json"}).json();
        QCOMPARE(report["nodes"].toArray().size(), 2);
        QCOMPARE(report["rows"].toArray(), (QJsonArray{QJsonObject{{"id", "173"},
                                                                   {"type", "Flatten"},
                                                                   {"role", "start"},
                                                                   {"fan_out", 1},
                                                                   {"name", "/Flatten"}}}));
        const Outcome several = match(query, {"--column", "rank", modelFile("resnet50"), "--csv"});
        QVERIFY(several.output.startsWith("model,id,name,type,rank\n") &&
                several.output.endsWith(",Gemm,2\n"));
    }

    void mistakesAreNamed() {
        const QString query = "from Flatten to Gemm";
        QCOMPARE(match(query, {"--role", "relay", "--count"}).status, 1);
        const Outcome role = match(query, {"--role", "root"});
        QVERIFY(role.status == 2 && role.errors.contains("'start', 'relay' and 'end'"));
        const Outcome column = match(query, {"--column", "shap"});
        QVERIFY(column.status == 2 && column.errors.contains("'shape'"));
        QCOMPARE(match(query, {"--column", "shape", "--names"}).status, 2);
    }
};

OPSCOPE_TEST(MatchRowsTest, QCoreApplication)

} // namespace match_rows_test

#include "match_rows_test.moc"
