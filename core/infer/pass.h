#pragma once

#include "core/infer/hints.h"
#include "core/infer/node_probe.h"
#include "core/onnx/signatures.h"
#include "core/rules/rule.h"

namespace opscope {

/// Is told of each node that a pass visits. The nodes of a function or a body come between the two calls for
/// the node that calls or owns it.
class PassObserver {
public:
    virtual ~PassObserver() = default;

    virtual void beforeNode(Application& in) = 0;
    /// The facts about its outputs are final.
    virtual void afterNode(Application& in) = 0;
    virtual void beforeBody(const Graph& /*body*/) {}
    /// It runs `times` times, which may be unknown. Symbols from `firstVarying` on differ from one time to
    /// the next.
    virtual void afterBody(const Size& /*times*/, std::uint32_t /*firstVarying*/) {}
};

/// Goes through a model as a runtime would, with facts in place of tensors.
class Pass {
public:
    Pass(const Model& model, const Inference& inference, const Control& control,
         PassObserver* observer = nullptr);

    using Sink = std::function<void(const Value& value, const Fact& fact)>;

    /// Gives `sink` the fact about each value that is no constant and not from an outer graph; in a function,
    /// what holds for all calls. The errors are being cancelled, and a given name that the model lacks.
    Result<void> run(Sink sink = {});

    const Ledger& ledger() const { return ledger_; }
    const std::vector<std::string>& freeSizes() const { return inputs_.freeSizes(); }
    /// Empty if the pass has reached every node.
    const std::string& whyCutShort() const { return whyCutShort_; }
    const Fact& inputFactOf(ValueId input) const { return inputs_.facts().at(input); }

private:
    using Facts = std::vector<Fact>;
    class Repetition;

    struct OperatorPlan {
        const ShapeRule* rule = nullptr;
        std::optional<std::int64_t> opset;
        /// Nothing where the linked ONNX cannot judge the operator.
        std::optional<Signature> signature;
        /// Lists of element types of the inputs that the signature was found to allow.
        std::set<std::vector<ElementType>> allowedTypes;
    };

    Fact& factAt(ValueId value);
    void assign(ValueId value, Fact fact);
    void forgetIfRead(ValueId value);
    void tellOfInnerValues();
    void runNodes(const Graph& graph);
    void runNode(const Node& node);
    void infer(Application& in, const ShapeRule* rule);
    void checkElementTypes(const Application& in, OperatorPlan& plan);
    void noteMisfit(const Node& node, std::string message);
    void doubtStoredSizes(Application& in, bool hasRule) const;
    void noteUseOfDefaults(const Application& in);
    void askOnnx(Application& in);
    void runUncalledFunctions();
    void cutShort(std::string reason);

    // In control_flow.cpp.
    /// The fewest visits that entering it takes, with all that it calls.
    std::size_t visitsFor(const Graph& graph, int depth = 0);
    /// The facts about its outputs, all unknown if a limit keeps the pass out. An input may be absent.
    Facts enter(const Graph& graph, std::vector<std::optional<Fact>> inputs);
    Facts enterBody(GraphId body, const Facts& inputs, Ledger::Reach reach);
    void tellRepeats(const Size& times, std::uint32_t firstVarying);
    void runBodies(Application& in);
    void call(Application& in);
    void branch(Application& in);
    void loop(Application& in);
    void scan(Application& in);
    void mapSequence(Application& in);
    /// Names the sizes that were made inside, whose symbols lie in the given range, after the outputs that
    /// they leave by.
    static void renameInnerSizes(Application& in, std::uint32_t firstInner, std::uint32_t endInner);

    const Model& model_;
    const Given& given_;
    const Control& control_;
    /// Null on trial passes.
    PassObserver* observer_;
    Ledger ledger_;
    InputSizes inputs_;
    Hints hints_;
    NodeProbe probe_;
    std::vector<OperatorPlan> plans_;
    Sink sink_;
    /// By value index. A fact of the main graph goes after its last reader, which keeps the pass in the
    /// cache.
    std::vector<std::unique_ptr<Fact>> facts_;
    std::vector<std::uint32_t> readsDone_;
    /// By value index: an input that the call of its function leaves out.
    std::vector<bool> isAbsent_;
    std::map<ValueId, Fact> overAllCalls_;
    /// Outermost first.
    std::vector<NodeId> calls_;
    std::vector<GraphId> entered_;
    std::vector<bool> wasEntered_;
    /// By graph index; 0 until visitsFor() has been asked.
    std::vector<std::size_t> visits_;
    bool isTrial_ = false;
    bool isInUncalledFunction_ = false;
    /// Some body or call was left out, so what was found in others may not hold for all.
    bool skippedGraphs_ = false;
    std::size_t visitsLeft_;
    int unansweredQuestions_ = 0;
    std::string whyCutShort_;
};

} // namespace opscope
