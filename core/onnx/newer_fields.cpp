#include "core/onnx/newer_fields.h"

namespace opscope {
namespace {

template <typename Proto>
std::vector<Proto> unknownMessages(const google::protobuf::UnknownFieldSet& fields, int number) {
    std::vector<Proto> messages;
    for (const std::string& bytes : unknownFields(fields, number)) {
        if (!messages.emplace_back().ParseFromString(bytes))
            messages.pop_back();
    }
    return messages;
}

template <typename Proto>
std::string overload(const Proto& proto, [[maybe_unused]] int number) {
    if constexpr (requires { proto.overload(); }) {
        return proto.overload();
    } else {
        const std::vector<std::string> found = unknownFields(proto.unknown_fields(), number);
        return found.empty() ? std::string() : found.back();
    }
}

template <typename Proto>
decltype(auto) metadata(const Proto& node) {
    if constexpr (requires { node.metadata_props(); })
        return node.metadata_props();
    else
        return unknownMessages<onnx::StringStringEntryProto>(node.unknown_fields(), 9);
}

template <typename Proto>
std::vector<onnx::ValueInfoProto> valueInfo(const Proto& function) {
    if constexpr (requires { function.value_info(); })
        return {function.value_info().begin(), function.value_info().end()};
    else
        return unknownMessages<onnx::ValueInfoProto>(function.unknown_fields(), 12);
}

template <typename Proto>
std::vector<onnx::AttributeProto> defaults(const Proto& function) {
    if constexpr (requires { function.attribute_proto(); })
        return {function.attribute_proto().begin(), function.attribute_proto().end()};
    else
        return unknownMessages<onnx::AttributeProto>(function.unknown_fields(), 11);
}

template <typename Proto>
void changeEachDefault(Proto& function, const std::function<void(onnx::AttributeProto&)>& change) {
    if constexpr (requires { function.attribute_proto(); }) {
        for (onnx::AttributeProto& attribute : *function.mutable_attribute_proto())
            change(attribute);
    } else {
        std::vector<onnx::AttributeProto> attributes = defaults(function);
        function.mutable_unknown_fields()->DeleteByNumber(11);
        for (onnx::AttributeProto& attribute : attributes) {
            change(attribute);
            function.mutable_unknown_fields()->AddLengthDelimited(11, attribute.SerializeAsString());
        }
    }
}

template <typename Proto>
void addMetadata(Proto& node, const onnx::StringStringEntryProto& entry) {
    if constexpr (requires { node.metadata_props(); })
        *node.add_metadata_props() = entry;
    else
        node.mutable_unknown_fields()->AddLengthDelimited(9, entry.SerializeAsString());
}

template <typename Proto>
void setValueInfo(Proto& function, const std::vector<onnx::ValueInfoProto>& infos) {
    if constexpr (requires { function.value_info(); }) {
        function.mutable_value_info()->Assign(infos.begin(), infos.end());
    } else {
        function.mutable_unknown_fields()->DeleteByNumber(12);
        for (const onnx::ValueInfoProto& info : infos)
            function.mutable_unknown_fields()->AddLengthDelimited(12, info.SerializeAsString());
    }
}

template <typename Proto>
void renameShards([[maybe_unused]] const Proto& before, [[maybe_unused]] Proto& node) {
    if constexpr (requires { node.device_configurations(); }) {
        const auto rename = [](auto& spec, const auto& earlier, const auto& later) {
            const auto found = std::ranges::find(earlier, spec.tensor_name());
            if (found != earlier.end())
                spec.set_tensor_name(later[static_cast<int>(found - earlier.begin())]);
            return found != earlier.end();
        };
        for (auto& configuration : *node.mutable_device_configurations()) {
            for (auto& spec : *configuration.mutable_sharding_spec()) {
                if (!rename(spec, before.input(), node.input()))
                    rename(spec, before.output(), node.output());
            }
        }
    }
}

} // namespace

std::string overloadOf(const onnx::NodeProto& node) {
    return overload(node, 8);
}

std::string overloadOf(const onnx::FunctionProto& function) {
    return overload(function, 13);
}

Metadata metadataOf(const onnx::NodeProto& node) {
    Metadata entries;
    for (const onnx::StringStringEntryProto& entry : metadata(node))
        entries.emplace_back(entry.key(), entry.value());
    return entries;
}

std::vector<onnx::ValueInfoProto> valueInfoOf(const onnx::FunctionProto& function) {
    return valueInfo(function);
}

std::vector<onnx::AttributeProto> defaultsOf(const onnx::FunctionProto& function) {
    return defaults(function);
}

void changeDefaults(onnx::FunctionProto& function, const std::function<void(onnx::AttributeProto&)>& change) {
    changeEachDefault(function, change);
}

void copyMetadata(const onnx::NodeProto& from, onnx::NodeProto& to) {
    for (const onnx::StringStringEntryProto& entry : metadata(from))
        addMetadata(to, entry);
}

void setValueInfoOf(onnx::FunctionProto& function, const std::vector<onnx::ValueInfoProto>& infos) {
    setValueInfo(function, infos);
}

void renameShardedTensors(const onnx::NodeProto& before, onnx::NodeProto& node) {
    renameShards(before, node);
}

std::vector<std::string> unknownFields(const google::protobuf::UnknownFieldSet& fields, int number) {
    std::vector<std::string> contents;
    for (int place = 0; place < fields.field_count(); ++place) {
        const google::protobuf::UnknownField& field = fields.field(place);
        if (field.number() == number && field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
            contents.emplace_back(field.length_delimited());
    }
    return contents;
}

} // namespace opscope
