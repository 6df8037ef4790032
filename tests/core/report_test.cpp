#include "core/base/text.h"
#include "core/report/info_report.h"
#include "core/report/json_report.h"
#include "core/report/name_list.h"
#include "tests/runner/runner.h"
#include "tests/support/model_writer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace report_test {

using namespace opscope;
using namespace opscope::testing;

class ReportTest : public QObject {
    Q_OBJECT

    std::string list(NameFormat format) const { return nameList(*model_, model_->mainGraph().nodes, format); }

    ModelPtr model_;

private slots:
    void initTestCase() {
        ModelWriter writer;
        writer.input("x", {-1, 4}).output("d");
        writer.node("Relu", {"x"}, {"a"}, "=1+1");
        writer.node("Relu", {"a"}, {"b"}, "激\"活\",\nit");
        writer.node("Relu", {"b"}, {"c"}, "bad_\xfe");
        writer.node("Mystery", {"c"}, {"d"});
        model_ = writer.load();
    }

    void escapesBytesAndControls() {
        QCOMPARE(validUtf8("é\xc3(\n\xed\xa0\x80"), "é\\xc3(\n\\xed\\xa0\\x80");
        QCOMPARE(printable("a\x1b[0m\n"), "a\\x1b[0m\\n");
    }

    void namesStayText() {
        QCOMPARE(list(NameFormat::Text), "=1+1\n激\"活\",\\nit\nbad_\\xfe\n#3\n");
        QCOMPARE(list(NameFormat::Csv),
                 "id,name,type\n0,'=1+1,Relu\n1,\"激\"\"活\"\",\nit\",Relu\n2,bad_\\xfe,Relu\n3,,Mystery\n");
        QCOMPARE(list(NameFormat::Python), "[\"=1+1\", \"激\\\"活\\\",\\nit\", \"bad_\\\\xfe\", \"\"]\n");
        const QJsonArray nodes =
            QJsonDocument::fromJson(QByteArray::fromStdString(list(NameFormat::Json))).array();
        QCOMPARE(nodes[1].toObject()["name"].toString(), "激\"活\",\nit");
    }

    void csvHoldsNoControlsAndNoFormulas() {
        const auto cellOf = [](const std::string& name) {
            ModelWriter writer;
            writer.input("x").output("y").node("Relu", {"x"}, {"y"}, name);
            const std::string csv = nameList(*writer.load(), std::vector{NodeId(0)}, NameFormat::Csv);
            return QString::fromStdString(csv).section("\n0,", 1).section(",Relu", 0, 0);
        };
        QCOMPARE(cellOf(std::string("a\x1b\a\0", 4)), "a\\x1b\\x07\\x00");
        QCOMPARE(cellOf("  =1+1"), "'  =1+1");
        QCOMPARE(cellOf("\n@SUM(1)"), "\\n@SUM(1)");
        QCOMPARE(cellOf("a\n =1"), "a\\n =1");
    }

    void infoSaysNullForWhatIsUnknown() {
        const QJsonObject info =
            QJsonDocument::fromJson(QByteArray::fromStdString(infoJson(*model_, {}, {}))).object();
        QCOMPARE(info["inputs"][0]["shape"].toArray(), (QJsonArray{"n", 4}));
        QVERIFY(info["outputs"][0]["shape"].isNull());
        QVERIFY(info["outputs"][0]["dtype"].isNull());
        QCOMPARE(info["op_counts"].toObject(), (QJsonObject{{"Relu", 3}, {"Mystery", 1}}));
        QCOMPARE(info["warnings"].toArray().size(), 1);
    }
};

OPSCOPE_TEST(ReportTest, NoApplication)

} // namespace report_test

#include "report_test.moc"
