#include "core/onnx_worker/checking.h"

#include "core/onnx/emptied_tensors.h"
#include "core/onnx/messages.h"
#include "core/onnx/operator_table.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_visitor.h"
#include "core/onnx/signatures.h"
#include "core/onnx_worker/complaints.h"

#include <onnx/defs/schema.h>

namespace opscope {
namespace {

using OpsetList = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

void importUncheckedDomain(OpsetList& imports) {
    onnx::OperatorSetIdProto& entry = *imports.Add();
    entry.set_domain(uncheckedDomain);
    entry.set_version(1);
}

/// Gives the domains that are imported in a version newer than the linked ONNX's.
std::set<std::string, std::less<>> prepareImports(OpsetList& imports) {
    std::set<std::string, std::less<>> tooNew;
    for (onnx::OperatorSetIdProto& entry : imports) {
        entry.set_domain(std::string(canonicalDomain(entry.domain())));
        const int newest = newestKnownOpset(entry.domain());
        if (newest > 0 && entry.version() > newest)
            tooNew.insert(entry.domain());
    }
    if (!tooNew.empty())
        importUncheckedDomain(imports);
    return tooNew;
}

/// Takes out what the checker is not asked about.
void prepareForChecker(onnx::ModelProto& model) {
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
    ProtoVisitor{[](onnx::TensorProto& tensor, TensorRole) { emptyIfOnDisk(tensor); }, prepareNode,
                 [](onnx::SparseTensorProto& sparse) { emptyIfOnDisk(sparse); }}
        .visit(model);

    for (auto* infos : {model.mutable_graph()->mutable_input(), model.mutable_graph()->mutable_output()}) {
        for (onnx::ValueInfoProto& info : *infos) {
            if (info.type().has_tensor_type())
                info.mutable_type()->mutable_tensor_type()->mutable_shape();
        }
    }
}

void excuseUnknownOperators(onnx::ModelProto& model) {
    // Before IR 3 a model imported nothing, and had the first opset.
    if (constexpr int firstIrWithImports = 3;
        model.ir_version() < firstIrWithImports && model.opset_import().empty()) {
        model.set_ir_version(firstIrWithImports);
        model.add_opset_import()->set_version(1);
    }
    Opsets opsets = convertOpsets(model.opset_import());
    importUncheckedDomain(*model.mutable_opset_import());
    for (onnx::FunctionProto& function : *model.mutable_functions()) {
        opsets.merge(convertOpsets(function.opset_import()));
        importUncheckedDomain(*function.mutable_opset_import());
    }
    const auto excuse = [&](onnx::NodeProto& node) {
        const auto opset = opsets.find(node.domain());
        if (opset != opsets.end() && newestKnownOpset(node.domain()) > 0 &&
            onnx::OpSchemaRegistry::Schema(node.op_type(), opset->second, node.domain()) == nullptr)
            node.set_domain(uncheckedDomain);
    };
    ProtoVisitor{[](onnx::TensorProto&, TensorRole) {}, excuse, {}}.visit(model);
}

} // namespace

Result<std::string> checkModel(OnnxTask task, std::string_view structure) {
    google::protobuf::Arena arena;
    auto& model = newMessage<onnx::ModelProto>(arena);
    if (!parseStructure(structure, model))
        return failure("the model is too large or nested too deeply for ONNX's checker");
    prepareForChecker(model);
    if (task == OnnxTask::FindFirstComplaintPastUnknownOperators)
        excuseUnknownOperators(model);
    std::string complaints;
    if (task == OnnxTask::FindAllComplaints) {
        for (const std::string& complaint : mendAndListComplaints(model))
            addPart(complaints, complaint);
    } else if (const std::optional<std::string> first = firstComplaint(model)) {
        addPart(complaints, *first);
    }
    return complaints;
}

} // namespace opscope
