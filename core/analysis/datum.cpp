#include "core/analysis/datum.h"

#include "core/base/limits.h"

#include <algorithm>

namespace opscope {

Datum Scratch::keep(std::string text) {
    spend(text.size());
    return {std::string_view(strings_.emplace_front(std::move(text)))};
}

Datum Scratch::keep(std::vector<Datum> items) {
    spend(items.size() * limits::comparedElements / limits::madeItems);
    const std::vector<Datum>& kept = lists_.emplace_front(std::move(items));
    return {Datum::Items{kept.data(), kept.size()}};
}

Datum Scratch::keep(const Scalar& scalar) {
    const auto* text = std::get_if<std::string>(&scalar);
    return text != nullptr ? keep(*text) : datumOf(scalar);
}

Datum Scratch::elementOf(const Tensor& tensor, std::uint64_t place) {
    constexpr std::uint64_t shortestRead = 16;
    constexpr std::uint64_t longestRead = 1U << 16U;
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage);
        strings != nullptr && place < strings->size())
        return {std::string_view((*strings)[place])};
    for (const Window& window : windows_) {
        if (window.tensor == &tensor && place - window.first < window.elements.size())
            return keep(window.elements[place - window.first]);
    }
    if (&tensor == unreadable_)
        return {};
    const auto isJustBehind = [&](const Window& window) {
        return window.tensor == &tensor && place - window.first < window.elements.size() + shortestRead;
    };
    const bool goesOn = isJustBehind(windows_[0]) || isJustBehind(windows_[1]);
    if (!isJustBehind(windows_[0]))
        std::swap(windows_[0], windows_[1]);
    const std::uint64_t wanted =
        goesOn ? std::min(2 * windows_[0].elements.size(), longestRead) : shortestRead;
    Result<std::vector<Scalar>> elements =
        tensor.read(place, std::clamp<std::uint64_t>(tensor.elementCount() - place, 1, wanted));
    if (!elements) {
        unreadable_ = &tensor;
        noteGap("a constant could not be read: " + elements.error().message);
        return {};
    }
    windows_[0] = {&tensor, place, std::move(*elements)};
    return keep(windows_[0].elements.front());
}

void Scratch::noteGap(std::string cause, bool isFactOfFile) {
    gap_ = std::move(cause);
    hasDoubtfulGap_ = hasDoubtfulGap_ || !isFactOfFile;
}

Datum datumOf(Truth truth) {
    return truth == Truth::Unknown ? Datum() : Datum{truth == Truth::True};
}

Datum datumOf(const Scalar& scalar) {
    if (const auto* integer = std::get_if<std::int64_t>(&scalar))
        return {*integer};
    if (const auto* real = std::get_if<double>(&scalar))
        return {*real};
    return {std::string_view(std::get<std::string>(scalar))};
}

Datum datumOf(const Tensor& tensor, Scratch& scratch) {
    if (const auto* absent = std::get_if<Tensor::Absent>(&tensor.storage)) {
        scratch.noteGap(absent->reason, true);
        return {};
    }
    if (tensor.shape.size() > limits::comparedRank) {
        scratch.noteGap("a constant is past the limit of " + std::to_string(limits::comparedRank) + " axes");
        return {};
    }
    return tensor.shape.empty() ? scratch.elementOf(tensor, 0) : blockOf(tensor, 0, 0);
}

Datum blockOf(const Tensor& tensor, std::uint64_t offset, std::size_t axis) {
    return {Datum::Block{&tensor, offset, axis,
                         static_cast<std::size_t>(std::max<std::int64_t>(tensor.shape[axis], 0))}};
}

} // namespace opscope
