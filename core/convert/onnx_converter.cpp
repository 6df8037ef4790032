#include "core/convert/lone_node.h"
#include "core/onnx/worker_tasks.h"
#include "core/worker/protocol.h"

#include <fmt/format.h>

#include <ranges>

namespace opscope {
namespace {

std::string prefixOf(std::size_t place) {
    return fmt::format("{}:", place);
}

std::string plainly(const std::string& complaint) {
    return complaint.starts_with("No Adapter") ? "ONNX's converter knows no way for this operator"
                                               : complaint;
}

void addPrefixed(onnx::GraphProto lone, const std::string& prefix, onnx::GraphProto& all) {
    std::vector<std::string*> names;
    for (auto* list : {lone.mutable_node(0)->mutable_input(), lone.mutable_node(0)->mutable_output()})
        std::ranges::transform(*list, std::back_inserter(names), [](std::string& name) { return &name; });
    for (auto* list : {lone.mutable_input(), lone.mutable_output()})
        std::ranges::transform(*list, std::back_inserter(names), &onnx::ValueInfoProto::mutable_name);
    std::ranges::transform(*lone.mutable_initializer(), std::back_inserter(names),
                           &onnx::TensorProto::mutable_name);
    for (std::string* name : names)
        name->insert(0, name->empty() ? "" : prefix);
    all.MergeFrom(lone);
}

/// Tells apart what each lone node has become, by what its outputs depend on.
std::vector<Conversion> takeApart(const onnx::GraphProto& all, std::span<const onnx::GraphProto> lone) {
    std::vector<onnx::NodeProto> nodes;
    for (const onnx::TensorProto& tensor : all.initializer()) {
        if (tensor.name().find(":i") == std::string::npos)
            nodes.push_back(constantNode(tensor.name(), tensor));
    }
    nodes.insert(nodes.end(), all.node().begin(), all.node().end());

    // The converter may rename an output, but keeps the order.
    std::map<std::string, std::pair<std::size_t, std::string>> owners;
    int next = 0;
    for (std::size_t place = 0; place < lone.size(); ++place) {
        for (const onnx::ValueInfoProto& output : lone[place].output())
            owners[all.output(next++).name()] = {place, output.name()};
    }
    std::vector<Conversion> conversions(lone.size());
    for (onnx::NodeProto& node : std::views::reverse(nodes)) {
        const auto owned = std::ranges::find_if(
            node.output(), [&](const std::string& name) { return owners.contains(name); });
        if (owned == node.output().end())
            continue;
        const std::size_t place = owners[*owned].first;
        const std::string prefix = prefixOf(place);
        for (auto* list : {node.mutable_input(), node.mutable_output()}) {
            for (std::string& name : *list) {
                const std::string own = name.starts_with(prefix) ? name.substr(prefix.size()) : "new " + name;
                if (!name.empty())
                    name = owners.try_emplace(name, place, own).first->second.second;
            }
        }
        conversions[place]->insert(conversions[place]->begin(), std::move(node));
    }
    return conversions;
}

} // namespace

onnx::NodeProto constantNode(const std::string& output, const onnx::TensorProto& tensor) {
    onnx::NodeProto node;
    node.set_op_type("Constant");
    node.add_output(output);
    onnx::AttributeProto& value = *node.add_attribute();
    value.set_name("value");
    value.set_type(onnx::AttributeProto::TENSOR);
    (*value.mutable_t() = tensor).clear_name();
    return node;
}

// The converter takes long to start, so it gets all nodes at once, and halves of them where one fails.
Result<std::vector<Conversion>> convertByOnnx(std::span<const onnx::GraphProto> lone, OpsetStep step,
                                              const Control& control) {
    if (lone.empty())
        return {};
    onnx::ModelProto model;
    model.set_ir_version(onnx::IR_VERSION);
    model.add_opset_import()->set_version(step.from);
    for (std::size_t place = 0; place < lone.size(); ++place)
        addPrefixed(lone[place], prefixOf(place), *model.mutable_graph());
    const std::string request = listOfParts(std::array{model.SerializeAsString(), std::to_string(step.to)});
    const WorkerReply reply = askOnnx(
        OnnxTask::ConvertOpset,
        {.subject = "ONNX's converter", .bytes = request, .limits = {.time = std::chrono::minutes(2)}},
        control);
    const int outputs = model.graph().output_size();
    if (reply && parseStructure(*reply, model) && model.graph().output_size() == outputs)
        return takeApart(model.graph(), lone);
    using Kind = WorkerFault::Kind;
    if (!reply && reply.error().kind != Kind::Invalid && reply.error().kind != Kind::Crashed)
        return tl::unexpected(reply.error().asError());
    if (lone.size() == 1)
        return std::vector<Conversion>{
            failure(reply ? "ONNX's converter loses its outputs" : plainly(reply.error().message))};

    Result<std::vector<Conversion>> first = convertByOnnx(lone.first(lone.size() / 2), step, control);
    if (!first)
        return first;
    return convertByOnnx(lone.subspan(lone.size() / 2), step, control).map([&](std::vector<Conversion> rest) {
        std::ranges::move(rest, std::back_inserter(*first));
        return std::move(*first);
    });
}

} // namespace opscope
