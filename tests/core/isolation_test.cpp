#include "core/check/diagnosis.h"
#include "core/measure/costs.h"
#include "core/platform/isolated_function.h"
#include "tests/support/model_checks.h"
#include "tests/support/model_writer.h"

#include <QTest>
#include <onnx/onnx_pb.h>

#include <csignal>
#include <thread>

#include <unistd.h>

using namespace opscope;
using namespace opscope::testing;
using namespace std::chrono_literals;

namespace {

Result<std::string> obey(const std::string& order, IsolatedFunction::Steps& steps) {
    steps += 3;
    if (order == "crash")
        std::raise(SIGSEGV);
    if (order == "hang")
        std::this_thread::sleep_for(600s);
    if (order == "throw")
        throw std::runtime_error("thrown");
    if (order == "refuse")
        return failure("refused");
    if (order == "devour")
        return std::string(std::size_t{1} << 30U, 'x');
    return order == "pid" ? std::to_string(getpid()) : order;
}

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
    void answersAndErrorsComeBack() {
        IsolatedFunction function("the servant", obey, {});
        const std::string large(std::size_t{3} << 20U, 'q');
        QVERIFY(function.call(large).value() == large);
        QCOMPARE(function.call("throw").error().message, "thrown");
        QCOMPARE(function.call("refuse").error().message, "refused");
        QVERIFY(!function.crashedAt());
    }

    void aCrashIsAnErrorAndTheNextCallWorks() {
        IsolatedFunction function("the servant", obey, {});
        QVERIFY(function.call("crash").error().message.starts_with("the servant crashed"));
        QCOMPARE(function.crashedAt().value(), 3U);
        QCOMPARE(function.call("again").value(), "again");
    }

    void aHangEndsOrIsCancelled() {
        QCOMPARE(IsolatedFunction("it", obey, {.forOneStep = 100ms}).call("hang").error().message,
                 "it did not finish");
        IsolatedFunction patient("it", obey, {.forOneStep = 600s});
        const int process = std::stoi(patient.call("pid").value());
        QVERIFY(patient.call("hang", [](std::uint64_t steps) { return steps == 0; }).error().kind ==
                Error::Kind::Cancelled);
        QCOMPARE(::kill(process, 0), -1);
    }

    void greedIsAnError() {
        IsolatedFunction frugal("it", obey, {.bytes = 100U << 20U});
        QCOMPARE(frugal.call("modest").value(), "modest");
        const Error error = frugal.call("devour").error();
        QCOMPARE(error.message, "it ran out of memory");
        QVERIFY(error.kind == Error::Kind::Unanswered);
    }

    void theTrailOutlastsAHang() {
        IsolatedFunction function("it",
                                  [&](const std::string& order, IsolatedFunction::Steps& steps) {
                                      for (const char* piece :
                                           {"found ", "so far", ", and more than there is room for"})
                                          function.addToTrail(piece);
                                      return obey(order, steps);
                                  },
                                  {.forOneStep = 1s, .trailBytes = 16});
        QVERIFY(function.call("hang").error().kind == Error::Kind::Unanswered);
        QCOMPARE(function.trail(), "found so far");
    }

    void aNodeThatCrashesInferenceSpoilsNoOther_data() {
        QTest::addColumn<std::vector<std::int64_t>>("strides");
        QTest::addColumn<std::vector<std::int64_t>>("weightShape");
        using Sizes = std::vector<std::int64_t>;
        QTest::newRow("a stride of zero") << Sizes{0, 0} << Sizes{1, 1, 1, 1};
        QTest::newRow("a weight of too high a rank") << Sizes{1, 1} << Sizes(4000, 1);
    }

    void aNodeThatCrashesInferenceSpoilsNoOther() {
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

QTEST_GUILESS_MAIN(IsolationTest)
#include "isolation_test.moc"
