#include "core/graph/encoding.h"
#include "core/match/answer.h"
#include "core/transform/extract.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

namespace extract_test {

using namespace opscope;
using namespace opscope::testing;
namespace {

Result<Extraction> cut(const ModelPtr& model, const std::string& query, const ExtractOptions& options = {}) {
    return extract(model, must(Answer::run(*model, mustParse(query))).nodes(), options);
}

ModelPtr written(const Extraction& piece) {
    must(saveModel(piece.blueprint, scratchFile("piece.onnx"), selfContained));
    return mustLoad(scratchFile("piece.onnx"));
}

QString portsOf(const Extraction& piece) {
    QStringList words;
    for (const std::vector<Port>* ports : {&piece.inputs, &piece.outputs}) {
        for (const Port& port : *ports)
            words << QString::fromStdString(port.name + ':' + spellValueType(port.type));
        words << "->";
    }
    words.removeLast();
    return words.join(' ');
}

std::vector<float> counting(std::size_t count) {
    std::vector<float> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Large weights as raw bytes, as floats and as varints, and in a Constant.
ModelWriter weighty() {
    ModelWriter model = modelOf("k=Constant() y=Identity(x)");
    model.weight("raw", {1000}, counting(1000)).weight("floats", {1000}, {}).weight("varints", {10, 100}, {});
    onnx::GraphProto& graph = *model.proto().mutable_graph();
    graph.mutable_initializer(1)->clear_raw_data();
    graph.mutable_initializer(2)->clear_raw_data();
    graph.mutable_initializer(2)->set_data_type(onnx::TensorProto::INT64);
    for (const float number : counting(1000)) {
        graph.mutable_initializer(1)->add_float_data(number);
        graph.mutable_initializer(2)->add_int64_data(static_cast<std::int64_t>(number));
    }
    onnx::AttributeProto& value = *graph.mutable_node(0)->add_attribute();
    value.set_name("value");
    value.set_type(onnx::AttributeProto::TENSOR);
    *value.mutable_t() = graph.initializer(0);
    return model;
}

std::vector<std::vector<Scalar>> weightsOf(const Model& model) {
    std::vector<std::vector<Scalar>> weights;
    for (const Value& value : model.values) {
        if (value.tensor)
            weights.push_back(must(value.tensor->read(0, value.tensor->elementCount())));
    }
    return weights;
}

} // namespace

class ExtractTest : public QObject {
    Q_OBJECT

private slots:
    void boundaryFollowsTheReaders() {
        const ModelPtr model =
            modelOf("a=Relu(x) b=Add(a,w) c=Neg(b) d=Abs(b) y=Mul(a,c)").weight("w", {4}, counting(4)).load();
        const Extraction piece = must(cut(model, "from Add | Neg | Abs through none"));
        QCOMPARE(portsOf(piece), "a:float32[4] -> c:float32[4] d:float32[4]");
        const ModelPtr result = written(piece);
        QCOMPARE(wiringOf(*result), "b=Add(a,w) c=Neg(b) d=Abs(b)");
        QCOMPARE(weightsOf(*result), weightsOf(*model));
    }

    void optionsWidenTheCut() {
        const ModelPtr model = modelOf("p=Exp(x) a=Relu(p) b=Neg(a) s=Sin(p) c=Add(b,s) y=Mul(c,s)").load();
        const std::string ends = "from Relu | Add through none";
        QCOMPARE(wiringOf(*written(must(cut(model, ends)))), "a=Relu(p) c=Add(b,s)");
        const Extraction filled = must(cut(model, ends, {.fillsGaps = true}));
        QCOMPARE(portsOf(filled), "p:float32[4] s:float32[4] -> c:float32[4]");
        const Extraction whole = must(cut(model, "find Add", {.backToInputs = true}));
        QCOMPARE(portsOf(whole), "x:float32[4] -> c:float32[4]");
        QCOMPARE(whole.nodes.size(), 5U);
    }

    void outputIsSortedAndCyclesAreRefused() {
        const ModelPtr shuffled = modelOf("y=Neg(b) b=Abs(a) a=Relu(x)").load();
        QCOMPARE(wiringOf(*written(must(cut(shuffled, "find op")))), "a=Relu(x) b=Abs(a) y=Neg(b)");
        const ModelPtr cyclic = modelOf("a=Add(x,y) y=Neg(a)").load();
        QVERIFY(mentions(faultOf(cut(cyclic, "find op")), "cycle"));
        QVERIFY(cut(cyclic, "find Neg"));
    }

    void typesAreDeducedOrStatedButNeverGuessed() {
        ModelWriter writer = modelOf("a=Odd(x) b=Odd(x) c=Reshape(a,b) d=Odd(c) y=Relu(d)");
        writer.proto().add_opset_import()->set_domain("vendor");
        for (const int place : {0, 1, 3})
            writer.proto().mutable_graph()->mutable_node(place)->set_domain("vendor");
        const ModelPtr model = writer.load();
        const Extraction open = must(cut(model, "find Reshape"));
        QCOMPARE(portsOf(open), "a: b:int64 -> c:");
        QVERIFY(mentions(faultOf(saveModel(open.blueprint, scratchFile("open.onnx"))),
                         "'a' and 'c' cannot be inferred"));
        const Extraction unranked = must(cut(model, "find Relu"));
        QVERIFY(anyMentions(unranked.warnings, "rank") && !written(unranked)->values[0].type.shape);

        const StatedTypes types{{"a", must(parseValueType("Half[n, 2]"))}};
        QCOMPARE(portsOf(must(cut(model, "find Reshape", {.types = types}))),
                 "a:float16[n,2] b:int64 -> c:float16");
        QCOMPARE(portsOf(must(cut(model, "find Reshape", {.types = {{"c", types.at("a")}}}))),
                 "a:float16 b:int64 -> c:float16[n,2]");
        QCOMPARE(portsOf(must(cut(model, "from id == '3' through none"))), "c: -> d:float32");
        QVERIFY(mentions(faultOf(cut(model, "find Relu", {.types = types})), "no input or output"));
        QVERIFY(mentions(faultOf(cut(model, "find Reshape", {.types = {{"b", types.at("a")}}})), "is int64"));
        for (const char* text : {"float33", "float32[1,", "float32[-2]", "sequence<x>", "int8[1,,2]"})
            QVERIFY2(!parseValueType(text), text);
    }

    void awkwardFiles() {
        const auto whole = [](const std::string& name) {
            return must(cut(mustLoad(modelPath("awkward/" + name)), "from id =~ '^\\d+$' through none"));
        };
        const Extraction duplicates = whole("duplicate_node_names");
        QVERIFY(anyMentions(duplicates.warnings, "unique"));
        const ModelPtr unique = written(duplicates);
        std::set<std::string> names;
        for (const Node& node : unique->nodes)
            QVERIFY(names.insert(node.name).second);

        for (const char* name :
             {"empty_optional_slots", "odd_names_and_bytes", "function_overloads", "unnamed_nodes",
              "initializer_as_input", "if_outer_scope", "deep_residual_chain"}) {
            written(whole(name));
            const onnx::ModelProto before = readProto(modelPath(std::string("awkward/") + name));
            const onnx::ModelProto after = readProto(scratchFile("piece.onnx"));
            QCOMPARE(after.graph().node_size(), before.graph().node_size());
            for (int place = 0; place < after.graph().node_size(); ++place)
                QCOMPARE(after.graph().node(place).SerializeAsString(),
                         before.graph().node(place).SerializeAsString());
            QCOMPARE(after.functions_size(), before.functions_size());
            QCOMPARE(after.graph().input_size(), before.graph().input_size());
        }
        const ModelPtr overloads = mustLoad(modelPath("awkward/function_overloads"));
        const ModelPtr second = written(must(cut(overloads, "from id == '1' through none")));
        QCOMPARE(second->graphs.size(), 2U);
        QCOMPARE(second->graphs[1].name, "Act:plain");
    }

    void absentWeightsAreNamedAndNeverInvented() {
        const ModelPtr model = mustLoad(modelPath("awkward/missing_external_data"));
        const Extraction all = must(cut(model, "find op"));
        const fs::path target = scratchFile("absent.onnx");
        QVERIFY(mentions(faultOf(saveModel(all.blueprint, target, selfContained)), "'w'"));
        QVERIFY(!fs::exists(target));
        QVERIFY(anyMentions(must(saveModel(all.blueprint, target)).warnings, "'w'"));
        QCOMPARE(mustLoad(target)->warnings.front().kind, ModelWarning::Kind::MissingData);
        const ModelPtr weightless = written(must(cut(model, "from len(inputs) == 1 through none")));
        QCOMPARE(
            std::ranges::count(weightless->warnings, ModelWarning::Kind::MissingData, &ModelWarning::kind),
            0);
    }

    void savingKeepsEveryField() {
        ModelWriter marked = weighty();
        onnx::GraphProto& graph = *marked.proto().mutable_graph();
        for (auto* unknown : {marked.proto().mutable_unknown_fields(), graph.mutable_unknown_fields(),
                              graph.mutable_node(1)->mutable_unknown_fields(),
                              graph.mutable_initializer(0)->mutable_unknown_fields()})
            unknown->AddLengthDelimited(900, "insert 0");
        graph.add_quantization_annotation()->set_tensor_name("y");
        graph.add_value_info()->set_name("nothing has this name");
        std::vector<fs::path> paths = allModels();
        paths.push_back(marked.load()->path);
        for (const fs::path& path : paths) {
            const ModelPtr model = mustLoad(path);
            // External data gets another file's name.
            if (must(saveModel(model, scratchFile("copy.onnx"))).files.size() > 1)
                continue;
            QVERIFY2(readProto(scratchFile("copy.onnx")).SerializeAsString() ==
                         readProto(path).SerializeAsString(),
                     path.c_str());
        }
    }

    void weightsGoInsideOrOut() {
        const ModelPtr model = weighty().load();
        const auto saveAs = [](const ModelPtr& from, const std::string& name, const SaveOptions& options) {
            return must(saveModel(from, scratchFile(name), options)).files.size();
        };
        QCOMPARE(saveAs(model, "out.onnx", {.weights = WeightPlace::External}), 2U);
        const ModelPtr external = mustLoad(scratchFile("out.onnx"));
        QCOMPARE(saveAs(external, "again.onnx", {}), 2U);
        QCOMPARE(saveAs(external, "in.onnx", {.weights = WeightPlace::Inside}), 1U);
        QCOMPARE(saveAs(model, "large.onnx", {.weights = WeightPlace::Inside, .largestFile = 10'000}), 2U);
        QVERIFY(fs::file_size(scratchFile("large.onnx")) < 1000);
        QVERIFY(mentions(faultOf(saveModel(model, scratchFile("no.onnx"), {.largestFile = 100})),
                         "does not fit"));
        for (const char* name : {"out.onnx", "again.onnx", "in.onnx", "large.onnx"})
            QCOMPARE(weightsOf(*mustLoad(scratchFile(name))), weightsOf(*model));

        QVERIFY(mentions(faultOf(saveModel(external, scratchFile("out.onnx"))), "the model itself"));
        QVERIFY(mentions(faultOf(saveModel(external, scratchFile("out.onnx.data"))), "weights"));
    }

    void failedOrCancelledWritesLeaveEarlierFiles() {
        const fs::path folder = scratchFile("earlier");
        writeFile(folder / "m.onnx", "model");
        writeFile(folder / "m.onnx.data", "data");
        const ModelPtr model = weighty().load();
        const SaveOptions external{.weights = WeightPlace::External};
        const std::stop_source stop;
        stop.request_stop();
        QCOMPARE(saveModel(model, folder / "m.onnx", external, {stop.get_token(), {}}).error().kind,
                 Error::Kind::Cancelled);
        fs::resize_file(model->path, 100);
        QVERIFY(mentions(faultOf(saveModel(model, folder / "m.onnx", external)), "has changed"));
        {
            StagedFiles files;
            QVERIFY(files.add(folder / "m.onnx", "new") && files.add(folder / "other", "new"));
            QVERIFY(files.add(scratchFile("taken"), "new"));
            fs::create_directory(scratchFile("taken"));
            QVERIFY(!files.commit());
        }
        QCOMPARE(listingOf(folder), QStringList({"m.onnx", "m.onnx.data"}));
        QCOMPARE(readFile(folder / "m.onnx") + readFile(folder / "m.onnx.data"), "modeldata");
    }

    void onlyNewFaultsBlockTheWrite() {
        const ModelPtr sound = modelOf("a=Relu(x) y=Neg(a)").load();
        Blueprint broken{sound};
        broken.plans[mainGraphId].steps = {NodeId(1), NodeId(0)};
        QVERIFY(mentions(faultOf(saveModel(broken, scratchFile("broken.onnx"))), "checker"));
        QVERIFY(!fs::exists(scratchFile("broken.onnx")));
        const ModelPtr faulty = modelOf("y=RuntimesOwn(x)").load();
        QVERIFY(anyMentions(must(saveModel(faulty, scratchFile("faulty.onnx"))).warnings, "RuntimesOwn"));
    }

    void numbersAreEncodedInEveryType() {
        for (int number = 1; elementTypeFromOnnx(number) != ElementType::Unknown; ++number) {
            const ElementType type = elementTypeFromOnnx(number);
            for (std::uint64_t bits = 0;
                 elementBits(type) > 0 && elementBits(type) <= 16 && bits >> elementBits(type) == 0;
                 bits += type == ElementType::Bool && bits == 1 ? 255 : 1) {
                const Scalar element = decodeElement(type, bits);
                if (const auto* real = std::get_if<double>(&element); real == nullptr || !std::isnan(*real))
                    QCOMPARE(must(must(encodeTensor(type, {3}, {&element, 1})).read(2, 1)).front(), element);
            }
        }
        const auto half = [](double number) {
            return encodeTensor(ElementType::Float16, {}, std::vector<Scalar>{number})
                .map([](const Tensor& tensor) { return std::get<double>(tensor.read(0, 1)->front()); });
        };
        QCOMPARE(*half(2049), 2048.0);
        QCOMPARE(*half(2051), 2052.0);
        QVERIFY(!half(1e6) && !encodeTensor(ElementType::Int8, {}, std::vector<Scalar>{0.5}));
    }
};

OPSCOPE_TEST(ExtractTest, QCoreApplication)

} // namespace extract_test

#include "extract_test.moc"
