#include "core/algebra/size_text.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

/// How a kernel slides along one axis.
struct Slide {
    /// From its first element to its last, with the gaps that dilation leaves.
    Size span;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    Size before;
    Size after;
};

Integers perAxis(const Application& in, std::string_view name, std::size_t count, std::int64_t otherwise) {
    Integers given = in.integers(name);
    if (!given.empty() && given.size() != count)
        throw Misfit(fmt::format("its attribute {} has {} numbers, and needs {}", name, given.size(), count));
    if (otherwise > 0 && std::ranges::any_of(given, [](std::int64_t number) { return number <= 0; }))
        throw Misfit(fmt::format("its attribute {} must be above zero", name));
    given.resize(count, otherwise);
    return given;
}

std::vector<Slide> slidesOf(const Application& in, std::span<const Size> kernel) {
    const std::size_t count = kernel.size();
    const Integers strides = perAxis(in, "strides", count, 1);
    const Integers dilations = perAxis(in, "dilations", count, 1);
    const Integers pads =
        in.text("auto_pad") == "VALID" ? Integers(2 * count) : perAxis(in, "pads", 2 * count, 0);
    std::vector<Slide> slides;
    for (std::size_t axis = 0; axis < count; ++axis)
        slides.push_back({(kernel[axis] - 1) * dilations[axis] + 1, strides[axis], dilations[axis],
                          pads[axis], pads[count + axis]});
    return slides;
}

bool padsToSame(const Application& in) {
    return in.text("auto_pad").starts_with("SAME");
}

/// How far the kernel can move from its first place.
Size roomToSlide(Application& in, const Size& size, const Slide& slide) {
    const Size room = size + slide.before + slide.after - slide.span;
    if (room.isExpression() && !isAtLeast(room, 0))
        in.ledger.assume("The kernel of each convolution and pooling fits in its padded input.");
    return room.atLeast(0);
}

/// The number of axes that a kernel slides along.
std::size_t spatialRank(Application& in) {
    if (in.rank(0) < 3)
        throw Misfit(
            fmt::format("its input needs a batch, channels and a further axis, and has rank {}", in.rank(0)));
    return in.rank(0) - 2;
}

Sizes kernelOfAttribute(Application& in) {
    in.integer("kernel_shape");
    const Integers kernel = perAxis(in, "kernel_shape", spatialRank(in), 1);
    return {kernel.begin(), kernel.end()};
}

Sizes kernelOfWeight(Application& in, std::size_t slot, bool weightHasChannelsLast) {
    const std::size_t count = spatialRank(in);
    if (!in.input(slot).shape && in.attribute("kernel_shape") != nullptr)
        return kernelOfAttribute(in);
    const auto first = in.shape(slot, count + 2).begin() + (weightHasChannelsLast ? 1 : 2);
    return {first, first + static_cast<std::ptrdiff_t>(count)};
}

Size pooledSize(Application& in, const Size& size, const Slide& slide) {
    if (padsToSame(in) && slide.dilation != 1)
        return in.unknownBecause(
            "ONNX Runtime leaves dilations out when it pads a pooling, and ONNX's specification does not");
    if (padsToSame(in))
        return ceilDiv(size, slide.stride);
    const Size room = roomToSlide(in, size, slide);
    if (room.number() < 0 && room.isNumber())
        return in.unknownBecause("its kernel is larger than its padded input, and runtimes differ on that");
    Size whole = floorDiv(room, slide.stride) + 1;
    if (in.integer("ceil_mode", 0) == 0)
        return whole;
    // A last window that starts in the padding is dropped, which the specification says from opset 22 on.
    const Size begun = ceilDiv(room, slide.stride) + 1;
    const Size kept = minimum(begun, maximum(ceilDiv(size + slide.before, slide.stride), begun - 1));
    if (in.text("auto_pad") == "VALID")
        return in.agreed(whole, kept);
    return in.opset >= 22 ? kept : in.agreed(begun, kept);
}

void convolveTransposed(Application& in, const std::vector<Slide>& slides) {
    const Integers extra = perAxis(in, "output_padding", slides.size(), 0);
    const Integers stated = in.integers("output_shape");
    Sizes sizes = in.shape(0);
    in.same(sizes[1], in.size(1, 0), "the channels of the input and of the weight");
    sizes[1] = in.size(1, 1) * in.integer("group", 1);
    for (std::size_t axis = 0; axis < slides.size(); ++axis) {
        Size& size = sizes[axis + 2];
        const Size full = (size - 1) * slides[axis].stride + slides[axis].span + extra[axis];
        if (stated.size() >= slides.size())
            size = stated[stated.size() - slides.size() + axis];
        else if (padsToSame(in))
            size = in.agreed(size * slides[axis].stride, minimum(size * slides[axis].stride, full));
        else
            size = full - slides[axis].before - slides[axis].after;
    }
    in.give(std::move(sizes));
}

void unpool(Application& in) {
    if (in.has(2))
        return in.give(in.list(2));
    Sizes sizes = in.shape(0);
    for (std::size_t axis = 2; const Slide& slide : slidesOf(in, kernelOfAttribute(in))) {
        Size& size = sizes[axis++];
        size = (size - 1) * slide.stride + slide.span - slide.before - slide.after;
    }
    in.give(std::move(sizes));
}

void alignRegions(Application& in) {
    in.give({in.same(in.shape(1, 2)[0], in.shape(2, 1)[0], "the numbers of regions and of their indices"),
             in.shape(0, 4)[1], in.integer("output_height", 1), in.integer("output_width", 1)});
}

void poolRegions(Application& in) {
    const Integers pooled = perAxis(in, "pooled_shape", 2, 1);
    in.give({in.shape(1, 2)[0], in.shape(0, 4)[1], pooled[0], pooled[1]});
}

void columnsToImage(Application& in) {
    Sizes sizes = in.list(1);
    sizes.insert(sizes.begin(), {in.shape(0, 3)[0], floorDiv(in.size(0, 1), productOf(in.list(2)))});
    in.give(std::move(sizes));
}

void fourier(Application& in) {
    Sizes sizes = in.shape(0);
    const Integers given =
        in.opset < 20 ? Integers{in.integer("axis", 1)} : (in.has(2) ? in.numbers(2) : Integers{-2});
    if (given.size() != 1)
        throw Misfit("its axis must be one number");
    Size& length = sizes[Application::axisOf(given.front(), sizes.size())];
    const bool isOneSided = in.integer("onesided", 0) != 0;
    if (in.has(1))
        length = in.scalar(1);
    if (isOneSided)
        length = floorDiv(length, 2) + 1;
    sizes.back() = 2;
    if (isOneSided && in.integer("inverse", 0) != 0)
        length = sizes.back() = in.unknownBecause("a one-sided inverse gives a real signal by ONNX's "
                                                  "specification, and half a complex one in ONNX Runtime");
    in.give(std::move(sizes));
}

void shortTimeFourier(Application& in) {
    const Size frame = in.has(3) ? in.scalar(3) : in.size(2, 0);
    const Size frames = floorDiv(roomToSlide(in, in.size(0, 1), {frame, 1, 1, 0, 0}), in.scalar(1)) + 1;
    in.give({in.size(0, 0), frames, in.integer("onesided", 1) != 0 ? floorDiv(frame, 2) + 1 : frame, 2});
}

} // namespace

void convolveTransposedWithGivenPads(Application& in) {
    std::vector<Slide> slides = slidesOf(in, kernelOfWeight(in, 1, false));
    const Sizes pads = in.has(2) ? in.list(2) : Sizes(2 * slides.size());
    if (pads.size() != 2 * slides.size())
        throw Misfit(fmt::format("it has {} pads, and needs {}", pads.size(), 2 * slides.size()));
    for (std::size_t axis = 0; axis < slides.size(); ++axis) {
        slides[axis].before = pads[axis];
        slides[axis].after = pads[slides.size() + axis];
    }
    convolveTransposed(in, slides);
}

void convolve(Application& in, std::size_t weightSlot, bool channelsLast) {
    const bool weightHasChannelsLast =
        in.node.type().starts_with("Nhwc") && in.node.type() != "NhwcFusedConv";
    const std::vector<Slide> slides = slidesOf(in, kernelOfWeight(in, weightSlot, weightHasChannelsLast));
    Sizes sizes = in.shape(0);
    Size& channels = channelsLast ? sizes.back() : sizes[1];
    if (in.input(weightSlot).shape)
        in.same(channels, in.size(weightSlot, weightHasChannelsLast ? -1 : 1) * in.integer("group", 1),
                "the channels of the input and of the weight");
    channels = in.input(weightSlot).shape ? in.size(weightSlot, 0) : Size();
    for (std::size_t axis = channelsLast ? 1 : 2; const Slide& slide : slides) {
        Size& size = sizes[axis++];
        if (padsToSame(in)) {
            size = ceilDiv(size, slide.stride);
            continue;
        }
        const Size room = roomToSlide(in, size, slide);
        if (room.isNumber() && room.number() < 0)
            throw Misfit(fmt::format("its kernel spans {}, which is more than the padded size {}",
                                     textOf(slide.span), textOf(room + slide.span)));
        size = floorDiv(room, slide.stride) + 1;
    }
    in.give(std::move(sizes));
}

void pool(Application& in, bool channelsLast) {
    Sizes sizes = in.shape(0);
    for (std::size_t axis = channelsLast ? 1 : 2; const Slide& slide : slidesOf(in, kernelOfAttribute(in))) {
        sizes[axis] = pooledSize(in, sizes[axis], slide);
        ++axis;
    }
    in.output(1).shape = sizes;
    in.give(std::move(sizes));
}

void poolGlobally(Application& in, bool channelsLast) {
    Sizes sizes = in.shape(0);
    if (sizes.size() > 2)
        std::fill_n(sizes.begin() + (channelsLast ? 1 : 2), sizes.size() - 2, 1);
    in.give(std::move(sizes));
}

void sampleGrid(Application& in) {
    Sizes sizes = in.shape(1, spatialRank(in) + 2);
    sizes.pop_back();
    sizes.insert(sizes.begin() + 1, in.size(0, 1));
    in.give(std::move(sizes));
}

std::vector<ShapeRule> windowRules() {
    using enum ElementType;
    const auto convolution = [](Application& in) { convolve(in, 1, false); };
    return {
        {"Conv DeformConv", convolution},
        {"ConvInteger", convolution, {Int32}},
        {"QLinearConv", [](Application& in) { convolve(in, 3, false); }, {7}},
        {"ConvTranspose",
         [](Application& in) { convolveTransposed(in, slidesOf(in, kernelOfWeight(in, 1, false))); }},
        {"AveragePool LpPool MaxPool", [](Application& in) { pool(in, false); }, {0, Int64}},
        {"GlobalAveragePool GlobalLpPool GlobalMaxPool", [](Application& in) { poolGlobally(in, false); }},
        {"MaxUnpool", unpool},
        {"RoiAlign", alignRegions},
        {"MaxRoiPool", poolRegions},
        {"GridSample", sampleGrid},
        {"Col2Im", columnsToImage},
        {"DFT", fourier},
        {"STFT", shortTimeFourier},
    };
}

} // namespace opscope
