#include "core/match/answer.h"
#include "core/report/json_report.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"
#include "tests/support/model_checks.h"

namespace incomplete_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Answer ask(const ModelPtr& model, const std::string& query) {
    return must(Answer::run(*model, mustParse(query)));
}

/// One of each form, whose first node has to pass `condition`.
std::vector<std::string> queriesOn(const std::string& condition) {
    return {"from Add and " + condition, "find Add[" + condition + "]", "find Add where " + condition,
            "graph a: Add and " + condition + ", b: Neg edges a -> b"};
}

} // namespace

class IncompleteTest : public QObject {
    Q_OBJECT

private slots:
    void aLongConstantIsSearched() {
        std::vector<float> elements((std::size_t{1} << 20U) + 10);
        elements.back() = 7;
        const ModelPtr model =
            modelOf("a=Add(x,w) y=Neg(a)").weight("w", {std::ssize(elements)}, elements).load();
        for (const auto& [condition, holds] : {std::pair("7 in inputs[1].value", true),
                                               {"8 in inputs[1].value", false},
                                               {"8 not in inputs[1].value", true},
                                               {"inputs[1].value[1:][-1] == 7", true}}) {
            const Answer answer = ask(model, std::string("find Add where ") + condition);
            QVERIFY2(answer.complete() && answer.count() == (holds ? 1U : 0U), condition);
        }
    }

    void weightsThatChangedOnDiskLeaveAGap() {
        modelOf("a=Add(x,w) y=Neg(a)")
            .weight("w", {1000, 4}, std::vector(4000, 1.0F))
            .save(scratchFile("changing.onnx"));
        const ModelPtr model = mustLoad(scratchFile("changing.onnx"));
        std::filesystem::resize_file(scratchFile("changing.onnx"), 100);
        for (const std::string& query : queriesOn("inputs[1].value[0][0] == 1")) {
            const Answer answer = ask(model, query);
            QVERIFY2(!answer.complete() && mentions(answer.whyIncomplete(), "has changed"), query.c_str());
        }
        for (const std::string& query : queriesOn("inputs[1].rank == 2"))
            QVERIFY2(ask(model, query).complete(), query.c_str());
    }

    void inferenceThatIsCutShortLeavesAGap() {
        ModelWriter writer = modelOf("b=Relu(x) c=Endless(b) a=Add(c,c) y=Neg(a)");
        writer.proto().mutable_graph()->mutable_node(1)->set_domain("local");
        writer.proto().add_opset_import()->set_domain("local");
        onnx::FunctionProto& function = *writer.proto().add_functions();
        function.set_name("Endless");
        function.set_domain("local");
        function.add_input("b");
        function.add_output("c");
        *function.add_node() = writer.proto().graph().node(1);
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "b"), "float32 4");
        for (const std::string& query : queriesOn("inputs[0].rank == 1"))
            QVERIFY2(mentions(ask(model, query).whyIncomplete(), "no shapes are inferred"), query.c_str());
        QVERIFY(ask(model, "find Relu[inputs[0].rank == 1]").complete());
    }
};

OPSCOPE_TEST(IncompleteTest, QCoreApplication)

} // namespace incomplete_test

#include "incomplete_test.moc"
