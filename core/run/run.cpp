#include "core/run/run.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/elements/element_reader.h"
#include "core/elements/float16.h"
#include "core/graph/nesting.h"
#include "core/run/rounding.h"
#include "core/run/run_steps.h"
#include "core/run/timing.h"
#include "core/run/trouble.h"

#include <fmt/format.h>

#include <future>

namespace opscope {
namespace {

class RoundedBytes final : public ByteSource {
public:
    explicit RoundedBytes(const Tensor& tensor) : tensor_(tensor) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        const Control unstoppable;
        return ElementReader(tensor_, unstoppable)
            .bytes(offset / sizeof(float), size / sizeof(float))
            .map([](std::string bytes) {
                roundToFloat16(bytes);
                return bytes;
            });
    }

private:
    const Tensor& tensor_;
};

using Summaries = std::vector<std::pair<ValueId, ValueSummary>>;

/// Of the weights, and then of the inputs, which may take a weight's place.
Result<Summaries> summarizeGiven(const Feeds& feeds, bool asFloat16, const Control& control) {
    std::vector<std::pair<ValueId, const Tensor*>> given;
    for (const Value& value : feeds.model->values) {
        if (value.graph == mainGraphId && isWeightOfRun(value) &&
            !std::holds_alternative<Tensor::Absent>(value.tensor->storage))
            given.emplace_back(value.id, value.tensor.get());
    }
    for (const Feed& feed : feeds.inputs)
        given.emplace_back(feed.input, feed.tensor.get());
    Summaries summaries;
    for (const auto& [id, tensor] : given) {
        const Result<Spread> spread =
            asFloat16 && tensor->element == ElementType::Float32
                ? spreadOf({tensor->element, tensor->shape, std::make_shared<const RoundedBytes>(*tensor)},
                           control)
                : spreadOf(*tensor, control);
        if (!spread)
            return control.stopped()
                       ? cancelled()
                       : failure(fmt::format("cannot read '{}': {}", printable((*feeds.model)[id].name),
                                             spread.error().message));
        summaries.push_back({id, {*spread, tensorType(tensor->element, tensor->shape)}});
    }
    return summaries;
}

} // namespace

RunResult<Tensor> fetchValue(Execution& execution, Runtime& runtime, const Value& value) {
    RunResult<void> reached;
    while (reached && value.producer && !isWeightOfRun(value) && !execution.has(value.id)) {
        runtime.control().report("Running", execution.progress());
        reached = execution.step();
    }
    if (!reached)
        return errorOf(reached);
    return prefixed(
        fmt::format("there are no elements to show or save of '{}': ", printable(value.name)),
        execution.provide(value.id).and_then([&] { return runtime.fetch(execution.keyOf(value.id)); }));
}

Result<void> requireRunnableGraph(const Model& model) {
    std::vector<std::string> names;
    std::string reason;
    for (const Value& value : model.values) {
        const auto* absent =
            value.tensor && !value.outer ? std::get_if<Tensor::Absent>(&value.tensor->storage) : nullptr;
        if (absent != nullptr && (value.isGraphOutput || !model.uses[value.id.index].empty())) {
            names.push_back(value.name);
            reason = absent->reason;
        }
    }
    if (!names.empty())
        return failure(
            fmt::format("the model cannot run without the weights {}: {}", quotedList(names), reason));
    return requireNoCycle(model);
}

RunResult<void> tryWithFeeds(const ModelPtr& model, const RunOptions& options, const Control& control,
                             const std::function<RunResult<void>(const Feeds&, Runtime&)>& attempt) {
    if (const Result<void> runnable = requireRunnableGraph(*model); !runnable)
        return errorOf(runnable);
    // It loads while the feeds are made.
    auto starting =
        std::async(std::launch::async, Runtime::start, std::cref(options.runtime), std::cref(control));
    const Result<Feeds> given = readFeeds(model, options.feed, control);
    std::optional<RunError> firstError;
    constexpr std::size_t mostAttempts = 4;
    for (std::size_t number = 0; number < mostAttempts && !control.stopped(); ++number) {
        const Result<Feeds> feeds =
            given.and_then([&](const Feeds& some) { return completeFeeds(some, number, control); });
        Result<Runtime> runtime =
            starting.valid() ? starting.get() : Runtime::start(options.runtime, control);
        if (!feeds || !runtime)
            return tl::unexpected(firstError.value_or(runtime ? feeds.error() : runtime.error()));
        RunResult<void> done = attempt(*feeds, *runtime);
        if (done || !done.error().node)
            return done;
        if (!firstError) {
            firstError = done.error();
            for (const std::string& warning : feeds->warnings)
                firstError->message += "; " + warning;
            for (const std::string& name : feeds->chosen)
                firstError->message +=
                    fmt::format("{} {}={}", name == feeds->chosen.front() ? "; the sizes chosen were" : ",",
                                name, feeds->model->inference->given.sizes.at(name));
        }
        if (feeds->chosen.empty() || runtime->isGone())
            break;
    }
    return tl::unexpected(control.stopped() ? RunError(cancelled().value()) : *firstError);
}

RunResult<Run> finishRun(Execution& execution, Runtime& runtime, const Feeds& feeds,
                         const RunOptions& options) {
    const Model& model = *feeds.model;
    const Control& control = runtime.control();
    Run run{options, feeds, runtime.version(), runtime.provider()};
    std::promise<Result<Summaries>> given;
    const std::jthread summarizer([&](const std::stop_token& stop) {
        std::stop_source either;
        const std::stop_callback onLeaving(stop, [&] { either.request_stop(); });
        const std::stop_callback onCancelling(control.stop, [&] { either.request_stop(); });
        given.set_value(summarizeGiven(feeds, options.asFloat16, {either.get_token()}));
    });
    while (!execution.isDone()) {
        control.report("Running", execution.progress());
        if (const RunResult<void> stepped = execution.step(); !stepped)
            return errorOf(stepped);
    }
    for (const ValueId value : options.kept) {
        RunResult<Tensor> tensor = fetchValue(execution, runtime, model[value]);
        if (!tensor)
            return errorOf(tensor);
        run.tensors.push_back(std::move(*tensor));
    }
    const Result<Summaries> ofGiven = given.get_future().get();
    if (!ofGiven)
        return errorOf(ofGiven);
    RunSummary summary{execution.summaries()};
    for (const auto& [value, ofValue] : *ofGiven)
        summary.values[value.index] = ofValue;
    summary.trouble = traceTrouble(model, summary.values);
    run.summary = std::make_shared<const RunSummary>(std::move(summary));
    if (const std::string warning = options.asFloat16 ? unroundedWarning(model) : ""; !warning.empty())
        run.feeds.warnings.push_back(warning);
    if (!options.times)
        return run;
    return timeKernels(runtime, feeds).map([&](Timing timing) {
        run.timing = std::make_shared<const Timing>(std::move(timing));
        return std::move(run);
    });
}

bool Run::hasTrouble() const {
    return std::ranges::any_of(feeds.model->mainGraph().outputs, [&](ValueId output) {
        return output && summary->values[output.index] && !summary->values[output.index]->isFinite();
    });
}

RunResult<Run> runModel(const ModelPtr& model, const RunOptions& options, const Control& control) {
    Run run;
    const auto attempt = [&](const Feeds& feeds, Runtime& runtime) {
        Execution execution(runtime, feeds, {allOperators(*model), options.kept, options.asFloat16});
        return finishRun(execution, runtime, feeds, options).map([&](Run finished) {
            run = std::move(finished);
        });
    };
    return tryWithFeeds(model, options, control, attempt).map([&] { return std::move(run); });
}

RunResult<Tensor> computeValue(const Run& run, ValueId value, const Control& control) {
    const Model& model = *run.feeds.model;
    Result<Runtime> runtime = Runtime::start(run.options.runtime, control);
    if (!runtime)
        return errorOf(runtime);
    Execution execution(*runtime, run.feeds,
                        {operatorsFor(model, {&value, 1}), {value}, run.options.asFloat16});
    return fetchValue(execution, *runtime, model[value]);
}

} // namespace opscope
