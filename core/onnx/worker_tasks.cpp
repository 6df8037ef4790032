#include "core/onnx/worker_tasks.h"

#include "core/base/id.h"
#include "core/onnx/version.h"
#include "core/worker/pool.h"

#include <charconv>

namespace opscope {
namespace {

template <typename Number>
std::string_view packedNumbers(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

template <typename Number>
std::vector<Number> unpackedNumbers(std::string_view bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
    return numbers;
}

std::string joinedParts(std::initializer_list<std::string_view> parts) {
    std::size_t size = 0;
    for (const std::string_view part : parts)
        size += sizeof size + part.size();
    std::string list;
    list.reserve(size);
    for (const std::string_view part : parts)
        addPart(list, part);
    return list;
}

/// Those that are missing are empty.
std::vector<std::string_view> firstParts(std::string_view list, std::size_t count) {
    std::vector<std::string_view> parts = splitParts(list);
    parts.resize(count);
    return parts;
}

} // namespace

std::string InferenceQuestion::encode() const {
    return joinedParts({packedNumbers(graphOfValue), packedNumbers(fatalSteps), model});
}

InferenceQuestion InferenceQuestion::decode(std::string_view bytes) {
    const std::vector<std::string_view> parts = firstParts(bytes, 3);
    return {parts[2], unpackedNumbers<std::uint32_t>(parts[0]), unpackedNumbers<std::uint64_t>(parts[1])};
}

std::string InferenceFindings::encode() const {
    return joinedParts(
        {types, warnings, whyGivenUp ? "yes" : "", whyGivenUp.value_or(""), mayHaveDroppedType ? "yes" : ""});
}

InferenceFindings InferenceFindings::decode(std::string_view bytes) {
    const std::vector<std::string_view> parts = firstParts(bytes, 5);
    return {std::string(parts[0]), std::string(parts[1]),
            parts[2].empty() ? std::nullopt : std::optional<std::string>(parts[3]), !parts[4].empty()};
}

std::uint32_t indexInName(std::string_view name) {
    std::uint32_t index = noIndex;
    std::from_chars(name.data(), name.data() + name.size(), index);
    return index;
}

const WorkerProgram& onnxWorker() {
    static const WorkerProgram program{"opscope-onnx", "ONNX " + onnxVersion(), {}};
    return program;
}

WorkerReply askOnnx(OnnxTask task, WorkerRequest request, const Control& control) {
    constexpr std::uint64_t growthWhenParsed = 16;
    request.task = static_cast<std::uint32_t>(task);
    request.limits.memory += growthWhenParsed * request.bytes.size();
    return askWorker(onnxWorker(), request, control);
}

} // namespace opscope
