#include "core/onnx/proto_conversion.h"

#include "core/onnx/newer_fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

using onnx::AttributeProto;

bool isMadeUp(std::string_view symbol) {
    constexpr std::string_view prefix = "unk__";
    return symbol.starts_with(prefix) &&
           symbol.find_first_not_of("0123456789", prefix.size()) == std::string_view::npos;
}

template <typename TensorTypeProto>
ValueType convertTensorType(const TensorTypeProto& proto) {
    ValueType type;
    type.element = elementTypeFromOnnx(proto.elem_type());
    if (!proto.has_shape())
        return type;
    Shape& shape = type.shape.emplace(proto.shape().dim_size());
    for (int axis = 0; axis < proto.shape().dim_size(); ++axis) {
        const auto& dimension = proto.shape().dim(axis);
        if (dimension.has_dim_value())
            shape[axis].size = std::max<std::int64_t>(dimension.dim_value(), -1);
        else if (!isMadeUp(dimension.dim_param()))
            shape[axis].symbol = dimension.dim_param();
    }
    return type;
}

std::string spelled(const onnx::TypeProto& proto) {
    const ValueType type = convertType(proto);
    return std::string(type.dtype().empty() ? "?" : type.dtype());
}

template <typename Element, typename Field>
std::vector<Scalar> scalars(const Field& field) {
    std::vector<Scalar> list;
    list.reserve(static_cast<std::size_t>(field.size()));
    for (const auto& element : field)
        list.emplace_back(std::in_place_type<Element>, element);
    return list;
}

template <typename Field>
Attribute::Tensors readAll(const Field& field, TensorReader& reader) {
    Attribute::Tensors list;
    for (const auto& proto : field)
        list.push_back(reader.read(proto));
    return list;
}

/// The names in the text of a Python list of strings.
std::vector<std::string_view> quotedNames(std::string_view list) {
    std::vector<std::string_view> names;
    for (std::size_t open = list.find_first_of("'\""); open != std::string_view::npos;) {
        const std::size_t close = list.find(list[open], open + 1);
        if (close == std::string_view::npos)
            break;
        names.push_back(list.substr(open + 1, close - open - 1));
        open = list.find_first_of("'\"", close + 1);
    }
    return names;
}

/// "['', 'net', 'net.layers.0', 'add_1']" becomes "/net/layers.0", as the older exporter spells it in names.
std::string scopeFromNameScopes(std::string_view list) {
    std::vector<std::string_view> modules = quotedNames(list);
    if (!modules.empty())
        modules.pop_back();
    std::string scope;
    std::string parent;
    for (const std::string_view module : modules) {
        if (module.empty())
            continue;
        scope += '/';
        scope += module.starts_with(parent) ? module.substr(parent.size()) : module;
        parent = std::string(module) + '.';
    }
    return scope;
}

} // namespace

std::string_view canonicalDomain(std::string_view domain) {
    return domain == "ai.onnx" ? std::string_view() : domain;
}

ValueType convertType(const onnx::TypeProto& proto) {
    if (proto.has_tensor_type())
        return convertTensorType(proto.tensor_type());
    if (proto.has_sparse_tensor_type())
        return convertTensorType(proto.sparse_tensor_type());
    ValueType type;
    if (proto.has_sequence_type()) {
        type.container = fmt::format("sequence<{}>", spelled(proto.sequence_type().elem_type()));
    } else if (proto.has_optional_type()) {
        type.container = fmt::format("optional<{}>", spelled(proto.optional_type().elem_type()));
    } else if (proto.has_map_type()) {
        type.container =
            fmt::format("map<{}, {}>", elementTypeName(elementTypeFromOnnx(proto.map_type().key_type())),
                        spelled(proto.map_type().value_type()));
    }
    return type;
}

ValueType typeOf(const Tensor& tensor) {
    return tensorType(tensor.element, tensor.shape);
}

Attribute convertAttribute(const AttributeProto& proto, TensorReader& tensors) {
    const auto single = [&](auto data) { return Attribute{proto.name(), std::move(data), false}; };
    const auto list = [&](auto data) { return Attribute{proto.name(), std::move(data), true}; };
    // What is filled in decides, since old writers leave the type out and proto3 writers leave out zeros.
    if (!proto.ref_attr_name().empty())
        return single(Attribute::Reference{proto.ref_attr_name()});
    if (proto.has_g())
        return single(std::vector<GraphId>());
    if (proto.graphs_size() > 0)
        return list(std::vector<GraphId>());
    if (proto.has_t())
        return single(Attribute::Tensors{tensors.read(proto.t())});
    if (proto.has_sparse_tensor())
        return single(Attribute::Tensors{tensors.read(proto.sparse_tensor())});
    if (proto.tensors_size() > 0)
        return list(readAll(proto.tensors(), tensors));
    if (proto.sparse_tensors_size() > 0)
        return list(readAll(proto.sparse_tensors(), tensors));
    if (proto.has_tp())
        return single(std::vector<Scalar>{spelled(proto.tp())});
    if (proto.floats_size() > 0)
        return list(scalars<double>(proto.floats()));
    if (proto.strings_size() > 0)
        return list(scalars<std::string>(proto.strings()));
    const auto holds = [&](AttributeProto::AttributeType type, bool filled) {
        return proto.type() == type || (proto.type() == AttributeProto::UNDEFINED && filled);
    };
    if (holds(AttributeProto::INT, proto.has_i()))
        return single(std::vector<Scalar>{std::int64_t{proto.i()}});
    if (holds(AttributeProto::FLOAT, proto.has_f()))
        return single(std::vector<Scalar>{double{proto.f()}});
    if (holds(AttributeProto::STRING, proto.has_s()))
        return single(std::vector<Scalar>{proto.s()});
    return list(scalars<std::int64_t>(proto.ints()));
}

std::shared_ptr<const Tensor> constantOf(const Node& node) {
    if (node.attributes.empty())
        return nullptr;
    const Attribute& attribute = node.attributes.front();
    if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data))
        return tensors->front();
    const auto* elements = std::get_if<std::vector<Scalar>>(&attribute.data);
    if (elements == nullptr)
        return nullptr;

    auto tensor = std::make_shared<Tensor>();
    if (attribute.isList)
        tensor->shape = {std::ssize(*elements)};
    Tensor::Bytes bytes;
    Tensor::Strings strings;
    const auto append = [&](auto number) {
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    for (const Scalar& element : *elements) {
        if (const auto* integer = std::get_if<std::int64_t>(&element))
            append(*integer);
        else if (const auto* real = std::get_if<double>(&element))
            append(static_cast<float>(*real));
        else
            strings.push_back(std::get<std::string>(element));
    }
    if (attribute.name.starts_with("value_string")) {
        tensor->element = ElementType::String;
        tensor->storage = std::move(strings);
    } else {
        tensor->element =
            attribute.name.starts_with("value_float") ? ElementType::Float32 : ElementType::Int64;
        tensor->storage = std::move(bytes);
    }
    return tensor;
}

std::string scopeOf(const onnx::NodeProto& node) {
    for (const auto& [key, value] : metadataOf(node)) {
        if (key == "pkg.torch.onnx.name_scopes")
            return scopeFromNameScopes(value);
    }
    const std::size_t slash = node.name().rfind('/');
    return slash == std::string::npos ? std::string() : node.name().substr(0, slash);
}

} // namespace opscope
