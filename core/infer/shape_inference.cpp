#include "core/infer/shape_inference.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/infer/guarded_schemas.h"
#include "core/io/load_model.h"
#include "core/io/wire_format.h"
#include "core/onnx/model_source.h"
#include "core/onnx/operator_table.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/signatures.h"
#include "core/platform/isolated_function.h"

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
        return bytes->size() != byteCount(value.tensor->element, value.tensor->elementCount());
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

/// A stored element type or rank that the operators contradict is left over from an earlier graph.
bool isStale(const Value& value, const ValueType& inferred) {
    if (!value.producer)
        return false;
    const ValueType& stored = value.type;
    const auto isKnown = [](const ValueType& type) { return type.element != ElementType::Unknown; };
    return (isKnown(stored) && isKnown(inferred) && stored.element != inferred.element) ||
           (stored.shape && inferred.shape && stored.shape->size() != inferred.shape->size());
}

/// Inference names each value by its index. A name that is no number gives noIndex.
std::size_t numberIn(std::string_view name) {
    std::size_t number = noIndex;
    std::from_chars(name.data(), name.data() + name.size(), number);
    return number;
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
        const std::string findings = inferInIsolation();
        if (control_.stopped())
            return cancelled();
        adopt(findings);
        return {};
    }

private:
    void warn(const std::string& message) {
        model_.warnings.push_back({ModelWarning::Kind::Inference, printable(trimmed(message)), {}});
    }

    void cutShort(const std::string& why) {
        warn(why);
        model_.inferenceCutShort = model_.warnings.back().message;
    }

    /// Names each value by its number. ONNX's tables are then far smaller, and its results need no look-up.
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

    /// Null unless `name` is the number of one of the graph's own values.
    const Value* valueNamed(GraphId graph, std::string_view name) const {
        const std::size_t index = numberIn(name);
        return index < model_.values.size() && model_.values[index].graph == graph ? &model_.values[index]
                                                                                   : nullptr;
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
            cutShort(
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

    /// One stored shape that contradicts the inferred one makes ONNX give up.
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

    /// After a crash it starts again, and passes over the node that ONNX was at. If it cannot finish, it
    /// gives what was found until then.
    std::string inferInIsolation() {
        constexpr std::size_t mostCrashes = 12;
        constexpr std::uint64_t bytesForEachNode = 4096;
        constexpr std::size_t trailForEachValue = 256;
        IsolatedFunction::Limits limits{.trailBytes = trailForEachValue * (model_.values.size() + 256)};
        limits.bytes += bytesForEachNode * model_.nodes.size();
        std::set<std::uint64_t> fatalSteps;
        IsolatedFunction inference(
            "ONNX's shape inference",
            [&](const std::string&, IsolatedFunction::Steps& steps) {
                return infer(inference, fatalSteps, steps);
            },
            limits);
        const auto watch = [&](std::uint64_t steps) {
            control_.report(
                "Inferring shapes",
                std::min(1.0, static_cast<double>(steps) / static_cast<double>(model_.nodes.size() + 1)));
            return !control_.stopped();
        };
        Result<std::string> found = inference.call({}, watch);
        while (inference.crashedAt() && fatalSteps.size() < mostCrashes &&
               fatalSteps.insert(*inference.crashedAt()).second)
            found = inference.call({}, watch);
        if (found)
            return std::move(*found);
        cutShort(found.error().message + ", so some shapes are unknown");
        return std::string(inference.trail());
    }

    /// Adds the types that ONNX has put in a graph since the last time.
    void extendTrail(const IsolatedFunction& process, GraphId graph) {
        const onnx::GraphProto* proto = built_.graphProtos[graph.index];
        for (int& next = trailed_[graph.index]; proto != nullptr && next < proto->value_info_size(); ++next)
            process.addToTrail(serializedType(graph, proto->value_info(next)));
    }

    void startTrail() {
        trailed_.clear();
        for (const onnx::GraphProto* proto : built_.graphProtos)
            trailed_.push_back(proto != nullptr ? proto->value_info_size() : 0);
    }

    /// Gives a serialized GraphProto: the types as value_info, and a warning on each line of doc_string.
    std::string infer(const IsolatedFunction& process, const std::set<std::uint64_t>& fatalSteps,
                      IsolatedFunction::Steps& steps) {
        onnx::GraphProto findings;
        const auto note = [&](const std::string& warning) {
            findings.mutable_doc_string()->append(printable(trimmed(warning)) + '\n');
        };
        bool mayHaveDroppedType = false;
        std::set<std::string> fatalTypes;
        const auto gate = [&](const std::string& type) {
            // ONNX does not say which graph it is in, so the others take turns.
            extendTrail(process, mainGraphId);
            extendTrail(process, GraphId(steps % model_.graphs.size()));
            const bool isFatal = fatalSteps.contains(++steps);
            if (isFatal && fatalTypes.insert(type).second)
                note(fmt::format("shape inference crashed on a damaged {}, and went on without it", type));
            return !isFatal;
        };
        const auto attempt = [&](const char* ifGivenUp) {
            startTrail();
            const GuardedSchemas schemas(gate);
            try {
                onnx::shape_inference::InferShapes(proto_, &schemas,
                                                   onnx::ShapeInferenceOptions(false, 0, true));
            } catch (const std::exception& error) {
                note(fmt::format("{}: {}", ifGivenUp, error.what()));
                return false;
            }
            if (schemas.failureCount() > 0)
                note(fmt::format("shape inference failed for {}, first for a {}",
                                 counted(schemas.failureCount(), "node"), schemas.firstFailure()));
            mayHaveDroppedType = schemas.mayHaveDroppedType();
            return true;
        };
        const auto found = [&] { return findings.SerializeAsString() + serializedTypes(); };
        std::optional<std::string> withStoredShapes;
        if (attempt("shape inference stopped, and went on without the stored shapes")) {
            if (!mayHaveDroppedType)
                return found();
            // Only a pass without the stored shapes shows whether one of them is stale.
            withStoredShapes = found();
            findings.Clear();
            fatalTypes.clear();
        }
        forgetStoredShapes();
        attempt("shape inference failed, so some shapes are unknown");
        return withStoredShapes && !foundStaleType() ? *withStoredShapes : found();
    }

    bool foundStaleType() const {
        return std::ranges::any_of(model_.graphs, [&](const Graph& graph) {
            const auto overrules = [&](const onnx::ValueInfoProto& info) {
                const Value* value = valueNamed(graph.id, info.name());
                return value != nullptr && isStale(*value, convertType(info.type()));
            };
            const onnx::GraphProto* proto = built_.graphProtos[graph.id.index];
            return proto != nullptr && (std::ranges::any_of(proto->value_info(), overrules) ||
                                        std::ranges::any_of(proto->output(), overrules));
        });
    }

    /// As an entry of a GraphProto's value_info; empty if the model has no use for it.
    std::string serializedType(GraphId graph, const onnx::ValueInfoProto& info) const {
        const Value* value = valueNamed(graph, info.name());
        if (value == nullptr || value->tensor)
            return {};
        const std::string bytes = info.SerializeAsString();
        return wire::delimitedHeader(onnx::GraphProto::kValueInfoFieldNumber, bytes.size()) + bytes;
    }

    std::string serializedTypes() const {
        std::string bytes;
        for (const Graph& graph : model_.graphs) {
            const onnx::GraphProto* proto = built_.graphProtos[graph.id.index];
            if (proto == nullptr)
                continue;
            for (const auto* infos : {&proto->input(), &proto->value_info(), &proto->output()}) {
                for (const onnx::ValueInfoProto& info : *infos)
                    bytes += serializedType(graph.id, info);
            }
        }
        return bytes;
    }

    void adopt(const std::string& serializedFindings) {
        google::protobuf::Arena arena;
        auto& findings = newMessage<onnx::GraphProto>(arena);
        if (!parseStructure(serializedFindings, findings))
            warn("shape inference gave types that cannot be read, so some shapes are unknown");
        for (std::string_view warnings = findings.doc_string(); !warnings.empty();)
            warn(std::string(takeLine(warnings)));
        const TypeSource source =
            olderSchemas_.empty() ? TypeSource::Inferred : TypeSource::InferredWithOlderSchema;
        for (const onnx::ValueInfoProto& info : findings.value_info()) {
            const std::size_t index = numberIn(info.name());
            if (index >= model_.values.size())
                continue;
            Value& value = model_.values[index];
            ValueType inferred = convertType(info.type());
            if (source == TypeSource::Inferred && isStale(value, inferred))
                value.type = {};
            if (refine(value.type, std::move(inferred)))
                value.typeSource = source;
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
    /// By graph index: how many entries of its value_info the trail is past.
    std::vector<int> trailed_;
};

} // namespace

Result<void> inferShapes(onnx::ModelProto& proto, BuiltModel& built, const Control& control) {
    return Inference(proto, built, control).run();
}

} // namespace opscope
