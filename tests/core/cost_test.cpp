#include "core/check/diagnosis.h"
#include "core/measure/totals.h"
#include "tests/runner/runner.h"
#include "tests/support/text_models.h"

#include <cmath>

namespace cost_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QString measured(const ModelPtr& model, Measure measure) {
    return QString::fromStdString(exactText(breakdownOf(must(costsOf(model))).all[measure]));
}

QString multiplyAddsOf(const ModelPtr& model, const DimensionSizes& sizes = {}) {
    return measured(atSizes(model, sizes), Measure::MultiplyAdds);
}

Totals rowOf(const Breakdown& breakdown, const std::string& name) {
    const auto row = std::ranges::find(breakdown.rows, name, &Breakdown::Row::name);
    return row == breakdown.rows.end() ? throw std::runtime_error("no row " + name) : row->totals;
}

void addWeight(ModelWriter& writer, const std::string& name, int type, const std::vector<std::int64_t>& shape,
               std::size_t bytes) {
    onnx::TensorProto& weight = *writer.proto().mutable_graph()->add_initializer();
    weight.set_name(name);
    weight.set_data_type(type);
    weight.mutable_dims()->Add(shape.begin(), shape.end());
    weight.set_raw_data(std::string(bytes, '\0'));
}

void addCount(const char* name, const QString& inputs, const QString& nodes, const QString& count) {
    QTest::newRow(name) << inputs << nodes << count;
}

void addAttentionCounts() {
    addCount("attention", "float[2,5,8] q, float[2,7,8] k",
             "y = com.microsoft.MultiHeadAttention <num_heads = 2> (q, k, k)", "1,120");
    addCount("projecting", "float[2,5,8] x, float[8,24] w",
             "y = com.microsoft.Attention <num_heads = 2> (x, w)", "2,720");
    addCount(
        "attention with a past", "float[2,5,8] q, float[2,2,p,4] past",
        R"(y = com.microsoft.MultiHeadAttention <num_heads = 2> (q, q, q, none, none, none, past, past))",
        "160*p + 800");
    addCount("packed attention", "float[2,5,2,3,4] q",
             "y = com.microsoft.MultiHeadAttention <num_heads = 2> (q)", "800");
    addCount("grouped attention", "float[1,5,8] q, float[1,5,4] k, float[1,1,64,4] past, int32[1] lengths",
             "total = Constant <value = int32 {9}> () y, pk, pv = com.microsoft.GroupQueryAttention "
             "<num_heads = 2, kv_num_heads = 1> (q, k, k, past, past, lengths, total)",
             "720");
    addCount(
        "grouped attention of any length",
        "float[1,5,8] q, float[1,5,4] k, float[1,1,64,4] past, int32[1] lengths, int32 total",
        "y, pk, pv = com.microsoft.GroupQueryAttention <num_heads = 2, kv_num_heads = 1> (q, k, k, past, "
        "past, lengths, total)",
        "unknown");
    addCount("quantized attention", "uint8[2,5,8] x, uint8[8,24] w, float[24] b, float s",
             "y = com.microsoft.QAttention <num_heads = 2> (x, w, b, s, s)", "2,720");
    addCount("standard attention", "float[2,4,5,3] q, float[2,2,7,3] k, float[2,2,7,6] v",
             "y = Attention (q, k, v)", "2,520");
}

} // namespace

class CostTest : public QObject {
    Q_OBJECT

private slots:
    void resNet50HasItsKnownFigures() {
        const Breakdown breakdown = breakdownOf(must(costsOf(mustLoad(modelPath("resnet50")))), RowsBy::Type);
        // torchvision's 25,557,032, and the running statistics of 26,560 channels.
        QCOMPARE(breakdown.all[Measure::Parameters].number(), 25'557'032.0 + 2 * 26'560);
        QCOMPARE(amountText(breakdown.all[Measure::Parameters], Unit::Count), "25.6 M");
        QCOMPARE(amountText(breakdown.all[Measure::Bytes], Unit::Bytes), "102.4 MB");
        QCOMPARE(amountText(breakdown.all[Measure::MultiplyAdds], Unit::Count), "4.09 G");
        QCOMPARE(rowOf(breakdown, "Gemm")[Measure::MultiplyAdds].number(), 2048.0 * 1000);
        QCOMPARE(rowOf(breakdown, "Conv").nodeCount, 53U);
    }

    void everyModelIsMeasuredAndChecked() {
        // For the transformers, from the shapes that ONNX Runtime gives each product.
        const std::map<std::string, double> published{
            {"efficientnet_b0", 386e6}, {"mobilenet_v3", 56.5e6},      {"ssdlite", 583e6}, {"swin_t", 4.49e9},
            {"bert", 2'064'384},        {"bert_ort_fused", 2'064'384}, {"gpt2", 3'047'424}};
        for (const std::filesystem::path& path : allModels()) {
            const ModelPtr model = mustLoad(path);
            const Breakdown breakdown =
                breakdownOf(must(costsOf(atSizes(model, {{"batch", 2}, {"seq", 16}}))), RowsBy::Type);
            const Amount& total = breakdown.all[Measure::MultiplyAdds];
            const Diagnosis diagnosis = must(examine(*model));
            const auto errors =
                std::ranges::count(diagnosis.problems, Problem::Severity::Error, &Problem::severity);
            // Some of the traps are damaged on purpose.
            QVERIFY2(errors == 0 || path.parent_path().filename() == "traps",
                     errors == 0 ? "" : (path.string() + ": " + diagnosis.problems[0].message).c_str());
            double bytes = 0;
            for (const Breakdown::Row& row : breakdown.rows)
                bytes += row.totals[Measure::Bytes].number();
            QCOMPARE(bytes, breakdown.all[Measure::Bytes].number());
            const auto known = published.find(path.stem().string());
            if (known != published.end())
                QVERIFY2(total.unknownTerms == 0 && std::abs(total.number() / known->second - 1) < 0.002,
                         (path.string() + ": " + exactText(total)).c_str());
        }
    }

    void eachOperatorHasItsCount_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("count");
        addAttentionCounts();
        addCount("grouped", "float[1,4,8,8] a, float[6,2,3,3] b",
                 "y = Conv <group = 2, strides = [2,2]> (a, b)", "972");
        addCount("transposed", "float[1,4,5,5] a, float[4,3,2,2] b",
                 "y = ConvTranspose <strides = [2,2]> (a, b)", "1,200");
        addCount("gemm", "float[7,2] a, float[7,3] b", "y = Gemm <transA = 1> (a, b)", "42");
        addCount("broadcast", "float[5,1,2,7] a, float[4,7,3] b", "y = MatMul (a, b)", "840");
        addCount("einsum", "float[5,2,7] a, float[5,7,3] b",
                 R"(y = Einsum <equation = "...ij, ...jk -> ...ik"> (a, b))", "210");
        addCount("lstm", "float[9,2,3] a, float[1,16,3] w, float[1,16,4] r",
                 "y = LSTM <hidden_size = 4> (a, w, r)", "2,016");
        addCount("fused", "float[7,2] a, float[3,7] b",
                 "y = com.microsoft.FusedMatMul <transA = 1, transB = 1> (a, b)", "42");
        addCount("4 bits", "float[2,32] a, uint8[5,1,16] b, float[5] s",
                 "y = com.microsoft.MatMulNBits <K = 32, N = 5> (a, b, s)", "320");
        addCount("quantized convolution", "uint8[1,4,8,8] x, uint8[6,4,3,3] w, float s, uint8 z",
                 "y = QLinearConv (x, s, z, w, s, z, s, z)", "7,776");
        addCount("channels last", "uint8[1,8,8,4] x, uint8[6,4,3,3] w, float s, uint8 z",
                 "y = com.microsoft.QLinearConv <channels_last = 1> (x, s, z, w, s, z, s, z)", "7,776");
        addCount("integer convolution", "uint8[1,4,8,8] x, uint8[6,4,3,3] w", "y = ConvInteger (x, w)",
                 "7,776");
        addCount("quantized product", "uint8[n,7] a, uint8[7,3] b, float s, uint8 z",
                 "y = QLinearMatMul (a, s, z, b, s, z, s, z)", "21*n");
        addCount("quantized gemm", "uint8[7,2] a, uint8[7,3] b, float s, uint8 z",
                 "y = com.microsoft.QGemm <transA = 1> (a, s, z, b, s, z)", "42");
        addCount("dynamically quantized", "float[2,7] a, uint8[7,3] b, float s",
                 "y = com.microsoft.DynamicQuantizeMatMul (a, b, s)", "42");
        addCount("experts", "float[2,8] a, float[2,4] r, float[4,8,8] w",
                 "y = com.microsoft.MoE (a, r, w, w, w)", "unknown");
        addCount("elementwise", "float[n] a", "y = Mul (a, a)", "0");
        addCount("symbolic", "float[n,3] a, float[3,3] b", "y = MatMul (a, b)", "9*n");
        addCount("vendor", "float[3,3] a", "m = MatMul (a, a) y = local.Mystery (m)", "≥ 27");
        addCount(
            "computed shape", "float[6,4] a, float[8,5] b",
            "s = Shape (a) k = Constant <value = int64[2] {4, -4}> () r = Mod (s, k) one = Constant <value = "
            "int64[2] {1, 8}> () "
            "t = Add (r, one) m = Reshape (a, t) y = MatMul (m, b)",
            "120");
        addCount("undecided", "float[3,3] a, bool c",
                 "y = If (c) <then_branch = t () => (float[3,3] p) { p = MatMul (a, a) }, "
                 "else_branch = e () => (float[3,3] q) { q = Relu (a) }>",
                 "unknown");
        addCount("decided", "float[3,3] a",
                 "c = Constant <value = bool {1}> () y = If (c) <then_branch = t () => (float[3,3] p) { p = "
                 "MatMul (a, a) }, "
                 "else_branch = e () => (float[3,3] q) { q = local.Mystery (a) }>",
                 "27");
        const QString loop =
            "y = Loop (n, c, a) <body = b (int64 i, bool go, float[3,3] h) => (bool on, float[3,3] p) "
            "{ on = Identity (go) p = MatMul (h, h) }>";
        addCount("counted loop", "float[3,3] a",
                 "n = Constant <value = int64 {10}> () c = Constant <value = bool {1}> () " + loop, "270");
        addCount("open loop", "float[3,3] a, int64 n, bool c", loop, "unknown");
        addCount(
            "scan", "float[2,3] h, float[5,3,3] a",
            "y = Scan <num_scan_inputs = 1, body = b (float[2,3] s, float[3,3] x) => (float[2,3] p) { p = "
            "MatMul (s, x) }> (h, a)",
            "90");
    }

    void eachOperatorHasItsCount() {
        QFETCH(QString, inputs);
        QFETCH(QString, nodes);
        QFETCH(QString, count);
        const QString text = "g (" + inputs + ") => (float[] y) { " + nodes + " }";
        ModelWriter writer = writerOfText(text.toStdString());
        // Not every ONNX can parse an empty slot.
        for (std::string& input : *writer.proto().mutable_graph()->mutable_node()->rbegin()->mutable_input())
            input = input == "none" ? "" : input;
        QCOMPARE(multiplyAddsOf(writer.load()), count);
    }

    void freeDimensionsTakeSizes() {
        const ModelPtr model =
            writerOfText("g (float[n,?,3] a, float[3,5] b) => (float[] y) { y = MatMul (a, b) }").load();
        QCOMPARE(model->inference->freeSizes, std::vector<std::string>({"n", "a_1"}));
        QCOMPARE(multiplyAddsOf(model, {{"n", 2}}), "30*a_1");
        QCOMPARE(multiplyAddsOf(model, {{"n", 2}, {"a[1]", 7}}), "210");
    }

    void eachCallHasItsOwnShapes() {
        const ModelPtr model = writerOfText(R"(g (float[2,3] a) => (float[] y, float[] z) {
                                              y = local.Square <order = [1,0]> (a)
                                              t = Transpose (a)
                                              z = local.Square <order = [1,0]> (t) }
                                          <domain: "local", opset_import: ["": 15]>
                                          Square <order> (x) => (p) { u = Transpose <perm: ints = @order> (x)
                                                                      p = MatMul (x, u) })")
                                   .load();
        const Costs costs = must(costsOf(model));
        QCOMPARE(breakdownOf(costs, std::vector{NodeId(0)}).all[Measure::MultiplyAdds].number(), 12.0);
        QCOMPARE(breakdownOf(costs, std::vector{NodeId(2)}).all[Measure::MultiplyAdds].number(), 18.0);
        QCOMPARE(rowOf(breakdownOf(costs, RowsBy::Type), "MatMul").nodeCount, 2U);
        QCOMPARE(multiplyAddsOf(mustLoad(modelPath("resnet_small_functions"))),
                 multiplyAddsOf(mustLoad(modelPath("resnet_small"))));
    }

    void aSharedWeightCountsOnce() {
        ModelWriter writer = modelOf("t=Transpose(w) a=MatMul(x,t) y=MatMul(a,w)");
        writer.weight("w", {4, 4}, std::vector<float>(16)).weight("unread", {3}, {1, 2, 3});
        const Costs costs = must(costsOf(writer.load()));
        const Breakdown whole = breakdownOf(costs, RowsBy::Type);
        QCOMPARE(whole.all[Measure::Parameters].number(), 19.0);
        QCOMPARE(rowOf(whole, "MatMul")[Measure::Bytes].number(), 64.0);
        QCOMPARE(rowOf(whole, "Transpose")[Measure::Bytes].number(), 0.0);
        for (const Totals& node : totalsOfSets(costs, std::vector<std::uint32_t>{0, 1, 2}, 3))
            QCOMPARE(node[Measure::Parameters].number(), 16.0);
    }

    void packedWeightsCountWithoutPadding() {
        ModelWriter blocks = writerOfText("g (float[1,40] x) => (float[] y) { y = com.microsoft.MatMulNBits "
                                          "<K = 40, N = 4, bits = 4, block_size = 32> (x, w, s, z) }");
        addWeight(blocks, "w", onnx::TensorProto::UINT8, {4, 2, 16}, 128);
        addWeight(blocks, "s", onnx::TensorProto::FLOAT, {8}, 32);
        addWeight(blocks, "z", onnx::TensorProto::UINT8, {4}, 4);
        QCOMPARE(measured(blocks.load(), Measure::Parameters), "168");
        QCOMPARE(measured(blocks.load(), Measure::Bytes), "164");

        ModelWriter pairs = writerOfText("g (float[1,32] x) => (float[] y) { y = com.microsoft.MatMulBnb4 <K "
                                         "= 32, N = 4, block_size = 16, quant_type = 1> (x, w, s) }");
        addWeight(pairs, "w", onnx::TensorProto::UINT8, {64}, 64);
        addWeight(pairs, "s", onnx::TensorProto::FLOAT, {8}, 32);
        QCOMPARE(measured(pairs.load(), Measure::Parameters), "136");
    }

    void aFormulaAgreesWithTheCostAtGivenSizes() {
        const ModelPtr model = mustLoad(modelPath("bert"));
        const Totals formulas = breakdownOf(must(costsOf(model))).all;
        QVERIFY(formulas[Measure::MultiplyAdds].known.isExpression() &&
                formulas[Measure::PeakBytes].known.isExpression());
        for (const auto& [batch, seq] : {std::pair<std::int64_t, std::int64_t>(1, 1), {3, 7}, {2, 32}}) {
            const Totals numbers =
                breakdownOf(must(costsOf(atSizes(model, {{"batch", batch}, {"seq", seq}})))).all;
            const std::array sizes{batch, seq};
            for (const Measure measure : allMeasures) {
                QVERIFY(numbers[measure].isPlain() && formulas[measure].unknownTerms == 0);
                QVERIFY(evaluate(formulas[measure].known, [&](std::uint32_t symbol) {
                            return Size(sizes.at(symbol));
                        }) == numbers[measure].known);
            }
        }
    }

    void aValueIsAliveUntilItsLastReader() {
        const auto peakOf = [](const std::string& nodes) {
            return measured(modelOfText("g (float[n,10] x) => (float[] y) { " + nodes + " }"),
                            Measure::PeakBytes);
        };
        QCOMPARE(peakOf("a = Relu (x) b = Relu (a) y = Relu (b)"), "80*n");
        QCOMPARE(peakOf("a = Relu (x) b = Relu (a) y = Add (b, x)"), "120*n");
        QCOMPARE(peakOf("a = Cast <to = 3> (x) b = Concat <axis = 0> (a, a) y = ReduceMax (b)"), "50*n");
        QCOMPARE(peakOf("w = Constant <value_ints = [1]> () f = Cast <to = 1> (w) y = Add (x, f)"), "80*n");
        QCOMPARE(peakOf("a = Relu (x) y = local.Mystery (a)"), "≥ 80*n");
    }

    void aSumThatOverflowsIsUnknown() {
        const ModelPtr model = modelOfText("g (float[n,n] a) => (float[] y) { y = MatMul (a, a) }");
        QCOMPARE(multiplyAddsOf(model), "n*n*n");
        QCOMPARE(multiplyAddsOf(model, {{"n", 3'000'000}}), "unknown");
    }

    void groupsHoldTheCostsOfThoseWithin() {
        const Costs costs = must(costsOf(modelOf("a=MatMul(x,w) b=MatMul(a,w) y=MatMul(b,w)")
                                             .weight("w", {4, 4}, std::vector<float>(16))
                                             .load()));
        const std::vector<Totals> totals = totalsOfSets(costs, std::vector<std::uint32_t>{0, 1, 1}, 2,
                                                        std::vector<std::uint32_t>{noIndex, 0});
        QCOMPARE(totals[0][Measure::MultiplyAdds].number(), 48.0);
        QCOMPARE(totals[1][Measure::MultiplyAdds].number(), 32.0);
        QCOMPARE(totals[0][Measure::Parameters].number(), 16.0);
    }
};

OPSCOPE_TEST(CostTest, QCoreApplication)

} // namespace cost_test

#include "cost_test.moc"
