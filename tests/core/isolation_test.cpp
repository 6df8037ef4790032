#include "core/check/diagnosis.h"
#include "core/infer/node_probe.h"
#include "core/io/load_model.h"
#include "core/measure/costs.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/made_models.h"
#include "tests/support/model_checks.h"
#include "tests/support/model_writer.h"

#include <onnx/onnx_pb.h>

#include <future>

namespace isolation_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

/// While it lives, workers are looked for in one of the test's own folders.
struct ChosenWorkerFolder {
    explicit ChosenWorkerFolder(const std::string& name) {
        qputenv("OPSCOPE_WORKER_DIR", scratchName(name).toUtf8());
    }
    ~ChosenWorkerFolder() { qunsetenv("OPSCOPE_WORKER_DIR"); }
};

void setInts(onnx::NodeProto& node, const std::string& name, const std::vector<std::int64_t>& numbers) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(onnx::AttributeProto::INTS);
    attribute.mutable_ints()->Add(numbers.begin(), numbers.end());
}

} // namespace

class IsolationTest : public QObject {
    Q_OBJECT

private slots:
    void withoutAWorkerLoadingSaysWhereItWasLookedFor() {
        writeFile(scratchFile("text.onnxtxt"), "g (float[2] x) => (float[2] y) { y = Neg (x) }");
        const ChosenWorkerFolder folder("empty");
        const Error error = loadModel(scratchFile("text.onnxtxt")).error();
        QVERIFY(error.kind == Error::Kind::Failed);
        QVERIFY(mentions(error.message, "opscope-onnx was not found"));
        QVERIFY(mentions(error.message, scratchFile("empty").string()));
    }

    void onlyAVerdictIsRemembered() {
        const ModelPtr model = modelOf("y=Add(x)").load();
        NodeProbe probe(*model);
        const auto outcomeWithoutWorker = [&] {
            const ChosenWorkerFolder folder("empty");
            return probe.check(model->nodes[0], 13).error().kind;
        };
        QVERIFY(outcomeWithoutWorker() == Error::Kind::Unanswered);
        QVERIFY(probe.check(model->nodes[0], 13).error().kind == Error::Kind::Failed);
        QVERIFY(outcomeWithoutWorker() == Error::Kind::Failed);
    }

    void aModelWithoutAVerdictIsNotCalledInvalid() {
        const ModelPtr model = modelOf("y=Neg(x)").load();
        const ChosenWorkerFolder folder("empty");
        const Diagnosis diagnosis = examine(*model).value();
        QVERIFY(!diagnosis.hasVerdict);
        QCOMPARE(diagnosis.problems.size(), 2U);
        QCOMPARE(std::ranges::count(diagnosis.problems, "unchecked", &Problem::code), 2);
    }

    void onlyAnOperatorWithoutARuleNeedsTheWorker() {
        const ChosenWorkerFolder folder("empty");
        QVERIFY(mustLoad(modelPath("resnet_small"))->warnings.empty());
        const ModelPtr model = modelOf("a=Relu(x) b=StringNormalizer(a) y=Neg(a)").load();
        QVERIFY(mentions(model->inferenceCutShort, "opscope-onnx was not found"));
        QCOMPARE(typeNamed(*model, "y"), "float32 4");
    }

    void threadsLoadAtOnce() {
        const ModelPtr alone = mustLoad(modelPath("resnet_small"));
        std::vector<std::future<ModelPtr>> threads;
        while (threads.size() < 6)
            threads.push_back(std::async(std::launch::async, mustLoad, modelPath("resnet_small")));
        for (std::future<ModelPtr>& thread : threads) {
            const ModelPtr model = thread.get();
            QVERIFY(std::ranges::equal(model->values, alone->values, {}, &Value::type, &Value::type));
        }
    }

    void aDamagedNodeSpoilsNoOther_data() {
        QTest::addColumn<std::vector<std::int64_t>>("strides");
        QTest::addColumn<std::vector<std::int64_t>>("weightShape");
        using Sizes = std::vector<std::int64_t>;
        QTest::newRow("a stride of zero") << Sizes{0, 0} << Sizes{1, 1, 1, 1};
        QTest::newRow("a weight of too high a rank") << Sizes{1, 1} << Sizes(4000, 1);
    }

    void aDamagedNodeSpoilsNoOther() {
        QFETCH(const std::vector<std::int64_t>, strides);
        QFETCH(const std::vector<std::int64_t>, weightShape);
        ModelWriter writer;
        writer.input("x", {1, 1, 8, 8}).input("w", weightShape).output("y");
        writer.node("Relu", {"x"}, {"before"});
        for (const char* output : {"first", "second"})
            setInts(writer.node("Conv", {"x", "w"}, {output}), "strides", strides);
        writer.node("Neg", {"before"}, {"y"});
        const ModelPtr model = writer.load();
        QCOMPARE(typeNamed(*model, "y"), "float32 1×1×8×8");
        QVERIFY(warnsOf(*model, "Conv"));
        QCOMPARE(costsOf(model).value().runs.size(), 4U);
        QVERIFY(std::ranges::count(examine(*model).value().problems, NodeId(1), &Problem::node) > 0);
    }

    void functionsThatMultiplyTheirCallsAreNotFollowed() {
        ModelWriter writer;
        writer.input("x").output("y").node("F0", {"x"}, {"y"}).set_domain("local");
        for (int level = 0; level < 60; ++level) {
            onnx::FunctionProto& function = *writer.proto().add_functions();
            function.set_name("F" + std::to_string(level));
            function.set_domain("local");
            function.add_input("x");
            function.add_output("y");
            for (const auto& [from, to] : {std::pair("x", "t"), {"t", "y"}}) {
                onnx::NodeProto& call = *function.add_node();
                call.set_op_type("F" + std::to_string(level + 1));
                call.set_domain("local");
                call.add_input(from);
                call.add_output(to);
            }
        }
        QVERIFY(warnsOf(*writer.load(), "too many calls"));
    }
};

OPSCOPE_TEST(IsolationTest, QCoreApplication)

} // namespace isolation_test

#include "isolation_test.moc"
