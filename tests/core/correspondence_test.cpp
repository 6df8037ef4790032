#include "core/edit/edit.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

namespace correspondence_test {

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

class CorrespondenceTest : public QObject {
    Q_OBJECT

    const ModelPtr model_ = modelOf("a=Relu(x) b=Sigmoid(a) c=Mul(a,b) d=Identity(c) y=Neg(d)").load();

private slots:
    void fusedNodesLeadToTheirReplacementAndBack() {
        const Edited fused =
            must(applyEdit(model_, ApplyRule{"find Mul($a, Sigmoid($a)) replace HardSwish($a)"}));
        QCOMPARE(fatesOf(*model_, fused.correspondence), "0 (1) (1) 2 3");
        QCOMPARE(fatesOf(*fused.model(), fused.correspondence.reversed()), "0 (2) 3 4");
        for (const Value& value : model_->values) {
            const ValueId later = fused.correspondence.of(value.id);
            QCOMPARE(later ? (*fused.model())[later].name : "b", value.name);
        }
    }

    void aDroppedNodeHasNoReplacement() {
        const Edited dropped = must(applyEdit(model_, ApplyRule{"find Identity($a) replace $a"}));
        QCOMPARE(fatesOf(*model_, dropped.correspondence), "0 1 2 - 3");
    }

    void anotherExportIsPairedByNameAndType() {
        const ModelPtr before = modelOf("a=Relu(x) b=Abs(a) y=Neg(b)").load();
        const ModelPtr after = modelOf("n=Exp(x) a=Relu(n) b=Tanh(a) y=Neg(b)").load();
        QCOMPARE(fatesOf(*before, Correspondence::byNames(before, after)), "1 (2) 3");
    }

    void twoCorrespondencesMakeOne() {
        const Edited renamed = must(applyEdit(model_, Rename{"x", "image"}));
        const Edited dropped = must(applyEdit(renamed.model(), Bypass{"find Sigmoid"}));
        const Correspondence both = renamed.correspondence.then(dropped.correspondence);
        QCOMPARE(fatesOf(*model_, both), "0 - 1 2 3");
        QCOMPARE((*both.after())[both.of(model_->mainGraph().inputs.at(0))].name, "image");
    }
};

OPSCOPE_TEST(CorrespondenceTest, NoApplication)

} // namespace correspondence_test

#include "correspondence_test.moc"
