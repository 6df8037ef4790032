#pragma once

#include "core/rules/application.h"

/// Rules that serve several operators, or the costs too.
namespace opscope {

void keepShape(Application& in);
/// The second output is a mask of the same shape.
void keepShapeWithMask(Application& in);
/// The shapes of these inputs, broadcast together.
void broadcastInputs(Application& in, std::span<const std::size_t> slots);
/// The type is that of the zero point in slot 2.
void quantize(Application& in);

void concatenate(Application& in, std::size_t firstSlot, std::size_t stride);
void gatherAlong(Application& in, std::int64_t givenAxis);
void gatherByCoordinates(Application& in);
void padAxes(Application& in);
void makeRange(Application& in);
void reduceAxes(Application& in, const Integers& axes);

/// With `channels_last`, which only ONNX Runtime has, the channels follow the other axes.
void convolve(Application& in, std::size_t weightSlot, bool channelsLast);
/// The third input has the pads.
void convolveTransposedWithGivenPads(Application& in);
void pool(Application& in, bool channelsLast);
void poolGlobally(Application& in, bool channelsLast);
void sampleGrid(Application& in);

Sizes matrixProduct(Application& in, Sizes left, Sizes right);
void gemm(Application& in, std::size_t secondSlot);
void recur(Application& in, const Size& hiddenSize);
/// The sizes of a factor, transposed as the attributes of a FusedMatMul say.
Sizes transposedFactor(Application& in, std::size_t slot);

/// Of the queries, keys and values that ONNX Runtime's Attention projects, over all heads.
Sizes projectedWidths(Application& in);

/// Of a MultiHeadAttention. The keys include the past, and the widths are those of one head.
struct MultiHeadSizes {
    Size batch;
    Size queryLength;
    Size keyLength;
    Size keyWidth;
    Size valueWidth;
};
MultiHeadSizes multiHeadSizes(Application& in);

} // namespace opscope
