#pragma once

#include "core/match/compiled_pattern.h"
#include "core/match/step_budget.h"

#include "core/match/tracer.h"
#include <map>

namespace opscope {

/// Why a piece of a pattern does not hold at a value.
enum class Fault : std::uint8_t {
    /// The value does not match, for none of the reasons below.
    Other,
    /// What is wanted lies behind a node that the pattern does not have.
    Interposed,
    /// The node has another type, and its inputs are tried all the same.
    Substituted,
    /// The operator is not there, but one of its inputs is.
    Missing,
    Guard,
    InputCount,
    LabelClash,
    /// Two inputs of an operator that minds their order are each where the other is wanted.
    Swapped,
    /// The whole pattern holds, but one of the query's clauses does not.
    Clause,
};

/// How far a pattern gets if one fault is forgiven.
struct Attempt {
    Fault fault = Fault::Other;
    const PatternPart* part = nullptr;
    /// The whole pattern for that input, of which `part` may be one alternative.
    const PatternPart* entry = nullptr;
    ValueId value;
    /// The node that reads `value`; none at the root.
    Use reader;
    /// For Missing: the operand that is there. For Swapped: the first of the two.
    std::uint32_t operand = 0;
    std::vector<NodeId> nodes;
    std::vector<ValueId> bindings;
    /// The weight of what matched, as a share of the whole.
    double closeness = 0;
    /// For Swapped: the second operand.
    std::uint32_t otherOperand = 0;
    /// How often an operator of the pattern held, leaving out those that may stand any number of times.
    std::uint32_t operators = 0;
    /// Whether all else holds.
    bool isOnlyFault = false;
};

/// Lays patterns over values, with complete backtracking. What is left to do is a list of goals and each
/// alternative a saved place in it, so neither the depth of the graph nor that of the search uses the stack.
class PatternMachine {
public:
    /// With a tracer it does not look ahead at an operator's inputs, so that each refusal is a step.
    PatternMachine(const CompiledPattern& pattern, StepBudget& budget, Tracer* tracer = nullptr)
        : pattern_(pattern), budget_(budget), tracer_(tracer) {}

    /// Lets only the nodes that `admits` take part. The machine then also tries ways to match that differ in
    /// their nodes alone.
    void restrictNodes(std::function<bool(const Node&)> admits) { admits_ = std::move(admits); }

    /// Finds the first way to match that `accepts`, which may be empty, agrees to. `bound` is empty or has an
    /// entry for each label.
    bool match(const PatternPart& part, ValueId value, std::span<const ValueId> bound,
               const std::function<bool()>& accepts = {});

    /// The closest attempt with one fault; nothing if no part of the pattern holds. `accepts` is told whether
    /// all of the pattern has matched.
    std::optional<Attempt> nearest(const PatternPart& part, ValueId value, std::span<const ValueId> bound,
                                   const std::function<bool(bool isWhole)>& accepts);

    /// The labels and the nodes of the match so far.
    const std::vector<ValueId>& bindings() const { return bindings_; }
    std::vector<NodeId> nodes() const;

private:
    enum class Task : std::uint8_t {
        Enter,
        Alternative,
        Run,
        InputsInOrder,
        InputsInAnyOrder,
        Guard,
        Commit,
        Refute,
        RememberMatch,
        RememberFailure,
        Forgive,
    };

    struct Goal {
        Task task = Task::Enter;
        /// Under `!`, where nothing counts as matched.
        bool isNegated = false;
        /// For near misses: the operators above it that a named pattern took on its way back to itself.
        std::uint8_t rounds = 0;
        Fault fault = Fault::Other;
        const PatternPart* part = nullptr;
        const PatternPart* entry = nullptr;
        ValueId value;
        /// Who reads `value`; while inputs are matched, their node and the next slot to try.
        Use reader;
        /// The operand to go on with, the length of a run, or how many choices to keep.
        std::uint32_t place = 0;
        /// For inputs in any order: the goal that holds the last slot taken. For a swap: the second operand.
        std::uint32_t taken = noIndex;
        std::uint32_t next = noIndex;
    };

    struct Choice {
        std::uint32_t goal;
        std::uint32_t goalCount;
        std::uint32_t boundCount;
        std::uint32_t nodeCount;
        std::uint32_t rememberedCount;
        std::uint32_t points;
        std::uint32_t operators;
        std::uint32_t forgiven;
    };

    using Event = TraceEvent::Kind;
    using Memory = std::map<std::pair<const PatternPart*, ValueId>, bool>;

    /// What a step returns in place of the next goal.
    static constexpr std::uint32_t done = noIndex;
    static constexpr std::uint32_t failed = noIndex - 1;

    /// With a fault forgiven, a pattern that uses itself could follow a residual stream from every layer back
    /// to the first. What it found that far off would be no near miss.
    static constexpr int mostRounds = 8;

    std::uint32_t push(const Goal& goal);
    /// Like `goal`, with another task and continuation.
    std::uint32_t push(Goal goal, Task task, std::uint32_t next);
    std::uint32_t pushInput(const Goal& parent, const PatternPart* operand, Use input, std::uint32_t next);
    /// Saves `goal` as the place to go on from if what follows fails.
    void offer(std::uint32_t goal);
    std::uint32_t backtrack();

    std::uint32_t execute(std::uint32_t index);
    std::uint32_t enter(const Goal& goal);
    std::uint32_t lay(const Goal& goal);
    std::uint32_t layNamed(const Goal& goal);
    std::uint32_t layOperator(const Goal& goal);
    std::uint32_t layInputs(const Goal& goal, const Node& node);
    std::uint32_t alternative(Goal goal);
    std::uint32_t run(Goal goal);
    std::uint32_t inputsInOrder(Goal goal);
    std::uint32_t inputsInAnyOrder(Goal goal);
    std::uint32_t leaf(const Goal& goal, bool holds);
    bool passesGuard(const PatternPart& part, ValueId value) const;
    bool take(const Goal& goal, const Node& node);
    const Node* producerOf(ValueId value) const;

    TraceEvent eventAt(Event kind, const Goal& goal) const;
    void trace(Event kind, const Goal& goal) const {
        if (tracer_ != nullptr)
            tracer_->note(eventAt(kind, goal), nodes_, bindings_);
    }
    /// What to tell the tracer if the search goes back to the last offer.
    void traceOffer(Event kind, const Goal& goal, NodeId node = {}) {
        if (tracer_ != nullptr)
            keepRetry(kind, goal, node);
    }
    void keepRetry(Event kind, const Goal& goal, NodeId node);
    void traceRetry();

    // In pattern_faults.cpp.
    bool mayForgive(const Goal& goal) const { return isLenient_ && !goal.isNegated && forgiven_ == noIndex; }
    /// Whether a fault in the structure has been forgiven, as opposed to a guard's. The rest may then fit by
    /// chance.
    bool hasStrayed(const Goal& goal) const {
        return !goal.isNegated && forgiven_ != noIndex && goals_[forgiven_].fault != Fault::Guard;
    }
    /// Fails, and where a fault may be forgiven offers the ways to do so.
    std::uint32_t mismatch(const Goal& goal, Fault fault);
    void offerFault(Goal goal, Fault fault, std::uint32_t operand = 0);
    void offerSwaps(const Goal& goal, const Node& node);
    std::uint32_t laySwapped(const Goal& goal, const Node& node);
    std::uint32_t forgive(std::uint32_t index);
    void noteAttempt(const Goal& fault, std::uint32_t alsoLost, std::uint32_t pending);

    const CompiledPattern& pattern_;
    StepBudget& budget_;
    Tracer* tracer_;
    /// By place in `choices_`; only with a tracer.
    std::vector<std::optional<TraceEvent>> retries_;
    std::function<bool(const Node&)> admits_;
    std::vector<Goal> goals_;
    std::vector<Choice> choices_;
    std::vector<ValueId> bindings_;
    /// Labels in the order of binding.
    std::vector<std::uint32_t> bound_;
    std::vector<NodeId> nodes_;
    /// Whether a closed definition matches at a value. A failure holds for good, a match while its nodes are
    /// among `nodes_`.
    Memory memory_;
    std::vector<Memory::key_type> remembered_;

    bool isLenient_ = false;
    std::uint32_t points_ = 0;
    std::uint32_t operators_ = 0;
    /// The goal that forgave a fault.
    std::uint32_t forgiven_ = noIndex;
    std::optional<Attempt> best_;
};

} // namespace opscope
