#include "core/base/limits.h"
#include "core/infer/pass.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

using Reach = Ledger::Reach;

Fact scalarFact(ElementType type, const Size& value = {}) {
    Fact fact{.element = type, .shape = Sizes(), .isFromData = !value.known()};
    if (value.known())
        fact.elements = std::make_shared<const Elements>(Elements{{value}});
    return fact;
}

/// Unknown unless it has one element.
Size onlyElementOf(Fact* fact) {
    const Elements* elements = fact != nullptr ? fact->readElements() : nullptr;
    return elements != nullptr && elements->size() == 1 ? elements->front().asSize() : Size();
}

GraphId bodyNamed(const Application& in, std::string_view name) {
    const auto found = std::ranges::find(in.node.bodies, name,
                                         [&](GraphId body) { return std::string_view(in.model[body].name); });
    return found == in.node.bodies.end() ? GraphId() : *found;
}

bool hasElementsOver(const Fact& fact, std::uint32_t firstSymbol) {
    const auto isOver = [&](const Element& element) {
        return element.whole.hasSymbolFrom(firstSymbol) || element.divisor.hasSymbolFrom(firstSymbol);
    };
    return (fact.elements && std::ranges::any_of(*fact.elements, isOver)) ||
           (fact.ramp && isOver({fact.ramp->first, fact.ramp->step})) || isOver({fact.itemCount});
}

/// Each iteration's value, stacked along a new axis.
Fact stacked(const Fact& each, const Size& times, std::int64_t givenAxis) {
    Fact stack = each.typeOnly();
    stack.isFromData = true;
    if (stack.shape)
        stack.shape->insert(stack.shape->begin() + static_cast<std::ptrdiff_t>(Application::axisOf(
                                                       givenAxis, stack.shape->size() + 1)),
                            times);
    return stack;
}

} // namespace

/// The values that a Loop or Scan carries from one iteration to the next. Trial passes find the sizes that
/// change on the way. Each of those gets a symbol, so that one last pass stands for all iterations.
class Pass::Repetition {
public:
    /// The body's inputs are `before`, the carried values, and `after`. Its outputs have `skipped` before the
    /// carried ones.
    Repetition(Pass& pass, Application& in, const Facts& before, const Facts& carried, const Facts& after,
               std::size_t skipped)
        : pass_(pass), in_(in), firstSlot_(before.size()), skipped_(skipped), inputs_(before) {
        for (const Fact& fact : carried) {
            general_.push_back(fact.typeOnly());
            general_.back().isFromData = true;
            if (fact.itemCount == 0)
                emptySlots_.push_back(general_.size() - 1);
        }
        inputs_.insert(inputs_.end(), general_.begin(), general_.end());
        inputs_.insert(inputs_.end(), after.begin(), after.end());
    }

    /// The facts about the body's outputs in any iteration.
    Facts& run(Reach reach) {
        constexpr int mostTrials = 4;
        const std::uint32_t firstSymbol = pass_.ledger_.symbolCount();
        const bool wasTrial = std::exchange(pass_.isTrial_, true);
        PassObserver* const observer = std::exchange(pass_.observer_, nullptr);
        describeFirstItems(firstSymbol);
        bool isSettled = false;
        for (int trial = 1; trial <= mostTrials && !isSettled; ++trial) {
            pass_.ledger_.dropSymbolsFrom(firstSymbol);
            runOnce(Reach::Never);
            isSettled = !widen(trial == mostTrials);
        }
        pass_.isTrial_ = wasTrial;
        pass_.observer_ = observer;
        if (!wasTrial || !isSettled) {
            pass_.ledger_.dropSymbolsFrom(firstSymbol);
            runOnce(reach);
        }
        return outputs_;
    }

    /// Sets the node's first outputs: the carried values after so many iterations.
    void giveCarried(const Size& times, std::uint32_t firstInner, bool isEndless) {
        for (std::size_t slot = 0; slot < general_.size(); ++slot)
            in_.output(slot) = general_[slot];
        for (const auto& [slot, axis] : varying_) {
            if (!general_[slot].shape || !(*general_[slot].shape)[axis].known())
                continue;
            const std::optional<Sizes>& after = outputs_[skipped_ + slot].shape;
            const Size last = after && axis < after->size() ? (*after)[axis] : Size();
            const Size growth = last - (*inputs_[firstSlot_ + slot].shape)[axis];
            Size& size = (*in_.output(slot).shape)[axis];
            if (times != 0 && !growth.hasSymbolFrom(firstInner))
                size = size + growth * times;
            else if (times != 0)
                size = isAtLeast(times, 1) && !last.hasSymbolFrom(firstInner) ? last : Size();
            if (!size.known() && !isEndless && general_[slot].container.empty())
                size = in_.decidedByData(slot, axis);
        }
    }

private:
    /// Any shape holds for the items of a sequence that starts empty. The trials begin with that of the items
    /// which the first iteration adds.
    void describeFirstItems(std::uint32_t firstSymbol) {
        if (emptySlots_.empty())
            return;
        for (const std::size_t slot : emptySlots_)
            general_[slot].itemCount = 0;
        runOnce(Reach::Never);
        for (const std::size_t slot : emptySlots_) {
            Fact& fact = general_[slot];
            fact.itemCount = {};
            fact.shape = outputs_[skipped_ + slot].shape;
            for (Size& size : fact.shape ? std::span(*fact.shape) : std::span<Size>())
                size = size.hasSymbolFrom(firstSymbol) ? Size() : size;
        }
    }

    void runOnce(Reach reach) {
        const Graph& body = pass_.model_[in_.node.bodies.front()];
        std::ranges::copy(general_, inputs_.begin() + static_cast<std::ptrdiff_t>(firstSlot_));
        const Reach outer = std::exchange(pass_.ledger_.reach, std::max(reach, pass_.ledger_.reach));
        for (const auto& [slot, axis] : varying_) {
            std::optional<Sizes>& shape = inputs_[firstSlot_ + slot].shape;
            if (shape && (*shape)[axis].known() && firstSlot_ + slot < body.inputs.size())
                (*shape)[axis] =
                    pass_.ledger_.addSymbol(pass_.model_, in_.node, body.inputs[firstSlot_ + slot], axis);
        }
        pass_.ledger_.reach = outer;
        outputs_ = pass_.enterBody(body.id, inputs_, reach);
        outputs_.resize(std::max(outputs_.size(), skipped_ + general_.size()));
    }

    /// Whether the carried values had to be described more generally. With `givesUp`, that is without shapes.
    bool widen(bool givesUp) {
        bool isWider = false;
        for (std::size_t slot = 0; slot < general_.size(); ++slot) {
            const Fact& before = inputs_[firstSlot_ + slot];
            const Fact common = commonFact(before, outputs_[skipped_ + slot], [&](std::size_t axis) {
                isWider = varying_.emplace(slot, axis).second || isWider;
                return (*before.shape)[axis];
            });
            std::optional<Sizes>& shape = general_[slot].shape;
            isWider = isWider || common.shape != before.shape;
            if (!common.shape)
                shape.reset();
            for (std::size_t axis = 0; shape && axis < shape->size(); ++axis)
                (*shape)[axis] = (*common.shape)[axis].known() ? (*shape)[axis] : Size();
        }
        for (Fact& fact : general_) {
            if (isWider && givesUp)
                fact.shape.reset();
        }
        return isWider;
    }

    Pass& pass_;
    Application& in_;
    std::size_t firstSlot_;
    std::size_t skipped_;
    /// As they are at the start, without what does not hold in every iteration but for `varying_`.
    Facts general_;
    std::vector<std::size_t> emptySlots_;
    /// By slot and axis.
    std::set<std::pair<std::size_t, std::size_t>> varying_;
    Facts inputs_;
    Facts outputs_;
};

std::size_t Pass::visitsFor(const Graph& graph, int depth) {
    std::size_t& visits = visits_[graph.id.index];
    if (visits > 0 || depth > 2 * limits::bodyNesting)
        return visits;
    // Set first, which ends the count of a function that calls itself.
    visits = graph.nodes.size() + 1;
    std::size_t total = visits;
    for (const NodeId id : graph.nodes) {
        for (const GraphId body : model_[id].bodies)
            total += visitsFor(model_[body], depth + 1);
        if (const GraphId function = model_[id].op->function)
            total += visitsFor(model_[function], depth + 1);
    }
    return visits = std::min(total, model_.nodes.size() + limits::nodes + 1);
}

Pass::Facts Pass::enter(const Graph& graph, std::vector<std::optional<Fact>> inputs) {
    const bool isRecursive =
        std::ranges::count(entered_, graph.id) > 0 || std::ssize(entered_) > 2 * limits::bodyNesting;
    if (isRecursive || visitsLeft_ < (isInUncalledFunction_ ? graph.nodes.size() + 1 : visitsFor(graph))) {
        cutShort(
            isRecursive
                ? "local functions call themselves or nest too deeply, so no shapes are inferred through them"
                : "local functions make too many calls, or loops nest too deeply, so no shapes are inferred "
                  "through them");
        skippedGraphs_ = true;
        return Facts(graph.outputs.size());
    }
    visitsLeft_ -= graph.nodes.size() + 1;
    wasEntered_[graph.id.index] = true;
    // A node on a cycle would read what an earlier visit has left.
    for (const NodeId node : graph.nodes) {
        for (const ValueId output : model_[node].outputs) {
            if (output && !model_[output].tensor)
                facts_[output.index].reset();
        }
    }
    inputs.resize(graph.inputs.size(), graph.isFunction ? std::nullopt : std::optional(Fact()));
    for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
        isAbsent_[graph.inputs[slot].index] = !inputs[slot];
        if (inputs[slot])
            hints_.apply(model_[graph.inputs[slot]], *inputs[slot]);
        assign(graph.inputs[slot], std::move(inputs[slot]).value_or(Fact()));
    }
    entered_.push_back(graph.id);
    runNodes(graph);
    entered_.pop_back();
    Facts outputs;
    for (const ValueId output : graph.outputs)
        outputs.push_back(factAt(output));
    return outputs;
}

Pass::Facts Pass::enterBody(GraphId body, const Facts& inputs, Reach reach) {
    if (observer_ != nullptr)
        observer_->beforeBody(model_[body]);
    const Reach outer = std::exchange(ledger_.reach, std::max(reach, ledger_.reach));
    Facts outputs = enter(model_[body], {inputs.begin(), inputs.end()});
    ledger_.reach = outer;
    return outputs;
}

void Pass::tellRepeats(const Size& times, std::uint32_t firstVarying) {
    if (observer_ != nullptr)
        observer_->afterBody(times, firstVarying);
}

void Pass::runBodies(Application& in) {
    const Node& node = in.node;
    const std::string_view type =
        node.domain().empty() && !node.op->function ? node.type() : std::string_view();
    const bool hasOneBody = node.bodies.size() == 1;
    std::string_view reason = "Opscope has no rule for this operator's bodies";
    try {
        if (type == "If" && node.bodies.size() == 2 && bodyNamed(in, "then_branch") &&
            bodyNamed(in, "else_branch"))
            return branch(in);
        if (type == "Loop" && hasOneBody)
            return loop(in);
        if (type == "Scan" && hasOneBody && in.opset > 8)
            return scan(in);
        if (type == "SequenceMap" && hasOneBody)
            return mapSequence(in);
    } catch (const Undecided&) {
        reason = "a rank or an attribute that it needs is unknown";
    }
    in.unknownBecause(std::string(reason));
    for (const GraphId body : node.bodies) {
        enterBody(body, {}, Reach::Possible);
        tellRepeats({}, 0);
    }
    if (node.op->function && !isInUncalledFunction_)
        call(in);
    if (const ShapeRule* rule = plans_[node.op->index].rule) {
        in.whyUnknown.clear();
        applyRule(*rule, in);
    }
}

void Pass::call(Application& in) {
    std::vector<std::optional<Fact>> arguments;
    for (const Fact* input : in.inputs)
        arguments.push_back(input != nullptr ? std::optional(*input) : std::nullopt);
    const std::uint32_t firstInner = ledger_.symbolCount();
    calls_.push_back(in.node.id);
    in.outputs = enter(model_[in.node.op->function], std::move(arguments));
    calls_.pop_back();
    in.whyUnknown = whyCutShort_;
    renameInnerSizes(in, firstInner, ledger_.symbolCount());
}

void Pass::branch(Application& in) {
    const Size condition = onlyElementOf(&in.input(0));
    const bool isFromData = in.input(0).isFromData;
    const std::uint32_t firstInner = ledger_.symbolCount();
    std::vector<Facts> possible;
    for (const GraphId body : in.node.bodies) {
        const bool isTaken = (condition != 0) == (body == bodyNamed(in, "then_branch"));
        Facts outputs = enterBody(
            body, {}, !condition.isNumber() ? Reach::Possible : (isTaken ? Reach::Certain : Reach::Never));
        tellRepeats(condition.isNumber() ? Size(isTaken ? 1 : 0) : Size(), noIndex);
        outputs.resize(in.node.outputs.size());
        if (isTaken || !condition.isNumber())
            possible.push_back(std::move(outputs));
    }
    const std::uint32_t endInner = ledger_.symbolCount();
    in.outputs = possible.front();
    std::vector<std::array<Size, 3>> choices;
    for (std::size_t slot = 0; slot < in.outputs.size() && possible.size() > 1; ++slot) {
        const Fact& one = possible[0][slot];
        const Fact& other = possible[1][slot];
        in.outputs[slot] = commonFact(one, other, [&](std::size_t axis) {
            for (const auto& [first, second, chosen] : choices) {
                if (first == (*one.shape)[axis] && second == (*other.shape)[axis])
                    return chosen;
            }
            const Size chosen = one.container.empty() ? in.decidedByData(slot, axis) : Size();
            return choices.emplace_back(std::array{(*one.shape)[axis], (*other.shape)[axis], chosen})[2];
        });
        in.outputs[slot].isFromData |= isFromData;
        in.outputs[slot].doubtsStoredSizes = one.doubtsStoredSizes || other.doubtsStoredSizes;
        if (one.shape && other.shape && !in.outputs[slot].shape)
            in.unknownBecause("its branches give different ranks, and sizes do not decide which is taken");
    }
    renameInnerSizes(in, firstInner, endInner);
}

void Pass::loop(Application& in) {
    constexpr std::int64_t noLimit = std::int64_t{1} << 62U;
    Facts carried;
    for (std::size_t slot = 2; slot < in.inputs.size(); ++slot)
        carried.push_back(in.input(slot));
    const std::size_t carriedCount = carried.size();
    const Size limit = in.has(0) ? onlyElementOf(in.inputs[0]) : noLimit;
    const Size starts = in.has(1) ? onlyElementOf(in.inputs[1]) : 1;
    const bool neverRuns = starts == 0 || isAtLeast(0, limit);
    Facts counters{scalarFact(ElementType::Int64), scalarFact(ElementType::Bool, 1)};
    // Runtimes hand these over with the rank that the body declares.
    for (std::size_t slot = 0; slot < std::min(counters.size(), model_[in.node.bodies[0]].inputs.size());
         ++slot)
        counters[slot].shape =
            hints_.declaresVector(model_[in.node.bodies[0]].inputs[slot]) ? Sizes{1} : Sizes();

    const std::uint32_t firstInner = ledger_.symbolCount();
    Repetition repetition(*this, in, counters, carried, {}, 1);
    Facts& outputs = repetition.run(
        neverRuns ? Reach::Never : (starts == 1 && isAtLeast(limit, 1) ? Reach::Certain : Reach::Possible));
    const std::uint32_t endInner = ledger_.symbolCount();
    const bool goesOn = onlyElementOf(&outputs.front()) == 1;
    const bool isEndless = goesOn && isAtLeast(limit, noLimit) && !neverRuns;
    Size times = neverRuns ? 0 : (goesOn && starts == 1 && !isEndless ? maximum(limit, 0) : Size());
    tellRepeats(times, firstInner);

    if (isEndless)
        in.unknownBecause("the loop never ends");
    else if (!limit.known() && !in.input(0).isFromData)
        in.unreadInput = 0;
    else if (!times.known() && carriedCount < in.node.outputs.size())
        times = in.decidedByData(carriedCount, 0);
    repetition.giveCarried(times, firstInner, isEndless);
    for (std::size_t slot = carriedCount; slot < in.node.outputs.size() && slot + 1 < outputs.size();
         ++slot) {
        in.output(slot) = stacked(outputs[slot + 1], times, 0);
        if (neverRuns)
            in.output(slot).shape.reset();
        else if (!isAtLeast(times, 1) && !isEndless)
            ledger_.assume(fmt::format("{} runs at least once.", model_.mention(in.node.id)));
    }
    if (neverRuns)
        in.unknownBecause("the loop never runs, and runtimes differ on the shape of what it then collects");
    renameInnerSizes(in, firstInner, endInner);
}

void Pass::scan(Application& in) {
    const auto scanned = static_cast<std::size_t>(in.positive("num_scan_inputs"));
    if (scanned > in.inputs.size())
        throw Misfit("it scans more inputs than it has");
    const std::size_t carriedCount = in.inputs.size() - scanned;
    Integers inputAxes = in.integers("scan_input_axes");
    Integers outputAxes = in.integers("scan_output_axes");
    inputAxes.resize(scanned);
    outputAxes.resize(in.node.outputs.size());
    Facts carried;
    Facts slices;
    Size times;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot) {
        Fact& fact = (slot < carriedCount ? carried : slices).emplace_back(in.input(slot).typeOnly());
        fact.isFromData = true;
        if (slot < carriedCount || !fact.shape)
            continue;
        const std::size_t axis = Application::axisOf(inputAxes[slot - carriedCount], fact.shape->size());
        times = in.same(times, (*fact.shape)[axis], "the lengths of the inputs that it scans");
        fact.shape->erase(fact.shape->begin() + static_cast<std::ptrdiff_t>(axis));
    }
    const std::uint32_t firstInner = ledger_.symbolCount();
    Repetition repetition(*this, in, {}, carried, slices, 0);
    const Facts& outputs = repetition.run(Reach::Certain);
    const std::uint32_t endInner = ledger_.symbolCount();
    tellRepeats(times, firstInner);
    repetition.giveCarried(times, firstInner, false);
    for (std::size_t slot = carriedCount; slot < std::min(in.node.outputs.size(), outputs.size()); ++slot)
        in.output(slot) = stacked(outputs[slot], times, outputAxes[slot - carriedCount]);
    renameInnerSizes(in, firstInner, endInner);
}

void Pass::mapSequence(Application& in) {
    Facts items;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot)
        items.push_back(
            {.element = in.input(slot).element, .shape = in.input(slot).shape, .isFromData = true});
    const std::uint32_t firstInner = ledger_.symbolCount();
    in.outputs = enterBody(in.node.bodies[0], items, Reach::Possible);
    const Size count = in.has(0) ? in.input(0).itemCount : Size();
    tellRepeats(count, firstInner);
    for (Fact& output : in.outputs) {
        const std::string_view held = elementTypeName(output.element);
        output =
            held.empty() ? Fact() : Fact{output.element, output.shape, fmt::format("sequence<{}>", held)};
        output.isFromData = true;
        output.itemCount = held.empty() ? Size() : count;
    }
    renameInnerSizes(in, firstInner, ledger_.symbolCount());
}

void Pass::renameInnerSizes(Application& in, std::uint32_t firstInner, std::uint32_t endInner) {
    if (firstInner == endInner)
        return;
    std::vector<std::pair<Size, Size>> renamed;
    const auto outerName = [&](const Size& inner) {
        const auto found = std::ranges::find(renamed, inner, &std::pair<Size, Size>::first);
        return found == renamed.end() ? Size() : found->second;
    };
    const auto outerSymbol = [&](std::uint32_t index) {
        const Size& symbol = in.ledger.symbols[index].size;
        return index >= firstInner && index < endInner ? outerName(symbol) : symbol;
    };
    // Lone symbols go first, so that the expressions over them keep their form.
    for (const bool loneSymbols : {true, false}) {
        for (std::size_t slot = 0; slot < in.outputs.size(); ++slot) {
            Fact& output = in.outputs[slot];
            if (output.items || hasElementsOver(output, firstInner)) {
                output = output.typeOnly();
                output.isFromData = true;
            }
            for (std::size_t axis = 0; output.shape && axis < output.shape->size(); ++axis) {
                Size& size = (*output.shape)[axis];
                if (!size.hasSymbolFrom(firstInner) || size.asSymbol().has_value() != loneSymbols)
                    continue;
                Size outer = outerName(size).known() ? outerName(size) : evaluate(size, outerSymbol);
                if (!outer.known() && output.container.empty())
                    renamed.emplace_back(size, outer = in.decidedByData(slot, axis));
                size = outer;
            }
        }
    }
}

} // namespace opscope
