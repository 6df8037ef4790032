#include "ui/panels/inspector_page.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr std::size_t mostEntries = 60;
constexpr std::size_t mostElements = 32;

QString escaped(std::string_view bytes) {
    constexpr qsizetype longest = 600;
    const QString text = shown(bytes.substr(0, 4 * longest));
    return (text.size() > longest ? text.left(longest) + "…" : text).toHtmlEscaped();
}

class PageWriter {
public:
    PageWriter(const Document& document, const Theme& theme)
        : model_(*document.model), outline_(document.outline), theme_(theme) {}

    QString write(const Item& item) {
        const auto* group = std::get_if<GroupId>(&item);
        if (const auto* node = std::get_if<NodeId>(&item))
            writeNode(model_[*node]);
        else if (const auto* value = std::get_if<ValueId>(&item))
            writeValue(model_[*value]);
        else if (group != nullptr && *group != Outline::rootOf(mainGraphId))
            writeGroup(outline_[*group]);
        else
            writeModel();
        return html_ + "</table>";
    }

private:
    static QString tinted(const QString& html, const QColor& color) {
        return "<span style='color:" + color.name() + "'>" + html + "</span>";
    }
    QString muted(const QString& html) const { return tinted(html, theme_.mutedText); }

    QString link(const char* scheme, std::uint32_t index, const QString& html) const {
        return QString("<a style='text-decoration:none' href='%1:%2'>").arg(scheme).arg(index) +
               tinted(html, theme_.accent) + "</a>";
    }
    QString link(NodeId id) const {
        const std::string label = nodeLabel(model_, id);
        const std::string& type = model_[id].type();
        return link("node", id.index,
                    escaped(label.find(type) != std::string::npos ? label : type + " " + label));
    }
    QString link(ValueId id) const { return link("value", id.index, escaped(model_[id].name)); }
    QString link(GraphId id) const { return link("group", id.index, escaped(graphLabel(model_, id))); }

    void title(const QString& html, const QString& subtitle) {
        html_ += "<p style='font-size:large; font-weight:600; margin:0'>" + html +
                 "</p><p style='margin:2px 0 6px 0'>" + muted(subtitle) +
                 "</p><table width='100%' cellspacing='0' cellpadding='2'>";
    }

    void heading(const QString& text) {
        html_ += "<tr><td colspan='2' style='padding-top:12px; font-size:small; font-weight:600'>" +
                 muted(text.toUpper()) + "</td></tr>";
    }

    void row(const QString& label, const QString& html) {
        if (!html.isEmpty())
            html_ += "<tr><td width='34%'>" + muted(label) + "</td><td>" + html + "</td></tr>";
    }

    void wideRow(const QString& html) { html_ += "<tr><td colspan='2'>" + html + "</td></tr>"; }

    template <typename Write>
    void section(const QString& name, std::size_t count, const Write& writeEntry) {
        if (count > 0)
            heading(name);
        for (std::size_t place = 0; place < std::min(count, mostEntries); ++place)
            writeEntry(place);
        if (count > mostEntries)
            wideRow(muted(QString("and %1 more").arg(count - mostEntries)));
    }

    QString typeOf(const Value& value) const {
        const std::string type = typeText(value.type);
        if (type.empty())
            return muted("type unknown");
        const bool doubtful = value.typeSource == TypeSource::InferredWithOlderSchema;
        return escaped(type) + (doubtful ? tinted(" (inferred with an older schema)", theme_.warning) : "");
    }

    QString elementsOf(const Value& value) const {
        if (!value.tensor)
            return {};
        if (const auto* absent = std::get_if<Tensor::Absent>(&value.tensor->storage))
            return tinted(escaped(absent->reason), theme_.warning);
        return escaped(elementsText(*value.tensor, mostElements).value_or(""));
    }

    std::vector<NodeId> readersOf(const Value& value) const {
        std::vector<NodeId> readers;
        for (const Use& use : model_.uses[value.id.index]) {
            if (readers.empty() || readers.back() != use.node)
                readers.push_back(use.node);
        }
        return readers;
    }

    void inputRow(const Node& node, std::size_t slot) {
        if (!node.inputs[slot]) {
            row(escaped(inputLabel(node, slot)), muted("not given"));
            return;
        }
        const Value& value = model_[node.inputs[slot]];
        QString html = link("value", value.id.index, tinted(typeOf(value), theme_.text));
        if (const auto elements = value.tensor ? elementsText(*value.tensor, mostElements) : std::nullopt)
            html += " = " + escaped(*elements);
        row(escaped(inputLabel(node, slot)),
            html + "<br>" + (value.producer ? muted("from ") + link(value.producer) : link(value.id)));
    }

    void outputRow(const Node& node, std::size_t slot) {
        if (!node.outputs[slot]) {
            row(escaped(outputLabel(node, slot)), muted("not used"));
            return;
        }
        const Value& value = model_[node.outputs[slot]];
        QString html = link("value", value.id.index, tinted(typeOf(value), theme_.text));
        const std::vector<NodeId> readers = readersOf(value);
        constexpr std::size_t mostReaders = 6;
        for (const NodeId reader : std::span(readers).first(std::min(readers.size(), mostReaders)))
            html += "<br>" + muted("to ") + link(reader);
        if (readers.size() > mostReaders)
            html += "<br>" +
                    link("value", value.id.index, QString("and %1 more").arg(readers.size() - mostReaders));
        if (value.isGraphOutput)
            html += "<br>" + muted("graph output ") + link(value.id);
        row(escaped(outputLabel(node, slot)), html);
    }

    void writeNode(const Node& node) {
        title(escaped(node.type()), escaped(node.name));
        row("Id", escaped(model_.idText(node.id)));
        row("Domain", escaped(node.domain()));
        row("Overload", escaped(node.op->overload));
        row("Scope", node.name.starts_with(node.scope) ? QString() : escaped(node.scope));
        row("Function", node.op->function ? link(node.op->function) : QString());

        std::vector<const Attribute*> attributes;
        for (const std::vector<Attribute>* list : {&node.attributes, &node.op->defaults}) {
            for (const Attribute& attribute : *list) {
                if (node.attribute(attribute.name) == &attribute)
                    attributes.push_back(&attribute);
            }
        }
        section("Attributes", attributes.size(), [&](std::size_t place) {
            const Attribute& attribute = *attributes[place];
            QString html = escaped(attributeText(model_, attribute));
            if (const auto* bodies = std::get_if<std::vector<GraphId>>(&attribute.data);
                bodies != nullptr && !bodies->empty())
                html = link("group", bodies->front().index, html);
            row(escaped(attribute.name), html + (place >= node.attributes.size() ? muted(" (default)") : ""));
        });
        section("Inputs", node.inputs.size(), [&](std::size_t slot) { inputRow(node, slot); });
        section("Outputs", node.outputs.size(), [&](std::size_t slot) { outputRow(node, slot); });
    }

    static QString kindOf(const Value& value) {
        if (value.outer)
            return "From the graph outside";
        if (value.isInitializer)
            return value.isOverridable ? "Initializer that an input can override" : "Initializer";
        if (value.isGraphInput || value.isGraphOutput)
            return value.isGraphInput ? "Graph input" : "Graph output";
        return value.isConstant ? "Constant" : "Value";
    }

    void writeValue(const Value& value) {
        title(kindOf(value), escaped(value.name));
        row("Type", typeOf(value) + (value.typeSource == TypeSource::Inferred ? muted(" (inferred)") : ""));
        row("Elements", elementsOf(value));
        row("Producer", value.producer ? link(value.producer) : QString());
        row("Outside", value.outer ? link(value.outer) : QString());
        const std::vector<NodeId> readers = readersOf(value);
        section("Consumers", readers.size(), [&](std::size_t place) { wideRow(link(readers[place])); });
    }

    void typeSection(const std::vector<std::pair<std::string, std::size_t>>& counts) {
        section("Operators", counts.size(), [&](std::size_t place) {
            row(toQt(groupedDigits(std::to_string(counts[place].second))), escaped(counts[place].first));
        });
    }

    void boundarySections(const Graph& graph) {
        for (const std::vector<ValueId>* values : {&graph.inputs, &graph.outputs}) {
            section(values == &graph.inputs ? "Inputs" : "Outputs", values->size(), [&](std::size_t place) {
                wideRow(link((*values)[place]) + "&nbsp; " + typeOf(model_[(*values)[place]]));
            });
        }
    }

    void writeGroup(const Group& group) {
        const Graph& graph = model_[group.graph];
        if (group.parent)
            title(escaped(group.name), escaped(outline_.pathOf(group.id)));
        else
            title(escaped(graph.name), graph.isFunction ? "Local function" : "Body of " + link(graph.owner));
        row("Size", toQt(counted(group.operatorCount, "operator")));
        row("Identical",
            group.twinCount > 1 ? toQt(counted(group.twinCount, "group")) + " have this structure" : "");
        if (!group.parent)
            boundarySections(graph);
        typeSection(typeCounts(model_, outline_.nodesIn(group.id)));
    }

    void writeModel() {
        title(escaped(model_.path.filename().string()), toQt(counted(model_.nodes.size(), "node")));
        row("Producer", escaped(model_.producer));
        row("IR version", QString::number(model_.irVersion));
        for (const auto& [domain, version] : model_.opsets)
            row("Opset", escaped(domain.empty() ? "ai.onnx" : domain) + " " + QString::number(version));
        section("Warnings", model_.warnings.size(), [&](std::size_t place) {
            const ModelWarning& warning = model_.warnings[place];
            wideRow(tinted(asSentence(warning.message).toHtmlEscaped(), theme_.warning) +
                    (warning.node ? " " + link("node", warning.node.index, "Show") : ""));
        });
        boundarySections(model_.mainGraph());
        const auto functions =
            static_cast<std::size_t>(std::ranges::count(model_.graphs, true, &Graph::isFunction));
        section("Functions", functions, [&](std::size_t place) { wideRow(link(GraphId(place + 1))); });
        section("Metadata", model_.metadata.size(), [&](std::size_t place) {
            row(escaped(model_.metadata[place].first), escaped(model_.metadata[place].second));
        });
        typeSection(typeCounts(model_));
    }

    const Model& model_;
    const Outline& outline_;
    const Theme& theme_;
    QString html_;
};

} // namespace

QString inspectorPage(const Document& document, const Item& item, const Theme& theme) {
    return PageWriter(document, theme).write(item);
}

Item linkTarget(const QUrl& link) {
    const std::size_t index = link.path().toUInt();
    if (link.scheme() == "node")
        return NodeId(index);
    return link.scheme() == "value" ? Item(ValueId(index)) : Item(GroupId(index));
}

} // namespace opscope
