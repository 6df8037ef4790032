#include "core/onnx/model_source.h"

#include "core/onnx/newer_fields.h"
#include <unordered_map>

namespace opscope {
namespace {

class Dismantler {
public:
    Dismantler(const Model& model, SourceParts& parts)
        : model_(model), parts_(parts), valuesByName_(model.graphs.size()) {
        parts.graphs.resize(model.graphs.size());
        parts.nodes.resize(model.nodes.size());
        parts.values.resize(model.values.size());
        for (const Value& value : model.values)
            valuesByName_[value.graph.index].try_emplace(value.name, value.id);
    }

    void run() {
        auto& proto = newMessage<onnx::ModelProto>(parts_.arena);
        // These bytes were parsed once already, when the model was built from them.
        parseStructure(model_.source->structure(), proto);
        parts_.model = &proto;
        hollow(*proto.mutable_graph(), mainGraphId);

        auto& functions = *newMessage<onnx::ModelProto>(parts_.arena).mutable_functions();
        functions.Swap(proto.mutable_functions());
        for (std::size_t place = 1; onnx::FunctionProto& function : functions) {
            const GraphId id(place++);
            parts_.functions[id] = &function;
            takeNodes(*function.mutable_node(), id);
        }
    }

private:
    onnx::GraphProto& takeNodes(google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes, GraphId id) {
        auto& lists = newMessage<onnx::GraphProto>(parts_.arena);
        parts_.graphs[id.index].lists = &lists;
        lists.mutable_node()->Swap(&nodes);
        for (const NodeId node : model_[id].nodes) {
            onnx::NodeProto& proto = *lists.mutable_node(static_cast<int>(model_[node].position));
            parts_.nodes[node.index] = &proto;
            auto next = model_[node].bodies.begin();
            forEachBody(proto, [&](onnx::GraphProto& body) { hollow(body, *next++); });
        }
        return lists;
    }

    void hollow(onnx::GraphProto& graph, GraphId id) {
        onnx::GraphProto& lists = takeNodes(*graph.mutable_node(), id);
        lists.mutable_input()->Swap(graph.mutable_input());
        lists.mutable_output()->Swap(graph.mutable_output());
        lists.mutable_value_info()->Swap(graph.mutable_value_info());
        lists.mutable_initializer()->Swap(graph.mutable_initializer());
        lists.mutable_sparse_initializer()->Swap(graph.mutable_sparse_initializer());
        lists.mutable_quantization_annotation()->Swap(graph.mutable_quantization_annotation());

        SourceParts::Contents& contents = parts_.graphs[id.index];
        using OfValue = SourceParts::OfValue;
        contents.declarations = index(lists.value_info(), id, &OfValue::declaration);
        contents.outputs = index(lists.output(), id, &OfValue::declaration);
        contents.inputs = index(lists.input(), id, &OfValue::declaration);
        contents.weights = index(lists.initializer(), id, &OfValue::weight);
        contents.sparseWeights = index(lists.sparse_initializer(), id, &OfValue::sparseWeight);
    }

    template <typename Entry>
    std::vector<ValueId> index(const google::protobuf::RepeatedPtrField<Entry>& entries, GraphId graph,
                               const Entry* SourceParts::OfValue::* field) {
        const auto& values = valuesByName_[graph.index];
        std::vector<ValueId> ids;
        for (const Entry& entry : entries) {
            const auto found = values.find(nameOf(entry));
            ids.push_back(found == values.end() ? ValueId() : found->second);
            if (ids.back())
                parts_.values[ids.back().index].*field = &entry;
        }
        return ids;
    }

    static const std::string& nameOf(const auto& entry) { return entry.name(); }
    static const std::string& nameOf(const onnx::SparseTensorProto& entry) { return entry.values().name(); }

    const Model& model_;
    SourceParts& parts_;
    std::vector<std::unordered_map<std::string_view, ValueId>> valuesByName_;
};

} // namespace

const std::string& ModelSource::structure() const {
    std::call_once(serialized_, [&] {
        if (serialize_)
            structure_ = serialize_();
        serialize_ = nullptr;
    });
    return structure_;
}

const SourceParts& partsOf(const Model& model) {
    std::call_once(model.source->takenApart, [&] { Dismantler(model, model.source->parts).run(); });
    return model.source->parts;
}

onnx::AttributeProto protoOf(const Model& model, const BoundAttribute& bound) {
    // A model lists attributes and defaults in the order of their messages.
    const SourceParts& parts = partsOf(model);
    if (bound.node)
        return parts.nodes[bound.node.index]->attribute(
            static_cast<int>(bound.attribute - model[bound.node].attributes.data()));
    return defaultsOf(*parts.functions.at(bound.function))
        .at(static_cast<std::size_t>(bound.attribute - model[bound.function].defaults.data()));
}

} // namespace opscope
