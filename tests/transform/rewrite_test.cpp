#include "core/graph/display.h"
#include "core/transform/rewrite.h"
#include "tests/runner/runner.h"
#include "tests/support/made_models.h"

namespace rewrite_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Result<Rewritten> applyTo(const QString& wiring, const std::string& rule, const RewriteOptions& options = {},
                          const ModelWriter::Names& outputs = {"y"}) {
    return rewrite(modelOf(wiring, outputs).load(), mustParse(rule), options);
}

/// After a save, so that the checker has seen it.
ModelPtr reloaded(const Result<Rewritten>& result) {
    if (const Saved saved = must(saveModel(must(result).model, scratchFile("rewritten.onnx")));
        !saved.warnings.empty())
        throw std::runtime_error(saved.warnings.front());
    return mustLoad(scratchFile("rewritten.onnx"));
}

QStringList constantsOf(const Model& model) {
    QStringList constants;
    for (const Value& value : model.values) {
        if (value.tensor)
            constants << QString::fromStdString(std::string(value.type.dtype()) + ' ' +
                                                *elementsText(*value.tensor, 9));
    }
    return constants;
}

Query readyRule(const std::string& name) {
    return mustParse(libraryText(name));
}

} // namespace

class RewriteTest : public QObject {
    Q_OBJECT

private slots:
    void reconnects_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("outputs");
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("after");
        const QString twice = "find Neg(Neg($a)) replace $a";
        QTest::newRow("dead nodes go") << "a=Neg(x) b=Neg(a) y=Relu(b)" << "y" << twice << "y=Relu(x)";
        QTest::newRow("read nodes stay")
            << "a=Neg(x) b=Neg(a) y=Add(a,b)" << "y" << twice << "a=Neg(x) y=Add(a,x)";
        QTest::newRow("what was dead before stays")
            << "d=Abs(x) a=Neg(x) b=Neg(a) y=Relu(b)" << "y" << twice << "d=Abs(x) y=Relu(x)";
        QTest::newRow("death spreads")
            << "a=Exp(x) b=Abs(a) y=Add(x,b)" << "y" << "find Add($a:input, _) replace Neg($a)"
            << "y=Neg(x)";
        QTest::newRow("an output's name moves up")
            << "r=Relu(x) s=Sin(r) a=Neg(r) y=Neg(a)" << "y,s" << twice << "y=Relu(x) s=Sin(y)";
        QTest::newRow("an input keeps its name") << "a=Neg(x) y=Neg(a)" << "y" << twice << "y=Identity(x)";
        QTest::newRow("two outputs of one value")
            << "r=Relu(x) y=Identity(r) z=Identity(r)" << "y,z"
            << "find Identity($a) replace $a" << "y=Relu(x) z=Identity(y)";
        QTest::newRow("a chain") << "a=Identity(x) b=Identity(a) c=Identity(b) y=Relu(c)" << "y"
                                 << "find Identity($a) replace $a" << "y=Relu(x)";
        QTest::newRow("unsorted") << "y=Relu(b) b=Neg(a) a=Neg(r) r=Abs(x)" << "y" << twice
                                  << "r=Abs(x) y=Relu(r)";
        QTest::newRow("until nothing matches") << "a=Abs(x) b=Abs(a) c=Abs(b) d=Abs(c) y=Abs(d)" << "y"
                                               << "find Abs(Abs($a)) replace abs($a)" << "y=Abs(x)";
        QTest::newRow("a replacement that another makes dead")
            << "a=Sub(x,x) b=Exp(a) y=Sub(x,b)" << "y"
            << "find Sub($a, _) replace Neg($a)" << "y=Neg(x)";
        QTest::newRow("nested operators and empty slots")
            << "y=Relu(x)" << "y" << "find Relu($a) replace Clip(Abs($a), _, 6)"
            << "y_Abs=Abs(x) y_Constant=Constant() y=Clip(y_Abs,,y_Constant)";
    }

    void reconnects() {
        QFETCH(QString, before);
        QFETCH(QString, outputs);
        QFETCH(QString, rule);
        ModelWriter::Names names;
        for (const QString& name : outputs.split(','))
            names.push_back(name.toStdString());
        QTEST(wiringOf(*reloaded(applyTo(before, rule.toStdString(), {}, names))), "after");
    }

    void overlapsAreSettledInFileOrder() {
        const QString chain = "a=Abs(x) b=Abs(a) c=Abs(b) d=Abs(c) y=Abs(d)";
        const std::string rule = "find Abs(Abs($a)) replace Relu($a)";
        QCOMPARE(wiringOf(*reloaded(applyTo(chain, rule, {.once = true}))), "b=Relu(x) d=Relu(b) y=Abs(d)");
        const Rewritten one = must(applyTo(chain, rule, {.only = NodeId(2)}));
        QCOMPARE(wiringOf(*one.model), "a=Abs(x) c=Relu(a) d=Abs(c) y=Abs(d)");
        QCOMPARE(one.origins, std::vector({NodeId(0), NodeId(), NodeId(3), NodeId(4)}));
    }

    void passesThatShrinkTheModelAreNotLimited() {
        const Rewritten result = must(applyTo("a=Abs(x) b=Abs(a) c=Abs(b) d=Abs(c) y=Relu(d)",
                                              "find Abs($a:input) replace $a", {.mostPasses = 1}));
        QCOMPARE(wiringOf(*result.model), "y=Relu(x)");
        QCOMPARE(result.passes, 4U);
    }

    void refusalsNameTheirCause() {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"find Relu($a) replace Cast{to = 'int64'}($a)",
             "Relu (node 1): the result would have the wrong type, int64[4]"},
            {"find Relu($a) replace Concat{axis = 0}($a, $a)", "wrong type, float32[8]"},
            {"find Relu($a) replace Add($a, tensor(1, 'int8'))", "one type"},
            {"find Relu($a) replace Not($a)", "input 0 has the wrong type"},
            {"find Relu($a) replace Add($a, tensor([1, 2, 3]))", "ONNX refuses the new Add"},
            {"find Relu($a) replace Add($a)", "ONNX refuses the new Add"},
            {"find Relu($a) replace Elu{beta = 1}($a)", "beta"},
            {"find Relu($a) replace Elu{alpha = 'a'}($a)", "alpha has to be one number"},
            {"find Relu($a) replace Elu{alpha = $a.value}($a)", "alpha is unknown"},
            {"find $r:Relu replace Neg($r)",
             "Relu (node 1): $r is what the match itself gives, so the result would have a cycle"},
            {"find Relu($a) replace Gelu($a)",
             "Gelu needs opset 20, which is newer than the model's opset 17"},
            {"find Relu($a) replace Sigmod($a)", "Sigmoid"},
            {"find Relu($a) replace Add($a, tensor(1, size=2))", "the arguments of tensor()"},
            {"find Relu($a) replace Add($a, tensor(1, shape=[99999, 99999]))", "more than"},
            {"find Relu($a)", "replace"},
            {"find Relu($a) replace Relu($a)", "what it was before"},
            {"find Relu($a) replace Neg(Relu($a))", "never settles: after 100 passes"},
            {"find Relu($a) replace Add(Relu($a), Relu($a))", "grown past the limit"}};
        for (const auto& [rule, cause] : cases) {
            const std::string fault = faultOf(applyTo("a=Abs(x) y=Relu(a)", rule));
            QVERIFY2(mentions(fault, cause), (rule + ": " + fault).c_str());
        }
    }

    void constantsTakeTheirNeighboursTypes() {
        const auto made = [](const std::string& target) {
            return constantsOf(*reloaded(applyTo("y=Relu(x)", "find Relu($a) replace " + target))).join("; ");
        };
        QCOMPARE(made("Max($a, 0)"), "float32 0");
        QCOMPARE(made("Cast{to = $a.dtype}(Max(2, Cast{to = 'float16'}($a)))"), "float16 2");
        QCOMPARE(made("Where(Less($a, 0), 0, $a)"), "float32 0; float32 0");
        QCOMPARE(made("Reshape($a, tensor($a.shape))"), "int64 [4]");
        QCOMPARE(made("Gather($a, tensor([3, 2, 1, 0]))"), "int64 [3, 2, 1, 0]");
        QCOMPARE(made("Add($a, tensor($a.rank / 2, shape=$a.shape))"), "float32 [0.5, 0.5, 0.5, 0.5]");
    }

    void parametersArePerMatchOrShared() {
        const auto made = [](const std::string& arguments, std::int64_t irVersion) {
            ModelWriter model = modelOf("a=Relu(x) b=Relu(a) y=Relu(b)");
            model.proto().set_ir_version(irVersion);
            // Each pass frees the next match.
            return reloaded(
                rewrite(model.load(),
                        mustParse("find Relu($a:!Relu) replace PRelu($a, parameter(" + arguments + "))")));
        };
        QCOMPARE(wiringOf(*made("0.25, name='slope'", 8)),
                 "a=PRelu(x,slope) b=PRelu(a,slope_2) y=PRelu(b,slope_3)");
        const ModelPtr shared = made("0.25, name='x', shared=True", 3);
        QCOMPARE(wiringOf(*shared), "a=PRelu(x,x_2) b=PRelu(a,x_2) y=PRelu(b,x_2)");
        QCOMPARE(constantsOf(*shared), QStringList{"float32 0.25"});
        QVERIFY(mentions(
            faultOf(applyTo("a=Relu(x) yy=Relu(a)",
                            "find Relu($a) replace Add($a, parameter(len(x.outputs[0].name), shared=True))",
                            {}, {"yy"})),
            "shared parameter"));
    }

    void deadWeightsGoAndNewDomainsAreImported() {
        const ModelPtr source = modelOf("a=Mul(x,w) b=Neg(a) y=Abs(b)").weight("w", {}, {1.5}).load();
        const ModelPtr result =
            reloaded(rewrite(source, mustParse("find Mul($a, $w:const) replace my.ops::Scale{by = 2 * "
                                               "$w.value, axes = [0], mode = x.type}($a)")));
        QCOMPARE(constantsOf(*result), QStringList());
        QCOMPARE(result->opsets, OpsetImports({{"", 17}, {"my.ops", 1}}));
        QStringList attributes;
        for (const Attribute& attribute : result->nodes[0].attributes)
            attributes << attributeText(*result, attribute).c_str();
        QCOMPARE(attributes, QStringList({"3", "[0]", "Mul"}));
        // Inference cannot see through the new operator, so its type is stored.
        QCOMPARE(typeText((*result)[result->nodes[1].outputs[0]].type), "float32 4");
        QCOMPARE(wiringOf(*source), "a=Mul(x,w) b=Neg(a) y=Abs(b)");
    }

    void functionsAreRewrittenAndDroppedOnceUncalled() {
        const ModelPtr model = mustLoad(modelPath("awkward/function_overloads"));
        const ModelPtr fused = reloaded(rewrite(model, readyRule("fuse-silu")));
        QCOMPARE(fused->nodes[2].type(), "QuickGelu");
        QCOMPARE(fused->graphs[1].opsets.back().first, "com.microsoft");
        QCOMPARE(
            reloaded(rewrite(model, mustParse("find Act[id == '0']($a) replace Tanh($a)")))->graphs.size(),
            2U);
    }

    void aNumberMatchesToTheDigitsWritten_data() {
        QTest::addColumn<QString>("written");
        QTest::addColumn<float>("stored");
        QTest::addColumn<bool>("matches");
        for (const auto& [written, stored, matches] : {std::tuple("1", 1.0F, true),
                                                       {"1", 0.9999999F, false},
                                                       {"0.5", 0.4996F, false},
                                                       {"0.1", 0.1F, true},
                                                       {"1.41421", 1.4142135F, true},
                                                       {"1.41421", 1.4142F, false},
                                                       {"1.00", 1.004F, true},
                                                       {"1.00", 1.006F, false},
                                                       {"0", 1e-30F, false},
                                                       {"1e-60", 0.0F, false}})
            QTest::addRow("%s and %.9g", written, stored) << written << stored << matches;
    }

    void aNumberMatchesToTheDigitsWritten() {
        QFETCH(const QString, written);
        QFETCH(const float, stored);
        const ModelPtr model = modelOf("a=Mul(x,w) y=Neg(a)").weight("w", {}, {stored}).load();
        const Query rule = mustParse("find Mul($a, " + written.toStdString() + ") replace $a");
        QTEST(must(rewrite(model, rule)).replaced == 1, "matches");
    }

    void whatIsPassedOverIsCountedWithItsReason() {
        ModelWriter writer =
            modelOf("a=Mul(x,near) b=Mul(a,fed) c=Mul(b,one) d=Mul(c,one) e=Mul(d,near) y=Neg(e)");
        writer.weight("near", {}, {0.9995F}).weight("one", {}, {1}).weight("fed", {}, {1}).input("fed", {});
        const ModelPtr model = writer.load();
        const Rewritten result = must(rewrite(
            model,
            mustParse("find Mul($a, 1) where require(outputs[0].name != 'd', 'it gives d') replace $a")));
        QCOMPARE(summaryOf(*model, result), "Replaced 1 match and passed over 4: from 6 nodes to 5");
        const std::vector<std::pair<unsigned, const char*>> expected{{0, "near the rule's number"},
                                                                     {1, "also an input"},
                                                                     {3, "it gives d"},
                                                                     {4, "near the rule's number"}};
        for (std::size_t place = 0; place < expected.size(); ++place) {
            QCOMPARE(result.passedOver.at(place).root.index, expected[place].first);
            QVERIFY(mentions(result.passedOver[place].reason, expected[place].second));
            QVERIFY(anyMentions(result.warnings, expected[place].second));
        }
    }

    void aBareTypeMeansOnnxsOperator() {
        ModelWriter writer = modelOf("a=Neg(x) y=Neg(a)");
        writer.proto().mutable_graph()->mutable_node(0)->set_domain("com.vendor");
        writer.proto().add_opset_import()->set_domain("com.vendor");
        const ModelPtr model = writer.load();
        const Rewritten bare = must(rewrite(model, mustParse("find Neg(Neg($a)) replace $a")));
        QCOMPARE(bare.replaced, 0U);
        QVERIFY(anyMentions(bare.warnings, "custom operator"));
        QCOMPARE(must(rewrite(model, mustParse("find Neg(com.vendor::Neg($a)) replace $a"))).replaced, 1U);
    }

    void readyRulesOnRealModels() {
        const ModelPtr bert = mustLoad(modelPath("bert"));
        QCOMPARE(must(rewrite(bert, readyRule("fuse-gelu-ort"))).replaced, 12U);
        QVERIFY(mentions(faultOf(rewrite(bert, readyRule("fuse-layer-norm"))), "needs opset 17"));
        const ModelPtr llama = mustLoad(modelPath("llama_4_dynamo"));
        QVERIFY(mentions(faultOf(rewrite(llama, readyRule("fuse-swish"))), "needs opset 24"));
        const ModelPtr fused = reloaded(rewrite(llama, readyRule("fuse-silu")));
        QCOMPARE(fused->nodes.size(), llama->nodes.size() - 4);
        QVERIFY(mentions(std::ranges::find(fused->nodes, "QuickGelu", &Node::type)->scope, "layers.0"));
    }
};

OPSCOPE_TEST(RewriteTest, QCoreApplication)

} // namespace rewrite_test

#include "rewrite_test.moc"
