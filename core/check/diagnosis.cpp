#include "core/check/diagnosis.h"

#include "core/base/text.h"
#include "core/check/model_check.h"
#include "core/graph/display.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/infer/node_inference.h"
#include "core/infer/type_oracle.h"
#include "core/onnx/model_source.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/signatures.h"

#include <fmt/format.h>

namespace opscope {
namespace {

using Severity = Problem::Severity;

/// Without the tags and the context that ONNX adds, since the problem leads to its node.
std::string plainly(std::string message) {
    message.resize(std::min(message.size(), message.find(" ==> Context")));
    if (const std::size_t end = message.find("Error] "); message.starts_with('[') && end != std::string::npos)
        message.erase(0, end + 7);
    return message;
}

Result<std::vector<onnx::TypeProto>> checkAlone(onnx::ModelProto& probe, const GuardedSchemas& /*schemas*/) {
    return checkNode(probe).map([] { return std::vector<onnx::TypeProto>(); });
}

/// Without the names of the node and its values, each layer of a model asks the same questions.
void takeAllButNames(const onnx::NodeProto& from, onnx::NodeProto& to) {
    to.set_op_type(from.op_type());
    *to.mutable_attribute() = from.attribute();
    for (const std::string& name : from.input())
        to.add_input(name.empty() ? "" : "v");
    for (const std::string& name : from.output())
        to.add_output(name.empty() ? "" : "v");
}

class Examiner {
public:
    Examiner(const Model& model, std::vector<Problem>& problems) : model_(model), problems_(problems) {}

    void check(const Node& node) {
        const std::int64_t opset = opsetIn(model_, node.graph, node.domain()).value_or(0);
        if (opset == 0 && importsMissed_.insert(node.domain()).second)
            problems_.push_back({Severity::Error,
                                 fmt::format("no opset is imported for its domain, '{}'",
                                             node.domain().empty() ? "ai.onnx" : printable(node.domain())),
                                 node.id});
        const auto isLeftToCall = [](const Attribute& attribute) {
            return std::holds_alternative<Attribute::Reference>(attribute.data);
        };
        if (node.op->schemaVersion == 0 || opset <= 0 || opset > newestKnownOpset(node.domain()) ||
            std::ranges::any_of(node.attributes, isLeftToCall))
            return;
        if (const Result<void> verdict = verdictOn(node, static_cast<int>(opset)); !verdict)
            report(node, verdict.error(), "");
        else if (!node.op->isConstant)
            checkTypes(node);
    }

    void check(const Value& value) {
        if (!value.tensor || value.outer)
            return;
        const auto* bytes = std::get_if<Tensor::Bytes>(&value.tensor->storage);
        const std::uint64_t needed = byteCount(value.tensor->element, value.tensor->elementCount());
        if (bytes != nullptr && value.tensor->element != ElementType::Unknown && bytes->size() != needed)
            problems_.push_back(
                {Severity::Error,
                 fmt::format("the tensor '{}' holds {}, but {} takes {}", printable(value.name),
                             counted(bytes->size(), "byte"), typeText(value.type), groupedDigits(needed)),
                 {},
                 value.id});
    }

    /// Those about single nodes have been found again, each with its place.
    void addLoadersWarnings() {
        const bool hasErrors = std::ranges::count(problems_, Severity::Error, &Problem::severity) > 0;
        for (const ModelWarning& warning : model_.warnings) {
            const bool isRepeated = warning.kind == ModelWarning::Kind::InvalidGraph ||
                                    (hasErrors && warning.message.starts_with("shape inference"));
            if (!isRepeated)
                problems_.push_back({Severity::Warning, warning.message, warning.node, firstLostIn(warning)});
        }
    }

private:
    void report(const Node& node, const Error& error, const std::string& preface) {
        if (error.kind == Error::Kind::Unanswered)
            problems_.push_back(
                {Severity::Warning, "the node could not be checked: " + error.message, node.id});
        else
            problems_.push_back({Severity::Error, preface + plainly(error.message), node.id});
    }

    ValueId firstLostIn(const ModelWarning& warning) const {
        const auto found = std::ranges::find_if(model_.values, [&](const Value& value) {
            const auto* absent = value.tensor ? std::get_if<Tensor::Absent>(&value.tensor->storage) : nullptr;
            return absent != nullptr && warning.message.starts_with(absent->reason);
        });
        return found == model_.values.end() ? ValueId() : found->id;
    }

    /// Its bodies are hollow, and their nodes have their own turn.
    Result<void> verdictOn(const Node& node, int opset) {
        const onnx::NodeProto& stored = *partsOf(model_).nodes[node.id.index];
        onnx::ModelProto probe;
        probe.set_ir_version(std::clamp<std::int64_t>(model_.irVersion, 1, onnx::IR_VERSION));
        probe.add_opset_import()->set_version(opset);
        onnx::NodeProto& proto = *probe.mutable_graph()->add_node();
        takeAllButNames(stored, proto);
        proto.set_domain(node.domain());
        for (onnx::AttributeProto& attribute : *proto.mutable_attribute()) {
            if (attribute.has_sparse_tensor() || attribute.sparse_tensors_size() > 0)
                return {};
            if (attribute.has_t())
                emptyIfOnDisk(*attribute.mutable_t());
            for (onnx::TensorProto& tensor : *attribute.mutable_tensors())
                emptyIfOnDisk(tensor);
        }
        if (checker_.ask(probe))
            return {};
        // The complaint may quote the name.
        proto.set_name(stored.name());
        return checker_.ask(probe).map([](const auto&) {});
    }

    void checkTypes(const Node& node) {
        std::vector<Known> known(node.ownInputCount);
        std::vector<const Known*> inputs(node.ownInputCount);
        for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
            if (!node.inputs[slot])
                continue;
            known[slot] = knownOf(model_[node.inputs[slot]]);
            // ONNX takes an input without a type for one that is left out.
            if (known[slot].type.dtype().empty())
                return;
            inputs[slot] = &known[slot];
        }
        const Result<std::vector<ValueType>> types = inference_.infer(node, inputs);
        if (!types) {
            report(node, types.error(), "the node's inputs do not fit: ");
            return;
        }
        for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
            const ValueId output = node.outputs[slot];
            // What a container holds may be known in part only.
            if (!output || !(*types)[slot].container.empty())
                continue;
            // Where the file's own type was overruled, the model has the right one.
            const onnx::ValueInfoProto* stored = partsOf(model_).values[output.index].declaration;
            const ValueType declared =
                stored != nullptr && contradict(convertType(stored->type()), model_[output].type)
                    ? convertType(stored->type())
                    : model_[output].type;
            if (contradict(declared, (*types)[slot]))
                problems_.push_back(
                    {Severity::Error,
                     fmt::format("the node yields {}, but '{}' is declared as {}", typeText((*types)[slot]),
                                 printable(model_[output].name), typeText(declared)),
                     node.id, output});
        }
    }

    const Model& model_;
    std::vector<Problem>& problems_;
    NodeInference inference_{model_};
    TypeOracle checker_{checkAlone};
    std::set<std::string> importsMissed_;
};

} // namespace

Result<Diagnosis> examine(const Model& model, const Control& control) {
    Diagnosis diagnosis{wiringProblems(model), {}};
    Examiner examiner(model, diagnosis.problems);
    for (const Node& node : model.nodes) {
        if (control.stopped())
            return cancelled();
        if (node.id.index % 1024 == 0)
            control.report("Checking the model", node.id.index / static_cast<double>(model.nodes.size()));
        examiner.check(node);
    }
    for (const Value& value : model.values)
        examiner.check(value);

    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    parseStructure(model.source->structure, proto);
    const Result<std::optional<std::string>> verdict = checkerComplaint(proto, control);
    if (control.stopped())
        return cancelled();
    if (verdict)
        diagnosis.complaint = *verdict;
    else
        diagnosis.problems.push_back(
            {Severity::Warning, "the model as a whole could not be checked: " + verdict.error().message});
    diagnosis.hasVerdict = verdict.has_value();
    const bool isExplained = std::ranges::count(diagnosis.problems, Severity::Error, &Problem::severity) > 0;
    examiner.addLoadersWarnings();
    // Runtimes put operators of their own in ONNX's domain, and the loader has warned of those.
    if (diagnosis.complaint && !isExplained && !diagnosis.complaint->starts_with("No Op registered"))
        diagnosis.problems.push_back(
            {Severity::Error, "ONNX's checker refuses the model: " + *diagnosis.complaint});
    std::ranges::stable_sort(diagnosis.problems, {}, &Problem::severity);
    return diagnosis;
}

} // namespace opscope
