#include "core/compose/draft.h"
#include "core/compose/ppq_writer.h"
#include "core/match/answer.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

namespace ppq_call_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

QString printed(const QString& python) {
    return QString::fromStdString(printQuery(mustParse(python.toStdString())))
        .simplified()
        .remove(" without constants");
}

} // namespace

class PpqCallTest : public QObject {
    Q_OBJECT

private slots:
    void callsBecomeQueries_data() {
        QTest::addColumn<QString>("query");
        const std::vector<std::pair<const char*, const char*>> cases{
            {"e.opset_matching(lambda op: op.is_boundary, lambda a, b: True, None)", "from is_boundary up"},
            {"return SearchableGraph(self.g).path_matching(direction='down', ep_expr=lambda x: x.type == "
             "'Add',\n"
             "  rp_expr=lambda x, y: False, sp_expr='Conv',)",
             "from type == 'Conv' through none to type == 'Add'"},
            {"self.kinds: set = {'A'}\nkinds = self.kinds | {'B'}; way = 'down'\n"
             "self.found = e.opset_matching(lambda x: x.type in kinds, lambda x, y: True, None, way)",
             "from type in {'A', 'B'}"},
            {"def ok(a: Operation, b: Operation) -> bool:\n    '''Says\n    so.'''\n    kind = b.type\n"
             "    if kind == late: return False\n    elif kind == 'B':\n        return a.is_boundary\n"
             "    else:\n        return True\nlate = 'A'\ne.opset_matching(lambda x: True, ok, None, 'down')",
             "from any through y.type != 'A' and (y.type != 'B' or x.is_boundary)"},
            {"def weighs(self, var):\n    if var.is_parameter:\n        if var.rank > 1:\n            return "
             "True\n"
             "e.opset_matching(lambda x: any(self.weighs(v) for v in x.inputs), lambda x, y: False, None)",
             "from any((True if v.rank > 1 else None) if v.is_parameter else None for v in inputs) through "
             "none up"},
            {"kinds = 'A' 'B', 'C'\ne.opset_matching(lambda x: x.type in set(kinds) and bool(x.parameters),\n"
             "  lambda x, y: len(set(y.inputs)) == 1, None, 'down')",
             "from type in {'AB', 'C'} and parameters through len({item for item in inputs}) == 1"},
            // In Python a string is true.
            {"e.opset_matching(lambda x: x.type == 'A' or 'B', lambda x, y: True, None)",
             "from type == 'A' or any up"},
            {"unused = e.opset_matching('A', None, None)\nbody = e.opset_matching('B', None, None)\n"
             "e.opset_matching(lambda x: x in body, lambda x, y: True, None)",
             "let body = (from type == 'B' through none up) from x in body up"},
            {"def optimize(self, graph):\n    e = SearchableGraph(graph)\n    kinds = [lambda x: True, "
             "'Relu']\n"
             "    for a, b in e.pattern_matching(kinds, [(0, 1)]):\n        fuse(a, b)",
             "graph a: any, b: type == 'Relu' edges a -> b exclusive"},
            {"e.pattern_matching(patterns=['A'], edges=[], exclusive=False)", "graph a: type == 'A'"},
        };
        for (const auto& [python, query] : cases)
            QTest::newRow(python) << query;
    }

    void callsBecomeQueries() {
        QFETCH(QString, query);
        const QString python = QTest::currentDataTag();
        QCOMPARE(printed(python), query);
        QVERIFY(mustParse(python.toStdString()).isWithoutConstants());
        // As it is copied from a method, and as Windows and web pages give it.
        QCOMPARE(printed("\t" + QString(python).replace("\n", "\n\t")), query);
        QCOMPARE(printed("\ufeff" + QString(python).replace("\n", "\r\n").replace("    ", "\u00a0\u00a0") +
                         "\r\n"),
                 query);
    }

    void itSaysWhatWasAssumed() {
        const auto assumedFor = [](std::string_view python) {
            return parsePpqCall(python).value_or(failure({})).value().assumed;
        };
        QVERIFY(mentions(assumedFor("e.opset_matching('A', None, None)"), "goes up"));
        QVERIFY(!mentions(assumedFor("e.opset_matching('A', None, None, 'up')"), "goes up"));
        QVERIFY(mentions(assumedFor("e.pattern_matching(['A'], [])"), "exclusive"));
        QVERIFY(!parsePpqCall("find opset_matching(_)"));
    }

    void errorsAreAtTheirPlace_data() {
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("advice");
        const std::vector<std::array<const char*, 3>> cases{
            {"e.opset_matching(lambda x: x.type in self.kinds, None, None)", "self.kinds", "self.kinds = {"},
            {"e.opset_matching(lambda x: Conv, None, None)", "Conv", "not defined"},
            {"e.opset_matching(lambda x: True, tracing, None)", "tracing", "'def'"},
            {"e.opset_matching(lambda x: isinstance(x, Q), None, None)", "isinstance", "type"},
            {"e.opset_matching(lambda x: x.platform == 1, None, None)", "platform", "no field"},
            {"e.opset_matching('A', lambda x: True, None)", "lambda x:", "two parameters"},
            {"e.opset_matching('A', None, None, 'left')", "'left'", "'up' or 'down'"},
            {"e.opset_matching('A', None, limitation=f)", "limitation", "sp_expr"},
            {"e.opset_matching('A')", "opset_matching", "rp_expr"},
            {"e.pattern_matching(['A'], [[0, 1]])", "1", "0 to 0"},
            {"kinds = {'A'}\nkinds.add('B')\ne.opset_matching(kinds, None)", "kinds", "only assignments"},
            {"x = os.system('ls')\ne.opset_matching('A', None)", "os", "not defined"},
            {"def f(x):\n    for v in x.inputs:\n        return True\ne.opset_matching(f, None)", "for",
             "only 'if'"},
            {"def f(x):\n    return f(x)\ne.opset_matching(f, None)", "", "nested"},
            {"e.opset_matching('A', None).filter(f)", ".", "end of the statement"},
            {"found = e.opset_matching('A', None)\nkinds = 1", "kinds", "follow"},
            {"p = e.path_matching('A', None)\ne.opset_matching(lambda x: x in p, None)", "path_matching",
             "later call"},
        };
        for (const auto& [python, place, advice] : cases)
            QTest::newRow(python) << place << advice;
    }

    void errorsAreAtTheirPlace() {
        QFETCH(QString, place);
        QFETCH(QString, advice);
        const std::string text = QTest::currentDataTag();
        const Result<Query> query = parseQuery(text);
        QVERIFY(!query);
        QVERIFY2(mentions(query.error().message, advice.toStdString()), query.error().message.c_str());
        const TextRange range = query.error().range.value_or(TextRange());
        if (!place.isEmpty())
            QCOMPARE(QString::fromStdString(text.substr(range.begin, range.end - range.begin)), place);
    }

    void pastedLambdasBecomeRows() {
        const auto kindsOf = [](std::string_view python, Arity arity) {
            QString kinds;
            const Conditions rows = rowsOfPasted(python, arity, {}).value();
            for (const Condition& row : rows)
                kinds += QString(row.negated ? "!" : "") + "TFANE"[static_cast<int>(row.kind)];
            return kinds;
        };
        QCOMPARE(kindsOf("sp_expr = lambda op: op.type in ['Conv', 'Gemm'] and op.num_of_parameter > 0,",
                         Arity::Node),
                 "TF");
        QCOMPARE(kindsOf("lambda _, to: to.num_of_output == 1 if to.type != 'Add' else False", Arity::Step),
                 "!TF");
        QCOMPARE(kindsOf("def f(a, b):\n  if b.type in {'A', 'B'}: return False\n  return a.is_boundary",
                         Arity::Step),
                 "!TF");
    }

    void aCopiedCallPastesBack() {
        const ModelPtr model = mustLoad(modelPath("resnet_small"));
        for (const std::string text :
             {"from conv[attr.group == 1 and attr.kernel_shape[0] > 1] through not is_activation to fan_out "
              "> 1",
              "let body = (from Add to Conv) from body through inputs[0].source_op == x up",
              "graph a: fan_in == 2, b: any(v.is_parameter for v in inputs) or Relu edges a -> b "
              "exclusive"}) {
            const Query query = mustParse(text + " without constants");
            const std::vector<NodeId> nodes = Answer::run(*model, query).value().nodes();
            QVERIFY(!nodes.empty());
            QVERIFY(Answer::run(*model, mustParse(ppqCallOf(query, *model).value())).value().nodes() ==
                    nodes);
        }
        for (const auto& [text, lack] :
             {std::pair("from Conv greedy", "greedy"), {"from scope == ''", "scope"}, {"find Conv", "walks"}})
            QVERIFY(mentions(ppqCallOf(mustParse(text), *model).error().message, lack));
    }
};

OPSCOPE_TEST(PpqCallTest, QCoreApplication)

} // namespace ppq_call_test

#include "ppq_call_test.moc"
