#include "core/run/feeds.h"

#include "core/base/limits.h"
#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/imports/tensor_files.h"
#include "core/measure/npy.h"
#include "core/run/random_feed.h"
#include "core/run/runnable_sizes.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

std::string inputsText(const Model& model) {
    std::vector<std::string> names;
    for (const ValueId input : model.mainGraph().inputs)
        names.push_back(model[input].name);
    return names.empty() ? "none" : quotedList(names);
}

Result<ValueId> inputCalled(const Model& model, const std::string& name, const std::filesystem::path& file) {
    const auto found = std::ranges::find_if(model.values, [&](const Value& value) {
        return value.graph == mainGraphId && (value.isGraphInput || value.isOverridable) &&
               value.name == name;
    });
    if (found != model.values.end())
        return found->id;
    return failure(fmt::format("{} is for an input '{}', but the model's inputs are {}",
                               printable(file.string()), printable(name), inputsText(model)));
}

Result<void> addFeed(Feeds& feeds, const Result<ValueId>& input, Tensor tensor,
                     const std::filesystem::path& file) {
    if (!input)
        return errorOf(input);
    const Value& value = (*feeds.model)[*input];
    Result<Tensor> fitting = narrowedFromNpy(std::move(tensor), value.type.element);
    if (!fitting)
        return failure(fmt::format("{} does not fit the input '{}': {}", printable(file.string()),
                                   printable(value.name), fitting.error().message));
    if (std::ranges::count(feeds.inputs, *input, &Feed::input) > 0)
        return {};
    feeds.inputs.push_back(
        {*input, std::make_shared<const Tensor>(std::move(*fitting)), printable(file.string())});
    return checkFeed(*feeds.model, feeds.inputs.back());
}

Result<void> addSet(Feeds& feeds, const std::filesystem::path& path, const Control& control) {
    const Model& model = *feeds.model;
    const std::vector<ValueId>& inputs = model.mainGraph().inputs;
    Result<std::vector<FiledTensor>> tensors = readTensorSet(path, control);
    if (!tensors)
        return errorOf(tensors);
    for (std::size_t place = 0; FiledTensor& filed : *tensors) {
        Result<ValueId> input = inputCalled(model, filed.name, path);
        // NumPy numbers the arrays that it is given without names.
        if (!input && place < inputs.size() &&
            (filed.name.empty() || filed.name == fmt::format("arr_{}", place)))
            input = inputs[place];
        else if (!input && filed.name.empty())
            return failure(fmt::format("{} has {}, but the model's inputs are {}", printable(path.string()),
                                       counted(tensors->size(), "input"), inputsText(model)));
        if (Result<void> added = addFeed(feeds, input, std::move(filed.tensor), path); !added)
            return added;
        ++place;
    }
    for (const ValueId input : inputs) {
        if (std::ranges::count(feeds.inputs, input, &Feed::input) == 0)
            feeds.warnings.push_back(fmt::format(
                "{} lacks the input '{}', which wants {}, so that gets random data", printable(path.string()),
                printable(model[input].name), spellValueType(model[input].type)));
    }
    return {};
}

/// By the name of each free size, as the tensors have it. Two inputs may disagree, which runtimes allow.
void noteSizes(Feeds& feeds) {
    const Model& stored = *modelAsStored(feeds.model);
    std::map<std::string, ValueId> setBy;
    for (const Feed& feed : feeds.inputs) {
        const std::optional<Shape>& shape = stored[feed.input].type.shape;
        for (std::size_t axis = 0; shape && axis < std::min(shape->size(), feed.tensor->shape.size());
             ++axis) {
            const std::string& symbol = (*shape)[axis].symbol;
            if (std::ranges::count(stored.inference->freeSizes, symbol) == 0)
                continue;
            const std::int64_t size = feeds.sizes.try_emplace(symbol, feed.tensor->shape[axis]).first->second;
            const ValueId first = setBy.try_emplace(symbol, feed.input).first->second;
            if (size != feed.tensor->shape[axis])
                feeds.warnings.push_back(printable(
                    fmt::format("the input '{}' wants {}, and '{}' has made {} {}, but {} has {}",
                                stored[feed.input].name, spellValueType(stored[feed.input].type),
                                stored[first].name, symbol, size, feed.source, feed.tensor->shape[axis])));
        }
    }
}

Result<Feed> randomFeedFor(const Model& model, ValueId input, std::uint64_t seed, std::uint64_t& bytesLeft) {
    const ValueType& type = model[input].type;
    if (!type.container.empty())
        return failure(fmt::format("the input '{}' wants a {}, and only tensors can be fed",
                                   printable(model[input].name), type.container));
    if (!fixedSizes(type) || type.element == ElementType::Unknown)
        return failure(fmt::format("the model does not tell the whole type of the input '{}', so give it a "
                                   "file or a type, as in --input {}=float32[1,3]",
                                   printable(model[input].name), printable(model[input].name)));
    const std::uint64_t bytes =
        byteCount({type.element == ElementType::String ? ElementType::Complex128 : type.element, type.shape})
            .value();
    if (bytes > bytesLeft)
        return failure(fmt::format("with the input '{}' as {}, the inputs take more than {}",
                                   printable(model[input].name), spellValueType(type),
                                   sizeText(limits::feedBytes)));
    bytesLeft -= bytes;
    return randomFeed(model, input, seed);
}

} // namespace

Feed feedLike(const Model& model, ValueId input, std::shared_ptr<const Tensor> tensor) {
    // As when one model is the other, converted to float16.
    if (const ElementType wanted = model[input].type.element;
        wanted != tensor->element && wanted != ElementType::Unknown) {
        if (Result<Tensor> converted = convertedTensor(*tensor, wanted))
            tensor = std::make_shared<const Tensor>(std::move(*converted));
    }
    return {input, std::move(tensor), "the other model"};
}

Result<void> checkFeed(const Model& model, const Feed& feed) {
    const Value& input = model[feed.input];
    const ValueType type = tensorType(feed.tensor->element, feed.tensor->shape);
    if (!contradict(input.type, type))
        return {};
    return failure(fmt::format("the input '{}' wants {}, but {} has {}", printable(input.name),
                               spellValueType(input.type), feed.source, spellValueType(type)));
}

Result<Feeds> readFeeds(const ModelPtr& model, const FeedOptions& options, const Control& control) {
    Feeds feeds{.model = model, .seed = options.seed};
    for (const auto& [name, tensor] : options.tensors) {
        const char* source = "the given array";
        if (const Result<void> added = addFeed(feeds, inputCalled(*model, name, source), *tensor, source);
            !added)
            return errorOf(added);
    }
    for (const auto& [name, file] : options.files) {
        const Result<ValueId> input = inputCalled(*model, name, file);
        Result<FiledTensor> filed = input ? readTensorFile(file, control) : errorOf(input);
        if (input && !filed)
            filed.error().message += fmt::format("; the input '{}' wants {}", printable(name),
                                                 spellValueType((*model)[*input].type));
        if (const Result<void> added =
                filed ? addFeed(feeds, input, std::move(filed->tensor), file) : errorOf(filed);
            !added)
            return errorOf(added);
    }
    return (options.set.empty() ? Result<void>() : addSet(feeds, options.set, control)).map([&] {
        return std::move(feeds);
    });
}

Result<Feeds> completeFeeds(Feeds given, std::size_t attempt, const Control& control) {
    Feeds feeds = std::move(given);
    Given fed = feeds.model->inference->given;
    fed.isLenient = true;
    for (const Feed& feed : feeds.inputs) {
        if ((*feeds.model)[feed.input].isOverridable)
            fed.opaque.insert(feed.input);
        else
            fed.inputs[(*feeds.model)[feed.input].name] =
                tensorType(feed.tensor->element, feed.tensor->shape);
    }
    const Result<RunnableSizes> sized = runnableSizes(feeds.model, fed, attempt, control);
    if (!sized)
        return errorOf(sized);
    feeds.model = sized->model;
    feeds.chosen = sized->chosen;
    std::uint64_t bytesLeft = limits::feedBytes;
    for (const ValueId input : feeds.model->mainGraph().inputs) {
        if (std::ranges::count(feeds.inputs, input, &Feed::input) > 0)
            continue;
        Result<Feed> feed = randomFeedFor(*feeds.model, input, feeds.seed, bytesLeft);
        if (!feed)
            return errorOf(feed);
        feeds.inputs.push_back(std::move(*feed));
    }
    const std::vector<ValueId>& order = feeds.model->mainGraph().inputs;
    std::ranges::stable_sort(feeds.inputs, {},
                             [&](const Feed& feed) { return std::ranges::find(order, feed.input); });
    noteSizes(feeds);
    return feeds;
}

} // namespace opscope
