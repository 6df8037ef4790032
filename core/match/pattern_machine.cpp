#include "core/match/pattern_machine.h"

#include <algorithm>

namespace opscope {
namespace {

using Kind = Pattern::Kind;

/// `_` and `...` take whatever inputs the other operands leave.
bool takesLeftovers(const PatternPart* part) {
    return part->syntax->kind == Kind::Rest || (part->syntax->kind == Kind::Any && part->takesEmptySlot);
}

} // namespace

bool PatternMachine::match(const PatternPart& part, ValueId value, std::span<const ValueId> bound,
                           const std::function<bool()>& accepts) {
    if (!isLenient_ && tracer_ == nullptr && !pattern_.mayStartAt(part, value))
        return false;
    for (const Memory::key_type& key : remembered_)
        memory_.erase(key);
    remembered_.clear();
    goals_.clear();
    choices_.clear();
    bound_.clear();
    nodes_.clear();
    bindings_.assign(bound.begin(), bound.end());
    bindings_.resize(pattern_.labels().size());
    points_ = 0;
    operators_ = 0;
    forgiven_ = noIndex;

    std::uint32_t at = push({.part = &part, .entry = &part, .value = value});
    while (budget_.step()) {
        if (at == done && (!accepts || accepts()))
            return true;
        if (at != done && at != failed) {
            at = execute(at);
            continue;
        }
        if (choices_.empty())
            return false;
        at = backtrack();
        if (tracer_ != nullptr)
            traceRetry();
    }
    return false;
}

std::vector<NodeId> PatternMachine::nodes() const {
    std::vector<NodeId> nodes = nodes_;
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return nodes;
}

TraceEvent PatternMachine::eventAt(Event kind, const Goal& goal) const {
    const Node* node = producerOf(goal.value);
    return {kind,
            node != nullptr ? node->id : NodeId(),
            goal.reader.node,
            goal.reader.slot,
            goal.value,
            goal.part->syntax};
}

void PatternMachine::keepRetry(Event kind, const Goal& goal, NodeId node) {
    TraceEvent& event = retries_.back().emplace(eventAt(kind, goal));
    event.node = node ? node : event.node;
}

void PatternMachine::traceRetry() {
    if (const std::optional<TraceEvent>& event = retries_[choices_.size()])
        tracer_->note(*event, nodes_, bindings_);
}

std::uint32_t PatternMachine::push(const Goal& goal) {
    goals_.push_back(goal);
    return nextIndex(goals_) - 1;
}

std::uint32_t PatternMachine::push(Goal goal, Task task, std::uint32_t next) {
    goal.task = task;
    goal.next = next;
    return push(goal);
}

std::uint32_t PatternMachine::pushInput(const Goal& parent, const PatternPart* operand, Use input,
                                        std::uint32_t next) {
    const bool goesRound = isLenient_ && parent.part->recurs;
    return push({.isNegated = parent.isNegated,
                 .rounds = static_cast<std::uint8_t>(goesRound ? std::min(parent.rounds + 1, mostRounds + 1)
                                                               : parent.rounds),
                 .part = operand,
                 .entry = operand,
                 .value = pattern_.model()[input.node].inputs[input.slot],
                 .reader = input,
                 .next = next});
}

void PatternMachine::offer(std::uint32_t goal) {
    if (tracer_ != nullptr) {
        retries_.resize(choices_.size());
        retries_.emplace_back();
    }
    choices_.push_back({goal, nextIndex(goals_), nextIndex(bound_), nextIndex(nodes_), nextIndex(remembered_),
                        points_, operators_, forgiven_});
}

std::uint32_t PatternMachine::backtrack() {
    const Choice choice = choices_.back();
    choices_.pop_back();
    for (; bound_.size() > choice.boundCount; bound_.pop_back())
        bindings_[bound_.back()] = {};
    for (; remembered_.size() > choice.rememberedCount; remembered_.pop_back())
        memory_.erase(remembered_.back());
    goals_.resize(choice.goalCount);
    nodes_.resize(choice.nodeCount);
    points_ = choice.points;
    operators_ = choice.operators;
    forgiven_ = choice.forgiven;
    return choice.goal;
}

std::uint32_t PatternMachine::execute(std::uint32_t index) {
    const Goal goal = goals_[index];
    switch (goal.task) {
    case Task::Enter: return enter(goal);
    case Task::Alternative: return alternative(goal);
    case Task::Run: return run(goal);
    case Task::InputsInOrder: return inputsInOrder(goal);
    case Task::InputsInAnyOrder: return inputsInAnyOrder(goal);
    case Task::Guard: return passesGuard(*goal.part, goal.value) ? goal.next : mismatch(goal, Fault::Guard);
    case Task::Commit: choices_.resize(goal.place); return goal.next;
    case Task::Refute:
        // Going back to the choice that `!` made, and past it, undoes what its operand matched.
        choices_.resize(goal.place + 1);
        backtrack();
        return mismatch(goal, Fault::Other);
    case Task::RememberMatch:
        choices_.resize(goal.place);
        memory_[remembered_.emplace_back(goal.part->operands.front(), goal.value)] = true;
        return goal.next;
    case Task::RememberFailure: memory_[{goal.part->operands.front(), goal.value}] = false; return failed;
    case Task::Forgive: return forgive(index);
    }
    return failed;
}

std::uint32_t PatternMachine::enter(const Goal& goal) {
    const PatternPart& part = *goal.part;
    if (!goal.value)
        return part.takesEmptySlot ? goal.next : mismatch(goal, Fault::Other);
    if (!mayForgive(goal) && !pattern_.mayStartAt(part, goal.value))
        return mismatch(goal, Fault::Other);
    if (goal.rounds > mostRounds && part.recurs && hasStrayed(goal))
        return mismatch(goal, Fault::Other);
    if (mayForgive(goal) && goal.part == goal.entry && goal.reader.node)
        offerFault(goal, Fault::Interposed);
    if (part.label == noIndex)
        return lay(goal);
    if (!bindings_[part.label]) {
        bindings_[part.label] = goal.value;
        bound_.push_back(part.label);
        trace(Event::Bound, goal);
    } else if (bindings_[part.label] == goal.value) {
        trace(Event::SameValue, goal);
        points_ += PatternPart::leafWeight;
    } else {
        return mismatch(goal, Fault::LabelClash);
    }
    return lay(goal);
}

std::uint32_t PatternMachine::lay(const Goal& goal) {
    const PatternPart& part = *goal.part;
    const Pattern& syntax = *part.syntax;
    Goal body = goal;
    // Another way to match a closed part cannot help what follows it.
    if (part.isClosed && !part.operands.empty() && !admits_ && !isLenient_)
        body.next = push({.task = Task::Commit, .place = nextIndex(choices_), .next = goal.next});
    if (syntax.kind != Kind::Operator && (syntax.guard || syntax.test)) {
        if (part.guardReadsLabels || isLenient_)
            body.next = push(goal, Task::Guard, body.next);
        else if (!passesGuard(part, goal.value))
            return mismatch(goal, Fault::Guard);
    }
    const Value& value = pattern_.model()[goal.value];
    body.place = 0;
    switch (syntax.kind) {
    case Kind::Operator: return syntax.count == Pattern::Count::Once ? layOperator(body) : run(body);
    case Kind::Constant: return leaf(body, value.isConstant);
    case Kind::Input: return leaf(body, value.isGraphInput);
    case Kind::Number: return leaf(body, pattern_.matchesNumber(part, goal.value));
    case Kind::Either: return alternative(body);
    case Kind::Named: return layNamed(body);
    case Kind::Not: {
        body.place = nextIndex(choices_);
        points_ += PatternPart::leafWeight;
        offer(body.next);
        traceOffer(Event::NegationHolds, goal);
        const std::uint32_t refute = push(body, Task::Refute, body.next);
        return push({.isNegated = true,
                     .part = part.operands.front(),
                     .value = goal.value,
                     .reader = goal.reader,
                     .next = refute});
    }
    default: return body.next;
    }
}

std::uint32_t PatternMachine::leaf(const Goal& goal, bool holds) {
    points_ += holds ? PatternPart::leafWeight : 0;
    if (holds)
        trace(Event::Holds, goal);
    return holds ? goal.next : mismatch(goal, Fault::Other);
}

// Shared subexpressions would make a recursive pattern exponential, so closed ones are worked out once.
std::uint32_t PatternMachine::layNamed(const Goal& goal) {
    Goal definition = goal;
    definition.part = goal.part->operands.front();
    if (!goal.part->isClosed || admits_ || isLenient_)
        return push(definition, Task::Enter, goal.next);
    if (const auto known = memory_.find({definition.part, goal.value}); known != memory_.end())
        return known->second ? goal.next : failed;
    Goal outcome = goal;
    outcome.place = nextIndex(choices_);
    offer(push(outcome, Task::RememberFailure, failed));
    return push(definition, Task::Enter, push(outcome, Task::RememberMatch, goal.next));
}

std::uint32_t PatternMachine::alternative(Goal goal) {
    const std::vector<const PatternPart*>& choices = goal.part->operands;
    const auto nextFrom = [&](std::uint32_t place) {
        while (place < choices.size() && !mayForgive(goal) &&
               !pattern_.mayStartAt(*choices[place], goal.value))
            ++place;
        return place;
    };
    const std::uint32_t chosen = nextFrom(goal.place);
    if (chosen == choices.size())
        return failed;
    goal.place = nextFrom(chosen + 1);
    if (goal.place < choices.size()) {
        offer(push(goal, Task::Alternative, goal.next));
        traceOffer(Event::OtherAlternative, {.part = choices[goal.place], .value = goal.value});
    }
    goal.part = choices[chosen];
    return push(goal, Task::Enter, goal.next);
}

std::uint32_t PatternMachine::run(Goal goal) {
    const PatternPart& part = *goal.part;
    Goal behind = goal;
    behind.part = part.operands.front();
    behind.entry = goal.place == 0 ? goal.entry : behind.part;
    const std::uint32_t stopHere = push(behind, Task::Enter, goal.next);

    const Node* node = producerOf(goal.value);
    // Only a cycle makes a run longer than the model.
    const std::size_t longest =
        part.syntax->count == Pattern::Count::Optional ? 1 : pattern_.model().nodes.size();
    if (node == nullptr || goal.place >= longest || !part.takes[node->op->index] || node->inputs.empty() ||
        !passesGuard(part, goal.value))
        return stopHere;
    offer(stopHere);
    traceOffer(Event::ShorterRun, goal);
    if (!take(goal, *node))
        return failed;
    trace(Event::Passed, goal);
    goal.value = node->inputs.front();
    goal.reader = {node->id, 0};
    ++goal.place;
    return push(goal, Task::Run, goal.next);
}

std::uint32_t PatternMachine::layOperator(const Goal& goal) {
    const PatternPart& part = *goal.part;
    const Node* node = producerOf(goal.value);
    if (node == nullptr || !part.takes[node->op->index])
        return mismatch(goal, Fault::Other);
    if (!take(goal, *node))
        return failed;
    points_ += part.recurs ? 0 : PatternPart::operatorWeight;
    operators_ += part.recurs ? 0 : 1;
    if (!passesGuard(part, goal.value))
        return mismatch(goal, Fault::Guard);
    const std::size_t count = countedInputs(*node).size();
    if (part.syntax->listsInputs &&
        (count < part.fixedInputs || (count > part.fixedInputs && part.lastRest == noIndex)))
        return mismatch(goal, Fault::InputCount);
    trace(Event::Holds, goal);
    if (mayForgive(goal))
        offerSwaps(goal, *node);
    return layInputs(goal, *node);
}

std::uint32_t PatternMachine::layInputs(const Goal& goal, const Node& node) {
    const PatternPart& part = *goal.part;
    if (part.fixedInputs == 0)
        return goal.next;
    const std::span<const ValueId> inputs = countedInputs(node);
    const auto mayTake = [&](const PatternPart* operand, ValueId value) {
        return isLenient_ || tracer_ != nullptr || pattern_.mayStartAt(*operand, value);
    };
    if (pattern_.commutes(node) && inputs.size() == 2 && part.fixedInputs == 2 && part.lastRest == noIndex) {
        const PatternPart* left = part.operands[0];
        const PatternPart* right = part.operands[1];
        if (inputs[0] != inputs[1] && mayTake(left, inputs[1]) && mayTake(right, inputs[0])) {
            offer(pushInput(goal, left, {node.id, 1}, pushInput(goal, right, {node.id, 0}, goal.next)));
            traceOffer(Event::Swap, goal);
        }
        return mayTake(right, inputs[1])
                   ? pushInput(goal, left, {node.id, 0}, pushInput(goal, right, {node.id, 1}, goal.next))
                   : failed;
    }
    const Goal all{.isNegated = goal.isNegated, .rounds = goal.rounds, .part = &part, .reader = {node.id, 0}};
    if (pattern_.commutes(node) && inputs.size() > 1) {
        const auto hasNoInput = [&](const PatternPart* operand) {
            return !takesLeftovers(operand) &&
                   std::ranges::none_of(inputs, [&](ValueId value) { return mayTake(operand, value); });
        };
        if (std::ranges::any_of(part.operands, hasNoInput))
            return failed;
        offer(push(all, Task::InputsInAnyOrder, goal.next));
        traceOffer(Event::OtherInput, goal);
    }
    return push(all, Task::InputsInOrder, goal.next);
}

std::uint32_t PatternMachine::inputsInOrder(Goal goal) {
    const std::vector<const PatternPart*>& operands = goal.part->operands;
    const auto count = nextIndex(countedInputs(pattern_.model()[goal.reader.node]));
    if (goal.place == operands.size() || goal.reader.slot >= count)
        return goal.next;
    const Goal current = goal;
    const PatternPart* operand = operands[goal.place++];
    if (operand->syntax->kind != Kind::Rest) {
        ++goal.reader.slot;
        return pushInput(goal, operand, current.reader, push(goal));
    }
    const auto needed = static_cast<std::uint32_t>(
        std::count_if(operands.begin() + goal.place, operands.end(),
                      [](const PatternPart* later) { return later->syntax->kind != Kind::Rest; }));
    if (goal.reader.slot + needed < count && current.place == goal.part->lastRest) {
        goal.reader.slot = count - needed;
    } else if (goal.reader.slot + needed < count) {
        Goal longer = current;
        ++longer.reader.slot;
        offer(push(longer));
        traceOffer(Event::OtherInput, goal, goal.reader.node);
    }
    return push(goal);
}

std::uint32_t PatternMachine::inputsInAnyOrder(Goal goal) {
    const std::vector<const PatternPart*>& operands = goal.part->operands;
    while (goal.place < operands.size() && takesLeftovers(operands[goal.place]))
        ++goal.place;
    if (goal.place == operands.size())
        return goal.next;
    if (goal.reader.slot == countedInputs(pattern_.model()[goal.reader.node]).size())
        return failed;
    Goal nextSlot = goal;
    ++nextSlot.reader.slot;
    for (std::uint32_t earlier = goal.taken; earlier != noIndex; earlier = goals_[earlier].taken) {
        if (goals_[earlier].reader.slot == goal.reader.slot)
            return push(nextSlot);
    }
    offer(push(nextSlot));
    traceOffer(Event::OtherInput, goal, goal.reader.node);
    Goal nextOperand = goal;
    nextOperand.taken = push(goal);
    nextOperand.reader.slot = 0;
    ++nextOperand.place;
    return pushInput(goal, operands[goal.place], goal.reader, push(nextOperand));
}

bool PatternMachine::passesGuard(const PatternPart& part, ValueId value) const {
    return (!part.guard || (*part.guard)({producerOf(value), nullptr, value, bindings_})) &&
           (!part.syntax->test || (*part.syntax->test)(pattern_.model()[value]));
}

bool PatternMachine::take(const Goal& goal, const Node& node) {
    nodes_.push_back(node.id);
    const bool isAdmitted = goal.isNegated || !admits_ || admits_(node);
    if (!isAdmitted)
        trace(Event::Leaks, goal);
    return isAdmitted;
}

const Node* PatternMachine::producerOf(ValueId value) const {
    const Model& model = pattern_.model();
    return value && model[value].producer ? &model[model[value].producer] : nullptr;
}

} // namespace opscope
