#include "core/base/text.h"
#include "core/report/json_report.h"
#include "core/report/name_list.h"
#include "tests/support/model_writer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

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

    void infoSaysNullForWhatIsUnknown() {
        const QJsonObject info =
            QJsonDocument::fromJson(QByteArray::fromStdString(infoJson(*model_))).object();
        QCOMPARE(info["inputs"][0]["shape"].toArray(), (QJsonArray{"n", 4}));
        QVERIFY(info["outputs"][0]["shape"].isNull());
        QVERIFY(info["outputs"][0]["dtype"].isNull());
        QCOMPARE(info["op_counts"].toObject(), (QJsonObject{{"Relu", 3}, {"Mystery", 1}}));
        QCOMPARE(info["warnings"].toArray().size(), 1);
    }
};

QTEST_APPLESS_MAIN(ReportTest)
#include "report_test.moc"
