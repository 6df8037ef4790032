#include "core/check/model_check.h"
#include "core/edit/steps_file.h"
#include "core/graph/display.h"
#include "core/io/save_model.h"
#include "core/operations/edit_model.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"
#include "tests/support/random_edits.h"

namespace steps_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

std::string bytesOf(const ModelPtr& model) {
    must(saveModel(model, scratchFile("stepped.onnx")));
    return readFile(scratchFile("stepped.onnx"));
}

/// All that a model says of its nodes and values.
std::string accountOf(const Model& model) {
    std::string account;
    const auto list = [&](const auto& ids) {
        for (const auto id : ids)
            account += std::to_string(id.index) + ',';
    };
    for (const Node& node : model.nodes) {
        account += model.mention(node.id) + node.scope + std::to_string(node.op->index);
        list(node.inputs);
        list(node.outputs);
        list(model.consumers[node.id.index]);
    }
    for (const Value& value : model.values) {
        account += value.name + typeText(value.type) + std::to_string(value.producer.index) +
                   std::to_string(static_cast<int>(value.typeSource));
        for (const bool flag :
             {value.isConstant, value.isOverridable, value.isGraphInput, value.isGraphOutput})
            account += flag ? '1' : '0';
    }
    list(model.mainGraph().inputs);
    list(model.mainGraph().outputs);
    return account;
}

} // namespace

class StepsTest : public QObject {
    Q_OBJECT

private slots:
    void randomStepsAreValidAndReplayToTheSameBytes_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"resnet_small_functions", "resnet_small", "bert", "awkward/if_outer_scope",
              "awkward/unnamed_nodes", "awkward/initializer_as_input", "awkward/duplicate_node_names"})
            QTest::newRow(name) << name;
    }

    void randomStepsAreValidAndReplayToTheSameBytes() {
        QFETCH(const QString, name);
        const fs::path path = modelPath(name.toStdString());
        const ModelPtr source = mustLoad(path);
        const std::string before = bytesOf(source);
        const unsigned seeds =
            qEnvironmentVariableIsSet("OPSCOPE_EDIT_SEEDS") ? qgetenv("OPSCOPE_EDIT_SEEDS").toUInt() : 4;
        std::set<std::size_t> kinds;
        for (unsigned seed = 0; seed < seeds; ++seed) {
            std::mt19937 random(seed);
            EditedModel edited{source};
            for (int step = 0; step < 14; ++step) {
                const Edit edit = randomEdit(*edited.model(), random);
                EditOutcome outcome = editModel(edited, {&edit, 1});
                if (!outcome.result)
                    continue;
                edited = std::move(*outcome.result);
                kinds.insert(edit.index());
                const std::optional<std::string> complaint = must(checkerComplaint(bytesOf(edited.model())));
                QVERIFY2(accountOf(*mustLoad(scratchFile("stepped.onnx"))) == accountOf(*edited.model()),
                         describeEdit(edit).c_str());
                QVERIFY2(!complaint, (describeEdit(edit) + ": " + complaint.value_or("")).c_str());
                QVERIFY2(std::ranges::count(edited.model()->inference->faults, ShapeFault::Kind::WrongType,
                                            &ShapeFault::kind) == 0,
                         describeEdit(edit).c_str());
            }
            QVERIFY(saveStepsFile(edited.edits(), scratchFile("random.opsteps")));
            const EditedModel again =
                must(editModel({mustLoad(path)}, must(readStepsFile(scratchFile("random.opsteps")))).result);
            QVERIFY(bytesOf(again.model()) == bytesOf(edited.model()));
            QVERIFY(bytesOf(edited.correspondence().reversed().after()) == before);
        }
        QVERIFY(kinds.size() >= 5);
    }

    void aFileOfVersion1OpensWhole() {
        const fs::path path = sourceFile("tests/data/version_1.opsteps");
        const std::vector<Edit> edits = must(readStepsFile(path));
        QStringList texts;
        for (const Edit& edit : must(decodeSteps(encodeSteps(edits))))
            texts << QString::fromStdString(describeEdit(edit));
        QCOMPARE(texts,
                 QStringList({"Set batch = 2, x = float32[2,4]", "Fold the shape arithmetic",
                              "Rename 'act' to '\\xffa'", "Add the output 'act'", "Bypass find Sigmoid",
                              "Set alpha = 0.5 on find Elu", "Replace 'w' by w.npy", "Softer at 'r'",
                              "Convert to opset 16", "Inline find Block"}));
        const auto rename = std::get<Rename>(must(decodeSteps(encodeSteps(edits))).at(2));
        QVERIFY(rename.subject == Rename::Subject::Value && rename.graph == "");
        const auto& weight = std::get<ReplaceWeight>(edits.at(6));
        QVERIFY(weight.file == path.parent_path() / "weights/w.npy" && weight.graph == "1/then_branch/");
        const RewriteOptions options =
            std::get<ApplyRule>(must(decodeSteps(encodeSteps(edits))).at(7)).options;
        QVERIFY(options.once && options.mostPasses == 7 && options.freezesInputs);
    }

    void aFileThatCannotBeReadSaysWhy() {
        const auto faultIn = [](const std::string& steps, int version = 1) {
            return faultOf(decodeSteps(R"({"format": "opscope-steps", "version": )" +
                                       std::to_string(version) + R"(, "steps": [)" + steps + "]}"));
        };
        QCOMPARE(faultIn(R"({"step": "inline"})"), "");
        QVERIFY(mentions(faultIn("", 2), "has version 2"));
        QVERIFY(mentions(faultIn(R"({"step": "inline"}, 3)"), "step 2: its \"step\" is none of"));
        QCOMPARE(faultIn(R"({"step": "rename", "from": "a"})"), "step 1: it lacks \"to\"");
        QCOMPARE(faultIn(R"({"step": "inline", "qeury": "find F"})"),
                 "step 1: it has the unknown key \"qeury\"");
        QVERIFY(mentions(faultIn(R"({"step": "opset", "version": 1.5})"), "\"version\" cannot be read"));
        QVERIFY(mentions(faultIn(std::string(100'000, '[')), "nested too deeply"));
        QVERIFY(mentions(faultOf(decodeSteps("[]")), "no steps file"));
    }

    void aStepThatNoLongerAppliesIsNamed() {
        const ModelPtr model = modelOf("a=Relu(x) b=Relu(a) y=Neg(b)").load();
        const Edited edited =
            must(applyEdit(model, ApplyRule{"find Relu($a) replace Elu($a)", {.only = NodeId(1)}}));
        const std::array<Edit, 2> steps{Rename{"y", "out"}, edited.edit};

        const ModelPtr longer = modelOf("n=Relu(x) a=Relu(n) b=Relu(a) y=Neg(b)").load();
        QCOMPARE(wiringOf(*must(editModel({longer}, steps).result).model()),
                 "n=Relu(x) a=Relu(n) b=Elu(a) out=Neg(b)");
        const EditOutcome outcome = editModel({modelOf("a=Relu(x) c=Relu(a) y=Neg(c)").load()}, steps);
        QVERIFY(outcome.foundNothing);
        QCOMPARE(faultOf(outcome.result),
                 "step 2 (Rewrite find Relu($a) replace Elu($a) at 'b'): it finds nothing to change");
    }
};

OPSCOPE_TEST(StepsTest, NoApplication)

} // namespace steps_test

#include "steps_test.moc"
