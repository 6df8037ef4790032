#include "core/compose/completion.h"
#include "core/compose/draft.h"
#include "core/compose/type_warnings.h"
#include "core/match/answer.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "tests/runner/runner.h"
#include "tests/support/queries.h"
#include "tests/support/text_models.h"

namespace names_test {

using namespace opscope;
using namespace opscope::testing;

class NamesTest : public QObject {
    Q_OBJECT

    /// Also after printing and after a pass through the form.
    QString found(const std::string& text) const {
        const Query query = mustParse(text);
        const auto nodesOf = [&](const Query& asked) {
            return idsOf(*model_, must(Answer::run(*model_, asked)).nodes());
        };
        QString nodes = nodesOf(query);
        const std::string printed = printQuery(query);
        if (nodesOf(mustParse(printed)) != nodes || printQuery(mustParse(printed)) != printed)
            return QString::fromStdString("printing changed it: " + printed);
        if (query.kind() == QueryKind::Walk && nodesOf(mustParse(queryText(draftOf(query)))) != nodes)
            return QString::fromStdString("the form changed it: " + queryText(draftOf(query)));
        return nodes;
    }

    ModelPtr model_;

private slots:
    void initTestCase() {
        model_ = modelOfText("g (float[1,2,4,4] image) => (float[1,32] out) <float[2,2,1,1] w = {1,2,3,4}> {"
                             " c = Conv(image, w)"                // 0
                             " two = Constant<value=float {2}>()" // 1
                             " m = Mul(c, two)"                   // 2
                             " r = Relu(m)"                       // 3
                             " s = Shape(r)"                      // 4
                             " t = Reshape(r, s)"                 // 5
                             " k = Clip(t, , two)"                // 6
                             " out = Flatten(k) }");              // 7
    }

    void answers_data() {
        QTest::addColumn<QString>("nodes");
        const std::vector<std::pair<const char*, const char*>> cases{
            {"let heavy = {'Conv', 'Mul'} from type in heavy through none", "0 2"},
            {"let heavy = {'Conv'} | {'Mul'} from heavy through none", "0 2"},
            {"let stops = 'Relu' let passes = lambda a, b: b.type != stops from Conv through passes", "0 2"},
            {"let read = fan_out > 1 from any through none to read", "2 3"},
            {"let rank = lambda v: v.rank from rank(outputs[0]) == 2 through none", "7"},
            {"let body = (from Conv to Reshape) from x in body and Relu through none", "3"},
            {"let body = (from Conv to Relu) let rest = (from x not in body through none) from rest and "
             "is_passive "
             "through none",
             "5 7"},
            {"let a = (let kind = 'Conv' from kind through none) let kind = 'Relu' from a or kind through "
             "none",
             "0 3"},
            {"let pair = (find Relu(Mul)) from len(pair) == 2 and pair through none", "2 3"},
            {"let heavy = {'Conv', 'Mul'} find Relu(heavy(...))", "2 3"},
            // A name hides a field and a type, which are then written in full.
            {"let type = 'Relu' from x.type == type through none", "3"},
            {"let Conv = Relu from Conv or `Conv` through none", "0 3"},
            // An argument is not taken for the variable of the same name.
            {"let reads = lambda node: any(v.source_op == node for v in "
             "node.outputs[0].dest_ops[0].inputs[1:]) "
             "from any(reads(v) for v in outputs[0].dest_ops) through none",
             "3"},
            {"from lambda op: any(x.is_parameter for x in op.inputs) through none", "0"},
            {"from (fan_out == 2 if Relu else Conv) through none", "0 3"},
            {"from all(v.is_constant for v in inputs[1:]) and num_of_input == 2 through none", "0 2"},
            {"from sum(len(v.dest_ops) for v in outputs) == 2 through none", "1 3"},
            {"from len([o for v in outputs for o in v.dest_ops if o.is_passive]) == 1 through none", "3 4 6"},
            {"from len({v.dtype for v in inputs}) == 2 through none", "5"},
            {"from {o.type for o in outputs[0].dest_ops} == {'Reshape', 'Shape'} through none", "3"},
            {"from {o.type for o in outputs[0].dest_ops} < {'Mul', 'Relu'} through none", "0 2 7"},
            {"from max(outputs[0].shape) == 32 or min(fan_in, fan_out, 9) == 9 through none", "7"},
            // An empty input makes `any` unknown only where no other item decides it.
            {"from Clip and any(v.is_constant for v in inputs) through none", "6"},
            {"from Clip and not known(any(v.is_parameter for v in inputs)) through none", "6"},
            {"from num_of_parameter == 1 and parameters[0].name == 'w' through none", "0"},
            {"from is_linear_activation through none", "3 6"},
            {"from is_elementwise and not is_activation through none", "2"},
            {"from is_shape_arithmetic through none", "4"},
            {"from Relu through carries_data", "3 5 6 7"},
            {"from Reshape through carries_data up", "0 1 2 3 5"},
            {"from Conv[attr.group == 1] | {Mul, Relu}[fan_out > 1] through op[v.rank == 4] to Clip",
             "0 2 3 5 6"},
            {"graph a: Mul, b: Relu[fan_out == 2] edges a -> b", "2 3"},
            {"from num_of_parameter > 0 through none without constants", "0 2 6"},
            {"from Mul up without constants", "0 2"},
            {"from any and fan_in == 0 through none without constants", "0"},
            {"from Mul and inputs[1].source_op is None without constants through none", "2"},
            {"graph a: Conv, b: Mul edges a -> b exclusive", ""},
            {"graph a: Conv, b: Mul edges a -> b exclusive without constants", "0 2"},
            {"find Mul(_, Constant) without constants", ""},
            {"find Mul(Conv, const[v.is_parameter and x is None]) without constants", "0 2"},
            {"search linked from Relu without constants", "3 2 0"},
            // These were types before they meant anything else.
            {"from if | for | sum | without through none", ""},
        };
        for (const auto& [query, nodes] : cases)
            QTest::newRow(query) << nodes;
    }

    void answers() {
        QFETCH(QString, nodes);
        QCOMPARE(found(QTest::currentDataTag()), nodes);
    }

    void errorsSayWhatToWrite_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("advice");
        const std::vector<std::array<const char*, 3>> cases{
            {"from consumers > 1", "consumers", "'fan_out'"},
            {"from outputs[0].consumers", "consumers", "'dest_ops'"},
            {"from type in heavy", "heavy", "let heavy ="},
            {"from Conv through passes(x, y)", "passes", "let passes = lambda"},
            {"from greedy Conv", "greedy", "at the end"},
            {"let step = lambda a, b: a == b from step", "step", "2 arguments"},
            {"let a = 1 let a = 2 from Conv", "a", "defined already"},
            {"let up = 1 from Conv", "up", "another name"},
            {"let body = from Conv to Add from body", "from", "parentheses"},
            {"from carries_data", "carries_data", "relay"},
            {"let rank = lambda v: v.rank from rank(x) == 2", "v.rank", "no field 'rank'"},
            {"from any(a for a, b in inputs)", ",", "one variable"},
            {"from Conv)", ")", "closes none"},
        };
        for (const auto& [query, place, advice] : cases)
            QTest::newRow(query) << place << advice;
    }

    void errorsSayWhatToWrite() {
        QFETCH(QString, place);
        QFETCH(QString, advice);
        const std::string text = QTest::currentDataTag();
        const Result<Query> query = parseQuery(text);
        QVERIFY(!query);
        const TextRange range = query.error().range.value_or(TextRange());
        QCOMPARE(QString::fromStdString(text.substr(range.begin, range.end - range.begin)), place);
        QVERIFY2(mentions(query.error().message, advice.toStdString()), query.error().message.c_str());
    }

    void aMisspeltAttributeGetsAWarning() {
        const ModelPtr resnet = mustLoad(modelPath("resnet_small"));
        const auto warnings =
            unknownTypeWarnings(*resnet, mustParse("let k = attr.kernel from k == 3 or k == 1"));
        QCOMPARE(warnings.size(), 1U);
        QVERIFY(mentions(warnings.front().message, "'kernel_shape'"));
        QVERIFY(unknownTypeWarnings(*resnet, mustParse("from attr.perm == [0]")).empty());
    }

    void namesThatDoubleAreRefusedQuickly() {
        for (const char* form : {"let n%2 = n%1 or n%1 ", "let n%2 = (from n%1 or n%1) "}) {
            QString text = "let n0 = Conv ";
            for (int level = 0; level < 100; ++level)
                text += QString(form).arg(level).arg(level + 1);
            const Result<Query> query = parseQuery(text.toStdString() + "from n100");
            QVERIFY(!query && mentions(query.error().message, "limit"));
        }
    }

    void tooManyNamesAreRefused() {
        std::string lets;
        std::string locals = "def f(x):\n";
        for (int number = 0; number < 20'000; ++number) {
            lets += "let n" + std::to_string(number) + " = (from Conv) ";
            locals += " a = x\n";
        }
        for (const std::string& text : {lets + "from Conv", locals + "opset_matching(f, None)"})
            QVERIFY(mentions(parseQuery(text).error().message, "1,000 names"));
    }

    void aGeneratorPastItsLimitSaysSo() {
        const Answer answer = must(Answer::run(
            *model_,
            mustParse("from Conv and not any(a + b < fan_in for a in range(9999) for b in range(9999))")));
        QCOMPARE(answer.count(), 0U);
        QVERIFY(mentions(answer.whyIncomplete(), "generator"));
    }

    void completionKnowsTheNames() {
        const Vocabulary vocabulary = vocabularyOf(*model_);
        const auto firstFor = [&](std::string_view text) {
            return complete(text, text.size(), vocabulary).suggestions.at(0).text;
        };
        QCOMPARE(firstFor("let heavy = {'Conv'} from type in hea"), "heavy");
        QCOMPARE(firstFor("let body = (find Relu) from body thr"), "through");
        QCOMPARE(firstFor("from any(v.is_par"), "is_parameter");
        QCOMPARE(firstFor("find Relu wit"), "without constants");
    }
};

OPSCOPE_TEST(NamesTest, QCoreApplication)

} // namespace names_test

#include "names_test.moc"
