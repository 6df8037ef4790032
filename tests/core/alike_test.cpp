#include "core/report/alike.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"
#include "tests/support/text_models.h"

namespace alike_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

ModelPtr modelWith(const std::string& nodes) {
    return modelOfText("g (float[4] x) => (float[4] y) {" + nodes + "\ny = Identity(x) }");
}

std::string gathered(const ModelPtr& model, std::string_view query) {
    const Answer answer = Answer::run(*model, mustParse(query)).value();
    if (answer.walk() == nullptr)
        return alikeText(gatherMatches(answer).value());
    return alikeText(
        gatherPaths(*model, listPaths(PathIndex::build(*answer.walk()).value()).value()).value());
}

} // namespace

class AlikeTest : public QObject {
    Q_OBJECT

private slots:
    void theOddOneIsNamed() {
        const ModelPtr model = modelWith(R"(
            a1 = Abs(x)  a2 = Relu(a1)
            b1 = Abs(x)  b2 = Cast<to = 1>(b1)  b3 = Relu(b2)
            c1 = Abs(x)  c2 = Relu(c1)
            d1 = Neg(x)  d2 = Relu(d1))");
        QCOMPARE(gathered(model, "find Relu(Cast?(Abs))"), "2 alike, 1 with a Cast (#2)");
        QCOMPARE(gathered(model, "from Abs to Relu"), "2 alike, 1 with a Cast (#2)");
        QCOMPARE(gathered(model, "find Relu({Abs, Neg})"), "2 alike, 1 with a Neg instead of an Abs (#3)");
        QCOMPARE(gathered(model, "find Relu(Abs)"), "all 2 alike");
        QCOMPARE(gathered(model, "find Relu(Neg)"), "");
        QCOMPARE(gathered(model, "find Relu(Cast(Abs) | Neg)"),
                 "1 like #1, 1 with a Neg instead of an Abs and a Cast (#2)");
    }

    void orderCountsOnlyWhereItChangesTheResult() {
        const auto thrice = [](const std::string& type) {
            return modelWith("a1 = Abs(x) a2 = Neg(x) a3 = " + type + "(a1, a2) " +
                             "b2 = Neg(x) b1 = Abs(x) b3 = " + type + "(b1, b2) " +
                             "c1 = Abs(x) c2 = Neg(x) c3 = " + type + "(c2, c1)");
        };
        QCOMPARE(gathered(thrice("Add"), "find Add(op, op)"), "all 3 alike");
        QCOMPARE(gathered(thrice("Sub"), "find Sub(op, op)"), "2 alike, 1 wired differently (#3)");
    }

    void sharingCounts() {
        const ModelPtr model = modelWith(R"(
            a1 = Abs(x)  a2 = Abs(x)  a3 = Sum(a1, a1, a2, a2)
            b1 = Abs(x)  b2 = Abs(x)  b3 = Sum(b1, b1, b1, b2))");
        QCOMPARE(gathered(model, "find Sum(Abs, Abs, Abs, Abs)"), "1 like #1, 1 wired differently (#2)");
    }

    void chainsDifferByTheirCells() {
        const ModelPtr model = modelWith("a = Abs(x) b = Abs(a)  c = Abs(x) d = Abs(c)  e = Abs(x)");
        QCOMPARE(gathered(model, "repeat Abs($r) next $r min 1"), "2 alike, 1 with 1 cell instead of 2 (#3)");
    }

    void pathsAreComparedOnlyIfAllCanBe() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        const Walk walk = mustWalk(*model, "from name == '/conv1/Conv' to Gemm");
        const ListedPaths listed = listPaths(PathIndex::build(walk).value()).value();
        QVERIFY(!listed.areAll && !listed.paths.empty());
        QVERIFY(gatherPaths(*model, listed).value().empty());
    }

    void gatheringCanBeCancelled() {
        const ModelPtr model = modelWith("a = Abs(x)");
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(gatherMatches(Answer::run(*model, mustParse("find Abs")).value(), {stop.get_token()})
                    .error()
                    .kind == Error::Kind::Cancelled);
    }
};

OPSCOPE_TEST(AlikeTest, NoApplication)

} // namespace alike_test

#include "alike_test.moc"
