#include "core/transform/fingerprint.h"

#include "core/graph/nesting.h"

#include <boost/container_hash/hash.hpp>

namespace opscope {
namespace {

/// False if its elements are not in memory.
bool addTensor(std::size_t& hash, const Tensor& tensor) {
    boost::hash_combine(hash, tensor.shape);
    boost::hash_combine(hash, tensor.element);
    if (const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage))
        boost::hash_combine(hash, *strings);
    const auto* bytes = std::get_if<Tensor::Bytes>(&tensor.storage);
    if (bytes != nullptr)
        boost::hash_combine(hash, *bytes);
    return bytes != nullptr;
}

void addAttribute(std::size_t& hash, const Attribute& attribute) {
    boost::hash_combine(hash, attribute.name);
    if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data)) {
        for (const Scalar& scalar : *scalars)
            boost::hash_combine(hash, std::hash<Scalar>()(scalar));
    } else if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data)) {
        for (const auto& tensor : *tensors)
            addTensor(hash, *tensor);
    }
}

void addValue(std::size_t& hash, const Model& model, ValueId id) {
    const Value& value = model[definitionOf(model, id)];
    boost::hash_combine(hash, std::pair(value.producer.index, value.outputIndex));
    if (!value.producer && !(value.tensor && addTensor(hash, *value.tensor)))
        boost::hash_combine(hash, value.name);
}

} // namespace

std::size_t fingerprintOf(const Model& model) {
    std::size_t hash = 0;
    for (const Node& node : model.nodes) {
        boost::hash_combine(hash, node.type());
        boost::hash_combine(hash, node.domain());
        for (const Attribute& attribute : node.attributes)
            addAttribute(hash, attribute);
        for (const ValueId input : node.inputs) {
            boost::hash_combine(hash, bool(input));
            if (input)
                addValue(hash, model, input);
        }
    }
    return hash;
}

} // namespace opscope
