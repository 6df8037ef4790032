#include "core/io/amendments.h"

#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_making.h"

#include <algorithm>

namespace opscope {
namespace {

class HeldElements final : public ByteSource {
public:
    explicit HeldElements(std::string bytes) : bytes_(std::move(bytes)) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        return bytes_.substr(offset, size);
    }

private:
    std::string bytes_;
};

std::int64_t firstIrWithOpset(std::int64_t opset) {
    // The first opset of each IR version after the third.
    constexpr std::array firstOpsets{9, 10, 11, 12, 15, 19, 21, 23, 24, 25};
    return firstIrWithPlainWeights - 1 + (std::ranges::upper_bound(firstOpsets, opset) - firstOpsets.begin());
}

} // namespace

void addImports(const OpsetImports& wanted, ImportList& imports) {
    for (const auto& opset : wanted) {
        const auto isOfDomain = [&](const auto& entry) {
            return canonicalDomain(entry.domain()) == opset.first;
        };
        const auto count = std::ranges::count_if(imports, isOfDomain);
        if (count == 1)
            continue;
        std::int64_t version = count == 0 ? opset.second : 1;
        for (auto entry = imports.begin(); entry != imports.end();) {
            version = isOfDomain(*entry) ? std::max(version, entry->version()) : version;
            entry = isOfDomain(*entry) ? imports.erase(entry) : entry + 1;
        }
        onnx::OperatorSetIdProto& entry = *imports.Add();
        entry.set_domain(opset.first);
        entry.set_version(version);
    }
}

void setOpset(std::int64_t version, onnx::ModelProto& model) {
    const auto setIn = [&](ImportList& imports) {
        addImports({{"", version}}, imports);
        for (onnx::OperatorSetIdProto& entry : imports) {
            if (canonicalDomain(entry.domain()).empty())
                entry.set_version(version);
        }
    };
    setIn(*model.mutable_opset_import());
    for (onnx::FunctionProto& function : *model.mutable_functions())
        setIn(*function.mutable_opset_import());

    const bool hadPlainWeights = model.ir_version() >= firstIrWithPlainWeights;
    model.set_ir_version(std::max(model.ir_version(), firstIrWithOpset(version)));
    if (hadPlainWeights || model.ir_version() < firstIrWithPlainWeights)
        return;
    // They were inputs only because they had to be, and callers could now override them.
    std::set<std::string_view> weights;
    for (const onnx::TensorProto& weight : model.graph().initializer())
        weights.insert(weight.name());
    auto& inputs = *model.mutable_graph()->mutable_input();
    inputs.erase(
        std::remove_if(inputs.begin(), inputs.end(),
                       [&](const onnx::ValueInfoProto& input) { return weights.contains(input.name()); }),
        inputs.end());
}

void setAttributes(const Model& source, const std::map<std::string, std::optional<NewAttribute>>& attributes,
                   onnx::NodeProto& node) {
    auto& stored = *node.mutable_attribute();
    for (const auto& [name, attribute] : attributes) {
        const auto found = std::ranges::find(stored, name, &onnx::AttributeProto::name);
        if (attribute) {
            onnx::AttributeProto& proto = found != stored.end() ? *found : *stored.Add();
            proto.Clear();
            makeAttribute(source, *attribute, proto);
        } else if (found != stored.end()) {
            stored.erase(found);
        }
    }
}

void setElements(const Tensor& tensor, onnx::TensorProto& proto, TensorReader& reader) {
    constexpr std::size_t largestHeld = 1024;
    const bool isExternal = proto.data_location() == onnx::TensorProto::EXTERNAL;
    clearData(proto);
    proto.clear_string_data();
    proto.clear_dims();
    const auto* bytes = std::get_if<Tensor::Bytes>(&tensor.storage);
    const auto* onDisk = std::get_if<std::shared_ptr<const ByteSource>>(&tensor.storage);
    if (onDisk == nullptr && (bytes == nullptr || bytes->size() <= largestHeld)) {
        makeTensor(tensor, proto);
        return;
    }
    // Every later model would otherwise copy the elements several times.
    proto.set_data_type(static_cast<int>(tensor.element));
    proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
    reader.supply(onDisk != nullptr ? *onDisk : std::make_shared<const HeldElements>(*bytes), proto);
    if (isExternal)
        proto.set_data_location(onnx::TensorProto::EXTERNAL);
}

void setElementsOfConstant(const Tensor& tensor, onnx::NodeProto& constant, TensorReader& reader) {
    if (constant.attribute_size() != 1 || !constant.attribute(0).has_t()) {
        constant.clear_attribute();
        constant.add_attribute()->set_name("value");
        constant.mutable_attribute(0)->set_type(onnx::AttributeProto::TENSOR);
    }
    setElements(tensor, *constant.mutable_attribute(0)->mutable_t(), reader);
}

void setType(const ValueType& type, onnx::ValueInfoProto& info) {
    const onnx::TypeProto before = info.type();
    if (convertType(before) == type)
        return;
    makeType(type, *info.mutable_type());
    if (before.has_denotation())
        info.mutable_type()->set_denotation(before.denotation());
    const auto& axes = before.tensor_type().shape().dim();
    for (int axis = 0; axis < axes.size() && axes.size() == info.type().tensor_type().shape().dim_size();
         ++axis) {
        if (axes[axis].has_denotation())
            info.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim(axis)->set_denotation(
                axes[axis].denotation());
    }
}

} // namespace opscope
