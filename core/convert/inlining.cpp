#include "core/convert/inlining.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/graph/fresh_names.h"
#include "core/graph/nesting.h"
#include "core/onnx/messages.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_conversion.h"

#include <fmt/format.h>
#include <onnx/defs/schema.h>

namespace opscope {
namespace {

using NodeList = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
/// From the names in a function to those in one copy of it.
using NameMap = std::map<std::string, std::string>;

class Inliner {
public:
    Inliner(const ModelPtr& model, const Control& control)
        : model_(*model), control_(control), blueprint_{model}, values_(namesBeside(model_)) {
        parseStructure(model_.source->structure(), proto_);
        index(*proto_.mutable_graph()->mutable_node());
        for (onnx::FunctionProto& function : *proto_.mutable_functions())
            index(*function.mutable_node());
        for (const auto& op : model_.operators) {
            if (op->function)
                functions_[{op->domain, op->type, op->overload}] = op->function;
        }
        for (const Node& node : model_.nodes)
            nodeNames_.reserve(node.name);
    }

    Result<Blueprint> run(std::span<const NodeId> calls) {
        const std::set<NodeId> chosen(calls.begin(), calls.end());
        for (const NodeId call : calls)
            blueprint_.plans.try_emplace(model_[call].graph);
        for (auto& [graph, plan] : blueprint_.plans) {
            for (const NodeId id : model_[graph].sorted) {
                if (!chosen.contains(id)) {
                    plan.steps.emplace_back(id);
                    continue;
                }
                NodeList nodes;
                if (const Result<void> expanded = expand(*whole_[id.index], nodes, 0); !expanded)
                    return errorOf(prefixed("cannot inline " + model_.mention(id) + ": ", expanded));
                for (const onnx::NodeProto& node : nodes)
                    plan.steps.emplace_back(EncodedNode{node.SerializeAsString()});
            }
        }
        for (const GraphId function : inlined_) {
            if (const Result<void> imported = importFor(function); !imported)
                return errorOf(imported);
        }
        dropUncalled(chosen);
        return std::move(blueprint_);
    }

private:
    void index(NodeList& nodes) {
        for (onnx::NodeProto& node : nodes) {
            whole_.push_back(&node);
            forEachBody(node, [&](onnx::GraphProto& body) { index(*body.mutable_node()); });
        }
    }

    /// Adds the node to `nodes`, or in its place the body of the function that it calls.
    Result<void> expand(onnx::NodeProto node, NodeList& nodes, int depth) {
        if (control_.stopped())
            return cancelled();
        if (depth > 2 * limits::bodyNesting)
            return failure("its functions call themselves, or are nested too deeply");
        if (++visits_ > limits::nodes)
            return failure("the model would have more than " + counted(limits::nodes, "node"));
        const auto function =
            functions_.find({std::string(canonicalDomain(node.domain())), node.op_type(), overloadOf(node)});
        Result<void> done;
        const auto expandAll = [&](NodeList copies, NodeList& into) {
            for (auto copy = copies.begin(); done && copy != copies.end(); ++copy)
                done = expand(std::move(*copy), into, depth + 1);
        };
        if (function != functions_.end()) {
            expandAll(instantiate(function->second, node), nodes);
            return done;
        }
        forEachBody(node, [&](onnx::GraphProto& body) {
            expandAll(std::exchange(*body.mutable_node(), {}), *body.mutable_node());
        });
        *nodes.Add() = std::move(node);
        return done;
    }

    NodeList instantiate(GraphId id, const onnx::NodeProto& call) {
        inlined_.insert(id);
        const onnx::FunctionProto& function = proto_.functions(static_cast<int>(id.index) - 1);
        const std::string prefix =
            (call.name().empty() ? nodeNames_.take(call.op_type()) : call.name()) + '/';
        NameMap names;
        for (int slot = 0; slot < function.input_size(); ++slot)
            names[function.input(slot)] = slot < call.input_size() ? call.input(slot) : "";
        // An output that is also an input, or another output, needs a node to give it its second name.
        std::vector<int> repeated;
        for (int slot = 0; slot < std::min(function.output_size(), call.output_size()); ++slot) {
            if (!call.output(slot).empty() && !names.emplace(function.output(slot), call.output(slot)).second)
                repeated.push_back(slot);
        }
        NodeList nodes;
        for (const NodeId node : model_[id].sorted)
            *nodes.Add() = *whole_[node.index];
        rename(nodes, names, prefix);
        bind(nodes, call, defaultsOf(function));
        for (const int slot : repeated) {
            onnx::NodeProto& identity = *nodes.Add();
            identity.set_op_type("Identity");
            identity.add_input(names[function.output(slot)]);
            identity.add_output(call.output(slot));
        }
        return nodes;
    }

    std::string freshName(const std::string& prefix, std::string_view name) {
        return values_.take(prefix + std::string(name.substr(name.starts_with('/') ? 1 : 0)));
    }

    static std::string nameIn(const NameMap& names, const std::string& name) {
        const auto found = names.find(name);
        return found == names.end() ? name : found->second;
    }

    void rename(NodeList& nodes, NameMap& names, const std::string& prefix) {
        for (onnx::NodeProto& node : nodes) {
            for (const std::string& output : node.output()) {
                if (!output.empty() && !names.contains(output))
                    names[output] = freshName(prefix, output);
            }
        }
        for (onnx::NodeProto& node : nodes) {
            for (auto* list : {node.mutable_input(), node.mutable_output()}) {
                for (std::string& name : *list)
                    name = nameIn(names, name);
            }
            const std::string& own = node.name().empty() ? node.op_type() : node.name();
            node.set_name(nodeNames_.take(prefix + own.substr(own.starts_with('/') ? 1 : 0)));
            forEachBody(node, [&](onnx::GraphProto& body) { renameBody(body, names, prefix); });
        }
    }

    void renameBody(onnx::GraphProto& body, NameMap names, const std::string& prefix) {
        std::vector<std::string*> defined;
        for (onnx::ValueInfoProto& input : *body.mutable_input())
            defined.push_back(input.mutable_name());
        for (onnx::TensorProto& weight : *body.mutable_initializer())
            defined.push_back(weight.mutable_name());
        for (onnx::SparseTensorProto& weight : *body.mutable_sparse_initializer())
            defined.push_back(weight.mutable_values()->mutable_name());
        for (const std::string* name : defined)
            names[*name] = freshName(prefix, *name);
        for (const onnx::NodeProto& node : body.node()) {
            for (const std::string& output : node.output())
                names.erase(output);
        }
        rename(*body.mutable_node(), names, prefix);
        for (auto* infos : {body.mutable_output(), body.mutable_value_info()}) {
            for (onnx::ValueInfoProto& info : *infos)
                defined.push_back(info.mutable_name());
        }
        for (onnx::TensorAnnotation& annotation : *body.mutable_quantization_annotation()) {
            defined.push_back(annotation.mutable_tensor_name());
            for (onnx::StringStringEntryProto& entry : *annotation.mutable_quant_parameter_tensor_names())
                defined.push_back(entry.mutable_value());
        }
        for (std::string* name : defined)
            *name = nameIn(names, *name);
    }

    static void bind(NodeList& nodes, const onnx::NodeProto& call,
                     const std::vector<onnx::AttributeProto>& defaults) {
        for (onnx::NodeProto& node : nodes) {
            forEachBody(node, [&](onnx::GraphProto& body) { bind(*body.mutable_node(), call, defaults); });
            for (const onnx::AttributeProto& attribute : std::exchange(*node.mutable_attribute(), {})) {
                const auto referredTo = [&](const auto& list) {
                    const auto found =
                        std::ranges::find(list, attribute.ref_attr_name(), &onnx::AttributeProto::name);
                    return found == list.end() ? nullptr : &*found;
                };
                const onnx::AttributeProto* bound =
                    attribute.ref_attr_name().empty() ? &attribute : referredTo(call.attribute());
                if (bound = bound != nullptr ? bound : referredTo(defaults); bound != nullptr)
                    (*node.add_attribute() = *bound).set_name(attribute.name());
            }
        }
    }

    /// Its nodes have to mean in the main graph what they meant in the function.
    Result<void> importFor(GraphId function) {
        OpsetImports& imports = blueprint_.plans.begin()->second.imports;
        for (const auto& opset : model_[function].opsets) {
            if (!opsetIn(model_, mainGraphId, opset.first) &&
                std::ranges::count(imports, opset.first, &OpsetImports::value_type::first) == 0)
                imports.push_back(opset);
        }
        std::vector<NodeId> nodes = model_[function].nodes;
        for (std::size_t next = 0; next < nodes.size(); ++next) {
            const Node& node = model_[nodes[next]];
            for (const GraphId body : node.bodies)
                std::ranges::copy(model_[body].nodes, std::back_inserter(nodes));
            const std::optional<std::int64_t> own = opsetIn(model_, function, node.domain());
            const auto added = std::ranges::find(imports, node.domain(), &OpsetImports::value_type::first);
            const auto outer =
                added != imports.end() ? added->second : opsetIn(model_, mainGraphId, node.domain());
            if (own == outer || node.op->function)
                continue;
            const onnx::OpSchema* schema = onnx::OpSchemaRegistry::Schema(
                node.type(), static_cast<int>(outer.value_or(0)), node.domain());
            if (schema == nullptr || schema->SinceVersion() != node.op->schemaVersion)
                return failure(
                    fmt::format("cannot inline {}: its function has version {} of its domain, and the "
                                "model version {}; convert the model to one opset first",
                                model_.mention(node.id), own.value_or(0), outer.value_or(0)));
        }
        return {};
    }

    void dropUncalled(const std::set<NodeId>& chosen) {
        // Training may call them.
        if (proto_.training_info_size() > 0)
            return;
        std::vector<NodeId> left;
        for (const Node& node : model_.nodes) {
            if (node.op->function && outermostGraph(model_, node.graph) == mainGraphId &&
                !chosen.contains(node.id))
                left.push_back(node.id);
        }
        const std::set<GraphId> called = allGraphsBelow(model_, left);
        for (const Graph& graph : model_.graphs) {
            if (graph.isFunction && !called.contains(graph.id))
                blueprint_.droppedFunctions.insert(graph.id);
        }
    }

    const Model& model_;
    const Control& control_;
    Blueprint blueprint_;
    google::protobuf::Arena arena_;
    onnx::ModelProto& proto_ = newMessage<onnx::ModelProto>(arena_);
    /// By node index, with their bodies.
    std::vector<const onnx::NodeProto*> whole_;
    /// By domain, name and overload.
    std::map<std::array<std::string, 3>, GraphId> functions_;
    std::set<GraphId> inlined_;
    FreshNames values_;
    FreshNames nodeNames_;
    std::size_t visits_ = 0;
};

} // namespace

Result<Blueprint> inlineCalls(const ModelPtr& model, std::span<const NodeId> calls, const Control& control) {
    return Inliner(model, control).run(calls);
}

} // namespace opscope
