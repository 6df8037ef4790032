#include "core/convert/lone_node.h"

#include <onnx/defs/schema.h>

namespace opscope {
namespace {

/// Before it, axes and indices could not count from the end, which the way up does not show.
constexpr std::int64_t oldestByRoundTrip = 11;

const onnx::OpSchema* schemaOf(const onnx::NodeProto& node, std::int64_t opset) {
    return onnx::OpSchemaRegistry::Schema(node.op_type(), static_cast<int>(opset), "");
}

/// The lone node just before its schema last changed, if the converter gets it that far.
Result<onnx::GraphProto> oneVersionDown(onnx::GraphProto lone, OpsetStep step, const Control& control) {
    const OpsetStep first{step.from, schemaOf(lone.node(0), step.from)->SinceVersion() - 1};
    return convertByOnnx({&lone, 1}, first, control).map([&](const std::vector<Conversion>& conversions) {
        if (const Conversion& only = conversions.front(); only && only->size() == 1)
            *lone.mutable_node(0) = only->front();
        return lone;
    });
}

/// Whether the way up leaves the node as it is.
Result<bool> comesBack(const onnx::GraphProto& older, OpsetStep step, const Control& control) {
    return convertByOnnx({&older, 1}, {step.to, step.from}, control)
        .map([&](std::vector<Conversion> conversions) {
            Conversion& only = conversions.front();
            if (!only || only->size() != 1)
                return false;
            dropNeedlessAttributes(only->front(), step);
            return isSameNode(only->front(), older.node(0));
        });
}

} // namespace

bool isSameAttribute(const onnx::AttributeProto& one, const onnx::AttributeProto& other) {
    const auto bytesOf = [](onnx::AttributeProto attribute) {
        attribute.clear_doc_string();
        return attribute.SerializeAsString();
    };
    return one.name() == other.name() && bytesOf(one) == bytesOf(other);
}

bool isSameNode(const onnx::NodeProto& one, const onnx::NodeProto& other) {
    return one.op_type() == other.op_type() && std::ranges::equal(one.input(), other.input()) &&
           std::ranges::equal(one.output(), other.output()) &&
           std::ranges::is_permutation(one.attribute(), other.attribute(), isSameAttribute);
}

void dropNeedlessAttributes(onnx::NodeProto& node, OpsetStep step) {
    const onnx::OpSchema* own = schemaOf(node, step.from);
    const onnx::OpSchema* older = schemaOf(node, step.to);
    const auto isNeedless = [&](const onnx::AttributeProto& attribute) {
        const auto known = own->attributes().find(attribute.name());
        if (older->attributes().contains(attribute.name()) || known == own->attributes().end())
            return false;
        return attribute.name() == "dilations"
                   ? std::ranges::count(attribute.ints(), 1) == attribute.ints_size()
                   : isSameAttribute(known->second.default_value, attribute);
    };
    auto& attributes = *node.mutable_attribute();
    if (step.to < step.from && own != nullptr && older != nullptr)
        attributes.erase(std::remove_if(attributes.begin(), attributes.end(), isNeedless), attributes.end());
}

Result<std::vector<Conversion>> convertEitherWay(std::span<const onnx::GraphProto> lone, OpsetStep step,
                                                 const Control& control) {
    Result<std::vector<Conversion>> conversions = convertByOnnx(lone, step, control);
    for (std::size_t place = 0;
         conversions && step.to < step.from && step.to >= oldestByRoundTrip && place < lone.size(); ++place) {
        if ((*conversions)[place])
            continue;
        const Result<onnx::GraphProto> older = oneVersionDown(lone[place], step, control);
        if (!older)
            return errorOf(older);
        const bool isChanged = !isSameNode(older->node(0), lone[place].node(0));
        const OpsetStep rest{
            isChanged ? schemaOf(lone[place].node(0), step.from)->SinceVersion() - 1 : step.from, step.to};
        const Result<bool> isSame = comesBack(*older, rest, control);
        if (!isSame)
            return errorOf(isSame);
        if (*isSame)
            (*conversions)[place] = std::vector{older->node(0)};
    }
    return conversions;
}

} // namespace opscope
