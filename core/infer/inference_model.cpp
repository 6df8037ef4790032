#include "core/infer/inference_model.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/onnx/operator_table.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/signatures.h"
#include "core/onnx/version.h"
#include "core/onnx/worker_tasks.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

template <typename Field, typename Predicate>
void removeIf(Field& field, const Predicate& unwanted) {
    const auto kept = std::stable_partition(field.pointer_begin(), field.pointer_end(),
                                            [&](const auto* element) { return !unwanted(*element); });
    const auto keptCount = static_cast<int>(kept - field.pointer_begin());
    field.DeleteSubrange(keptCount, field.size() - keptCount);
}

/// Whether it is a constant whose elements ONNX cannot be given.
bool isOutOfReach(const Value& value) {
    if (!value.tensor || value.outer)
        return false;
    const auto* bytes = std::get_if<Tensor::Bytes>(&value.tensor->storage);
    // ONNX trusts the shape when it copies the data.
    if (bytes != nullptr)
        return bytes->size() != byteCount(value.tensor->element, value.tensor->elementCount());
    return !std::holds_alternative<Tensor::Strings>(value.tensor->storage);
}

/// Null unless `name` is the index of one of the graph's own values.
const Value* valueNamed(const Model& model, GraphId graph, std::string_view name) {
    const std::size_t index = indexInName(name);
    return index < model.values.size() && model.values[index].graph == graph ? &model.values[index] : nullptr;
}

class Preparation {
public:
    Preparation(onnx::ModelProto& proto, BuiltModel& built)
        : proto_(proto), built_(built), model_(built.model) {}

    void run() {
        numberValues();
        prepareFunctions();
        prepareOpsets();
        for (const Graph& graph : model_.graphs)
            prepareGraph(graph);
        proto_.clear_training_info();
    }

private:
    /// Names each value by its index. ONNX's tables are then far smaller, and its results need no look-up.
    void numberValues() {
        const auto rename = [&](std::string& name, ValueId id) {
            name = id ? std::to_string(definitionOf(model_, id).index) : "";
        };
        for (const auto& [name, id] : built_.declaredNames)
            rename(*name, id);
        for (const Node& node : model_.nodes) {
            onnx::NodeProto& proto = *built_.nodeProtos[node.id.index];
            for (int slot = 0; slot < proto.input_size(); ++slot)
                rename(*proto.mutable_input(slot), node.inputs[static_cast<std::size_t>(slot)]);
            for (int slot = 0; slot < proto.output_size(); ++slot)
                rename(*proto.mutable_output(slot), node.outputs[static_cast<std::size_t>(slot)]);
        }
        for (int place = 0; place < proto_.functions_size(); ++place) {
            onnx::FunctionProto& function = *proto_.mutable_functions(place);
            const Graph& graph = model_.graphs[static_cast<std::size_t>(place) + 1];
            for (int slot = 0; slot < function.input_size(); ++slot)
                rename(*function.mutable_input(slot), graph.inputs[static_cast<std::size_t>(slot)]);
            for (int slot = 0; slot < function.output_size(); ++slot)
                rename(*function.mutable_output(slot), graph.outputs[static_cast<std::size_t>(slot)]);
        }
    }

    /// ONNX follows each call by recursion. A few functions that call the next one twice would take it years.
    bool callsAreTractable() const {
        std::map<GraphId, double> level{{mainGraphId, 1}};
        double visits = 0;
        for (int depth = 0; depth <= 2 * limits::bodyNesting && !level.empty(); ++depth) {
            std::map<GraphId, double> next;
            for (const auto& [graph, calls] : level) {
                visits += calls * static_cast<double>(model_[graph].nodes.size());
                for (const NodeId node : model_[graph].nodes) {
                    for (const GraphId below : model_.graphsBelow(node))
                        next[below] += calls;
                }
            }
            level = std::move(next);
        }
        return level.empty() && visits <= limits::nodes;
    }

    /// Names each function after its graph, since older ONNX does not tell overloads apart.
    void prepareFunctions() {
        if (proto_.functions_size() == 0)
            return;
        const bool usable = callsAreTractable();
        if (!usable)
            warnOfInference(
                model_, ModelWarning::Cause::CutShort,
                "local functions call themselves, nest too deeply or make too many calls, so no shapes are "
                "inferred through them");
        for (int place = 0; place < proto_.functions_size(); ++place) {
            onnx::FunctionProto& function = *proto_.mutable_functions(place);
            function.set_name(fmt::format("function{}", place + 1));
            function.set_domain(std::string(canonicalDomain(function.domain())));
        }
        for (const Node& node : model_.nodes) {
            if (node.op->function)
                built_.nodeProtos[node.id.index]->set_op_type(
                    usable ? fmt::format("function{}", node.op->function.index) : "?");
        }
    }

    void prepareOpsets() {
        Opsets opsets = convertOpsets(proto_.opset_import());
        bool hasWarned = false;
        for (const auto& op : model_.operators) {
            const int newest = newestKnownOpset(op->domain);
            const int opset = opsets.try_emplace(op->domain, std::max(newest, 1)).first->second;
            if (op->schemaVersion > 0 && opset > newest && !std::exchange(hasWarned, true))
                warnOfInference(
                    model_, ModelWarning::Cause::NewerOpset,
                    fmt::format("the model uses opset {}, and ONNX {} knows {} at most: inferred shapes and "
                                "defaults come from the older schemas and may be wrong",
                                opset, onnxVersion(), newest));
        }
        proto_.clear_opset_import();
        for (const auto& [domain, version] : opsets) {
            onnx::OperatorSetIdProto& entry = *proto_.add_opset_import();
            entry.set_domain(domain);
            entry.set_version(version);
        }
        // Before IR 4, ONNX passes over initializers that are not inputs as well.
        proto_.set_ir_version(std::max<std::int64_t>(proto_.ir_version(), 4));
    }

    void prepareGraph(const Graph& graph) {
        onnx::GraphProto* proto = built_.graphProtos[graph.id.index];
        auto& nodes = proto != nullptr
                          ? *proto->mutable_node()
                          : *proto_.mutable_functions(static_cast<int>(graph.id.index) - 1)->mutable_node();
        std::ranges::transform(graph.sorted, nodes.pointer_begin(),
                               [&](NodeId id) { return built_.nodeProtos[id.index]; });
        for (onnx::NodeProto& node : nodes) {
            if (node.domain() != canonicalDomain(node.domain()))
                node.clear_domain();
            node.clear_doc_string();
        }
        if (proto == nullptr)
            return;
        proto->set_name(std::to_string(graph.id.index));
        hideDataOnDisk(graph, *proto);
    }

    /// Replaces each constant whose elements ONNX cannot read by a mere declaration of its type.
    void hideDataOnDisk(const Graph& graph, onnx::GraphProto& proto) {
        const auto declare = [&](const std::string& name) {
            const Value* value = valueNamed(model_, graph.id, name);
            if (value == nullptr || !isOutOfReach(*value))
                return false;
            onnx::ValueInfoProto& info = *proto.add_value_info();
            info.set_name(name);
            auto& type = *info.mutable_type()->mutable_tensor_type();
            type.set_elem_type(static_cast<int>(value->tensor->element));
            onnx::TensorShapeProto& shape = *type.mutable_shape();
            for (const std::int64_t size : value->tensor->shape)
                shape.add_dim()->set_dim_value(size);
            return true;
        };
        removeIf(*proto.mutable_initializer(), [&](const auto& tensor) { return declare(tensor.name()); });
        removeIf(*proto.mutable_sparse_initializer(),
                 [&](const auto& tensor) { return declare(tensor.values().name()); });
        removeIf(*proto.mutable_node(), [&](const onnx::NodeProto& node) {
            return node.op_type() == "Constant" && node.output_size() == 1 && declare(node.output(0));
        });
    }

    onnx::ModelProto& proto_;
    BuiltModel& built_;
    Model& model_;
};

} // namespace

void prepareForInference(onnx::ModelProto& proto, BuiltModel& built) {
    Preparation(proto, built).run();
}

void forgetStoredShapes(BuiltModel& built) {
    const Model& model = built.model;
    for (const Graph& graph : model.graphs) {
        onnx::GraphProto* proto = built.graphProtos[graph.id.index];
        if (proto == nullptr)
            continue;
        const auto inferable = [&](const onnx::ValueInfoProto& info) {
            const Value* value = valueNamed(model, graph.id, info.name());
            return value != nullptr && !isOutOfReach(*value) &&
                   (value->isInitializer ||
                    (value->producer && model[value->producer].op->schemaVersion > 0));
        };
        removeIf(*proto->mutable_value_info(), inferable);
        for (onnx::ValueInfoProto& output : *proto->mutable_output()) {
            if (inferable(output))
                output.clear_type();
        }
    }
}

void warnOfInference(Model& model, ModelWarning::Cause cause, std::string_view message) {
    model.warnings.push_back(
        {.kind = ModelWarning::Kind::Inference, .message = printable(trimmed(message)), .cause = cause});
    if (cause == ModelWarning::Cause::CutShort)
        model.inferenceCutShort = model.warnings.back().message;
}

} // namespace opscope
