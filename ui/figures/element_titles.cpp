#include "ui/figures/element_titles.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"

#include <set>

namespace opscope {
namespace {

QString linesOf(QStringList lines) {
    lines.removeAll(QString());
    return lines.join('\n');
}

/// Empty if it is to have none.
QString nameInPicture(const Scene& scene, const Item& item, const std::string& own) {
    const Composition& composition = scene.composition();
    if (const auto given = composition.givenNames.find(item); given != composition.givenNames.end())
        return shown(given->second);
    return composition.style.namesNodes() ? shown(own) : QString();
}

/// A long list or a tensor is a weight, as the leaves of a forest are.
QString attributeWithoutWeights(const Model& model, const Attribute& attribute) {
    constexpr std::size_t mostListed = 8;
    constexpr qsizetype longest = 120;
    if (const auto* list = std::get_if<std::vector<Scalar>>(&attribute.data);
        list != nullptr && list->size() > mostListed)
        return toQt(counted(list->size(), "value"));
    if (std::holds_alternative<Attribute::Tensors>(attribute.data))
        return "a tensor";
    const QString text = toQt(attributeText(model, attribute));
    return text.size() > longest ? text.left(longest) + "…" : text;
}

QStringList detailsOf(const Scene& scene, const Node& node) {
    constexpr qsizetype mostLines = 40;
    const Model& model = scene.model();
    QStringList lines;
    for (const Attribute& attribute : node.attributes)
        lines << shown(attribute.name) + " = " + attributeWithoutWeights(model, attribute);
    const auto typeOf = [&](ValueId id) {
        const QString type = toQt(typeText(model[id].type));
        return type.isEmpty() ? "unknown" : type;
    };
    for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
        if (const ValueId input = node.inputs[slot])
            lines << toQt(inputLabel(node, slot)) + ": " + typeOf(input) +
                         (model[input].isConstant ? ", constant" : "");
    }
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot])
            lines << "→ " + toQt(outputLabel(node, slot)) + ": " + typeOf(node.outputs[slot]);
    }
    return lines.size() > mostLines ? lines.first(mostLines) << "…" : lines;
}

QString titleOfGroup(const Scene& scene, GroupId group, const Card& card) {
    const Composition& composition = scene.composition();
    const bool hasPath = composition.style.namesNodes() && !composition.givenNames.contains(group);
    const QString path = shown(scene.outline().pathOf(group));
    QStringList lines{(card.title + ' ' + card.tally).trimmed(),
                      hasPath && path != card.title ? path : QString()};
    for (const Card::Line& line : card.lines)
        lines << line.text;
    return linesOf(lines);
}

ElementLabel labelOfBox(const Scene& scene, std::uint32_t index, bool isDetailed) {
    const Diagram::Box& box = scene.diagram().boxes[index];
    const Card& card = scene.composition().cards[index];
    if (box.group)
        return {"group", QString::number(box.group.index), titleOfGroup(scene, box.group, card)};
    if (box.value) {
        const Value& value = scene.model()[box.value];
        const QString name = nameInPicture(scene, value.id, value.name);
        // One value may have several boxes.
        return {"value", QString::number(index),
                linesOf({name.isEmpty() ? card.title : name, toQt(typeText(value.type))})};
    }
    const Node& node = scene.model()[box.node];
    QStringList lines{shown(node.type()), nameInPicture(scene, node.id, node.name)};
    return {"node", QString::number(node.id.index),
            linesOf(isDetailed ? lines + detailsOf(scene, node) : lines)};
}

ElementLabel labelOfLink(const Scene& scene, std::uint32_t index) {
    const auto [from, to] = scene.diagram().links[index];
    const std::vector<Card>& cards = scene.composition().cards;
    const Value& value = scene.model()[scene.edgeOf(index).origin];
    return {"edge", QString::number(index),
            linesOf({cards[from].title + " → " + cards[to].title, nameInPicture(scene, value.id, value.name),
                     toQt(typeText(value.type))})};
}

} // namespace

ElementLabel labelOf(const Scene& scene, SceneElement element, bool isDetailed) {
    switch (element.kind) {
    case SceneElement::Kind::Box: return labelOfBox(scene, element.index, isDetailed);
    case SceneElement::Kind::Link: return labelOfLink(scene, element.index);
    case SceneElement::Kind::Note:
        return {"note", QString::number(element.index),
                scene.notes()[element.index].lines.join(' ').simplified()};
    case SceneElement::Kind::Halos: return {"halos", "0", "Halos"};
    case SceneElement::Kind::Frame: break;
    }
    const GroupId group = scene.diagram().frames[element.index].group;
    return {"group", QString::number(group.index),
            titleOfGroup(scene, group, scene.composition().frameCards[element.index])};
}

std::vector<QString> contentsOfGroups(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    std::vector<std::set<QString>> words(diagram.boxes.size());
    for (const Node& node : scene.model().nodes) {
        const std::uint32_t box = diagram.boxOf[node.id.index];
        if (box != noIndex && diagram.boxes[box].group && !node.op->isConstant)
            words[box].insert({shown(node.type()), nameInPicture(scene, node.id, node.name)});
    }
    std::vector<QString> contents;
    contents.reserve(words.size());
    for (const std::set<QString>& some : words)
        contents.push_back(QStringList(some.begin(), some.end()).join(' ').trimmed());
    return contents;
}

} // namespace opscope
