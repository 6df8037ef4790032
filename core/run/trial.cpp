#include "core/run/trial.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/run/run_steps.h"

#include <fmt/format.h>

#include <cmath>

namespace opscope {
namespace {

using ValuePair = Comparison::ValuePair;

Execution::Plan planOfSource(const Model& source, std::span<const Successor> successors, bool asFloat16) {
    Execution::Plan plan{.roundsToFloat16 = asFloat16};
    for (const Successor& successor : successors) {
        for (const auto* pairs : {&successor.inputs, &successor.values, &successor.outputs})
            std::ranges::transform(*pairs, std::back_inserter(plan.held), &ValuePair::a);
    }
    plan.nodes = operatorsFor(source, plan.held);
    return plan;
}

/// Null for elements that are no whole bytes.
const Tensor::Bytes* wholeBytesOf(const Tensor& tensor) {
    const auto* bytes = std::get_if<Tensor::Bytes>(&tensor.storage);
    return bytes != nullptr && !bytes->empty() && elementBits(tensor.element) % 8 == 0 ? bytes : nullptr;
}

/// The last `size` slices along one axis.
std::optional<Tensor> tailAlong(const Tensor& tensor, std::size_t axis, std::int64_t size) {
    const Tensor::Bytes* bytes = wholeBytesOf(tensor);
    if (bytes == nullptr)
        return std::nullopt;
    const Tensor outer{
        tensor.element, {tensor.shape.begin(), tensor.shape.begin() + static_cast<std::ptrdiff_t>(axis)}, {}};
    const std::size_t block = bytes->size() / outer.elementCount();
    const std::size_t kept =
        block / static_cast<std::size_t>(tensor.shape[axis]) * static_cast<std::size_t>(size);
    Tensor tail{tensor.element, tensor.shape, Tensor::Bytes()};
    tail.shape[axis] = size;
    for (std::size_t end = block; end <= bytes->size(); end += block)
        std::get<Tensor::Bytes>(tail.storage).append(*bytes, end - kept, kept);
    return tail;
}

/// A batch of another size that ends as this one does. Further rows hold the same elements in reverse: they
/// are as valid, and show where one row leaks into another.
std::optional<Tensor> withRows(const Tensor& tensor, std::int64_t rows) {
    const Tensor::Bytes* bytes = wholeBytesOf(tensor);
    if (bytes == nullptr || rows < tensor.shape[0])
        return tailAlong(tensor, 0, rows);
    Tensor batch{tensor.element, tensor.shape, Tensor::Bytes()};
    batch.shape[0] = rows;
    if (byteCount(tensor.element, batch.elementCount()) > limits::feedBytes)
        return std::nullopt;
    const std::size_t width = elementBits(tensor.element) / 8;
    auto& result = std::get<Tensor::Bytes>(batch.storage);
    for (std::uint64_t index = 0; index < batch.elementCount() - tensor.elementCount(); ++index)
        result.append(*bytes, bytes->size() - (index % tensor.elementCount() + 1) * width, width);
    result += *bytes;
    return batch;
}

/// The end of a divergence's message.
std::string blameOn(const Model& source, NodeId node) {
    return node ? "; the first node that diverges is " + source.mention(node) : "";
}

const ValueType& typeInRun(Execution& execution, const Model& model, ValueId value) {
    return execution.has(value) ? execution.summaries()[value.index]->type : model[value].type;
}

} // namespace

Result<ModelPtr> sizedFor(const ModelPtr& source, std::span<const Successor> successors,
                          const Control& control) {
    Given given = source->inference->given;
    for (const Successor& successor : successors) {
        for (const ValuePair& pair : successor.inputs) {
            const Value& input = (*source)[pair.a];
            const std::optional<Shape>& fixed = (*successor.model)[pair.b].type.shape;
            const bool isAlike =
                input.isGraphInput && input.type.shape && fixed && fixed->size() == input.type.shape->size();
            for (std::size_t axis = 0; isAlike && axis < fixed->size(); ++axis) {
                if ((*input.type.shape)[axis].size < 0 && (*fixed)[axis].size >= 0)
                    given.sizes[fmt::format("{}[{}]", input.name, axis)] = (*fixed)[axis].size;
            }
            if (input.isGraphInput && !input.type.shape && fixed)
                given.inputs[input.name] = {input.type.element, fixed, {}};
        }
    }
    return given == source->inference->given ? source : modelGiven(source, given, control);
}

SuccessorTrial::SuccessorTrial(Runtime& runtime, const Feeds& feeds, std::span<const Successor> successors,
                               const VerifyOptions& options, bool widens)
    : runtime_(runtime),
      feeds_(feeds),
      successors_(successors),
      options_(options),
      widens_(widens),
      source_(runtime, feeds, planOfSource(*feeds.model, successors, options.run.asFloat16)) {}

RunResult<void> SuccessorTrial::run() {
    RunResult<void> done;
    for (std::uint32_t place = 0; done && !divergence && place < successors_.size(); ++place)
        done = test(successors_[place], place + 1);
    return done;
}

RunResult<std::optional<Feeds>> SuccessorTrial::feedsFor(const Successor& successor) {
    const Model& model = *successor.model;
    Feeds feeds{.model = successor.model, .seed = feeds_.seed};
    for (const ValuePair& pair : successor.inputs) {
        const Value& input = model[pair.b];
        const auto fed = std::ranges::find(feeds_.inputs, pair.a, &Feed::input);
        if (input.isOverridable && fed == feeds_.inputs.end())
            continue;
        std::shared_ptr<const Tensor> tensor = fed != feeds_.inputs.end() ? fed->tensor : nullptr;
        if (!tensor) {
            RunResult<Tensor> fetched = fetchValue(source_, runtime_, (*feeds_.model)[pair.a]);
            if (!fetched)
                return errorOf(fetched);
            tensor = std::make_shared<const Tensor>(std::move(*fetched));
        }
        source_.release(pair.a);

        const std::optional<Shape>& own = (*modelAsStored(feeds_.model))[pair.a].type.shape;
        if (input.type.shape && !input.type.shape->empty() &&
            input.type.shape->size() == tensor->shape.size()) {
            const std::int64_t fixed = input.type.shape->front().size;
            const bool isFreed =
                widens_ && fixed < 0 && own && own->front().size >= 0 && (*feeds_.model)[pair.a].isGraphInput;
            const std::int64_t wanted =
                isFreed ? 3 * tensor->shape[0] : (fixed < 0 ? tensor->shape[0] : fixed);
            if (std::optional<Tensor> batch =
                    wanted != tensor->shape[0] ? withRows(*tensor, wanted) : std::nullopt) {
                rows = rows == 0 ? wanted : rows;
                tensor = std::make_shared<const Tensor>(std::move(*batch));
            }
        }
        feeds.inputs.push_back(feedLike(model, pair.b, tensor));
        if (const Result<void> fits = checkFeed(model, feeds.inputs.back()); !fits) {
            warnings.insert(fmt::format("{} runs, but its outputs cannot be compared: {}", successor.name,
                                        fits.error().message));
            return std::nullopt;
        }
    }
    return feeds;
}

Result<std::optional<ValueError>> SuccessorTrial::errorAt(const ValuePair& pair, Execution& other,
                                                          const Model& model, bool isOutput) {
    const ValueType& own = typeInRun(source_, *feeds_.model, pair.a);
    const ValueType& others = typeInRun(other, model, pair.b);
    // Whole numbers between the two are mostly sizes, which differ with the batch.
    if (!own.container.empty() || !others.container.empty() ||
        (rows > 0 && !isOutput && !isFloating(own.element)))
        return std::nullopt;
    if (rows == 0 || own.shape == others.shape)
        return runtime_.compare({source_.keyOf(pair.a), other.keyOf(pair.b)}, options_.tolerances)
            .map([](const std::vector<ValueError>& errors) { return std::optional(errors.at(0)); });
    const Result<Tensor> a = runtime_.fetch(source_.keyOf(pair.a));
    const Result<Tensor> b = a ? runtime_.fetch(other.keyOf(pair.b)) : errorOf(a);
    if (!b)
        return errorOf(b);
    const auto axis =
        static_cast<std::size_t>(std::ranges::mismatch(a->shape, b->shape).in1 - a->shape.begin());
    const bool hasAxis = axis < a->shape.size() && a->shape.size() == b->shape.size();
    const std::int64_t common = hasAxis ? std::min(a->shape[axis], b->shape[axis]) : 0;
    const Tensor ownRows = (hasAxis ? tailAlong(*a, axis, common) : std::nullopt).value_or(*a);
    const Tensor otherRows = (hasAxis ? tailAlong(*b, axis, common) : std::nullopt).value_or(*b);
    if (!isOutput && ownRows.shape != otherRows.shape)
        return std::nullopt;
    return errorBetween(ownRows, otherRows, options_.tolerances).map([](const ValueError& error) {
        return std::optional(error);
    });
}

void SuccessorTrial::diverge(const Successor& successor, const ValuePair& first, ValueId output,
                             const ValueError& error) {
    const Model& source = *feeds_.model;
    const NodeId node = source[first.a].producer;
    divergence = {node, (*successor.model)[first.b].producer,
                  fmt::format("the output '{}' of {} differs {}{}",
                              printable((*successor.model)[output].name), successor.name,
                              std::isfinite(error.largest) && std::isfinite(error.snrDecibels)
                                  ? fmt::format("by up to {:.3g}", error.largest)
                                  : "in its shape or in what is finite",
                              blameOn(source, node)),
                  feeds_.sizes};
}

RunResult<void> SuccessorTrial::test(const Successor& successor, std::uint32_t side) {
    const Control& control = runtime_.control();
    const RunResult<std::optional<Feeds>> given = feedsFor(successor);
    if (!given)
        return errorOf(given);
    const Result<Feeds> feeds =
        completeFeeds(given->value_or(Feeds{.model = successor.model, .seed = feeds_.seed}), 0, control);
    if (!feeds)
        return errorOf(feeds);
    const Model& model = *feeds->model;
    std::vector<ValuePair> pairs = *given ? successor.values : std::vector<ValuePair>();
    const std::size_t firstOutput = pairs.size();
    if (*given)
        pairs.insert(pairs.end(), successor.outputs.begin(), successor.outputs.end());

    Execution::Plan plan{.roundsToFloat16 = options_.run.asFloat16, .side = side};
    std::ranges::transform(pairs, std::back_inserter(plan.held), &ValuePair::b);
    std::vector<ValueId> wanted = plan.held;
    wanted.insert(wanted.end(), model.mainGraph().outputs.begin(), model.mainGraph().outputs.end());
    plan.nodes = operatorsFor(model, wanted);
    Execution other(runtime_, *feeds, std::move(plan));
    std::optional<ValuePair> first;
    const auto failed = [&](const RunError& error) -> RunResult<void> {
        if (!error.node) {
            RunResult<void> own = tl::unexpected(error);
            own.error().side = ComparedSide::B;
            return prefixed(successor.name + " cannot be run: ", own);
        }
        const NodeId node = first ? (*feeds_.model)[first->a].producer : NodeId();
        divergence = {
            node, error.node,
            fmt::format("{} does not run: {}{}", successor.name, error.message, blameOn(*feeds_.model, node)),
            feeds_.sizes};
        return {};
    };

    for (std::size_t place = 0; place < pairs.size(); ++place) {
        const ValuePair& pair = pairs[place];
        control.report("Verifying", source_.progress());
        if (const RunResult<void> made = source_.advanceTo(pair.a); !made)
            return made;
        if (const RunResult<void> made = other.advanceTo(pair.b); !made)
            return failed(made.error());
        const bool isOutput = place >= firstOutput;
        const Result<std::optional<ValueError>> error =
            first && !isOutput ? std::optional<ValueError>() : errorAt(pair, other, model, isOutput);
        if (!error)
            return errorOf(error);
        if (*error && !(*error)->agrees)
            first = first.value_or(pair);
        if (isOutput && *error && !(*error)->agrees) {
            diverge(successor, *first, pair.b, **error);
            return {};
        }
        if (const std::string name = isOutput ? printable(model[pair.b].name) : ""; isOutput && !*error) {
            warnings.insert(fmt::format("the output '{}' is no tensor, and is not compared", name));
        } else if (isOutput) {
            ++agreeing;
            largestError = std::max(largestError, (*error)->largest);
            if (source_.has(pair.a) && source_.summaries()[pair.a.index]->nans > 0)
                warnings.insert(
                    fmt::format("the output '{}' has NaNs in both models, which prove nothing", name));
        }
        source_.release(pair.a);
        other.release(pair.b);
    }
    if (const NodeId node = first && rows == 0 ? (*feeds_.model)[first->a].producer : NodeId())
        warnings.insert(
            fmt::format("the outputs agree, although the result of {} differs", feeds_.model->mention(node)));
    while (!other.isDone()) {
        if (const RunResult<void> stepped = other.step(); !stepped)
            return failed(stepped.error());
    }
    return {};
}

} // namespace opscope
