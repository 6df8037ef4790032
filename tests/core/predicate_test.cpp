#include "core/compose/type_warnings.h"
#include "core/match/answer.h"
#include "core/match/predicate.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <onnx/onnx_pb.h>

namespace predicate_test {

using namespace opscope;
using namespace opscope::testing;

class PredicateTest : public QObject {
    Q_OBJECT

    /// "true", "false" or "unknown": only unknown fails both a predicate and its negation.
    QString verdict(const std::string& text) const {
        const Node& conv = model_->nodes[1];
        if (Predicate(*model_, mustParse("from " + text).walk().start)(conv))
            return "true";
        return Predicate(*model_, mustParse("from not (" + text + ")").walk().start)(conv) ? "false"
                                                                                           : "unknown";
    }

    ModelPtr model_;

private slots:
    void initTestCase() {
        ModelWriter writer;
        writer.input("image", {-1, 1, 8, 8})
            .weight("w", {2, 1, 1, 1}, {0.5F, 3})
            .weight("one", {1}, {1e-5F})
            .output("sum");
        writer.node("Relu", {"image"}, {"a"}, "act");
        onnx::AttributeProto& epsilon =
            *writer.node("Conv", {"a", "w", ""}, {"b"}, "/block.1/conv/Conv").add_attribute();
        epsilon.set_name("to");
        epsilon.set_type(onnx::AttributeProto::FLOAT);
        epsilon.set_f(1e-5F);
        writer.node("Mul", {"b", "b"}, {"c"});
        writer.node("Mystery", {"b", "one"}, {"d"}).set_domain("com.vendor");
        writer.node("Add", {"c", "d"}, {"sum"});
        model_ = writer.load();
    }

    void evaluates_data() {
        QTest::addColumn<QString>("expected");
        const auto rows = [](const char* expected, std::initializer_list<const char*> predicates) {
            for (const char* predicate : predicates)
                QTest::newRow(predicate) << expected;
        };
        rows("true", {"conv",
                      "Gemm | Conv and is_computing_op",
                      "ai.onnx::Conv",
                      "any",
                      "type == 'Conv' and domain == '' and id == '1'",
                      "scope == '/block.1/conv'",
                      "name =~ 'block\\.[0-3]/'",
                      "name.endswith(('Add', 'Conv'))",
                      "'conv' in name",
                      "name[1:6] == 'block' and name[-1] == 'v'",
                      "attr.group == 1",
                      "attributes['auto_pad'] == 'NOTSET'",
                      "attr.to == 1e-5",
                      "attr.get('absent', 7) == 7",
                      "'to' in attr",
                      "fan_in == 1 and fan_out == 2",
                      "len(inputs) == 3 and inputs[2] is None",
                      "inputs[0].shape == ['n', 1, 8, 8]",
                      "inputs[0].shape[-1] * 2 // 3 == 5",
                      "-7 // 2 == -4 and -7 % 2 == 1 and 2 ** 10 == 1024",
                      "7 / 2 == 3.5",
                      "1 < inputs[1].rank <= 4",
                      "inputs[1].dtype == 'float32'",
                      "inputs[1].is_parameter and inputs[1].is_constant",
                      "inputs[1].source_op is None",
                      "inputs[1].value[1][0][0][0] == 3",
                      "inputs[1].value == [[[[0.5]]], [[[3]]]]",
                      "inputs[0].source_op.inputs[0].is_graph_input",
                      "outputs[0].source_op == x and outputs[0].index == 0",
                      "len(outputs[0].dest_ops) == 2",
                      "x in inputs[0].dest_ops",
                      "outputs[0].dest_ops[1].inputs[1].value == 1e-5",
                      "attr.absent == 1 or Conv",
                      "Conv or attr.absent == 1",
                      "known(inputs[0].shape)",
                      "abs(-2) == 2",
                      "'Conv'",
                      "{'Gemm', 'Conv'} and not 'Relu'",
                      "range(-2, 0) == [-2, -1] and range(2) == [0, 1]",
                      "require(Conv, 'why')",
                      "broadcasts_to(inputs[0].source_op.inputs[0], inputs[0])"});
        rows("false", {"'Relu'", "'conv'", "['Relu', 'Add']", "require('Relu', 'why')",
                       "broadcasts_to(inputs[0], inputs[1])", "undoes(x, x)"});
        rows("unknown",
             {"broadcasts_to(outputs[0].dest_ops[1].outputs[0], outputs[0])", "reduced_axes(x) == [-1]"});
        rows("false",
             {"none", "com.vendor::Conv", "type == 'conv'", "is_boundary", "name == 1",
              "inputs[0].shape == [1, 1, 8, 8]", "inputs[0].shape == ['n', 1]", "outputs[0].is_graph_output",
              "attr.absent == 1 and Relu", "Relu and attr.absent == 1", "known(attr.absent)",
              "known(outputs[0].dest_ops[1].outputs[0].shape)", "1 < 0 < attr.absent", "inputs[2]"});
        rows("unknown",
             {"attr.kernel_shape == [1, 1]", "attr.absent != 1", "attr.absent is None",
              "inputs[3].name == ''", "inputs[2].name == ''", "'a' < 1", "inputs[0].shape[0] > 0",
              "1 / 0 == 1", "attr.absent == 1 or Relu", "Conv and attr.absent", "inputs[0].value == 0",
              "attr.absent in {1, 2}", "outputs[0].dest_ops[1].outputs[0].rank == 4", "fan_in =~ '1'"});
    }

    void evaluates() {
        QFETCH(const QString, expected);
        QCOMPARE(verdict(QTest::currentDataTag()), expected);
    }

    void aRelayNamesBothEnds() {
        QCOMPARE(idsOf(*model_, mustWalk(*model_, "from Relu through x.type == 'Relu' and Conv").opset()),
                 "0 1");
        QCOMPARE(
            idsOf(*model_,
                  mustWalk(*model_, "from Add through y.inputs[0].source_op != x and com.vendor::mystery up")
                      .opset()),
            "3 4");
    }

    void aQuotedTypeAndNoneMeanWhatPpqUsersMean() {
        const ModelPtr bert = mustLoad(modelPath("bert"));
        QCOMPARE(Answer::run(*bert, mustParse("graph a: 'Div', b: 'Erf' edges a -> b"))->count(), 12U);
        QCOMPARE(idsOf(*model_, mustWalk(*model_, "from Conv to None").opset()), "1 2 3 4");
    }

    void absentWeightsAreUnknown() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        QCOMPARE(mustWalk(*model,
                          "from Conv and inputs[1].is_constant and not known(inputs[1].value) through none")
                     .opset()
                     .size(),
                 53U);
    }

    void warnsOfUnknownTypes() {
        const std::vector<Diagnostic> warnings =
            unknownTypeWarnings(*model_, mustParse("from mystery | Gemm through BatchNorm to Mistery"));
        QCOMPARE(warnings.size(), 2U);
        QVERIFY(mentions(warnings[0].message, "'BatchNormalization'"));
        QVERIFY(mentions(warnings[1].message, "'Mystery'"));
        QVERIFY(mentions(unknownTypeWarnings(*model_, mustParse("from 'relu'")).at(0).message, "'Relu'"));
    }
};

OPSCOPE_TEST(PredicateTest, NoApplication)

} // namespace predicate_test

#include "predicate_test.moc"
