#include "ui/inspector/shape_sections.h"

#include "core/graph/display.h"
#include "core/infer/inference.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

constexpr unsigned axisBits = 32;

QString axisLink(const PageWriter& page, ValueId value, std::size_t axis, const QString& html) {
    return page.anchor("axis", std::uint64_t{value.index} << axisBits | axis, html);
}

QString subjectLink(const PageWriter& page, const Model& model, const SizeOrigin::Step& step) {
    if (step.node)
        return page.anchor("node", step.node.index, PageWriter::escaped(model[step.node].type()));
    const Value& value = model[step.value];
    const bool isNamedAfterNode = value.tensor && value.producer;
    return (isNamedAfterNode
                ? "A "
                : (value.tensor ? "The weight " : (value.isGraphInput ? "The input " : "The value "))) +
           page.anchor("value", value.id.index,
                       isNamedAfterNode ? "Constant" : PageWriter::escaped(value.name));
}

void writeSteps(PageWriter& page, const Model& model, const SizeOrigin& origin) {
    const std::optional<Shape>& shape = model[origin.value].type.shape;
    const QString subject = shape ? QString("axis %1").arg(origin.axis) : "the rank";
    page.section(origin.isKnown ? "Where " + subject + " comes from" : "Where " + subject + " was lost",
                 origin.steps.size(), [&](std::size_t place) {
                     const SizeOrigin::Step& step = origin.steps[place];
                     const QString sentence =
                         subjectLink(page, model, step) + " " +
                         PageWriter::escaped(step.remark).replace("on axis ", "on axis&nbsp;") + ".";
                     if (origin.isKnown)
                         page.row(PageWriter::tinted(PageWriter::escaped(step.size), page.theme().text),
                                  sentence);
                     else
                         page.wideRow(sentence);
                 });
}

} // namespace

QString linkedType(const PageWriter& page, const Value& value) {
    constexpr std::size_t mostLinks = 16;
    const auto plain = [&](std::string_view text) {
        return PageWriter::tinted(PageWriter::escaped(text), page.theme().text);
    };
    const ValueType& type = value.type;
    if (value.tensor || !type.container.empty() ||
        (type.shape && (type.shape->empty() || type.shape->size() > mostLinks)))
        return plain(typeText(type));
    if (!type.shape)
        return plain(type.dtype()) + " " +
               axisLink(page, value.id, 0,
                        page.muted(type.dtype().empty() ? "type unknown" : "shape unknown"));
    QString html = plain(type.dtype()) + " ";
    for (std::size_t axis = 0; axis < type.shape->size(); ++axis) {
        constexpr std::size_t longestUnbroken = 24;
        const std::string size = dimensionText((*type.shape)[axis], type.shape->size() == 1);
        // A line breaks after a sign rather than within a short expression.
        const QString text =
            size.size() > longestUnbroken
                ? plain(size)
                : plain(size).replace(" + ", "&nbsp;+&nbsp;").replace(" - ", "&nbsp;-&nbsp;");
        html += (axis > 0 ? plain("×") + "&#8203;" : "") + axisLink(page, value.id, axis, text);
    }
    return html;
}

std::pair<ValueId, std::size_t> axisOfLink(std::uint64_t number) {
    return {ValueId(number >> axisBits), static_cast<std::uint32_t>(number)};
}

void writeAxes(PageWriter& page, const Model& model, const Value& value, const SizeOrigin* origin) {
    const bool isAboutThis = origin != nullptr && origin->value == value.id;
    page.section("Axes", value.type.shape ? value.type.shape->size() : 0, [&](std::size_t axis) {
        const Dimension& dimension = (*value.type.shape)[axis];
        const QString text = dimension.known() ? PageWriter::escaped(dimensionText(dimension)) : "unknown";
        page.row(QString::number(axis), isAboutThis && origin->axis == axis
                                            ? "<b>" + text + "</b>"
                                            : axisLink(page, value.id, axis, text));
    });
    if (isAboutThis)
        writeSteps(page, model, *origin);
    else if (!value.type.shape && value.type.container.empty())
        page.wideRow(axisLink(page, value.id, 0, "Why is its shape unknown?"));
}

void writeAssumptions(PageWriter& page, const Model& model) {
    const std::vector<std::string>& assumptions = model.inference->assumptions;
    page.section("The shapes assume", assumptions.size(),
                 [&](std::size_t place) { page.wideRow(PageWriter::escaped(assumptions[place])); });
}

} // namespace opscope
