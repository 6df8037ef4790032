#include "core/io/runnable.h"

#include "core/base/phrases.h"
#include "core/elements/float16.h"
#include "core/io/assembly.h"
#include "core/io/weight_layout.h"
#include "core/onnx/messages.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_making.h"

#include <fmt/format.h>

#include <sstream>

namespace opscope {
namespace {

constexpr std::uint64_t largestMessage = std::numeric_limits<std::int32_t>::max();

Result<void> requireRunnable(const WeightLayout& layout, onnx::ModelProto& proto) {
    if (!layout.absentWeights().empty())
        return failure(fmt::format("the {}, so there are no values for {}", layout.whyAbsent(),
                                   quotedList(layout.absentWeights())));
    bool holdsCode = false;
    ProtoVisitor{[](onnx::TensorProto&, TensorRole) {},
                 [&](const onnx::NodeProto& node) { holdsCode = holdsCode || node.op_type() == "EPContext"; }}
        .visit(proto);
    if (holdsCode)
        return failure("an EPContext node holds or names compiled code, which Opscope does not load");
    return {};
}

/// ONNX Runtime 1.24 calls one body for all overloads of a function, so each gets a name of its own.
void separateOverloads(onnx::ModelProto& proto) {
    if (std::ranges::all_of(proto.functions(),
                            [](const onnx::FunctionProto& each) { return overloadOf(each).empty(); }))
        return;
    const auto ownName = [](const std::string& name, const std::string& overload) {
        return overload.empty() ? name : name + " overload " + overload;
    };
    for (onnx::FunctionProto& function : *proto.mutable_functions())
        function.set_name(ownName(function.name(), overloadOf(function)));
    ProtoVisitor{[](onnx::TensorProto&, TensorRole) {},
                 [&](onnx::NodeProto& node) { node.set_op_type(ownName(node.op_type(), overloadOf(node))); }}
        .visit(proto);
}

std::string withWeightsRounded(const std::string& serialized) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    parseStructure(serialized, proto);
    ProtoVisitor{[](onnx::TensorProto& tensor, TensorRole) {
        if (tensor.data_type() != onnx::TensorProto::FLOAT)
            return;
        std::string bytes = heldBytes(tensor);
        roundToFloat16(bytes);
        tensor.clear_float_data();
        tensor.set_raw_data(std::move(bytes));
    }}.visit(proto);
    return proto.SerializeAsString();
}

} // namespace

Result<std::string> serializePiece(const RunnablePiece& piece, const Control& control) {
    const Model& source = *piece.blueprint.source;
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    if (const auto assembled = assemble(piece.blueprint, proto); !assembled)
        return errorOf(assembled);
    onnx::GraphProto& graph = *proto.mutable_graph();
    graph.clear_value_info();
    for (const TypedValue& input : piece.inputs) {
        onnx::ValueInfoProto& info = *graph.add_input();
        info.set_name(source[input.value].name);
        makeType(input.type, *info.mutable_type());
    }
    for (const ValueId output : piece.outputs)
        graph.add_output()->set_name(source[output].name);
    // A piece without nodes asks whether the rest is acceptable, and a graph must have something in it.
    if (piece.outputs.empty()) {
        graph.add_input()->set_name("nothing");
        makeType({ElementType::Float32}, *graph.mutable_input()->rbegin()->mutable_type());
        *graph.add_output() = *graph.input().rbegin();
    }
    // ONNX Runtime refuses two nodes of one name.
    ProtoVisitor{[](onnx::TensorProto&, TensorRole) {}, [](onnx::NodeProto& node) { node.clear_name(); }}
        .visit(proto);

    separateOverloads(proto);
    WeightLayout layout(source.source->tensors, proto);
    if (layout.sizeInside() > largestMessage)
        return failure("the weights inside its bodies take more than 2 GB");
    std::ostringstream bytes;
    return requireRunnable(layout, proto)
        .and_then([&] { return layout.place(WeightPlace::Inside, false, {}); })
        .and_then([&] { return layout.modelFile().write(bytes, {control.stop}); })
        .map([&] {
            return piece.roundsWeightsToFloat16 ? withWeightsRounded(bytes.str()) : std::move(bytes).str();
        });
}

Result<void> writeRunnable(const Blueprint& blueprint, std::span<const TypedValue> inputs,
                           const std::filesystem::path& path, const Control& control) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    const Result<Assembled> assembled = assemble(blueprint, proto);
    if (!assembled)
        return errorOf(assembled);
    onnx::GraphProto& graph = *proto.mutable_graph();
    for (onnx::ValueInfoProto& info : *graph.mutable_input()) {
        const auto fed = std::ranges::find(
            inputs, info.name(), [&](const TypedValue& input) { return blueprint.nameOf(input.value); });
        if (fed == inputs.end() || !contradict(convertType(info.type()), fed->type))
            continue;
        info.clear_type();
        makeType(fed->type, *info.mutable_type());
        graph.clear_value_info();
        for (onnx::ValueInfoProto& output : *graph.mutable_output())
            output.clear_type();
    }
    separateOverloads(proto);
    WeightLayout layout(assembled->tensors, proto);
    const std::string dataName = layout.dataFileName(path);
    StagedFiles files;
    const auto add = [&](const std::filesystem::path& target, const FileContents& contents) {
        return files.add(target, [&](std::ostream& file) { return contents.write(file, control); });
    };
    return requireRunnable(layout, proto)
        .and_then(
            [&] { return layout.place(WeightPlace::Inside, layout.sizeInside() > largestMessage, dataName); })
        .and_then([&] { return add(path, layout.modelFile()); })
        .and_then([&] {
            return layout.dataFile() ? add(path.parent_path() / dataName, *layout.dataFile())
                                     : Result<void>();
        })
        .and_then([&] { return files.commit(); });
}

} // namespace opscope
