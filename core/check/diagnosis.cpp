#include "core/check/diagnosis.h"

#include "core/base/text.h"
#include "core/check/model_check.h"
#include "core/graph/display.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/onnx/signatures.h"

#include "core/infer/inference.h"
#include "core/infer/node_probe.h"
#include "core/onnx/stored_model.h"
#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

/// Without the tags and the context that ONNX adds, since the problem leads to its node.
std::string withoutTags(std::string message) {
    message.resize(std::min(message.size(), message.find(" ==> Context")));
    if (const std::size_t end = message.find("Error] "); message.starts_with('[') && end != std::string::npos)
        message.erase(0, end + 7);
    return message;
}

bool hasErrors(const std::vector<Problem>& problems) {
    return std::ranges::count(problems, Problem::Severity::Error, &Problem::severity) > 0;
}

/// Nothing for a warning that is found again as problems, each with its place.
std::optional<std::string_view> codeOf(const ModelWarning& warning, bool foundErrors) {
    switch (warning.kind) {
    case ModelWarning::Kind::InvalidGraph: return std::nullopt;
    case ModelWarning::Kind::MissingData: return problem_code::missingData;
    case ModelWarning::Kind::UnknownOperator: return problem_code::unknownOperator;
    case ModelWarning::Kind::Inference: break;
    }
    if (warning.cause == ModelWarning::Cause::CutShort)
        return problem_code::inferenceCutShort;
    if (warning.cause == ModelWarning::Cause::NewerOpset)
        return problem_code::newerOpset;
    return foundErrors ? std::nullopt : std::optional(problem_code::inferenceFailed);
}

class Examiner {
public:
    Examiner(const Model& model, std::vector<Problem>& problems) : model_(model), problems_(problems) {}

    void check(const Node& node) {
        const std::int64_t opset = opsetIn(model_, node.graph, node.domain()).value_or(0);
        if (opset == 0 && importsMissed_.insert(node.domain()).second)
            problems_.push_back({problem_code::missingOpset, Problem::Severity::Error,
                                 fmt::format("no opset is imported for its domain, '{}'",
                                             node.domain().empty() ? "ai.onnx" : printable(node.domain())),
                                 node.id});
        const auto isLeftToCall = [](const Attribute& attribute) {
            return std::holds_alternative<Attribute::Reference>(attribute.data);
        };
        if (node.op->schemaVersion == 0 || opset <= 0 || opset > newestKnownOpset(node.domain()) ||
            std::ranges::any_of(node.attributes, isLeftToCall))
            return;
        if (const Result<void> verdict = probe_.check(node, opset); !verdict)
            report(node, verdict.error());
    }

    void check(const Value& value) {
        if (!value.tensor || value.outer)
            return;
        const auto* bytes = std::get_if<Tensor::Bytes>(&value.tensor->storage);
        const std::uint64_t needed = byteCount(value.tensor->element, value.tensor->elementCount());
        if (bytes != nullptr && value.tensor->element != ElementType::Unknown && bytes->size() != needed)
            problems_.push_back(
                {problem_code::tensorSize,
                 Problem::Severity::Error,
                 fmt::format("the tensor '{}' holds {}, but {} takes {}", printable(value.name),
                             counted(bytes->size(), "byte"), typeText(value.type), groupedDigits(needed)),
                 {},
                 value.id});
    }

private:
    void report(const Node& node, const Error& error) {
        if (error.kind == Error::Kind::Unanswered)
            problems_.push_back({problem_code::unchecked, Problem::Severity::Warning,
                                 "the node could not be checked: " + error.message, node.id});
        else
            problems_.push_back(
                {problem_code::invalidNode, Problem::Severity::Error, withoutTags(error.message), node.id});
    }

    const Model& model_;
    std::vector<Problem>& problems_;
    NodeProbe probe_{model_};
    std::set<std::string> importsMissed_;
};

void addShapeProblems(const Model& model, std::vector<Problem>& problems) {
    using enum ShapeFault::Kind;
    std::set<NodeId> invalid;
    for (const Problem& problem : problems) {
        if (problem.code == problem_code::invalidNode)
            invalid.insert(problem.node);
    }
    // Other sizes for the inputs can make every stored shape stale.
    constexpr std::size_t mostStale = 20;
    std::size_t staleCount = 0;
    for (const auto& [kind, node, value, message] : model.inference->faults) {
        // The checker has said what is wrong with such a node.
        if (kind == Misfit && !invalid.contains(node))
            problems.push_back({problem_code::inputMismatch, Problem::Severity::Error,
                                "the node's inputs do not fit: " + withoutTags(message), node});
        else if (kind == WrongType)
            problems.push_back({problem_code::typeMismatch, Problem::Severity::Error, message, node, value});
        else if (kind == Restriction)
            problems.push_back({problem_code::restrictedSize, Problem::Severity::Warning, message, node});
        else if (kind == StaleSize && ++staleCount <= mostStale)
            problems.push_back({problem_code::staleShape, Problem::Severity::Warning, message, node, value});
    }
    if (staleCount > mostStale)
        problems.push_back({problem_code::staleShape, Problem::Severity::Warning,
                            "stale too: " + counted(staleCount - mostStale, "more stored shape")});
}

/// What the checker's verdict on the whole model adds to the problems of its parts.
std::optional<Problem> problemOfWhole(const Model& model, Result<std::optional<std::string>> verdict,
                                      bool foundErrors, const Control& control) {
    // Runtimes put operators of their own in ONNX's domain, and the loader has warned of those.
    const auto lacksSchema = [](const auto& op) { return op->schemaVersion == 0; };
    if (verdict && *verdict && !foundErrors && std::ranges::any_of(model.operators, lacksSchema))
        verdict = checkerComplaintPastUnknownOperators(structureOf(model), control);
    if (!verdict)
        return Problem{problem_code::unchecked, Problem::Severity::Warning,
                       "the model as a whole could not be checked: " + verdict.error().message};
    if (!*verdict || foundErrors)
        return std::nullopt;
    return Problem{problem_code::invalidModel, Problem::Severity::Error,
                   "ONNX's checker refuses the model: " + **verdict};
}

} // namespace

Result<Diagnosis> examine(const Model& model, const Control& control) {
    Diagnosis diagnosis{wiringProblems(model), {}};
    const std::ptrdiff_t firstOfNodes = std::ssize(diagnosis.problems);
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
    addShapeProblems(model, diagnosis.problems);
    std::ranges::stable_sort(diagnosis.problems.begin() + firstOfNodes, diagnosis.problems.end(), {},
                             &Problem::node);

    const Result<std::optional<std::string>> verdict = checkerComplaint(structureOf(model), control);
    diagnosis.hasVerdict = verdict.has_value();
    diagnosis.complaint = verdict.value_or(std::nullopt);
    const bool foundErrors = hasErrors(diagnosis.problems);
    if (const std::optional<Problem> problem = problemOfWhole(model, verdict, foundErrors, control))
        diagnosis.problems.push_back(*problem);
    if (control.stopped())
        return cancelled();
    for (const ModelWarning& warning : model.warnings) {
        if (const std::optional<std::string_view> code = codeOf(warning, foundErrors))
            diagnosis.problems.push_back(
                {*code, Problem::Severity::Warning, warning.message, warning.node, warning.value});
    }
    std::ranges::stable_sort(diagnosis.problems, {}, &Problem::severity);
    return diagnosis;
}

} // namespace opscope
