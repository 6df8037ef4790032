#include "core/onnx/proto_making.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/onnx/model_source.h"
#include "core/onnx/structure.h"

namespace opscope {
namespace {

using onnx::AttributeProto;

void makeSpelledType(std::string_view text, onnx::TypeProto& proto) {
    const std::size_t open = text.find('<');
    if (open == std::string_view::npos) {
        proto.mutable_tensor_type()->set_elem_type(static_cast<int>(elementTypeNamed(text)));
        return;
    }
    const std::string_view inner = text.substr(open + 1, text.size() - open - 2);
    if (text.starts_with("sequence")) {
        makeSpelledType(inner, *proto.mutable_sequence_type()->mutable_elem_type());
    } else if (text.starts_with("optional")) {
        makeSpelledType(inner, *proto.mutable_optional_type()->mutable_elem_type());
    } else {
        const std::size_t comma = inner.find(',');
        proto.mutable_map_type()->set_key_type(static_cast<int>(elementTypeNamed(inner.substr(0, comma))));
        makeSpelledType(trimmed(inner.substr(comma + 1)), *proto.mutable_map_type()->mutable_value_type());
    }
}

struct AttributeMaker {
    const Model& source;
    AttributeProto& proto;

    void operator()(std::int64_t number) const {
        proto.set_type(AttributeProto::INT);
        proto.set_i(number);
    }
    void operator()(double number) const {
        proto.set_type(AttributeProto::FLOAT);
        proto.set_f(static_cast<float>(number));
    }
    void operator()(const std::string& text) const {
        proto.set_type(AttributeProto::STRING);
        proto.set_s(text);
    }
    void operator()(const std::vector<std::int64_t>& numbers) const {
        proto.set_type(AttributeProto::INTS);
        proto.mutable_ints()->Add(numbers.begin(), numbers.end());
    }
    void operator()(const std::vector<double>& numbers) const {
        proto.set_type(AttributeProto::FLOATS);
        for (const double number : numbers)
            proto.add_floats(static_cast<float>(number));
    }
    void operator()(const std::vector<std::string>& texts) const {
        proto.set_type(AttributeProto::STRINGS);
        proto.mutable_strings()->Add(texts.begin(), texts.end());
    }
    void operator()(const Tensor& tensor) const {
        proto.set_type(AttributeProto::TENSOR);
        makeTensor(tensor, *proto.mutable_t());
    }
    void operator()(const NewAttribute::Copy& copy) const {
        for (const AttributeProto& original : partsOf(source).nodes[copy.node.index]->attribute()) {
            if (original.name() == copy.name)
                proto = original;
        }
    }
};

} // namespace

void makeType(const ValueType& type, onnx::TypeProto& proto) {
    proto.Clear();
    if (type.dtype().empty())
        return;
    makeSpelledType(type.dtype(), proto);
    if (!type.shape || !type.container.empty())
        return;
    onnx::TensorShapeProto& shape = *proto.mutable_tensor_type()->mutable_shape();
    for (const Dimension& dimension : *type.shape) {
        auto& made = *shape.add_dim();
        if (dimension.size >= 0)
            made.set_dim_value(dimension.size);
        else if (!dimension.symbol.empty() && !dimension.isUnnamed)
            made.set_dim_param(dimension.symbol);
    }
}

void makeTensor(const Tensor& tensor, onnx::TensorProto& proto) {
    proto.set_data_type(static_cast<int>(tensor.element));
    proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage))
        proto.mutable_string_data()->Add(strings->begin(), strings->end());
    else
        proto.set_raw_data(std::get<Tensor::Bytes>(tensor.storage));
}

void clearData(onnx::TensorProto& tensor) {
    tensor.mutable_unknown_fields()->DeleteByNumber(skippedDataField);
    tensor.clear_raw_data();
    tensor.clear_float_data();
    tensor.clear_double_data();
    tensor.clear_int32_data();
    tensor.clear_int64_data();
    tensor.clear_uint64_data();
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
        tensor.clear_data_location();
        tensor.clear_external_data();
    }
}

void makeAttribute(const Model& source, const NewAttribute& attribute, AttributeProto& proto) {
    std::visit(AttributeMaker{source, proto}, attribute.value);
    proto.set_name(attribute.name);
}

} // namespace opscope
