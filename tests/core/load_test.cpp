#include "core/graph/display.h"
#include "core/io/file_stamp.h"
#include "core/io/load_model.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_checks.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"

#include <QDateTime>
#include <QFileInfo>
#include <onnx/defs/schema.h>
#include <onnx/onnx_pb.h>

#include <numeric>

namespace load_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

ModelWriter withExternalWeight(const std::string& location, const std::string& offset,
                               const std::string& length) {
    ModelWriter model;
    model.input("x", {2}).weight("w", {2}, {}).output("y").node("Add", {"x", "w"}, {"y"});
    onnx::TensorProto& tensor = *model.proto().mutable_graph()->mutable_initializer(0);
    tensor.clear_raw_data();
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] :
         {std::pair("location", location), {"offset", offset}, {"length", length}}) {
        onnx::StringStringEntryProto& entry = *tensor.add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    return model;
}

std::vector<float> ramp(std::size_t count) {
    std::vector<float> elements(count);
    std::iota(elements.begin(), elements.end(), 0.0F);
    return elements;
}

} // namespace

class LoadTest : public QObject {
    Q_OBJECT

private slots:
    void aStampIsSpelledAsRecoveryRecordsHaveIt() {
        const std::filesystem::path path = scratchFile("stamped");
        QVERIFY(!stampOf(path));
        writeFile(path, "abc");
        const auto time = std::chrono::sys_seconds(std::chrono::seconds(1'700'000'000)) +
                          std::chrono::microseconds(123'999);
        std::filesystem::last_write_time(path, std::chrono::file_clock::from_sys(time));
        const FileStamp stamp = stampOf(path).value();
        QCOMPARE(stamp.text(), "3 1700000000123");
        QCOMPARE(QFileInfo(scratchName("stamped")).lastModified().toMSecsSinceEpoch(), 1'700'000'000'123);
        QVERIFY(stampOf(path) == stamp);
        writeFile(path, "abd");
        QVERIFY(stampOf(path) != stamp);
    }

    void canBeCancelledAtEachStage() {
        for (const std::string_view stage : {"Reading the file", "Building the graph", "Inferring shapes"}) {
            std::stop_source source;
            const auto stopAtStage = [&](std::string_view now, double) {
                return now == stage && source.request_stop();
            };
            const Result<ModelPtr> model = loadModel(modelPath("bert"), {source.get_token(), stopAtStage});
            QVERIFY(!model);
            QVERIFY(model.error().kind == Error::Kind::Cancelled);
        }
    }

    void bodiesCaptureOuterValues() {
        const ModelPtr model = mustLoad(modelPath("awkward/if_outer_scope"));
        std::vector<NodeId> all;
        std::ranges::transform(model->nodes, std::back_inserter(all), &Node::id);
        QCOMPARE(idsOf(*model, all), "0 1 1/else_branch/0 1/then_branch/0 1/then_branch/1 2");

        std::vector<std::string> read;
        for (const ValueId input : model->nodes[1].inputs)
            read.push_back((*model)[input].name);
        QCOMPARE(read, (std::vector<std::string>{"flag", "act", "w"}));

        const Node& matMul = model->nodes[3];
        QVERIFY(!(*model)[matMul.inputs[0]].producer);
        QCOMPARE(typeText((*model)[matMul.inputs[0]].type), "float32 1×4");
        QVERIFY((*model)[matMul.inputs[1]].isConstant);
        QCOMPARE(typeText((*model)[matMul.outputs[0]].type), "float32 1×4");
    }

    void eachOverloadCallsItsOwnBody() {
        const ModelPtr model = mustLoad(modelPath("awkward/function_overloads"));
        QCOMPARE(idsOf(*model, (*model)[model->nodes[0].op->function].nodes), "fn0/0 fn0/1");
        QCOMPARE(idsOf(*model, (*model)[model->nodes[1].op->function].nodes), "fn1/0");
        QCOMPARE(typeNamed(*model, "m"), "float32 4");
    }

    void recursiveFunctionsAreAWarning() {
        ModelWriter writer;
        writer.input("x").output("y").node("Again", {"x"}, {"y"}).set_domain("local");
        onnx::FunctionProto& function = *writer.proto().add_functions();
        function.set_name("Again");
        function.set_domain("local");
        function.add_input("x");
        function.add_output("y");
        *function.add_node() = writer.proto().graph().node(0);
        QVERIFY(warnsOf(*writer.load(), "call themselves"));
    }

    void initializersAreNoInputs() {
        const ModelPtr model = mustLoad(modelPath("awkward/initializer_as_input"));
        QCOMPARE(model->mainGraph().inputs.size(), 1U);
        QCOMPARE(std::ranges::count(model->values, true, &Value::isOverridable), 5);
    }

    void scopesComeFromMetadataOrNames() {
        QCOMPARE(mustLoad(modelPath("llama_4_dynamo"))->nodes[40].scope, "/model/model/layers.0/self_attn");
        QCOMPARE(mustLoad(modelPath("resnet50"))->nodes[4].scope, "/layer1/layer1.0/conv1");
    }

    void infersThroughNodesInAnyOrder() {
        ModelWriter writer;
        writer.input("x", {2, 3}).output("z");
        writer.node("Relu", {"y"}, {"z"});
        writer.node("Transpose", {"x"}, {"y"}).set_domain("ai.onnx");
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "z"), "float32 3×2");
        QVERIFY(model->warnings.empty());
    }

    void oneFaultSpoilsNoOtherShape() {
        ModelWriter writer;
        writer.input("x", {2, 3}).output("good");
        writer.node("MatMul", {"x", "x"}, {"misfit"});
        writer.node("Mystery", {"x"}, {"unknown"}).set_domain("vendor");
        writer.node("Conv", {}, {"starved"});
        writer.node("Relu", {"x"}, {"contradicted"});
        writer.node("Transpose", {"x"}, {"good"});
        onnx::ValueInfoProto& stored = *writer.proto().mutable_graph()->add_value_info();
        stored = writer.proto().graph().input(0);
        stored.set_name("contradicted");
        stored.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim(0)->set_dim_value(7);

        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "good"), "float32 3×2");
        QCOMPARE(typeNamed(*model, "contradicted"), "float32 2×3");
        QVERIFY(!valueNamed(*model, "unknown").type.shape);
        QVERIFY(warnsOf(*model, "Mystery"));
        QVERIFY(warnsOf(*model, "shape inference failed for 2 nodes"));
    }

    void aStoredTypeThatTheOperatorsContradictGivesWay() {
        writeFile(
            scratchFile("stale.onnxtxt"),
            "<ir_version: 8, opset_import: [\"\" : 17]> g (float16[4] x) => (int64[4] y) "
            "<float16[4] wide, float16[4] square> "
            "{ wide = Cast<to = 1>(x) square = Mul(wide, wide) less = Neg(square) y = Cast<to = 7>(less) }");
        const ModelPtr model = mustLoad(scratchFile("stale.onnxtxt"));
        for (const char* name : {"wide", "square", "less"})
            QCOMPARE(typeNamed(*model, name), "float32 4");
    }

    void everyOperatorMayFollowAnUnknownOne() {
        for (const onnx::OpSchema& schema : onnx::OpSchemaRegistry::get_all_schemas_with_history()) {
            ModelWriter writer(schema.SinceVersion());
            writer.proto().mutable_opset_import(0)->set_domain(schema.domain());
            writer.input("x").node("Mystery", {"x"}, {"untyped"}).set_domain("vendor");
            onnx::NodeProto& node =
                writer.node(schema.Name(), ModelWriter::Names(schema.inputs().size(), "untyped"), {"y"});
            node.set_domain(schema.domain());
            QCOMPARE(writer.load()->nodes.size(), 2U);
        }
    }

    void saysWhenSchemasAreOlderThanTheModel() {
        ModelWriter writer(900);
        writer.input("x").output("y").node("Relu", {"x"}, {"y"});
        const ModelPtr model = writer.load();
        QVERIFY(warnsOf(*model, "opset 900"));
        QVERIFY(valueNamed(*model, "y").typeSource == TypeSource::InferredWithOlderSchema);
    }

    void invalidGraphsOpenWithWarnings() {
        ModelWriter writer;
        writer.node("Add", {"b", "nowhere"}, {"a"}, "first");
        writer.node("Relu", {"a"}, {"b"});
        writer.node("Relu", {"a"}, {"b"});
        const ModelPtr model = writer.load();
        QVERIFY(warnsOf(*model, "cycle"));
        QVERIFY(warnsOf(*model, "'nowhere'"));
        QVERIFY(warnsOf(*model, "defined twice"));
    }

    void refusesBodiesNestedTooDeeply() {
        ModelWriter writer;
        onnx::GraphProto* graph = writer.proto().mutable_graph();
        for (int depth = 0; depth < 200; ++depth)
            graph = graph->add_node()->add_attribute()->mutable_g();
        graph->set_name(std::string(2000, 'n'));
        writer.save(scratchFile("nested.onnx"));
        QVERIFY(mentions(loadModel(scratchFile("nested.onnx")).error().message, "nested more than"));
    }

    void largeWeightsStayOnDiskUntilRead() {
        ModelWriter writer;
        writer.input("x", {1000})
            .weight("raw", {1000}, ramp(1000))
            .output("y")
            .node("Add", {"x", "raw"}, {"y"});
        onnx::TensorProto& varints = *writer.proto().mutable_graph()->add_initializer();
        varints.set_name("varints");
        varints.set_data_type(onnx::TensorProto::INT64);
        varints.add_dims(1000);
        for (int place = 0; place < 1000; ++place)
            varints.add_int64_data(-place);
        const ModelPtr model = writer.load();
        const Tensor& raw = *valueNamed(*model, "raw").tensor;
        QVERIFY(!std::holds_alternative<Tensor::Bytes>(raw.storage));
        QCOMPARE(typeNamed(*model, "y"), "float32 1000");
        QVERIFY(raw.read(998, 2) == (std::vector<Scalar>{998.0, 999.0}));
        QVERIFY(valueNamed(*model, "varints").tensor->read(999, 1) ==
                std::vector<Scalar>{std::int64_t{-999}});

        writeFile(model->path, "replaced by an exporter");
        QVERIFY(mentions(raw.read(0, 1).error().message, "has changed"));
    }

    void readsInlineWeightsPastTwoGigabytes() {
        constexpr std::uint64_t gigabyte = 1U << 30U;
        saveHeavyModel(scratchFile("heavy.onnx"), 5, gigabyte);
        const ModelPtr model = mustLoad(scratchFile("heavy.onnx"));
        const Tensor& last = *valueNamed(*model, "w4").tensor;
        QVERIFY(last.read(last.elementCount() - 2, 2) == (std::vector<Scalar>{0.0, 4.0}));
        QCOMPARE(typeNamed(*model, "w4_out"), "float32 1×67108864");
    }

    void aHugeClaimedSizeAllocatesNothing() {
        ModelWriter writer(14);
        writer.input("x", {1LL << 40U})
            .weight("w", {1LL << 40U}, {1})
            .output("y")
            .node("Add", {"x", "w"}, {"y"});
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "y"), "float32 1099511627776");
        QVERIFY(!valueNamed(*model, "w").tensor->read(0, 1ULL << 39U));
    }

    void readsExternalData() {
        const std::vector<float> elements = ramp(4);
        writeFile(scratchFile("weights/data.bin"), {reinterpret_cast<const char*>(elements.data()), 16});
        const ModelPtr model = withExternalWeight("weights/data.bin", "8", "8").load();
        QVERIFY(model->warnings.empty());
        QVERIFY(valueNamed(*model, "w").tensor->read(0, 2) == (std::vector<Scalar>{2.0, 3.0}));

        QVERIFY(warnsOf(*withExternalWeight("weights/data.bin", "12", "8").load(), "shorter"));
        QVERIFY(warnsOf(*withExternalWeight("weights/../weights/data.bin", "0", "8").load(),
                        "outside the model's folder"));
        QVERIFY(warnsOf(*withExternalWeight(scratchFile("weights/data.bin").string(), "0", "8").load(),
                        "outside the model's folder"));
        const ModelPtr lacking = withExternalWeight("gone.bin", "0", "8").load();
        QVERIFY(warnsOf(*lacking, "'gone.bin' is missing"));
        QVERIFY(!valueNamed(*lacking, "w").tensor->read(0, 1));
    }

    void aCacheOfLinksWorks() {
        const std::vector<float> elements = ramp(2);
        writeFile(scratchFile("cache/blobs/1"), {reinterpret_cast<const char*>(elements.data()), 8});
        withExternalWeight("model.onnx_data", "0", "8").save(scratchFile("cache/blobs/2"));
        const std::filesystem::path snapshot = scratchFile("cache/snapshots/modèle 模型");
        std::filesystem::create_directories(snapshot);
        std::filesystem::create_symlink("../../blobs/1", snapshot / "model.onnx_data");
        std::filesystem::create_symlink("../../blobs/2", snapshot / "model.onnx");
        QVERIFY(valueNamed(*mustLoad(snapshot / "model.onnx"), "w").tensor->read(0, 2) ==
                (std::vector<Scalar>{0.0, 1.0}));
    }

    void offsetsAndLengthsAreChecked() {
        writeFile(scratchFile("sixteen.bin"), std::string(16, '\0'));
        for (const auto& [offset, length] : {std::pair("-8", "8"),
                                             {"8", "-8"},
                                             {"17", "0"},
                                             {"x", "8"},
                                             {"8", "18446744073709551612"},
                                             {"99999999999999999999999", "8"}})
            QVERIFY2(!valueNamed(*withExternalWeight("sixteen.bin", offset, length).load(), "w")
                          .tensor->read(0, 2),
                     offset);
    }

    void sparseInitializersHaveTheirDenseShape() {
        ModelWriter writer;
        writer.input("x", {2, 3}).output("y").node("Add", {"x", "w"}, {"y"});
        onnx::SparseTensorProto& sparse = *writer.proto().mutable_graph()->add_sparse_initializer();
        sparse.add_dims(2);
        sparse.add_dims(3);
        sparse.mutable_values()->set_name("w");
        sparse.mutable_values()->set_data_type(onnx::TensorProto::FLOAT);
        sparse.mutable_values()->add_dims(1);
        sparse.mutable_values()->add_float_data(5);
        sparse.mutable_indices()->set_data_type(onnx::TensorProto::INT64);
        sparse.mutable_indices()->add_dims(1);
        sparse.mutable_indices()->add_int64_data(4);
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "y"), "float32 2×3");
        QVERIFY(valueNamed(*model, "w").tensor->read(3, 3) == (std::vector<Scalar>{0.0, 5.0, 0.0}));
    }

    void decodesSmallElementTypes() {
        using enum ElementType;
        QVERIFY(decodeElement(Float16, 0x7bff) == Scalar(65504.0));
        QVERIFY(decodeElement(Float16, 0x8001) == Scalar(-0x1p-24));
        QVERIFY(decodeElement(BFloat16, 0x3fc0) == Scalar(1.5));
        QVERIFY(decodeElement(Float8E4M3FN, 0x7e) == Scalar(448.0));
        QVERIFY(decodeElement(Float8E4M3FNUZ, 0x7f) == Scalar(240.0));
        QVERIFY(decodeElement(Float8E5M2, 0x7b) == Scalar(57344.0));
        QVERIFY(decodeElement(Float4E2M1, 0xf) == Scalar(-6.0));
        const Tensor packed{Int4, {3}, Tensor::Bytes("\x8f\x07")};
        QVERIFY(packed.read(0, 3) ==
                (std::vector<Scalar>{std::int64_t{-1}, std::int64_t{-8}, std::int64_t{7}}));
    }
};

OPSCOPE_TEST(LoadTest, NoApplication)

} // namespace load_test

#include "load_test.moc"
