#include "ui/transform/partition_tables.h"

#include "core/base/phrases.h"
#include "core/graph/display.h"
#include "core/graph/encoding.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

QString number(std::size_t count) {
    return toQt(groupedDigits(count));
}

QString partLabel(const Partition& partition, std::size_t part) {
    return number(part + 1) + " · " + shown(partition.parts[part].backend);
}

using Plan = PartitionSession::Plan;

std::size_t colourNumber(const Plan& plan, std::size_t part) {
    const std::vector<std::string>& backends = plan.assignment.backends;
    return plan.isColouredByBackend
               ? static_cast<std::size_t>(std::ranges::find(backends, plan.partition.parts[part].backend) -
                                          backends.begin())
               : part;
}

/// The id that names nothing for what folding has made.
template <typename Id>
Id onShow(const Plan& plan, Id id) {
    return plan.unfolded ? plan.unfolded->of(id) : id;
}

std::vector<NodeId> nodesOnShow(const Plan& plan, const Part& part) {
    std::vector<NodeId> nodes;
    std::ranges::transform(part.nodes, std::back_inserter(nodes),
                           [&](NodeId id) { return onShow(plan, id); });
    std::erase(nodes, NodeId());
    return nodes;
}

} // namespace

std::vector<RowsModel::Row> ruleRows(const PartFile& rules, const PartitionSession::Plan* plan) {
    std::vector<RowsModel::Row> rows;
    for (const PartFile::Rule& rule : rules.rules) {
        const bool isFallback = rule.table != PartFile::Table::Query && rule.subject == "_";
        rows.push_back(
            {{isFallback ? "All others" : shown(rule.subject), shown(rule.backend),
              plan != nullptr && !isFallback ? number(plan->assignment.decided[rows.size()]) : ""}});
    }
    return rows;
}

std::vector<RowsModel::Row> partRows(const Plan& plan, const Theme& theme) {
    const Partition& partition = plan.partition;
    std::vector<RowsModel::Row> rows;
    for (const Part& part : partition.parts) {
        const std::vector<NodeId> nodes = nodesOnShow(plan, part);
        rows.push_back({{partLabel(partition, rows.size()), number(part.nodes.size()),
                         number(part.inputs.size()), number(part.outputs.size())},
                        {nodes.begin(), nodes.end()},
                        theme.colorOf(paletteInk(colourNumber(plan, rows.size())))});
    }
    return rows;
}

std::vector<RowsModel::Row> crossingRows(const Plan& plan, const Theme& theme) {
    std::vector<RowsModel::Row> rows;
    for (const Crossing& crossing : plan.partition.crossings) {
        const ValueId value = onShow(plan, crossing.tensor.value);
        constexpr std::size_t mostReaders = 20;
        QStringList readers;
        for (const std::uint32_t part :
             std::span(crossing.to).first(std::min(crossing.to.size(), mostReaders)))
            readers << number(part + 1);
        const QString route =
            number(crossing.from + 1) + " → " + readers.front() + (readers.size() > 1 ? ", …" : "");
        const QString details =
            toQt(typeText(crossing.tensor.type) + "\nRead by " + counted(crossing.to.size(), "part")) + ": " +
            readers.join(", ") + (crossing.to.size() > mostReaders ? ", …" : "");
        const ValueType& type = crossing.tensor.type;
        const std::optional<std::uint64_t> bytes = byteCount(type);
        const QString size = toQt(bytes ? sizeText(*bytes) : (type.shape ? shapeText(type) : "unknown"));
        constexpr int longestSize = 14;
        rows.push_back({{shown(crossing.tensor.name), route,
                         size.size() > longestSize ? size.left(longestSize) + "…" : size, details},
                        value ? std::vector<Item>{value} : std::vector<Item>(),
                        theme.colorOf(paletteInk(colourNumber(plan, crossing.from)))});
    }
    return rows;
}

QString summaryOf(const Partition& partition) {
    const std::size_t count = partition.crossings.size();
    std::uint64_t total = 0;
    std::size_t sized = 0;
    for (const Crossing& crossing : partition.crossings) {
        if (const std::optional<std::uint64_t> bytes = byteCount(crossing.tensor.type)) {
            total += std::min(*bytes, ~total);
            ++sized;
        }
    }
    std::string text = counted(partition.parts.size(), "part");
    if (count > 0)
        text += " · " + counted(count, "tensor") + (count == 1 ? " crosses" : " cross");
    if (sized > 0)
        text += (sized < count ? " · over " : " · ") + sizeText(total);
    return toQt(text);
}

Layer layerOf(const Plan& plan) {
    const Partition& partition = plan.partition;
    const Model& model = plan.unfolded ? *plan.unfolded->after() : *partition.source;
    std::vector<std::uint32_t> partOf(model.nodes.size(), noIndex);
    for (std::uint32_t part = 0; part < partition.parts.size(); ++part) {
        for (const NodeId id : nodesOnShow(plan, partition.parts[part]))
            partOf[id.index] = model[id].op->isConstant ? noIndex : part;
    }
    // A body's nodes follow their owner in file order.
    std::vector<std::vector<NodeId>> members(partition.parts.size());
    for (const Node& node : model.nodes) {
        if (const NodeId owner = model[node.graph].owner; owner && !node.op->isConstant)
            partOf[node.id.index] = partOf[owner.index];
        if (partOf[node.id.index] != noIndex)
            members[partOf[node.id.index]].push_back(node.id);
    }
    Highlight highlight(model);
    // The edges that cross belong to no part, and must not fade.
    std::vector<NodeId> all;
    std::ranges::transform(model.nodes, std::back_inserter(all), &Node::id);
    highlight.light(all, Ink::None, Emphasis::Plain);
    QStringList labels;
    for (std::uint32_t part = 0; part < members.size(); ++part) {
        labels << partLabel(partition, part);
        highlight.light(members[part], paletteInk(colourNumber(plan, part)), Emphasis::Lit, true);
        const auto isInPart = [&](NodeId id) { return partOf[id.index] == part; };
        for (const NodeId id : members[part]) {
            if (std::ranges::none_of(model.producers[id.index], isInPart))
                highlight.badge(id, labels.back(), paletteInk(colourNumber(plan, part)));
        }
    }
    highlight.divide({std::move(partOf), labels});
    const std::size_t colours = plan.isColouredByBackend ? plan.assignment.backends.size() : members.size();
    Layer layer{QString(plan.isColouredByBackend ? "Backends" : "Parts") +
                    (colours > paletteSize ? " (the colours repeat)" : ""),
                {},
                std::make_shared<const Highlight>(std::move(highlight))};
    for (std::size_t number = 0; number < std::min(colours, paletteSize); ++number)
        layer.keys.push_back({plan.isColouredByBackend ? shown(plan.assignment.backends[number])
                                                       : partLabel(partition, number),
                              paletteInk(number)});
    return layer;
}

} // namespace opscope
