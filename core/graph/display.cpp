#include "core/graph/display.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace opscope {
namespace {

constexpr std::size_t longestListShown = 64;

std::string scalarText(const Scalar& scalar) {
    if (const auto* integer = std::get_if<std::int64_t>(&scalar))
        return std::to_string(*integer);
    if (const auto* real = std::get_if<double>(&scalar))
        return fmt::format("{:.6g}", *real);
    return printable(std::get<std::string>(scalar));
}

template <typename Items, typename Text>
std::string listText(const Items& items, bool bracketed, const Text& textOf) {
    std::string text;
    for (std::size_t place = 0; place < std::min(items.size(), longestListShown); ++place)
        text += (place > 0 ? ", " : "") + textOf(items[place]);
    if (items.size() > longestListShown)
        text += fmt::format(", … {} in all", items.size());
    return bracketed ? "[" + text + "]" : text;
}

std::string tensorText(const std::shared_ptr<const Tensor>& tensor) {
    ValueType type{tensor->element, Shape(), {}};
    for (const std::int64_t size : tensor->shape)
        type.shape->push_back({size, {}});
    const std::optional<std::string> elements = elementsText(*tensor, longestListShown);
    return elements ? fmt::format("{} ({})", *elements, typeText(type)) : typeText(type);
}

std::string slotLabel(const std::vector<std::string>& names, std::size_t slot) {
    return slot < names.size() ? printable(names[slot]) : std::to_string(slot);
}

} // namespace

std::string dimensionText(const Dimension& dimension, bool standsAlone) {
    if (dimension.size >= 0 || !dimension.known())
        return dimension.known() ? std::to_string(dimension.size) : "?";
    // Only what stands outside all brackets can be misread.
    int depth = 0;
    const bool isCompound = std::ranges::any_of(dimension.symbol, [&](char letter) {
        depth += letter == '(' ? 1 : (letter == ')' ? -1 : 0);
        return depth == 0 && std::string_view(" */%").find(letter) != std::string_view::npos;
    });
    return printable(isCompound && !standsAlone ? '(' + dimension.symbol + ')' : dimension.symbol);
}

std::string shapeText(const ValueType& type) {
    if (!type.shape)
        return {};
    if (type.shape->empty())
        return "scalar";
    std::string text;
    for (const Dimension& dimension : *type.shape)
        text += (text.empty() ? "" : "×") + dimensionText(dimension, type.shape->size() == 1);
    return text;
}

std::string typeText(const ValueType& type) {
    return std::string(trimmed(fmt::format("{} {}", type.dtype(), shapeText(type))));
}

std::optional<std::string> elementsText(const Tensor& tensor, std::size_t mostElements) {
    const bool inMemory = std::holds_alternative<Tensor::Bytes>(tensor.storage) ||
                          std::holds_alternative<Tensor::Strings>(tensor.storage);
    if (!inMemory || tensor.elementCount() > mostElements)
        return std::nullopt;
    const auto elements = tensor.read(0, tensor.elementCount());
    if (!elements)
        return std::nullopt;
    return listText(*elements, !tensor.shape.empty(), scalarText);
}

std::string attributeText(const Model& model, const Attribute& attribute) {
    if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data))
        return listText(*scalars, attribute.isList, scalarText);
    if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data))
        return listText(*tensors, attribute.isList, tensorText);
    if (const auto* graphs = std::get_if<std::vector<GraphId>>(&attribute.data))
        return listText(*graphs, attribute.isList,
                        [&](GraphId id) { return counted(model[id].nodes.size(), "node"); });
    return "@" + printable(std::get<Attribute::Reference>(attribute.data).name);
}

std::string inputLabel(const Node& node, std::size_t slot) {
    return slot >= node.ownInputCount ? "captured" : slotLabel(node.op->inputNames, slot);
}

std::string outputLabel(const Node& node, std::size_t slot) {
    return slotLabel(node.op->outputNames, slot);
}

std::string nodeLabel(const Model& model, NodeId id) {
    return printable(model[id].name.empty() ? "#" + model.idText(id) : model[id].name);
}

std::string graphLabel(const Model& model, GraphId id) {
    const Graph& graph = model[id];
    if (graph.owner)
        return nodeLabel(model, graph.owner) + " · " + printable(graph.name);
    return printable(graph.isFunction ? graph.name : model.path.filename().string());
}

std::vector<std::pair<std::string, std::size_t>> typeCounts(const Model& model) {
    std::vector<NodeId> all;
    for (const Graph& graph : model.graphs)
        all.insert(all.end(), graph.nodes.begin(), graph.nodes.end());
    return typeCounts(model, all);
}

std::vector<std::pair<std::string, std::size_t>> typeCounts(const Model& model,
                                                            std::span<const NodeId> among) {
    std::vector<std::size_t> byOperator(model.operators.size());
    for (const NodeId id : among)
        ++byOperator[model[id].op->index];
    std::map<std::string, std::size_t> byType;
    for (const auto& op : model.operators) {
        if (byOperator[op->index] > 0)
            byType[op->type] += byOperator[op->index];
    }
    std::vector<std::pair<std::string, std::size_t>> counts(byType.begin(), byType.end());
    std::ranges::stable_sort(counts, std::greater<>(), &std::pair<std::string, std::size_t>::second);
    return counts;
}

} // namespace opscope
