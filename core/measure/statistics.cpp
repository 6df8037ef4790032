#include "core/measure/statistics.h"

#include "core/graph/encoding.h"
#include "core/measure/element_reader.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr double mostBins = 64;

/// Gets some numbers, each of which stands for `weight` elements.
using Visit = std::function<void(std::span<const double> numbers, std::uint64_t weight)>;

Result<void> visitNumbers(const Tensor& tensor, const Control& control, int pass, const Visit& visit) {
    const std::uint64_t count = tensor.elementCount();
    if (const auto* sparse = std::get_if<Tensor::Sparse>(&tensor.storage)) {
        if (sparse->values->elementCount() > count)
            return failure("the sparse tensor has more values than its shape has places");
        if (sparse->values->elementCount() < count)
            visit(std::vector{0.0}, count - sparse->values->elementCount());
        return visitNumbers(*sparse->values, control, pass, visit);
    }
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage)) {
        if (strings->size() < count)
            return failure("the tensor holds fewer elements than its shape says");
        std::vector<double> lengths;
        for (const std::string& text : std::span(*strings).first(count))
            lengths.push_back(static_cast<double>(text.size()));
        visit(lengths, 1);
        return {};
    }
    ElementReader reader(tensor, control);
    for (std::uint64_t first = 0; first < count; first += ElementReader::chunk) {
        control.report("Reading the tensor",
                       (pass + static_cast<double>(first) / static_cast<double>(count)) / 2);
        const auto numbers = reader.numbers(first, std::min(ElementReader::chunk, count - first));
        if (!numbers)
            return errorOf(numbers);
        visit(*numbers, 1);
    }
    return {};
}

Result<void> findRange(const Tensor& tensor, const Control& control, Statistics& found) {
    // Each number is divided by the count before it is added, so that the sum cannot overflow.
    const double share = 1 / std::max(static_cast<double>(found.count), 1.0);
    found.minimum = std::numeric_limits<double>::infinity();
    found.maximum = -found.minimum;
    return visitNumbers(tensor, control, 0, [&](std::span<const double> numbers, std::uint64_t weight) {
        double sum = 0;
        double least = found.minimum;
        double greatest = found.maximum;
        std::uint64_t zeros = 0;
        for (const double number : numbers) {
            if (!std::isfinite(number)) {
                ++(std::isnan(number) ? found.nans : found.infinities);
                continue;
            }
            zeros += number == 0 ? weight : 0;
            least = std::min(least, number);
            greatest = std::max(greatest, number);
            sum += number * share;
        }
        found.zeros += zeros;
        found.mean += sum;
        found.minimum = least;
        found.maximum = greatest;
    });
}

} // namespace

Result<Statistics> statisticsOf(const Tensor& tensor, const Control& control) {
    Statistics found{.count = tensor.elementCount()};
    if (const Result<void> ranged = findRange(tensor, control, found); !ranged)
        return errorOf(ranged);
    if (found.finite() == 0)
        return found;
    const auto finite = static_cast<double>(found.finite());
    found.mean =
        std::clamp(found.mean * (static_cast<double>(found.count) / finite), found.minimum, found.maximum);

    // Half of the span, since the whole may be more than a double holds.
    double halfSpan = found.maximum / 2 - found.minimum / 2;
    double bins = halfSpan > 0 ? std::clamp(std::ceil(2 * std::sqrt(finite)), 8.0, mostBins) : 1;
    const bool isComplex =
        tensor.element == ElementType::Complex64 || tensor.element == ElementType::Complex128;
    if (!isFloating(tensor.element) && !isComplex && halfSpan < 1e9) {
        // Bins that hold unequal numbers of integers would show as a comb.
        const double step = std::ceil((2 * halfSpan + 1) / mostBins);
        bins = std::ceil((2 * halfSpan + 1) / step);
        halfSpan = bins * step / 2;
    }
    found.histogram.resize(static_cast<std::size_t>(bins));
    const double scale = halfSpan > 1e-300 ? 1 / halfSpan : 0;
    const double start = found.minimum / 2;
    const double middle = found.mean / 2;
    double squares = 0;
    const Result<void> binned =
        visitNumbers(tensor, control, 1, [&](std::span<const double> numbers, std::uint64_t weight) {
            double sum = 0;
            for (const double number : numbers) {
                if (!std::isfinite(number))
                    continue;
                // The nudge keeps an integer on a bin's edge from being rounded into the bin below.
                const double bin = std::clamp((number / 2 - start) * scale * bins + 1e-9, 0.0, bins - 1);
                found.histogram[static_cast<std::size_t>(static_cast<int>(bin))] += weight;
                const double away = (number / 2 - middle) * scale;
                sum += away * away;
            }
            squares += sum * static_cast<double>(weight);
        });
    if (!binned)
        return errorOf(binned);
    found.deviation = std::sqrt(squares / finite) * 2 * halfSpan;
    return found;
}

} // namespace opscope
