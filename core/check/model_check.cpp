#include "core/check/model_check.h"

#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/check/complaints.h"
#include "core/io/load_model.h"
#include "core/io/skim.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_visitor.h"
#include "core/onnx/signatures.h"
#include "core/platform/isolated_function.h"

#include <onnx/checker.h>

#include <sstream>

namespace opscope {
namespace {

using Imports = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

bool isOnDisk(const onnx::TensorProto& tensor) {
    return tensor.data_location() == onnx::TensorProto::EXTERNAL ||
           !unknownFields(tensor.unknown_fields(), skippedDataField).empty();
}

void makeEmpty(onnx::TensorProto& tensor, int type) {
    const std::string name = tensor.name();
    tensor.Clear();
    tensor.set_name(name);
    tensor.set_data_type(type);
    tensor.add_dims(0);
}

/// Gives the domains that are imported in a version newer than the linked ONNX's.
std::set<std::string, std::less<>> prepareImports(Imports& imports) {
    std::set<std::string, std::less<>> tooNew;
    for (onnx::OperatorSetIdProto& entry : imports) {
        entry.set_domain(std::string(canonicalDomain(entry.domain())));
        const int newest = newestKnownOpset(entry.domain());
        if (newest > 0 && entry.version() > newest)
            tooNew.insert(entry.domain());
    }
    if (!tooNew.empty()) {
        imports.Add()->set_domain(uncheckedDomain);
        imports.rbegin()->set_version(1);
    }
    return tooNew;
}

/// Takes out what the checker is not asked about. Returns whether the rest needs a process of its own.
bool prepare(onnx::ModelProto& model) {
    model.clear_training_info();
    model.set_ir_version(std::min<std::int64_t>(model.ir_version(), onnx::IR_VERSION));
    auto tooNew = prepareImports(*model.mutable_opset_import());
    for (onnx::FunctionProto& function : *model.mutable_functions())
        tooNew.merge(prepareImports(*function.mutable_opset_import()));

    const auto prepareNode = [&](onnx::NodeProto& node) {
        if (tooNew.contains(canonicalDomain(node.domain())))
            node.set_domain(uncheckedDomain);
        else if (canonicalDomain(node.domain()).empty())
            node.clear_domain();
    };
    bool hasSparseTensors = false;
    const auto prepareSparse = [&](onnx::SparseTensorProto& sparse) {
        hasSparseTensors = true;
        if (!isOnDisk(sparse.values()) && !isOnDisk(sparse.indices()))
            return;
        makeEmpty(*sparse.mutable_values(), sparse.values().data_type());
        sparse.clear_indices();
    };
    ProtoVisitor{[](onnx::TensorProto& tensor, TensorRole) { emptyIfOnDisk(tensor); }, prepareNode,
                 prepareSparse}
        .visit(model);

    for (auto* infos : {model.mutable_graph()->mutable_input(), model.mutable_graph()->mutable_output()}) {
        for (onnx::ValueInfoProto& info : *infos) {
            if (info.type().has_tensor_type())
                info.mutable_type()->mutable_tensor_type()->mutable_shape();
        }
    }
    // The checker reads the elements of sparse tensors and follows calls, and can be long about a large
    // graph. Otherwise a process of its own is not needed, and a partition would make thousands.
    constexpr int manyNodes = 5000;
    return hasSparseTensors || model.functions_size() > 0 || model.graph().node_size() >= manyNodes;
}

Result<std::string> askChecker(onnx::ModelProto& model, const std::function<std::string()>& question,
                               const Control& control) {
    if (!prepare(model))
        return question();
    prepareSchemas();
    IsolatedFunction checker("ONNX's checker",
                             [&](const std::string&, IsolatedFunction::Steps&) { return question(); },
                             {.forOneStep = std::chrono::minutes(2)});
    return checker.call({}, [&](std::uint64_t) { return !control.stopped(); });
}

} // namespace

void emptyIfOnDisk(onnx::TensorProto& tensor) {
    if (!onnx::TensorProto::DataType_IsValid(tensor.data_type()))
        makeEmpty(tensor, onnx::TensorProto::FLOAT);
    else if (isOnDisk(tensor))
        makeEmpty(tensor, tensor.data_type());
}

Result<std::optional<std::string>> checkerComplaint(onnx::ModelProto& model, const Control& control) {
    return askChecker(
               model, [&] { return firstComplaint(model).value_or(""); }, control)
        .map([](const std::string& line) { return line.empty() ? std::nullopt : std::optional(line); });
}

Result<std::set<std::string>> allCheckerComplaints(onnx::ModelProto& model, const Control& control) {
    const auto question = [&] {
        std::string lines;
        for (const std::string& complaint : mendAndListComplaints(model))
            lines += complaint + '\n';
        return lines;
    };
    return askChecker(model, question, control).map([](std::string_view lines) {
        std::set<std::string> complaints;
        while (!lines.empty())
            complaints.emplace(takeLine(lines));
        return complaints;
    });
}

Result<void> checkNode(const onnx::ModelProto& probe) {
    const onnx::NodeProto& node = probe.graph().node(0);
    onnx::checker::CheckerContext context;
    context.set_ir_version(static_cast<int>(probe.ir_version()));
    context.set_opset_imports({{node.domain(), static_cast<int>(probe.opset_import(0).version())}});
    try {
        onnx::checker::check_node(node, context, {});
    } catch (const std::exception& error) {
        return failure(oneLine(error.what()));
    }
    return {};
}

std::string oneLine(const std::string& message) {
    std::istringstream words(message);
    std::string line;
    for (std::string word; words >> word;)
        line += (line.empty() ? "" : " ") + word;
    constexpr std::size_t longest = 400;
    return printable(line.size() > longest ? line.substr(0, longest) + "..." : line);
}

} // namespace opscope
