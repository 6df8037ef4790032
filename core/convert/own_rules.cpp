#include "core/convert/lone_node.h"
#include "core/onnx/tensor_reader.h"

#include <algorithm>

namespace opscope {
namespace {

using onnx::AttributeProto;
using onnx::NodeProto;

NodeProto plainNode(const std::string& type, std::initializer_list<std::string> inputs,
                    const std::string& output) {
    NodeProto node;
    node.set_op_type(type);
    node.mutable_input()->Add(inputs.begin(), inputs.end());
    node.add_output(output);
    return node;
}

AttributeProto& addAttribute(NodeProto& node, const char* name, AttributeProto::AttributeType type) {
    AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
}

NodeProto withInteger(NodeProto node, const char* name, std::int64_t number) {
    addAttribute(node, name, AttributeProto::INT).set_i(number);
    return node;
}

const AttributeProto* attributeNamed(const NodeProto& node, std::string_view name) {
    const auto found = std::ranges::find(node.attribute(), name, &AttributeProto::name);
    return found == node.attribute().end() ? nullptr : &*found;
}

const onnx::TypeProto::Tensor& typeOfFirstInput(const onnx::GraphProto& lone) {
    return lone.input(0).type().tensor_type();
}

/// Before opset 13 these flatten their input at `axis`, and since then they work along that axis alone.
Conversion convertSoftmax(const onnx::GraphProto& lone, OpsetStep step) {
    const NodeProto& node = lone.node(0);
    const bool rises = step.to > step.from;
    const AttributeProto* given = attributeNamed(node, "axis");
    const int rank = typeOfFirstInput(lone).has_shape() ? typeOfFirstInput(lone).shape().dim_size() : -1;
    std::int64_t axis = given != nullptr ? given->i() : (rises ? 1 : -1);
    axis += axis < 0 && rank > 0 ? rank : 0;
    const auto along = [&](const char* input, const char* output, std::int64_t chosen) {
        return withInteger(plainNode(node.op_type(), {input}, output), "axis", chosen);
    };
    if (axis == -1 || axis == rank - 1)
        return std::vector{given != nullptr && step.to > 10 ? node : along("i0", "o0", axis)};
    if (rises)
        return std::vector{plainNode("Shape", {"i0"}, "shape"),
                           withInteger(plainNode("Flatten", {"i0"}, "rows"), "axis", axis),
                           along("rows", "flat", -1), plainNode("Reshape", {"flat", "shape"}, "o0")};
    if (axis < 0 || axis >= rank)
        return failure("the rank of its input is unknown");
    const auto swapped = [&](const char* input, const char* output) {
        NodeProto transpose = plainNode("Transpose", {input}, output);
        AttributeProto& order = addAttribute(transpose, "perm", AttributeProto::INTS);
        for (int place = 0; place < rank; ++place)
            order.add_ints(place == axis ? rank - 1 : (place == rank - 1 ? axis : place));
        return transpose;
    };
    return std::vector{swapped("i0", "swapped"), along("swapped", "last", rank - 1), swapped("last", "o0")};
}

/// Before opset 7 a list of slopes has one for each channel, and since then it is broadcast from the last
/// axis.
std::optional<Conversion> convertSlopes(const onnx::GraphProto& lone) {
    const onnx::TypeProto::Tensor& slope = lone.input(1).type().tensor_type();
    if (!slope.has_shape() || !typeOfFirstInput(lone).has_shape())
        return failure("the ranks of its inputs are unknown");
    const int rank = typeOfFirstInput(lone).shape().dim_size();
    if (slope.shape().dim_size() != 1 || slope.shape().dim(0).dim_value() == 1 || rank <= 2)
        return std::nullopt;
    onnx::TensorProto shape;
    shape.set_data_type(onnx::TensorProto::INT64);
    shape.add_dims(rank - 1);
    for (int axis = 1; axis < rank; ++axis)
        shape.add_int64_data(axis == 1 ? -1 : 1);
    return std::vector{constantNode("shape", shape), plainNode("Reshape", {"i1", "shape"}, "slopes"),
                       plainNode("PRelu", {"i0", "slopes"}, "o0")};
}

/// Before opset 22, ceil_mode also makes a window that starts in the padding at the end.
bool lastWindowMayBeEmpty(const onnx::GraphProto& lone) {
    const NodeProto& pool = lone.node(0);
    const auto at = [&](const char* name, int place, std::int64_t otherwise) {
        const AttributeProto* attribute = attributeNamed(pool, name);
        return attribute != nullptr && place < attribute->ints_size() ? attribute->ints(place) : otherwise;
    };
    const AttributeProto* ceils = attributeNamed(pool, "ceil_mode");
    const AttributeProto* kernel = attributeNamed(pool, "kernel_shape");
    const auto& sizes = typeOfFirstInput(lone).shape().dim();
    for (int axis = 0; ceils != nullptr && ceils->i() != 0 && kernel != nullptr && axis < kernel->ints_size();
         ++axis) {
        const std::int64_t stride = std::max<std::int64_t>(at("strides", axis, 1), 1);
        const std::int64_t window = (kernel->ints(axis) - 1) * at("dilations", axis, 1) + 1;
        const std::int64_t after = at("pads", kernel->ints_size() + axis, 0);
        const std::int64_t size = axis + 2 < sizes.size() ? sizes[axis + 2].dim_value() : 0;
        const std::int64_t room = size + at("pads", axis, 0) + after - window;
        const std::int64_t overhang = size > 0 ? (stride - room % stride) % stride : stride - 1;
        if (after + overhang >= window)
            return true;
    }
    return false;
}

/// Opset 11 changed where samples lie, unless attributes say otherwise.
Result<void> keepSampling(const onnx::GraphProto& lone, NodeProto& resize) {
    addAttribute(resize, "coordinate_transformation_mode", AttributeProto::STRING).set_s("asymmetric");
    if (const AttributeProto* mode = attributeNamed(resize, "mode");
        mode != nullptr && mode->s() != "nearest")
        return {};
    // The old operator rounds down where it enlarges, and up where it shrinks.
    bool shrinks = false;
    if (lone.node(0).op_type() == "Resize") {
        const auto stored = std::ranges::find(lone.initializer(), "i1", &onnx::TensorProto::name);
        if (stored == lone.initializer().end())
            return failure("how it rounds depends on its scales, which are not constant");
        const std::string bytes = heldBytes(*stored);
        std::vector<float> scales(bytes.size() / sizeof(float));
        std::ranges::copy_n(bytes.begin(), std::ssize(scales) * std::ptrdiff_t{sizeof(float)},
                            reinterpret_cast<char*>(scales.data()));
        shrinks = std::ranges::any_of(scales, [](float scale) { return scale < 1; });
        if (shrinks && std::ranges::any_of(scales, [](float scale) { return scale > 1; }))
            return failure("it both enlarges and shrinks, and rounds each way differently");
    }
    addAttribute(resize, "nearest_mode", AttributeProto::STRING).set_s(shrinks ? "ceil" : "floor");
    return {};
}

/// The bounds of a Clip and the value of a Pad become inputs, which must have the data's type.
Result<void> castNewConstants(const onnx::GraphProto& lone, std::vector<NodeProto>& nodes) {
    const int element = typeOfFirstInput(lone).elem_type();
    for (auto node = nodes.begin(); element != onnx::TensorProto::FLOAT && node != nodes.end(); ++node) {
        if (node->op_type() != "Constant" || node->attribute(0).t().data_type() != onnx::TensorProto::FLOAT)
            continue;
        if (element == onnx::TensorProto::UNDEFINED)
            return failure("the type of its input is unknown");
        const std::string name = node->output(0);
        node->set_output(0, name + " float");
        node = nodes.insert(node + 1, withInteger(plainNode("Cast", {name + " float"}, name), "to", element));
    }
    return {};
}

} // namespace

std::optional<Conversion> convertByOwnRule(const onnx::GraphProto& lone, OpsetStep step) {
    const std::string& type = lone.node(0).op_type();
    if ((type == "Softmax" || type == "LogSoftmax" || type == "Hardmax") && step.crosses(13) &&
        lone.input_size() == 1)
        return convertSoftmax(lone, step);
    if (type.ends_with("Pool") && step.from >= 22 && step.to < 22 && lone.input_size() == 1 &&
        lastWindowMayBeEmpty(lone))
        return failure("ceil_mode would give it one more window there");
    if (type == "PRelu" && step.from < 7 && step.to >= 7 && lone.input_size() == 2)
        return convertSlopes(lone);
    if (type.ends_with("uantizeLinear") && step.to < 13 && step.from >= 13 && lone.input_size() > 1) {
        const onnx::TypeProto::Tensor& scale = lone.input(1).type().tensor_type();
        if (!scale.has_shape() ||
            std::ranges::any_of(scale.shape().dim(), [](const auto& size) { return size.dim_value() != 1; }))
            return failure("a scale for each channel needs opset 13");
    }
    return std::nullopt;
}

Conversion completeConversion(const onnx::GraphProto& lone, OpsetStep step, std::vector<NodeProto> nodes) {
    Result<void> completed;
    if (step.from < 11 && step.to >= 11 && !nodes.empty() && lone.input_size() > 0) {
        if (nodes.back().op_type() == "Resize")
            completed = keepSampling(lone, nodes.back());
        else if (nodes.back().op_type() == "Clip" || nodes.back().op_type() == "Pad")
            completed = castNewConstants(lone, nodes);
    }
    return completed.map([&] { return std::move(nodes); });
}

} // namespace opscope
