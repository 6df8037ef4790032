// The lenient half of the pattern machine: the same search, with one fault forgiven.

#include "core/match/pattern_machine.h"

#include <algorithm>

namespace opscope {
namespace {

using Kind = Pattern::Kind;

} // namespace

std::optional<Attempt> PatternMachine::nearest(const PatternPart& part, ValueId value,
                                               std::span<const ValueId> bound,
                                               const std::function<bool(bool)>& accepts) {
    isLenient_ = true;
    best_.reset();
    match(part, value, bound, [&] {
        const bool accepted = accepts(forgiven_ == noIndex);
        if (forgiven_ != noIndex)
            noteAttempt(goals_[forgiven_], accepted ? 0 : 1, done);
        else if (!accepted)
            noteAttempt({.fault = Fault::Clause, .part = &part, .entry = &part, .value = value}, 0, done);
        return false;
    });
    isLenient_ = false;
    return std::move(best_);
}

std::uint32_t PatternMachine::mismatch(const Goal& goal, Fault fault) {
    switch (fault) {
    case Fault::Guard: trace(Event::GuardFails, goal); break;
    case Fault::InputCount: trace(Event::InputCount, goal); break;
    case Fault::LabelClash: trace(Event::LabelClash, goal); break;
    default: trace(Event::Differs, goal);
    }
    if (!isLenient_ || goal.isNegated)
        return failed;
    const PatternPart& part = *goal.part;
    if (part.syntax->kind == Kind::Not && fault == Fault::Other && goal.task == Task::Refute)
        points_ -= PatternPart::leafWeight;
    if (forgiven_ != noIndex) {
        noteAttempt(goals_[forgiven_], std::max(part.weight, PatternPart::leafWeight), goal.next);
        return failed;
    }
    offerFault(goal, fault);
    if (fault != Fault::Other || !goal.value || !part.syntax->isPlainOperator())
        return failed;
    for (std::uint32_t place = 0; goal.reader.node && place < part.operands.size(); ++place) {
        const Kind kind = part.operands[place]->syntax->kind;
        if (kind != Kind::Rest && kind != Kind::Number && kind != Kind::Constant &&
            !part.operands[place]->takesEmptySlot)
            offerFault(goal, Fault::Missing, place);
    }
    if (const Node* node = producerOf(goal.value); node != nullptr && !node->inputs.empty())
        offerFault(goal, Fault::Substituted);
    return failed;
}

void PatternMachine::offerFault(Goal goal, Fault fault, std::uint32_t operand) {
    goal.fault = fault;
    goal.place = operand;
    offer(push(goal, Task::Forgive, goal.next));
}

void PatternMachine::offerSwaps(const Goal& goal, const Node& node) {
    if (pattern_.commutes(node))
        return;
    // The pairs of a wide Concat would use up the steps.
    constexpr std::uint32_t mostOperands = 8;
    const std::vector<const PatternPart*>& operands = goal.part->operands;
    for (std::uint32_t second = 0; second < std::min(nextIndex(operands), mostOperands); ++second) {
        if (operands[second]->syntax->kind == Kind::Rest)
            return;
        for (std::uint32_t first = 0; first < second; ++first) {
            if (node.inputs[first] == node.inputs[second] ||
                !pattern_.mayStartAt(*operands[first], node.inputs[second]) ||
                !pattern_.mayStartAt(*operands[second], node.inputs[first]))
                continue;
            Goal swap = goal;
            swap.taken = second;
            offerFault(swap, Fault::Swapped, first);
        }
    }
}

std::uint32_t PatternMachine::laySwapped(const Goal& goal, const Node& node) {
    const std::uint32_t first = goal.place;
    const std::uint32_t second = goal.taken;
    std::uint32_t next = push({.task = Task::InputsInOrder,
                               .rounds = goal.rounds,
                               .part = goal.part,
                               .reader = {node.id, second + 1},
                               .place = second + 1,
                               .next = goal.next});
    for (std::uint32_t slot = second + 1; slot-- > 0;) {
        const std::uint32_t operand = slot == first ? second : (slot == second ? first : slot);
        next = pushInput(goal, goal.part->operands[operand], {node.id, slot}, next);
    }
    return next;
}

std::uint32_t PatternMachine::forgive(std::uint32_t index) {
    Goal goal = goals_[index];
    forgiven_ = index;
    const Node* node = producerOf(goal.value);
    switch (goal.fault) {
    case Fault::Interposed:
        if (node == nullptr || node->inputs.empty() || goal.part->takesEmptySlot)
            return failed;
        return pushInput(goal, goal.part, {node->id, 0}, goal.next);
    case Fault::Missing:
        goal.part = goal.part->operands[goal.place];
        return push(goal, Task::Enter, goal.next);
    case Fault::Guard: return goal.part->syntax->isPlainOperator() ? layInputs(goal, *node) : goal.next;
    case Fault::Swapped: return laySwapped(goal, *node);
    case Fault::Substituted:
    case Fault::InputCount: return layInputs(goal, *node);
    default: return goal.next;
    }
}

/// `pending` is the first of the goals that a second fault kept from being tried.
void PatternMachine::noteAttempt(const Goal& fault, std::uint32_t alsoLost, std::uint32_t pending) {
    const bool isOnlyFault = alsoLost == 0;
    // Swaps are tried wherever they might fit, so one that does not mend everything is not the fault.
    if (fault.fault == Fault::Swapped && !isOnlyFault)
        return;
    std::uint32_t lost = alsoLost;
    switch (fault.fault) {
    case Fault::Swapped:
    case Fault::Clause: lost += 1; break;
    case Fault::Substituted: lost += PatternPart::operatorWeight + (fault.reader.node ? 0 : 1); break;
    case Fault::Missing:
        lost += PatternPart::operatorWeight;
        for (std::uint32_t place = 0; place < fault.part->operands.size(); ++place) {
            const PatternPart& operand = *fault.part->operands[place];
            if (place != fault.place && operand.syntax->kind != Kind::Rest)
                lost += std::max(operand.weight, PatternPart::leafWeight);
        }
        break;
    case Fault::Other:
    case Fault::LabelClash: lost += std::max(fault.part->weight, PatternPart::leafWeight); break;
    default: lost += PatternPart::leafWeight;
    }
    // Nodes that matched without earning points lower the closeness: the more, the likelier a chance fit.
    const std::uint32_t counted = points_ / PatternPart::operatorWeight;
    if (fault.fault != Fault::Clause && fault.fault != Fault::Guard && fault.fault != Fault::Swapped &&
        nodes_.size() > counted)
        lost +=
            (nextIndex(nodes_) - counted) * (fault.fault == Fault::Interposed ? 1 : PatternPart::leafWeight);
    const auto closeness = [&] { return static_cast<double>(points_) / (points_ + lost); };
    const auto isNoBetter = [&] { return points_ == 0 || (best_ && closeness() <= best_->closeness); };
    if (isNoBetter())
        return;
    for (; pending != done; pending = goals_[pending].next) {
        const Goal& goal = goals_[pending];
        if (goal.task == Task::Enter)
            lost += goal.part->weight;
        if (goal.task == Task::InputsInOrder || goal.task == Task::InputsInAnyOrder) {
            for (const PatternPart* operand : std::span(goal.part->operands).subspan(goal.place))
                lost += operand->weight;
        }
    }
    if (!isNoBetter())
        best_ = {fault.fault, fault.part, fault.entry, fault.value, fault.reader, fault.place,
                 nodes(),     bindings_,  closeness(), fault.taken, operators_,   isOnlyFault};
}

} // namespace opscope
