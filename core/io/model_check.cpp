#include "core/io/model_check.h"

#include "core/base/text.h"
#include "core/io/load_model.h"
#include "core/io/model_source.h"
#include "core/io/newer_fields.h"
#include "core/io/proto_conversion.h"
#include "core/io/signatures.h"
#include "core/io/skim.h"
#include "core/platform/isolated_function.h"

#include <onnx/checker.h>

#include <sstream>

namespace opscope {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
using Imports = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

/// The checker lets any operator of a domain pass that it does not know.
constexpr const char* uncheckedDomain = "opscope.unchecked";

struct Visitor {
    std::function<void(onnx::NodeProto&)> node;
    std::function<void(onnx::TensorProto&, TensorRole)> tensor;
    std::function<void(onnx::SparseTensorProto&)> sparse;

    void visit(Nodes& nodes) const {
        for (onnx::NodeProto& each : nodes) {
            node(each);
            for (onnx::AttributeProto& attribute : *each.mutable_attribute()) {
                if (attribute.has_t())
                    tensor(*attribute.mutable_t(), TensorRole::Attribute);
                for (onnx::TensorProto& listed : *attribute.mutable_tensors())
                    tensor(listed, TensorRole::Attribute);
                if (attribute.has_sparse_tensor())
                    sparse(*attribute.mutable_sparse_tensor());
            }
            forEachBody(each, [&](onnx::GraphProto& body) { visit(body); });
        }
    }

    void visit(onnx::GraphProto& graph) const {
        for (onnx::TensorProto& weight : *graph.mutable_initializer())
            tensor(weight, TensorRole::Initializer);
        for (onnx::SparseTensorProto& weight : *graph.mutable_sparse_initializer())
            sparse(weight);
        visit(*graph.mutable_node());
    }

    void visit(onnx::ModelProto& model) const {
        visit(*model.mutable_graph());
        for (onnx::FunctionProto& function : *model.mutable_functions())
            visit(*function.mutable_node());
    }
};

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

} // namespace

void forEachTensor(onnx::ModelProto& model,
                   const std::function<void(onnx::TensorProto&, TensorRole)>& visit) {
    const auto visitParts = [&](onnx::SparseTensorProto& sparse) {
        if (sparse.has_values())
            visit(*sparse.mutable_values(), TensorRole::SparsePart);
        if (sparse.has_indices())
            visit(*sparse.mutable_indices(), TensorRole::SparsePart);
    };
    Visitor{[](onnx::NodeProto&) {}, visit, visitParts}.visit(model);
}

void emptyIfOnDisk(onnx::TensorProto& tensor) {
    if (!onnx::TensorProto::DataType_IsValid(tensor.data_type()))
        makeEmpty(tensor, onnx::TensorProto::FLOAT);
    else if (isOnDisk(tensor))
        makeEmpty(tensor, tensor.data_type());
}

std::optional<std::string> checkerComplaint(onnx::ModelProto& model, const Control& control) {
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
    Visitor{prepareNode, [](onnx::TensorProto& tensor, TensorRole) { emptyIfOnDisk(tensor); }, prepareSparse}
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
    if (!hasSparseTensors && model.functions_size() == 0 && model.graph().node_size() < manyNodes) {
        try {
            onnx::checker::check_model(model);
        } catch (const std::exception& error) {
            return oneLine(error.what());
        }
        return std::nullopt;
    }
    prepareSchemas();
    const auto check = [&](const std::string&, IsolatedFunction::Steps&) {
        onnx::checker::check_model(model);
        return std::string();
    };
    const Result<std::string> checked =
        IsolatedFunction("ONNX's checker", check, {.forOneStep = std::chrono::minutes(2)})
            .call({}, [&](std::uint64_t) { return !control.stopped(); });
    return checked ? std::nullopt : std::optional(oneLine(checked.error().message));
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
