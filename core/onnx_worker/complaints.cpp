#include "core/onnx_worker/complaints.h"

#include "core/base/text.h"
#include "core/graph/model.h"
#include "core/onnx/messages.h"
#include "core/onnx_worker/one_line.h"

#include <fmt/format.h>
#include <onnx/checker.h>
#include <onnx/defs/schema.h>

#include <unordered_set>

namespace opscope {
namespace {

using google::protobuf::RepeatedPtrField;
using Imports = RepeatedPtrField<onnx::OperatorSetIdProto>;

/// The names that a graph has defined so far.
struct Scope {
    const Scope* outer = nullptr;
    const Imports& imports;
    std::unordered_set<std::string> names;

    bool sees(const std::string& name) const {
        return names.contains(name) || (outer != nullptr && outer->sees(name));
    }
};

void addImport(Imports& imports, const std::string& domain) {
    onnx::OperatorSetIdProto& entry = *imports.Add();
    entry.set_domain(domain);
    entry.set_version(1);
}

/// The checker goes by the last one.
const onnx::OperatorSetIdProto* importOf(const std::string& domain, const Imports& imports) {
    const auto found = std::find_if(imports.rbegin(), imports.rend(),
                                    [&](const auto& entry) { return entry.domain() == domain; });
    return found == imports.rend() ? nullptr : &*found;
}

const onnx::OpSchema* schemaOf(const onnx::NodeProto& node, const onnx::OperatorSetIdProto& opset) {
    return onnx::OpSchemaRegistry::Schema(node.op_type(), static_cast<int>(opset.version()), node.domain());
}

/// A valid model with nothing in it.
onnx::ModelProto blankModel() {
    onnx::ModelProto model;
    model.set_ir_version(onnx::IR_VERSION);
    addImport(*model.mutable_opset_import(), "");
    model.mutable_graph()->set_name("graph");
    return model;
}

class Mender {
public:
    explicit Mender(onnx::ModelProto& model) : model_(model), irVersion_(model.ir_version()) {}

    std::set<std::string> run() {
        mendHeader();
        for (auto* infos :
             {model_.mutable_graph()->mutable_input(), model_.mutable_graph()->mutable_output()})
            std::ranges::for_each(*infos, [&](onnx::ValueInfoProto& info) { mendType(info); });
        mendGraph(*model_.mutable_graph(), {nullptr, model_.opset_import(), {}});
        for (onnx::FunctionProto& function : *model_.mutable_functions()) {
            addImport(*function.mutable_opset_import(), uncheckedDomain);
            Scope scope{nullptr, function.opset_import(), {function.input().begin(), function.input().end()}};
            for (onnx::NodeProto& node : *function.mutable_node())
                mendNode(node, scope);
        }
        for (onnx::FunctionProto& function : std::exchange(*model_.mutable_functions(), {}))
            checkAlone(std::move(function));
        refuses(model_);
        return std::move(found_);
    }

private:
    bool refuses(const onnx::ModelProto& probe, const std::string& about = {}) {
        const std::optional<std::string> complaint = firstComplaint(probe);
        if (complaint)
            found_.insert(about + *complaint);
        return complaint.has_value();
    }

    void note(std::string_view complaint, const std::string& name) {
        found_.insert(fmt::format("'{}' {}", printable(name), complaint));
    }

    std::string freshName() { return fmt::format("{}.{}", uncheckedDomain, ++freshNames_); }

    void mendHeader() {
        onnx::ModelProto probe = blankModel();
        probe.mutable_metadata_props()->Swap(model_.mutable_metadata_props());
        refuses(probe);
        probe.clear_metadata_props();
        probe.set_ir_version(irVersion_);
        *probe.mutable_opset_import() = model_.opset_import();
        refuses(probe);
        model_.set_ir_version(onnx::IR_VERSION);
        // Before IR 3 a model imported nothing.
        if (model_.opset_import().empty())
            addImport(*model_.mutable_opset_import(), "");
        addImport(*model_.mutable_opset_import(), uncheckedDomain);
    }

    void mendType(onnx::ValueInfoProto& info) {
        onnx::ModelProto probe = blankModel();
        *probe.mutable_graph()->add_input() = info;
        if (!refuses(probe, fmt::format("in '{}', ", printable(info.name()))))
            return;
        onnx::TypeProto::Tensor& type = *info.mutable_type()->mutable_tensor_type();
        type.set_elem_type(onnx::TensorProto::FLOAT);
        type.mutable_shape();
    }

    void mendWeights(onnx::GraphProto& graph, Scope& scope) {
        const std::unordered_set<std::string> inputs = scope.names;
        std::unordered_set<std::string> weights;
        const auto check = [&](onnx::TensorProto& named, const onnx::ModelProto& probe) {
            const std::string name = named.name();
            named.set_name(name.empty() ? "" : "weight");
            refuses(probe);
            if (!weights.insert(name).second)
                note("is the name of two initializers", name);
            if (irVersion_ < firstIrWithPlainWeights && !inputs.contains(name))
                found_.insert("before IR 4 every initializer has to be an input");
            if (!name.empty() && scope.names.insert(name).second) {
                // As an input it stays defined, and has no data to be refused again.
                onnx::ValueInfoProto& standIn = *graph.add_input();
                standIn.set_name(name);
                standIn.mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
                standIn.mutable_type()->mutable_tensor_type()->mutable_shape();
            }
        };
        for (const onnx::TensorProto& weight : graph.initializer()) {
            onnx::ModelProto probe = blankModel();
            check(*probe.mutable_graph()->add_initializer() = weight, probe);
        }
        for (const onnx::SparseTensorProto& weight : graph.sparse_initializer()) {
            onnx::ModelProto probe = blankModel();
            check(*(*probe.mutable_graph()->add_sparse_initializer() = weight).mutable_values(), probe);
        }
        graph.clear_initializer();
        graph.clear_sparse_initializer();
    }

    void mendGraph(onnx::GraphProto& graph, Scope scope) {
        if (graph.name().empty()) {
            found_.insert("a graph has no name");
            graph.set_name("graph");
        }
        for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
            if (!scope.names.insert(input.name()).second) {
                note("is the name of two inputs", input.name());
                input.set_name(freshName());
            }
        }
        mendWeights(graph, scope);
        for (onnx::NodeProto& node : *graph.mutable_node())
            mendNode(node, scope);
        for (const onnx::ValueInfoProto& output : graph.output()) {
            if (!scope.names.contains(output.name()))
                note("is an output, but its graph does not define it", output.name());
        }
        graph.clear_output();
    }

    void mendNode(onnx::NodeProto& node, Scope& scope) {
        checkAlone(node, scope.imports);
        node.set_domain(uncheckedDomain);
        node.set_op_type("Checked");
        for (std::string& input : *node.mutable_input()) {
            if (!input.empty() && !scope.sees(input))
                note("is read before anything defines it", std::exchange(input, {}));
        }
        forEachBody(node, [&](onnx::GraphProto& body) { mendGraph(body, {&scope, scope.imports, {}}); });
        node.clear_attribute();
        for (std::string& output : *node.mutable_output()) {
            if (!output.empty() && scope.sees(output))
                note("is defined twice", std::exchange(output, freshName()));
            scope.names.insert(output);
        }
        scope.names.erase("");
        node.add_output(freshName());
    }

    void checkAlone(const onnx::NodeProto& node, const Imports& imports) {
        onnx::ModelProto probe;
        probe.set_ir_version(irVersion_);
        const onnx::OperatorSetIdProto* own = importOf(node.domain(), imports);
        if (own == nullptr) {
            note("is a domain whose opset is not imported", node.domain());
            return;
        }
        *probe.add_opset_import() = *own;
        if (const auto* models = importOf(node.domain(), model_.opset_import());
            models != nullptr && schemaOf(node, *models) != schemaOf(node, *own))
            note("is another operator in its function's opset than in the model's", node.op_type());
        onnx::NodeProto& alone = *probe.mutable_graph()->add_node() = node;
        alone.clear_name();
        for (auto* names : {alone.mutable_input(), alone.mutable_output()}) {
            for (std::string& name : *names)
                name = name.empty() ? "" : "value";
        }
        forEachBody(alone, [](onnx::GraphProto& body) { body = blankModel().graph(); });
        if (const std::optional<std::string> complaint = complaintAboutNode(probe))
            found_.insert(*complaint);
    }

    void checkAlone(onnx::FunctionProto function) {
        onnx::ModelProto probe = blankModel();
        *probe.mutable_opset_import() = model_.opset_import();
        *probe.add_functions() = std::move(function);
        refuses(probe);
    }

    onnx::ModelProto& model_;
    std::int64_t irVersion_;
    std::set<std::string> found_;
    std::size_t freshNames_ = 0;
};

template <typename Check>
std::optional<std::string> complaintThrownBy(const Check& check) {
    try {
        check();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return oneLine(error.what());
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> firstComplaint(const onnx::ModelProto& model) {
    return complaintThrownBy([&] { onnx::checker::check_model(model); });
}

std::optional<std::string> complaintAboutNode(const onnx::ModelProto& probe) {
    const onnx::NodeProto& node = probe.graph().node(0);
    onnx::checker::CheckerContext context;
    context.set_ir_version(static_cast<int>(probe.ir_version()));
    context.set_opset_imports({{node.domain(), static_cast<int>(probe.opset_import(0).version())}});
    return complaintThrownBy([&] { onnx::checker::check_node(node, context, {}); });
}

std::set<std::string> mendAndListComplaints(onnx::ModelProto& model) {
    const std::optional<std::string> first = firstComplaint(model);
    if (!first)
        return {};
    std::set<std::string> complaints = Mender(model).run();
    // A fault that lies between parts, such as a function that calls itself, shows in none alone.
    if (complaints.empty())
        complaints.insert(*first);
    return complaints;
}

} // namespace opscope
