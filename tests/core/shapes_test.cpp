#include "core/check/diagnosis.h"
#include "core/graph/encoding.h"
#include "core/infer/origin.h"
#include "core/match/answer.h"
#include "core/onnx/notes.h"
#include "core/onnx/runtime_operators.h"
#include "core/report/shape_report.h"
#include "core/rules/rule.h"
#include "tests/runner/runner.h"
#include "tests/support/model_checks.h"
#include "tests/support/text_models.h"

#include <fmt/format.h>

namespace shapes_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// "name = Constant <...> ()" for a list of integers.
std::string ints(const std::string& name, const std::string& numbers) {
    return name + " = Constant <value_ints = [" + numbers + "]> () ";
}

ModelWriter graphOf(const std::string& inputs, const std::string& nodes, int opset = 17) {
    return writerOfText("g (" + inputs + ") => (y) { " + nodes + " }", opset);
}

void nameAxis(onnx::ValueInfoProto& info, int axis, const std::string& name) {
    info.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim(axis)->set_dim_param(name);
}

void store(ModelWriter& writer, const std::string& name, const std::string& type) {
    ModelWriter holder = graphOf(type + " " + name, "y = Neg (" + name + ")");
    *writer.proto().mutable_graph()->add_value_info() = holder.proto().graph().input(0);
}

QString problemsOf(const ModelPtr& model) {
    QStringList lines;
    for (const Problem& problem : must(examine(*model)).problems) {
        // The outputs here have no types.
        if (problem.code != problem_code::invalidModel)
            lines << QString::fromStdString(std::string(problem.code) + " " +
                                            (problem.node ? model->idText(problem.node) : "-") + ": " +
                                            problem.message);
    }
    return lines.join('\n');
}

QString originTextOf(const ModelPtr& model, const char* value, std::size_t axis) {
    const SizeOrigin origin = must(originOf(*model, valueNamed(*model, value).id, axis));
    return QString::fromStdString(originsText(*model, {&origin, 1})).section('\n', 1).simplified();
}

} // namespace

class ShapesTest : public QObject {
    Q_OBJECT

private slots:

    void sizesAreFollowed_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("type");
        const auto add = [](const char* name, const char* inputs, const std::string& nodes,
                            const char* type) {
            QTest::newRow(name) << inputs << QString::fromStdString(nodes) << type;
        };
        add("cache", "float[b,p,4] k, float[b,s,4] x", "y = Concat <axis = 1> (k, x)", "float32 b×(p + s)×4");
        add("heads", "float[b,s,24] x",
            "d = Shape <end = 2> (x) " + ints("r", "-1, 4") +
                "t = Concat <axis = 0> (d, r) y = Reshape (x, t)",
            "float32 b×s×6×4");
        add("stride", "float[1,3,h,h] x, float[8,3,3,3] w",
            "y = Conv <strides = [2, 2], pads = [1, 1, 1, 1]> (x, w)",
            "float32 1×8×((h + 1)//2)×((h + 1)//2)");
        add("slice", "float[s] x, float[32] table", ints("z", "0") + "e = Shape (x) y = Slice (table, z, e)",
            "float32 min(s, 32)");
        add("float arithmetic", "float[s] x",
            "d = Shape (x) f = Cast <to = 1> (d) c = Constant <value_float = 32.0> () q = Div (f, c) u = "
            "Ceil (q) m = Mul (u, c) i = Cast <to = 7> (m) y = ConstantOfShape (i)",
            "float32 32*((s + 31)//32)");
        add("count from data", "float[s] x", "i = NonZero (x) y = Concat <axis = 1> (i, i)",
            "int64 1×(2*i_1)");
        add("count from a tensor", "float[s] x, int64[1] k", "y, i = TopK (x, k)", "float32 y_0");
        add("broadcast", "float[a] x, float[b] z", "y = Add (x, z)", "float32 max(a, b)");
        add("runtime's own", "float[2,8] x, uint8[8,3] w, float s, uint8 z",
            "q = QuantizeLinear (x, s, z) y = com.microsoft.QGemm (q, s, z, w, s, z)", "float32 2×3");
        add("of a later opset", "float[n,8] x", "y = Gelu (x)", "float32 n×8");
        add("left to ONNX", "string[n] x",
            "y = TfIdfVectorizer <max_gram_length = 1, max_skip_count = 0, min_gram_length = 1, mode = "
            "\"TF\", ngram_counts = [0], ngram_indexes = [0, 1], pool_strings = [\"a\", \"b\"]> (x)",
            "float32 2");
        add("one-sided by default", "float[1,64,1] x, float[16] w",
            "t = Constant <value_int = 8> () y = STFT (x, t, w)", "float32 1×7×9×2");
        add("rounding differs", "float[1,10] x, float[0] roi",
            "t = Constant <value_floats = [1.0, 0.7]> () y = Resize (x, roi, t)", "float32 1×?");
        add("last window differs", "float[1,1,5] x",
            "y = MaxPool <ceil_mode = 1, kernel_shape = [2], pads = [1, 1], strides = [2]> (x)",
            "float32 1×1×?");
        add("overflow", "float[4611686018427387904] x", "y = Concat <axis = 0> (x, x)", "float32 ?");
        const std::string branches = "y = If (c) <then_branch = t () => (p) { p = Concat <axis = 0> (x, x) "
                                     "}, else_branch = e () => (q) { q = Neg (x) }>";
        add("decided by sizes", "float[n] x",
            "d = Size (x) z = Constant <value_int = 0> () c = Greater (d, z) " + branches, "float32 2*n");
        add("decided by data", "float[n] x, bool c", branches, "float32 y_0");
        const std::string body = " <body = b (int64 i, bool go, s) => (on, t, each) { on = Identity (go) t = "
                                 "Concat <axis = 0> (s, x) each = Neg (x) }>";
        const std::string counted = "m = Size (x) c = Constant <value = bool {1}> () ";
        add("grown in a loop", "float[n] x", counted + "y, all = Loop (m, c, x)" + body, "float32 n*n + n");
        add("stacked by a loop", "float[n] x", counted + "last, y = Loop (m, c, x)" + body, "float32 n×n");
        add("open loop", "float[n] x, int64 m, bool c", "last, y = Loop (m, c, x)" + body, "float32 y_0×n");
        const std::string endless =
            "m = Constant <value_int = 9223372036854775807> () c = Constant <value = bool {1}> () ";
        add("endless loop", "float[n] x", endless + "y, all = Loop (m, c, x)" + body, "float32 ?");
    }

    void sizesAreFollowed() {
        QFETCH(const QString, inputs);
        QFETCH(const QString, nodes);
        QFETCH(const QString, type);
        QCOMPARE(QString::fromStdString(
                     typeNamed(*graphOf(inputs.toStdString(), nodes.toStdString()).load(), "y")),
                 type);
    }

    void everySizeOfARealExportIsKnown() {
        for (const char* name : {"bert", "llama_4_dynamo", "resnet_small_functions", "resnet50"}) {
            const ModelPtr model = mustLoad(modelPath(name));
            for (const Value& value : model->values)
                QVERIFY2(value.graph != mainGraphId ||
                             (value.type.shape && std::ranges::all_of(*value.type.shape, &Dimension::known)),
                         value.name.c_str());
        }
        const ModelPtr bert = mustLoad(modelPath("bert"));
        QCOMPARE(shapeText((*bert)[bert->mainGraph().outputs[0]].type), "batch×seq×24");
    }

    void expressionsThatSwellAndLoopsThatNestEndAsUnknown() {
        std::string squarings = "j = Concat <axis = 0> (x, z) d0 = Shape (j) ";
        for (int step = 0; step < 200; ++step)
            squarings += fmt::format("d{1} = Mul (d{0}, d{0}) ", step, step + 1);
        const ModelPtr swollen =
            graphOf("float[a] x, float[b] z", squarings + "y = ConstantOfShape (d200)").load();
        QCOMPARE(typeNamed(*swollen, "y"), "float32 ?");
        QVERIFY(originTextOf(swollen, "y", 0).contains("grew too long"));

        // Each level needs two trial passes through the next.
        std::string nested = "t0 = Concat <axis = 0> (s0, x)";
        for (int level = 1; level <= 25; ++level)
            nested = fmt::format("t{0} = Loop (m, c, x) <body = b{0} (int64 i{1}, bool g{1}, s{1}) => (g{1}, "
                                 "u{1}) {{ {2} u{1} = Concat <axis = 0> (s{1}, t{1}) }}>",
                                 level, level - 1, nested);
        const ModelPtr deep = graphOf("float[n] x, int64 m, bool c", nested + " y = Neg (x)").load();
        QVERIFY(mentions(deep->inferenceCutShort, "loops nest too deeply"));
        QCOMPARE(typeNamed(*deep, "y"), "float32 n");
    }

    void theAxesOfInputsGetSymbols() {
        ModelWriter writer =
            graphOf("float[past,seq] a, float[m,m,m] b, float[?] c, float[?] d", "y = Add (c, d)");
        auto& inputs = *writer.proto().mutable_graph()->mutable_input();
        nameAxis(inputs[1], 0, "past + seq");
        nameAxis(inputs[1], 1, "batch size");
        nameAxis(inputs[1], 2, "frames / 2");
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "b"), "float32 (past + seq)×batch_size×b_2");
        QCOMPARE(typeNamed(*model, "d"), "float32 c_0");
        QVERIFY(anyMentions(model->inference->assumptions, "c[0] and d[0] are equal"));
        QCOMPARE(must(Answer::run(*model, mustParse("find Add[known(outputs[0].shape[0])]"))).count(), 0U);

        const ModelPtr sized = must(modelGiven(model, {{{"past", 2}, {"batch size", 5}, {"c[0]", 7}},
                                                       {{"a", must(parseValueType("float16[2,3]"))}}}));
        QCOMPARE(typeNamed(*sized, "a") + ", " + typeNamed(*sized, "b") + ", " + typeNamed(*sized, "y"),
                 "float16 2×3, float32 5×5×b_2, float32 7");
        QVERIFY(mentions(faultOf(modelGiven(model, {{{"sequence", 2}}})), "'seq'"));
        QVERIFY(mentions(faultOf(modelGiven(model, {.inputs = {{"y", ValueType()}}})), "no input 'y'"));
    }

    void storedShapesFillGapsUnlessTheyAreStale() {
        ModelWriter writer =
            graphOf("float[n,4] x", "a = Abs (x) b = local.Mystery (a) c = local.Mystery (a) y = Neg (x)");
        store(writer, "a", "float[1,4]");
        store(writer, "b", "float[1,4]");
        store(writer, "c", "float[n,Mystery_dim_1]");
        store(writer, "y", "float[n,5]");
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "a") + ", " + typeNamed(*model, "b") + ", " + typeNamed(*model, "c") +
                     ", " + typeNamed(*model, "y"),
                 "float32 n×4, float32 ?×4, float32 n×?, float32 n×4");
        QVERIFY(problemsOf(model).contains(
            "stale_shape 0: 'a' is float32 n×4, but the file declares it as float32 1×4"));
        QVERIFY(problemsOf(model).contains("type_mismatch 3"));
    }

    void aShapeThatCannotWorkIsAProblemAtItsNode() {
        QCOMPARE(problemsOf(graphOf("float[n,768] a, float[512,8] b", "y = MatMul (a, b)").load()),
                 "input_mismatch 0: the node's inputs do not fit: the inner sizes of the product are 768 and "
                 "512, but must be equal (input A is n×768, B is 512×8)");
        const ModelPtr pinned =
            graphOf("float[batch,3,4] x", ints("t", "1, 12") + "y = Reshape (x, t)").load();
        QVERIFY(problemsOf(pinned).startsWith("restricted_size 1: it works only where batch is 1"));
        QCOMPARE(problemsOf(atSizes(pinned, {{"batch", 1}})), "");
        QVERIFY(problemsOf(atSizes(pinned, {{"batch", 2}})).startsWith("input_mismatch 1"));
    }

    void elementTypesBiasesAndIndicesMustFit() {
        const auto problems = [](const char* inputs, const std::string& nodes) {
            return problemsOf(graphOf(inputs, nodes).load());
        };
        QVERIFY(problems("int64[2] x", "y = Sqrt (x)").contains("its input 0 has the wrong type, int64"));
        QVERIFY(problems("float16[2] x, float[2] z", "y = Add (x, z)").contains("have float16 and float32"));
        QVERIFY(
            problems("float[2,8] x, float[8,4] w, float[5] c", "y = Gemm (x, w, c)").contains("are 4 and 5"));
        QCOMPARE(problems("float[2,8] x, float[8,4] w, float[2,1] c", "y = Gemm (x, w, c)"), "");
        QVERIFY(problems("float[2,8] x", ints("i", "5") + "y = Gather (x, i)")
                    .contains("the index 5 lies outside"));
    }

    void aStoredNumberDoesNotStandForASizeThatVaries() {
        ModelWriter writer =
            graphOf("float[1,w] x, float[0] roi",
                    "t = Constant <value_floats = [1.0, 0.7]> () m = Resize (x, roi, t) y = Relu (m)");
        store(writer, "m", "float[1,7]");
        store(writer, "y", "float[1,7]");
        QCOMPARE(typeNamed(*writer.load(), "y"), "float32 1×?");
    }

    void whatIsGivenForOneAxisHoldsForAllOfItsName() {
        const ModelPtr model = graphOf("float[b,4] x, float[b,4] z", "y = Add (x, z)").load();
        const ModelPtr renamed =
            must(modelGiven(model, {.inputs = {{"z", must(parseValueType("float32[n,4]"))}}}));
        QCOMPARE(typeNamed(*renamed, "x") + ", " + typeNamed(*renamed, "y"), "float32 n×4, float32 n×4");
        QCOMPARE(typeNamed(*atSizes(model, {{"z[0]", 2}}), "x"), "float32 2×4");
        QVERIFY(mentions(faultOf(modelGiven(model, {{{"z[0]", 2}, {"b", 3}}})), "two sizes"));
        QVERIFY(
            mentions(faultOf(modelGiven(model, {{{"b", 3}}, {{"x", must(parseValueType("float32[2,4]"))}}})),
                     "two sizes"));
    }

    void aFunctionHasWhatHoldsForAllCalls() {
        const ModelPtr model =
            modelOfText(R"(g (float[2,n] a, float[3,n] b) => (y, z) { y = local.F (a) z = local.F (b) }
            <domain: "local", opset_import: ["": 15]> F (x) => (r) { t = Transpose (x) r = NonZero (t) })");
        QCOMPARE(typeNamed(*model, "t"), "float32 n×?");
        QCOMPARE(typeNamed(*model, "y") + ", " + typeNamed(*model, "z"), "int64 2×y_1, int64 2×z_1");
        QCOMPARE(model->inference->symbols.size(), 3U);
    }

    void aSizeTellsWhereItComesFrom() {
        const ModelPtr model = graphOf("float[p,4] k, float[s,4] x",
                                       "j = Concat <axis = 0> (k, x) d = Shape (j) o = ConstantOfShape (d) u "
                                       "= local.Mystery (o) y = Add (o, u) i = NonZero (o)")
                                   .load();
        QCOMPARE(originTextOf(model, "o", 0), "p: the input 'k' has it on axis 0 s: the input 'x' has it on "
                                              "axis 0 p + s: Concat (node 0) works it out from p, s");
        QCOMPARE(idsOf(*model, must(originOf(*model, valueNamed(*model, "o").id, 0)).nodes), "0 1 2");
        QCOMPARE(originTextOf(model, "i", 1), "i_1: NonZero (node 5) leaves it to the data");
        QCOMPARE(originTextOf(model, "y", 0),
                 "Mystery (node 3) loses it: Opscope has no rule for this operator, and ONNX no schema");
    }

    void eachOperatorOfTheRuntimeHasARuleAndAPage() {
        std::size_t ruled = 0;
        for (const auto part : {runtimeRules, runtimeAttentionRules}) {
            for (const ShapeRule& rule : part())
                ruled += static_cast<std::size_t>(std::ranges::count(rule.types, ' ')) + 1;
        }
        QCOMPARE(std::ranges::count(runtimeOperators(), runtimeDomain, &RuntimeOperator::domain),
                 std::ptrdiff_t(ruled));
        for (const RuntimeOperator& op : runtimeOperators())
            QVERIFY2(ruleFor({.domain = std::string(op.domain), .type = std::string(op.type)}) != nullptr,
                     op.type.data());
        const ModelPtr model = graphOf("float[2] x", "y = com.microsoft.FastGelu (x)").load();
        QVERIFY(model->warnings.empty());
        QCOMPARE(manualOf(*model, NodeId(0)).value().inputs.at(1).name, "bias");
    }
};

OPSCOPE_TEST(ShapesTest, QCoreApplication)

} // namespace shapes_test

#include "shapes_test.moc"
