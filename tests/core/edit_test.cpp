#include "core/edit/edit.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

namespace edit_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// For each node of `before`, the index of its counterpart, that of its replacement in brackets, or "-".
QString fatesOf(const Model& before, const Correspondence& correspondence) {
    QStringList fates;
    for (const Node& node : before.nodes) {
        if (const NodeId same = correspondence.of(node.id))
            fates << QString::number(same.index);
        else if (const NodeId other = correspondence.replacementOf(node.id))
            fates << QString("(%1)").arg(other.index);
        else
            fates << "-";
    }
    return fates.join(' ');
}

} // namespace

class EditTest : public QObject {
    Q_OBJECT

    const ModelPtr model_ = modelOf("a=Relu(x) b=Sigmoid(a) c=Mul(a,b) d=Identity(c) y=Neg(d)").load();

private slots:
    void fusedNodesLeadToTheirReplacementAndBack() {
        const Edited fused = must(applyEdit(model_, {"find Mul($a, Sigmoid($a)) replace HardSwish($a)", {}}));
        QCOMPARE(fatesOf(*model_, fused.correspondence), "0 (1) (1) 2 3");
        QCOMPARE(fatesOf(*fused.model, fused.correspondence.reversed()), "0 (2) 3 4");
        for (const Value& value : model_->values) {
            const ValueId later = fused.correspondence.of(value.id);
            QCOMPARE(later ? (*fused.model)[later].name : "b", value.name);
        }
    }

    void aDroppedNodeHasNoReplacement() {
        const Edited dropped = must(applyEdit(model_, {"find Identity($a) replace $a", {}}));
        QCOMPARE(fatesOf(*model_, dropped.correspondence), "0 1 2 - 3");
    }

    void anotherExportIsPairedByNameAndType() {
        const ModelPtr before = modelOf("a=Relu(x) b=Abs(a) y=Neg(b)").load();
        const ModelPtr after = modelOf("n=Exp(x) a=Relu(n) b=Tanh(a) y=Neg(b)").load();
        QCOMPARE(fatesOf(*before, Correspondence::byNames(before, after)), "1 (2) 3");
    }

    void anEditIsStoredWhole() {
        const Edit edit{"find Relu($a) replace Elu($a) # \"é\"\n", {true, NodeId(0), 7, true}};
        const Edit again = must(decodeEdit(encodeEdit(edit)));
        QCOMPARE(again.rule, edit.rule);
        QVERIFY(again.options.once && again.options.only == NodeId(0) && again.options.mostPasses == 7 &&
                again.options.freezesInputs);
        QVERIFY(!must(decodeEdit(encodeEdit({edit.rule, {}}))).options.only);
    }

    void anEditThatCannotBeMadeSaysWhy() {
        for (const char* json : {"", "[]", "{}", "{\"rule\": 1}", "{\"rule\": \"\", \"only\": \"a\"}"})
            QVERIFY2(faultOf(decodeEdit(json)).starts_with("it is not a stored edit"), json);
        QCOMPARE(faultOf(applyEdit(model_, {"find Relu($a) replace Elu($a)", {.only = NodeId(5)}})),
                 "the edit is about a node that this model does not have");
    }
};

OPSCOPE_TEST(EditTest, NoApplication)

} // namespace edit_test

#include "edit_test.moc"
