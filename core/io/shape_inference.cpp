#include "core/io/shape_inference.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/guarded_schemas.h"
#include "core/io/load_model.h"
#include "core/io/operator_table.h"
#include "core/io/proto_conversion.h"
#include "core/io/signatures.h"

#include <fmt/format.h>
#include <onnx/shape_inference/implementation.h>

#include <charconv>
#include <set>

namespace opscope {
namespace {

template <typename Field, typename Predicate>
void removeIf(Field& field, const Predicate& unwanted) {
    const auto kept = std::stable_partition(field.pointer_begin(), field.pointer_end(),
                                            [&](const auto* element) { return !unwanted(*element); });
    const auto keptCount = static_cast<int>(kept - field.pointer_begin());
    field.DeleteSubrange(keptCount, field.size() - keptCount);
}

bool isOutOfReach(const Value& value) {
    if (!value.tensor || value.outer)
        return false;
    const auto* bytes = std::get_if<Tensor::Bytes>(&value.tensor->storage);
    // ONNX trusts the shape when it copies the data.
    if (bytes != nullptr)
        return bytes->size() != (value.tensor->elementCount() * elementBits(value.tensor->element) + 7) / 8;
    return !std::holds_alternative<Tensor::Strings>(value.tensor->storage);
}

/// Takes over what `inferred` knows and `type` does not. Returns whether there was anything.
bool refine(ValueType& type, ValueType inferred) {
    bool refined = false;
    if (type.dtype().empty() && !inferred.dtype().empty()) {
        type.element = inferred.element;
        type.container = std::move(inferred.container);
        refined = true;
    }
    if (!inferred.shape)
        return refined;
    if (!type.shape) {
        type.shape = std::move(inferred.shape);
        return true;
    }
    if (type.shape->size() != inferred.shape->size())
        return refined;
    for (std::size_t axis = 0; axis < type.shape->size(); ++axis) {
        Dimension& stored = (*type.shape)[axis];
        const Dimension& found = (*inferred.shape)[axis];
        if ((stored.size < 0 && found.size >= 0) || (!stored.known() && found.known())) {
            stored = found;
            refined = true;
        }
    }
    return refined;
}

class Inference {
public:
    Inference(onnx::ModelProto& proto, BuiltModel& built, const Control& control)
        : proto_(proto), built_(built), model_(built.model), control_(control) {}

    Result<void> run() {
        numberValues();
        prepareFunctions();
        prepareOpsets();
        for (const Graph& graph : model_.graphs)
            prepareGraph(graph);
        try {
            if (const std::optional<std::string> fault = infer()) {
                warn("shape inference stopped, and went on without the stored shapes: " + *fault);
                forgetStoredShapes();
                if (const std::optional<std::string> second = infer())
                    warn("shape inference failed, so some shapes are unknown: " + *second);
            }
        } catch (const GuardedSchemas::Stopped&) {
            return cancelled();
        }
        collectTypes();
        return {};
    }

private:
    void warn(const std::string& message) {
        model_.warnings.push_back({ModelWarning::Kind::Inference, printable(trimmed(message)), {}});
    }

    /// Names each value by its number. ONNX's tables are then far smaller, and its results need no look-up.
    void numberValues() {
        const auto rename = [&](std::string& name, ValueId id) {
            while (id && model_[id].outer)
                id = model_[id].outer;
            name = id ? std::to_string(id.index) : "";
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

    /// Null unless `name` is the number of one of the graph's own values.
    const Value* valueNamed(GraphId graph, std::string_view name) const {
        std::size_t index = model_.values.size();
        std::from_chars(name.data(), name.data() + name.size(), index);
        return index < model_.values.size() && model_.values[index].graph == graph ? &model_.values[index]
                                                                                   : nullptr;
    }

    /// Whether calls nest no deeper than ONNX, which follows them by recursion, can be trusted with.
    bool callsAreShallow() const {
        std::set<GraphId> level{mainGraphId};
        for (int depth = 0; depth <= 2 * limits::bodyNesting && !level.empty(); ++depth) {
            std::set<GraphId> next;
            for (const GraphId graph : level) {
                for (const NodeId node : model_[graph].nodes) {
                    for (const GraphId below : model_.graphsBelow(node))
                        next.insert(below);
                }
            }
            level = std::move(next);
        }
        return level.empty();
    }

    /// Names each function after its graph, since older ONNX does not tell overloads apart.
    void prepareFunctions() {
        if (proto_.functions_size() == 0)
            return;
        const bool usable = callsAreShallow();
        if (!usable)
            warn(
                "local functions call themselves or nest too deeply, so no shapes are inferred through them");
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
        for (const auto& op : model_.operators) {
            const int newest = newestKnownOpset(op->domain);
            const int opset = opsets.try_emplace(op->domain, std::max(newest, 1)).first->second;
            if (op->schemaVersion > 0 && opset > newest && olderSchemas_.empty()) {
                olderSchemas_ =
                    fmt::format("the model uses opset {}, and ONNX {} knows {} at most: inferred shapes and "
                                "defaults come from the older schemas and may be wrong",
                                opset, onnxVersion(), newest);
                warn(olderSchemas_);
            }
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
        }
        if (proto != nullptr)
            hideDataOnDisk(graph, *proto);
    }

    /// Replaces each constant whose elements ONNX cannot read by a mere declaration of its type.
    void hideDataOnDisk(const Graph& graph, onnx::GraphProto& proto) {
        const auto declare = [&](const std::string& name) {
            const Value* value = valueNamed(graph.id, name);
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

    /// One stored shape that contradicts the inferred one makes ONNX give up. The model keeps the stored
    /// ones.
    void forgetStoredShapes() {
        for (const Graph& graph : model_.graphs) {
            onnx::GraphProto* proto = built_.graphProtos[graph.id.index];
            if (proto == nullptr)
                continue;
            const auto inferable = [&](const onnx::ValueInfoProto& info) {
                const Value* value = valueNamed(graph.id, info.name());
                return value != nullptr && !isOutOfReach(*value) &&
                       (value->isInitializer ||
                        (value->producer && model_[value->producer].op->schemaVersion > 0));
            };
            removeIf(*proto->mutable_value_info(), inferable);
            for (onnx::ValueInfoProto& output : *proto->mutable_output()) {
                if (inferable(output))
                    output.clear_type();
            }
        }
    }

    /// Why ONNX gave up, if it did.
    std::optional<std::string> infer() {
        const GuardedSchemas schemas(control_, model_.nodes.size());
        try {
            onnx::shape_inference::InferShapes(proto_, &schemas, onnx::ShapeInferenceOptions(false, 0, true));
        } catch (const GuardedSchemas::Stopped&) {
            throw;
        } catch (const std::exception& error) {
            return error.what();
        }
        if (schemas.failureCount() > 0) {
            warn(fmt::format("shape inference failed for {}, first for a {}",
                             counted(schemas.failureCount(), "node"), schemas.firstFailure()));
        }
        return std::nullopt;
    }

    void collectTypes() {
        const TypeSource source =
            olderSchemas_.empty() ? TypeSource::Inferred : TypeSource::InferredWithOlderSchema;
        for (const Graph& graph : model_.graphs) {
            const onnx::GraphProto* proto = built_.graphProtos[graph.id.index];
            if (proto == nullptr)
                continue;
            for (const auto* infos : {&proto->input(), &proto->value_info(), &proto->output()}) {
                for (const onnx::ValueInfoProto& info : *infos) {
                    const Value* value = valueNamed(graph.id, info.name());
                    if (value != nullptr && !value->tensor &&
                        refine(model_.values[value->id.index].type, convertType(info.type())))
                        model_.values[value->id.index].typeSource = source;
                }
            }
        }
        for (Value& value : model_.values) {
            if (value.outer && refine(value.type, model_[value.outer].type))
                value.typeSource = model_[value.outer].typeSource;
        }
    }

    onnx::ModelProto& proto_;
    BuiltModel& built_;
    Model& model_;
    const Control& control_;
    std::string olderSchemas_;
};

} // namespace

Result<void> inferShapes(onnx::ModelProto& proto, BuiltModel& built, const Control& control) {
    return Inference(proto, built, control).run();
}

} // namespace opscope
