#include "core/edit/attributes.h"
#include "core/edit/edit.h"
#include "core/graph/encoding.h"
#include "core/io/save_model.h"
#include "core/measure/npy.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"
#include "tests/support/model_checks.h"
#include "tests/support/text_models.h"

namespace edits_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* branching = R"(main (float[2] x, bool c) => (float[2] y) <float[2] w = {1, 2}> {
    a = Relu(x)
    y = If(c) <then_branch = t () => (float[2] p) { p = Add(a, w) }, else_branch = e () => (float[2] q) { q = Neg(a) }>
})";

/// Through a file, and so through the checker.
ModelPtr edited(const ModelPtr& model, const Edit& edit) {
    static int count = 0;
    const fs::path path = scratchFile(std::to_string(++count) + ".onnx");
    must(saveModel(must(applyEdit(model, edit)).model(), path));
    return mustLoad(path);
}

std::string refusalOf(const ModelPtr& model, const Edit& edit) {
    return faultOf(applyEdit(model, edit));
}

std::string storedType(const Model& model, std::string_view name) {
    return typeText(model.inference->declared.at(valueNamed(model, name).id));
}

SetSizes typing(const char* input, const char* type) {
    return {.inputs = {{input, must(parseValueType(type))}}};
}

/// The target of a Reshape of x, once x has another type; or the error.
std::string mendedTarget(const std::string& before, const std::string& target, const char* after) {
    const std::string rank = std::to_string(std::ranges::count(target, ',') + 1);
    const ModelPtr model = modelOfText("main (float[" + before + "] x) => (float[] y) <int64[" + rank +
                                       "] s = {" + target + "}> { y = Reshape(x, s) }");
    const Result<Edited> result = applyEdit(model, typing("x", after));
    const Model* made = result ? result->model().get() : nullptr;
    return made != nullptr ? elementsText(*(*made)[made->nodes.back().inputs.at(1)].tensor, 8).value()
                           : result.error().message;
}

fs::path npyOf(const Model& model, ElementType element, std::vector<std::int64_t> shape, Scalar fill) {
    const fs::path path = scratchFile("weight.npy");
    fs::remove(path);
    must(saveNpy(model, must(encodeTensor(element, std::move(shape), {&fill, 1})), path).map([] {
        return true;
    }));
    return path;
}

} // namespace

class EditsTest : public QObject {
    Q_OBJECT

private slots:
    void aValueIsRenamedInBodiesAndAnnotations() {
        ModelWriter writer = writerOfText(branching);
        onnx::TensorAnnotation& annotation = *writer.proto().mutable_graph()->add_quantization_annotation();
        annotation.set_tensor_name("a");
        annotation.add_quant_parameter_tensor_names()->set_value("w");
        const ModelPtr model = edited(edited(writer.load(), Rename{"a", "act"}), Rename{"w", "scale"});
        QVERIFY(model->warnings.empty());
        const onnx::GraphProto graph = readProto(model->path).graph();
        QCOMPARE(graph.node(1).attribute(0).g().node(0).input(0) +
                     graph.node(1).attribute(0).g().node(0).input(1),
                 "actscale");
        QCOMPARE(graph.quantization_annotation(0).tensor_name(), "act");
        QCOMPARE(graph.quantization_annotation(0).quant_parameter_tensor_names(0).value(), "scale");
    }

    void aFunctionsOwnValuesAreRenamed() {
        const ModelPtr model = mustLoad(modelPath("resnet_small_functions"));
        const Graph& function = model->graphs.at(1);
        ModelPtr renamed =
            edited(model, Rename{(*model)[function.inputs.at(0)].name, "in", {}, function.idPrefix});
        renamed = must(applyEdit(renamed,
                                 Rename{(*model)[function.outputs.at(0)].name, "out", {}, function.idPrefix}))
                      .model();
        QVERIFY(renamed->warnings.empty());
        QCOMPARE((*renamed)[renamed->graphs.at(1).inputs.at(0)].name +
                     (*renamed)[renamed->graphs.at(1).outputs.at(0)].name,
                 "inout");
    }

    void eitherOfTwoNodesWithOneNameIsRenamed() {
        const ModelPtr twins = mustLoad(modelPath("awkward/duplicate_node_names"));
        const auto namesAfter = [&](const char* id) {
            const ModelPtr model = edited(twins, Rename{id, "other"});
            return model->nodes.at(0).name + ' ' + model->nodes.at(1).name;
        };
        QCOMPARE(namesAfter("#0"), "other dense");
        QCOMPARE(namesAfter("#1"), "dense other");
    }

    void aNameThatIsTakenIsRefused() {
        const ModelPtr model = modelOfText(branching);
        QCOMPARE(refusalOf(model, Rename{"x", "a"}), "the name 'a' is taken by an output of Relu (node 0)");
        QCOMPARE(refusalOf(model, Rename{"a", "q"}),
                 "the name 'q' is taken by an output of Neg (node 1/else_branch/0)");
        QCOMPARE(refusalOf(model, Rename{"p", "w"}), "the name 'w' is taken by a weight");
        QCOMPARE(refusalOf(model, Rename{"p", "q"}), "");
        QCOMPARE(refusalOf(model, Rename{"x", ""}), "a name cannot be empty");
        QCOMPARE(refusalOf(edited(model, Rename{"#0", "first"}), Rename{"#1", "first"}),
                 "the name 'first' is taken by Relu 'first' (node 0)");
        QVERIFY(mentions(refusalOf(model, Rename{"xx", "z"}), "the nearest name is 'x'"));
    }

    void whatNoOutputNeedsGoes() {
        const ModelPtr model = modelOfText(branching);
        const Edited front = must(applyEdit(model, SetOutputs{{"a"}}));
        QCOMPARE(wiringOf(*front.model()), "a=Relu(x)");
        QCOMPARE(front.model()->values.size(), 2U);
        QCOMPARE(storedType(*front.model(), "a"), "float32 2");
        QVERIFY(anyMentions(front.warnings, "no output needs 'c'"));
        QCOMPARE(edited(model, SetOutputs{{"a"}, SetOutputs::Way::Add})->mainGraph().outputs.size(), 2U);
        QVERIFY(mentions(refusalOf(model, SetOutputs{{"p"}}), "lies in a body"));
        QCOMPARE(refusalOf(model, SetOutputs{{"y"}, SetOutputs::Way::Remove}), "a model needs an output");
    }

    void aBypassJoinsReadersToTheFirstInput() {
        const ModelPtr chain = modelOf("a=Relu(x) b=Neg(a) c=Neg(b) y=Add(c,a)").load();
        QCOMPARE(wiringOf(*edited(chain, Bypass{"find Neg"})), "a=Relu(x) y=Add(a,a)");
        QCOMPARE(wiringOf(*edited(chain, Bypass{"find Add"})), "a=Relu(x) b=Neg(a) y=Neg(b)");
        QCOMPARE(wiringOf(*edited(chain, Bypass{"find op"})), "y=Identity(x)");
        QVERIFY(edited(modelOfText(branching), Bypass{"find {Relu, Neg}"})->warnings.empty());
        QVERIFY(must(applyEdit(chain, Bypass{"find Elu"})).foundNothing);
    }

    void aBypassThatBreaksSomethingIsRefused() {
        const ModelPtr model =
            modelOfText(R"(main (int64[2] n, float[2] x) => (float[2] y, bool[2] m, double[2] z) {
            f = Cast<to = 1>(n)  s = Add(f, x)  y, m = Dropout(s)  z = Cast<to = 11>(x) })");
        QVERIFY(refusalOf(model, Bypass{"from id == '0' through none"})
                    .starts_with("Add (node 1) could not work"));
        QCOMPARE(refusalOf(model, Bypass{"find Dropout"}),
                 "Dropout (node 2) cannot go, for its output 'm' is needed too");
        QCOMPARE(refusalOf(model, Bypass{"from id == '3' through none"}),
                 "the output 'z' of Cast (node 3) would be float32, and not float64");
    }

    void storedShapesFollowAnEditAndAreNotKeptOnTrust() {
        const ModelPtr model =
            modelOfText(R"(main (float[2,3] x) => (float[3,2] y, float[3,2] z) <float[3,2] t> {
            t = Transpose(x)  y = Relu(t)  z = local.Opaque(t) })");
        const Edited result = must(applyEdit(model, Bypass{"find Transpose"}));
        QCOMPARE(storedType(*result.model(), "y"), "float32 2×3");
        QCOMPARE(storedType(*result.model(), "z"), "float32 ?×?");
        QVERIFY(anyMentions(result.warnings, "the output 'y' is now float32 2×3, and was float32 3×2"));
        QCOMPARE(storedType(*edited(model, SetAttribute{"find Transpose", "perm", "(0, 1)"}), "y"),
                 "float32 2×3");
        QCOMPARE(storedType(*edited(model, SetAttribute{"find Transpose", "perm", "1 0"}), "z"),
                 "float32 3×2");
    }

    void anAttributeIsCheckedAgainstTheSchema() {
        const ModelPtr model = modelOfText(R"(main (float[1,2,4,4] x) => (float[1,2,4,4] y) {
            p = MaxPool<kernel_shape = [1, 1]>(x)  l = LeakyRelu(p)  c = Cast<to = 1>(l)  y = Softmax(c) })");
        const auto valueAfter = [&](const SetAttribute& edit, std::size_t node) {
            const std::vector<SettableAttribute> attributes =
                settableAttributes(*edited(model, edit), NodeId(node));
            return std::ranges::find(attributes, edit.name, &SettableAttribute::name)->value;
        };
        QCOMPARE(valueAfter({"find LeakyRelu(MaxPool)", "alpha", "0.2"}, 1), "0.2");
        QCOMPARE(valueAfter({"find LeakyRelu", "alpha", "2"}, 1), "2");
        QCOMPARE(valueAfter({"find Cast", "to", "float16"}, 2), "float16");
        QCOMPARE(valueAfter({"find MaxPool", "auto_pad", "'VALID'"}, 0), "VALID");
        QCOMPARE(refusalOf(model, SetAttribute{"find Softmax", "axis", "0.5"}),
                 "'axis' of Softmax (node 3) takes a whole number, and not '0.5'");
        QCOMPARE(refusalOf(model, SetAttribute{"find Softmax", "axes", "1"}),
                 "Softmax (node 3) has no attribute 'axes'; it has 'axis'");
        for (const SetAttribute& edit : {SetAttribute{"find Softmax", "axis", "7"},
                                         {"find MaxPool", "kernel_shape", "None"},
                                         {"find MaxPool", "strides", "[0, 1]"},
                                         {"find MaxPool", "auto_pad", "SAME"},
                                         {"find Cast", "to", "int64"}})
            QVERIFY2(mentions(refusalOf(model, edit), "could not work"), describeEdit(edit).c_str());
    }

    void aWeightIsReplacedOnlyByItsLike() {
        const ModelPtr model = modelOfText(R"(main (float[2] x) => (float[2] y) <float[2] w = {1, 2}> {
            k = Constant<value_floats = [3.0, 4.0]>()  a = Add(x, w)  y = Mul(a, k) })");
        for (const char* name : {"w", "k"})
            QCOMPARE(elementsText(
                         *valueNamed(*edited(model, ReplaceWeight{name, npyOf(*model, ElementType::Float32,
                                                                              {2}, 0.5)}),
                                     name)
                              .tensor,
                         8),
                     "[0.5, 0.5]");
        const fs::path wider = npyOf(*model, ElementType::Float64, {2}, 0.5);
        QCOMPARE(refusalOf(model, ReplaceWeight{"w", wider}),
                 "'w' is float32[2], but " + wider.string() + " holds float64[2]");
        QVERIFY(refusalOf(model, ReplaceWeight{"w", npyOf(*model, ElementType::Float32, {1, 2}, 0.5)})
                    .ends_with("holds float32[1,2]"));
        QCOMPARE(refusalOf(model, ReplaceWeight{"a", wider}),
                 "'a' is no constant, but the output of Add (node 1)");
    }

    void aLargeWeightStaysOnDiskAndInItsPlace() {
        constexpr std::int64_t count = 5'000'000;
        ModelWriter writer = modelOf("y=Relu(x)");
        must(saveModel(writer.weight("w", {count}, std::vector<float>(count)).load(),
                       scratchFile("outside.onnx"), {.weights = WeightPlace::External}));
        const ModelPtr model = mustLoad(scratchFile("outside.onnx"));
        const Edited result =
            must(applyEdit(model, ReplaceWeight{"w", npyOf(*model, ElementType::Float32, {count}, 3.0)}));
        const ModelPtr written = edited(result.model(), Rename{"w", "v"});
        QVERIFY(fs::file_size(written->path) < 1000);
        QCOMPARE(asReal(must(valueNamed(*written, "v").tensor->read(count - 1, 1)).at(0)), 3.0);

        npyOf(*model, ElementType::Float32, {1}, 0.0);
        QVERIFY(mentions(faultOf(saveModel(result.model(), scratchFile("later.onnx"))),
                         "weight.npy has changed"));
    }

    void sizesAreFixedAndFreed() {
        ModelWriter writer = writerOfText("main (float[N,3] x, float[N,3] z) => (float[N,3] y) <float[N,3] "
                                          "a> { a = Add(x, z)  y = Relu(a) }");
        writer.proto()
            .mutable_graph()
            ->mutable_input(0)
            ->mutable_type()
            ->mutable_tensor_type()
            ->mutable_shape()
            ->mutable_dim(0)
            ->set_denotation("DATA_BATCH");
        const ModelPtr fixed = edited(writer.load(), SetSizes{{{"N", 4}}});
        for (const char* name : {"x", "z", "a", "y"})
            QCOMPARE(storedType(*fixed, name), "float32 4×3");
        QCOMPARE(readProto(fixed->path).graph().input(0).type().tensor_type().shape().dim(0).denotation(),
                 "DATA_BATCH");
        QVERIFY(mentions(refusalOf(fixed, typing("x", "float32[rows,3]")),
                         "Add (node 0) works only at the old size"));
        QVERIFY(mentions(refusalOf(fixed, typing("x", "float16[4,3]")), "Add (node 0) could not work"));
        SetSizes both = typing("x", "float32[rows,3]");
        both.inputs["z"] = both.inputs["x"];
        QCOMPARE(storedType(*must(applyEdit(fixed, both)).model(), "y"), "float32 rows×3");
    }

    void aTargetThatHoldsTheOldBatchIsMendedOrNamed() {
        QCOMPARE(mendedTarget("1,8,2,2", "1, 32", "float32[4,8,2,2]"), "[4, 32]");
        QCOMPARE(mendedTarget("1,8,2,2", "1, 32", "float32[N,8,2,2]"), "[0, 32]");
        QCOMPARE(mendedTarget("1,8,2,2", "1, -1", "float32[N,8,2,2]"), "[0, -1]");
        QCOMPARE(mendedTarget("1,8,2,2", "-1, 32", "float32[N,8,2,2]"), "[-1, 32]");
        QCOMPARE(mendedTarget("1,8,6", "8, 6", "float32[N,8,6]"), "[-1, 6]");
        QCOMPARE(mendedTarget("1,8", "1, 1, 1, 8", "float32[3,8]"), "[3, 1, 1, 8]");
        QCOMPARE(mendedTarget("8,1,6", "8, 1, 2, 3", "float32[8,5,6]"), "[8, 5, 2, 3]");
        QCOMPARE(mendedTarget("2,8,6", "2, -1, 2, 3", "float32[N,8,6]"), "[0, -1, 2, 3]");
        QCOMPARE(mendedTarget("1,S,6", "1, -1, 2, 3", "float32[N,S,6]"), "[0, -1, 2, 3]");
        QCOMPARE(mendedTarget("8,1,6", "8, 6", "float32[8,N,6]"),
                 "Reshape (node 0) has the old size in its target [8, 6], and it is not clear which of its "
                 "sizes has to follow");
        QVERIFY(mentions(mendedTarget("1,4,2,2", "4, 4", "float32[N,4,H,2]"),
                         "several of its sizes would be free"));
    }

    void onlyWhatTheSizesDecideIsFolded() {
        const ModelPtr model = modelOfText(
            R"(main (float[N,6] x) => (float[] y, int64 width) <int64 one = {1}, int64[1] back = {-1}> {
            s = Shape(x)  width = Gather(s, one)  t = Concat<axis = 0>(s, back)  y = Reshape(x, t) })");
        QCOMPARE(wiringOf(*edited(model, FoldShapes())),
                 "s=Shape(x) width=Constant() t=Concat(s,back) y=Reshape(x,t)");
        const ModelPtr folded = edited(must(applyEdit(model, SetSizes{{{"N", 2}}})).model(), FoldShapes());
        QCOMPARE(wiringOf(*folded), "width=Constant() t=Constant() y=Reshape(x,t)");
        QCOMPARE(elementsText(*valueNamed(*folded, "t").tensor, 8), "[2, 6, -1]");
    }

    void aSizeThatMayBeZeroDecidesNothing() {
        const ModelPtr model = modelOfText(
            R"(main (float[past] x) => (bool[1] y) <int64[1] zero = {0}> { s = Shape(x)  y = Greater(s, zero) })");
        QCOMPARE(wiringOf(*edited(model, FoldShapes())), "s=Shape(x) y=Greater(s,zero)");
    }

    void trainingInfoIsNotLeftBehind() {
        ModelWriter writer = modelOf("a=Relu(x) y=Neg(a)", {"y"}, 13);
        writer.proto().add_training_info()->mutable_algorithm()->add_output()->set_name("a");
        QCOMPARE(refusalOf(writer.load(), Rename{"a", "b"}), "the model's training info uses the name 'a'");
        QVERIFY(mentions(refusalOf(writer.load(), ConvertOpset{14}), "training info"));
    }

    void oneCallOrAllAreInlined() {
        const ModelPtr model = mustLoad(modelPath("resnet_small_functions"));
        const auto calls = [](const Model& of) {
            return std::ranges::count_if(of.nodes, [](const Node& node) { return bool(node.op->function); });
        };
        const Node& call =
            *std::ranges::find_if(model->nodes, [](const Node& node) { return bool(node.op->function); });
        QCOMPARE(
            calls(*edited(model, InlineCalls{"from id == '" + model->idText(call.id) + "' through none"})),
            calls(*model) - 1);
        const ModelPtr flat = edited(model, InlineCalls());
        QCOMPARE(flat->graphs.size(), 1U);
        QCOMPARE(countOf(*flat, "Add"), calls(*model));
    }
};

OPSCOPE_TEST(EditsTest, NoApplication)

} // namespace edits_test

#include "edits_test.moc"
