#include "core/base/text.h"
#include "core/run/run_steps.h"

#include <cmath>

namespace opscope {
namespace {

template <typename T>
RunResult<T> blamingB(RunResult<T> result) {
    if (!result)
        result.error().side = ComparedSide::B;
    return result;
}

RunResult<Feeds> feedsOfB(const ModelPtr& b, const Comparison& comparison, const Feeds& ofA,
                          const Control& control) {
    Feeds feeds{.model = b, .seed = ofA.seed};
    for (const Feed& feed : ofA.inputs) {
        const auto pair = std::ranges::find(comparison.inputs, feed.input, &Comparison::ValuePair::a);
        if (pair == comparison.inputs.end())
            continue;
        const Feed& same = feeds.inputs.emplace_back(feedLike(*b, pair->b, feed.tensor));
        if (const Result<void> fits = checkFeed(*b, same); !fits)
            return errorOf(fits);
    }
    for (const ValueId input : b->mainGraph().inputs) {
        if (std::ranges::count(feeds.inputs, input, &Feed::input) == 0)
            feeds.warnings.push_back("only the later model has the input '" + printable((*b)[input].name) +
                                     "', so that gets random data");
    }
    return completeFeeds(std::move(feeds), 0, control);
}

/// Each step of A is followed by as many of B as it takes to compare what A has made.
RunResult<std::vector<ValueError>> errorsInStep(Runtime& runtime, Execution& a, Execution& b,
                                                std::span<const Comparison::ValuePair> pairs,
                                                const Tolerances& tolerances) {
    std::vector<ValueError> errors;
    while (errors.size() < pairs.size()) {
        runtime.control().report("Running both", a.progress());
        const std::span<const Comparison::ValuePair> rest = pairs.subspan(errors.size());
        std::vector<TensorKey> keys;
        for (const Comparison::ValuePair& pair : rest) {
            if (!keys.empty() && !a.has(pair.a))
                break;
            if (const RunResult<void> made =
                    a.advanceTo(pair.a).and_then([&] { return blamingB(b.advanceTo(pair.b)); });
                !made)
                return errorOf(made);
            keys.insert(keys.end(), {a.keyOf(pair.a), b.keyOf(pair.b)});
        }
        const Result<std::vector<ValueError>> some = runtime.compare(keys, tolerances);
        if (!some)
            return errorOf(some);
        for (const Comparison::ValuePair& pair : rest.first(some->size())) {
            a.release(pair.a);
            b.release(pair.b);
        }
        errors.insert(errors.end(), some->begin(), some->end());
    }
    return errors;
}

/// Finds the first divergence, and for each value how much of its noise is its node's own.
void followNoise(const Model& model, std::span<const Comparison::ValuePair> pairs, ComparedValues& compared) {
    std::vector<ValueError*> errorOfValue(model.values.size());
    for (std::size_t place = 0; place < pairs.size(); ++place)
        errorOfValue[pairs[place].a.index] = &compared.errors[place];
    // As a share of the signal's power. A value without a partner hands on that of its node's inputs.
    std::vector<double> noise(model.values.size());
    for (const NodeId id : model.mainGraph().sorted) {
        double incoming = 0;
        for (const ValueId input : model[id].inputs)
            incoming = std::max(incoming, input ? noise[input.index] : 0);
        for (const ValueId output : model[id].outputs) {
            if (!output)
                continue;
            ValueError* error = errorOfValue[output.index];
            noise[output.index] = error != nullptr ? std::pow(10, -error->snrDecibels / 10) : incoming;
            if (error == nullptr)
                continue;
            error->ownSnrDecibels =
                -10 * std::log10(noise[output.index] > incoming ? noise[output.index] - incoming : 0);
            if (!error->agrees && !compared.firstDivergence)
                compared.firstDivergence = id;
        }
    }
}

} // namespace

RunResult<ComparedValues> compareValues(const ModelPtr& a, const ModelPtr& b, const Comparison& comparison,
                                        const RunOptions& options, const Tolerances& tolerances,
                                        const Control& control) {
    if (const RunResult<void> runnable = blamingB(asRunResult(requireRunnableGraph(*b))); !runnable)
        return errorOf(runnable);
    Execution::Plan planOfA{allOperators(*a), options.kept, options.asFloat16, 0};
    Execution::Plan planOfB{{}, {}, options.asFloat16, 1};
    for (const Comparison::ValuePair& pair : comparison.values) {
        planOfA.held.push_back(pair.a);
        planOfB.held.push_back(pair.b);
    }
    // In A's order, or B would pile up values that A has yet to make.
    std::vector<ValueId> wanted = planOfB.held;
    for (const NodeId node : b->mainGraph().sorted)
        wanted.insert(wanted.end(), (*b)[node].outputs.begin(), (*b)[node].outputs.end());
    planOfB.nodes = operatorsFor(*b, wanted);
    RunOptions optionsOfB = options;
    optionsOfB.kept.clear();

    ComparedValues compared;
    const auto attempt = [&](const Feeds& feeds, Runtime& runtime) -> RunResult<void> {
        const RunResult<Feeds> others = blamingB(feedsOfB(b, comparison, feeds, control));
        if (!others)
            return errorOf(others);
        Execution ofA(runtime, feeds, planOfA);
        Execution ofB(runtime, *others, planOfB);
        return errorsInStep(runtime, ofA, ofB, comparison.values, tolerances)
            .and_then([&](std::vector<ValueError> errors) {
                compared.errors = std::move(errors);
                return finishRun(ofA, runtime, feeds, options);
            })
            .and_then([&](Run run) {
                compared.a = std::move(run);
                return blamingB(finishRun(ofB, runtime, *others, optionsOfB));
            })
            .map([&](Run run) { compared.b = std::move(run); });
    };
    return tryWithFeeds(a, options, control, attempt).map([&] {
        followNoise(*a, comparison.values, compared);
        return std::move(compared);
    });
}

Measurements measurementsOf(const Comparison& comparison, const ComparedValues* values, ComparedSide side) {
    const bool isA = side == ComparedSide::A;
    const Model& model = isA ? *comparison.a : *comparison.b;
    auto statuses = std::make_shared<std::vector<DiffStatus>>(model.nodes.size(), DiffStatus::Same);
    for (const NodeId node : isA ? comparison.removed : comparison.added)
        (*statuses)[node.index] = isA ? DiffStatus::Removed : DiffStatus::Added;
    for (const Comparison::Change& change : comparison.changed)
        (*statuses)[(isA ? change.a : change.b).index] = DiffStatus::Changed;
    if (values == nullptr)
        return {.statuses = statuses};
    auto errors = std::make_shared<std::vector<std::optional<ValueError>>>(model.values.size());
    for (std::size_t place = 0; const Comparison::ValuePair& pair : comparison.values)
        (*errors)[(isA ? pair.a : pair.b).index] = values->errors[place++];
    const Run& run = isA ? values->a : values->b;
    return {.run = run.summary, .timing = run.timing, .statuses = statuses, .errors = errors};
}

} // namespace opscope
