#include "core/onnx/operator_table.h"

#include "core/base/text.h"
#include "core/graph/operator_classes.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/runtime_operators.h"
#include "core/onnx/version.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <onnx/defs/schema.h>

#include <set>

namespace opscope {
namespace {

std::vector<std::string> formalNames(const std::vector<onnx::OpSchema::FormalParameter>& parameters) {
    std::vector<std::string> names;
    for (const auto& parameter : parameters) {
        if (parameter.GetOption() != onnx::OpSchema::Variadic)
            names.push_back(parameter.GetName());
    }
    return names;
}

} // namespace

Opsets convertOpsets(const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports) {
    Opsets opsets;
    for (const onnx::OperatorSetIdProto& entry : imports) {
        int& version = opsets[std::string(canonicalDomain(entry.domain()))];
        version = std::max(version, static_cast<int>(std::clamp<std::int64_t>(
                                        entry.version(), 1, std::numeric_limits<int>::max())));
    }
    return opsets;
}

void OperatorTable::addFunction(const onnx::FunctionProto& function, GraphId graph) {
    // Read even if nothing calls the function, so that their external data is known.
    for (const onnx::AttributeProto& attribute : defaultsOf(function))
        model_.graphs[graph.index].defaults.push_back(convertAttribute(attribute, tensors_));
    functions_.try_emplace(Name(canonicalDomain(function.domain()), function.name(), overloadOf(function)),
                           Function{&function, graph});
}

const Operator* OperatorTable::operatorOf(const onnx::NodeProto& node, const Opsets& opsets) {
    const std::string_view domain = canonicalDomain(node.domain());
    const std::string overload = overloadOf(node);
    const auto imported = opsets.find(domain);
    const int opset = imported == opsets.end() ? std::numeric_limits<int>::max() : imported->second;
    const auto known = operators_.find(std::tie(domain, node.op_type(), overload, opset));
    if (known != operators_.end())
        return known->second;

    auto op = std::make_shared<Operator>();
    op->index = nextIndex(model_.operators);
    op->domain = domain;
    op->type = node.op_type();
    op->overload = overload;
    op->isComputing = classOfField("is_computing_op")->has(*op);
    describe(*op, opset);
    op->isConstant = op->type == "Constant" && op->isOnnx();
    model_.operators.push_back(op);
    operators_.emplace(std::tuple(op->domain, op->type, overload, opset), op.get());
    return op.get();
}

void OperatorTable::describe(Operator& op, int opset) {
    if (const auto local = functions_.find(Name(op.domain, op.type, op.overload));
        local != functions_.end()) {
        const onnx::FunctionProto& function = *local->second.proto;
        op.function = local->second.graph;
        op.inputNames.assign(function.input().begin(), function.input().end());
        op.outputNames.assign(function.output().begin(), function.output().end());
        op.defaults = model_[op.function].defaults;
    } else if (const onnx::OpSchema* schema = onnx::OpSchemaRegistry::Schema(op.type, opset, op.domain)) {
        op.schemaVersion = schema->SinceVersion();
        op.inputNames = formalNames(schema->inputs());
        op.outputNames = formalNames(schema->outputs());
        for (const onnx::OpSchema::FormalParameter& output : schema->outputs())
            op.optionalOutputs.push_back(output.GetOption() == onnx::OpSchema::Optional);
        for (const auto& [name, attribute] : schema->attributes()) {
            if (attribute.default_value.has_name())
                op.defaults.push_back(convertAttribute(attribute.default_value, tensors_));
        }
        std::ranges::sort(op.defaults, {}, &Attribute::name);
    } else if (const RuntimeOperator* ofRuntime = findRuntimeOperator(op.domain, op.type)) {
        for (const RuntimeOperator::Parameter& input : parametersIn(ofRuntime->inputs)) {
            if (!input.isVariadic)
                op.inputNames.emplace_back(input.name);
        }
        for (const RuntimeOperator::Parameter& output : parametersIn(ofRuntime->outputs)) {
            op.outputNames.emplace_back(output.name);
            op.optionalOutputs.push_back(output.isOptional);
        }
    }
}

std::vector<ModelWarning> OperatorTable::warnings() const {
    struct Unknown {
        std::set<std::string> types;
        NodeId first;
    };
    std::map<std::string, Unknown> byDomain;
    for (const Node& node : model_.nodes) {
        if (node.op->schemaVersion == 0 && !node.op->function &&
            findRuntimeOperator(node.domain(), node.type()) == nullptr) {
            Unknown& unknown = byDomain[node.domain()];
            unknown.types.insert(node.type());
            unknown.first = std::min(unknown.first, node.id);
        }
    }
    std::vector<ModelWarning> warnings;
    for (const auto& [domain, unknown] : byDomain) {
        const std::string message = fmt::format(
            "unknown operator{} {}{}: ONNX {} has no schema for {}", unknown.types.size() == 1 ? "" : "s",
            fmt::join(unknown.types, ", "), domain.empty() ? "" : " in domain " + domain, onnxVersion(),
            unknown.types.size() == 1 ? "it" : "them");
        warnings.push_back({ModelWarning::Kind::UnknownOperator, printable(message), unknown.first});
    }
    return warnings;
}

} // namespace opscope
