#include "ui/figures/dot_text.h"

#include "core/graph/display.h"
#include "core/report/text_report.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <QTextStream>

namespace opscope {
namespace {

/// dot refuses a string of over 16,384 bytes, and a box that is wider than 65,535 points. So a long line is
/// broken, and a long label is a sum of strings.
QString quoted(const QStringList& lines) {
    constexpr qsizetype longestLine = 1000;
    QString text = "\"";
    qsizetype stringStart = 0;
    bool isFirst = true;
    for (const QString& line : lines) {
        qsizetype done = 0;
        do {
            const bool wouldSplitPair =
                done + longestLine < line.size() && line[done + longestLine].isLowSurrogate();
            QString piece = line.mid(done, longestLine - (wouldSplitPair ? 1 : 0));
            done += piece.size();
            if (text.size() - stringStart > longestLine)
                stringStart = text.append("\" + \"").size();
            // dot reads entities and backslash sequences even in plain labels.
            text += (std::exchange(isFirst, false) ? "" : "\\n") +
                    piece.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        } while (done < line.size());
    }
    return text + '"';
}

QString headingOf(const Card& card) {
    return (card.title + ' ' + card.tally).trimmed();
}

class DotWriter {
public:
    DotWriter(const Picture& picture, const Theme& theme)
        : picture_(picture),
          scene_(*picture.scene),
          theme_(theme),
          included_(scene_.diagram().boxes.size()),
          inletLabels_(included_.size()),
          boxesByFrame_(scene_.diagram().frames.size() + 1),
          framesByParent_(boxesByFrame_.size()) {
        const Typography fonts;
        for (const std::uint32_t box : scene_.boxesIn(picture.extent())) {
            included_[box] = true;
            inletLabels_[box] = inletLabelsOf(scene_, box, fonts);
        }
        // noIndex, for no frame, wraps around to 0.
        for (std::uint32_t box = 0; box < included_.size(); ++box) {
            if (included_[box])
                boxesByFrame_[scene_.diagram().boxes[box].frame + 1U].push_back(box);
        }
        for (const std::uint32_t frame : scene_.framesIn(picture.extent()))
            framesByParent_[scene_.diagram().frames[frame].parent + 1U].push_back(frame);
    }

    QString write(const Page& page) {
        out_ << "digraph model {\n"
             << "  graph [rankdir=" << (scene_.isTopDown() ? "TB" : "LR")
             << ", fontname=\"Arial\", bgcolor=\""
             << (theme_.isDark ? theme_.canvas : QColor(Qt::white)).name() << "\", fontcolor=\""
             << theme_.text.name() << "\"];\n"
             << "  node [shape=box, style=\"rounded,filled\", fontname=\"Arial\", fontsize=11];\n"
             << "  edge [fontname=\"Arial\", fontsize=9, fontcolor=\"" << theme_.mutedText.name() << "\"];\n";
        writeLevel(noIndex, "  ");
        for (std::uint32_t link = 0; link < scene_.diagram().links.size(); ++link)
            writeLink(link);
        writeNotes();
        // Last, or the clusters would inherit it.
        QStringList label{shown(page.title.toStdString()), page.warning};
        label.removeAll(QString());
        if (!label.isEmpty())
            out_ << "  label=" << quoted(label) << ";\n" << (page.title.isEmpty() ? "" : "  labelloc=t;\n");
        if (constexpr double pointsPerInch = 72; page.sheet)
            out_ << "  size=\"" << page.sheet->points.width / pointsPerInch << ','
                 << page.sheet->points.height / pointsPerInch << "\";\n";
        out_ << "}\n";
        return text_;
    }

private:
    void writeNotes() {
        for (std::size_t place = 0; place < scene_.notes().size(); ++place) {
            const Note& note = scene_.notes()[place];
            out_ << "  note" << place << " [shape=note, style=solid, color=\"" << theme_.warning.name()
                 << "\", fontcolor=\"" << theme_.text.name() << "\", label=" << quoted(note.lines) << "];\n";
            if (const std::uint32_t box = scene_.boxOf(note.item); box != noIndex && included_[box])
                out_ << "  note" << place << " -> n" << box << " [style=dotted, arrowhead=dot];\n";
        }
    }

    void writeLevel(std::uint32_t frame, const QString& indent) {
        for (const std::uint32_t box : boxesByFrame_[frame + 1U])
            writeBox(box, indent);
        for (const std::uint32_t inner : framesByParent_[frame + 1U]) {
            out_ << indent << "subgraph cluster_" << inner << " {\n"
                 << indent << "  graph [label=" << quoted({headingOf(scene_.composition().frameCards[inner])})
                 << ", labeljust=l, style=rounded, color=\"" << theme_.groupBorder.name() << "\"];\n";
            writeLevel(inner, indent + "  ");
            out_ << indent << "}\n";
        }
    }

    void writeBox(std::uint32_t index, const QString& indent) {
        const Diagram::Box& box = scene_.diagram().boxes[index];
        const Card& card = scene_.composition().cards[index];
        const Overlay::BoxMark mark = picture_.overlay.box(index);
        const bool isRenamed = scene_.composition().givenNames.contains(scene_.itemOf(index));
        QStringList lines{box.value && !isRenamed ? shown(scene_.model()[box.value].name) : headingOf(card)};
        if (box.node && isRenamed)
            lines.push_back(shown(scene_.model()[box.node].type()));
        else if (box.node && scene_.composition().style.namesNodes() &&
                 !scene_.model()[box.node].name.empty())
            lines.push_back(shown(scene_.model()[box.node].name));
        for (const Card::Line& line : card.lines) {
            if (!line.label.isEmpty() || line.row != noIndex || box.group)
                lines.push_back((line.label + ' ' + line.text).trimmed());
        }
        const QColor own = box.node ? theme_.colorOf(card.family) : theme_.groupBorder;
        const bool dimmed = mark.emphasis == Emphasis::Dimmed;
        const bool matched = mark.isMatched();
        out_ << indent << 'n' << index << " [label=" << quoted(lines) << ", fillcolor=\""
             << mixed(own, theme_.card, dimmed ? 0.06 : 0.2).name() << "\", fontcolor=\""
             << mixed(theme_.text, theme_.card, dimmed ? 0.45 : 1).name() << "\", color=\""
             << (matched ? theme_.colorOf(mark.ink) : mixed(own, theme_.card, dimmed ? 0.35 : 1)).name()
             << '"' << (matched ? ", penwidth=3" : "");
        QStringList badges = mark.roles.any() ? QStringList(toQt(rolesText(mark.roles))) : QStringList();
        for (const Overlay::Badge& badge : picture_.overlay.badges(index))
            badges.push_back(badge.text);
        if (!badges.isEmpty())
            out_ << ", xlabel=" << quoted({badges.join(' ')});
        out_ << "];\n";
    }

    void writeLink(std::uint32_t index) {
        const Diagram::Link& link = scene_.diagram().links[index];
        if (!included_[link.from] || !included_[link.to])
            return;
        const Emphasis emphasis = picture_.overlay.link(index).emphasis;
        const bool lit = emphasis == Emphasis::Lit;
        const Value& value = scene_.model()[scene_.edgeOf(index).value];
        out_ << "  n" << link.from << " -> n" << link.to << " [label="
             << quoted({scene_.composition().style.showsShapes ? wireText(scene_.model(), value) : QString()})
             << ", color=\""
             << (lit ? theme_.colorOf(picture_.overlay.link(index).ink)
                     : mixed(theme_.wire, theme_.card, emphasis == Emphasis::Plain ? 1 : 0.35))
                    .name()
             << '"' << (lit ? ", penwidth=2.5" : "");
        for (const Inlets::Label& label : inletLabels_[link.to]) {
            if (std::ranges::count(scene_.geometry().linkWires[index], label.wire) > 0)
                out_ << ", headlabel=" << quoted({label.text});
        }
        out_ << "];\n";
    }

    const Picture& picture_;
    const Scene& scene_;
    const Theme& theme_;
    std::vector<bool> included_;
    std::vector<std::vector<Inlets::Label>> inletLabels_;
    std::vector<std::vector<std::uint32_t>> boxesByFrame_;
    std::vector<std::vector<std::uint32_t>> framesByParent_;
    QString text_;
    QTextStream out_{&text_};
};

} // namespace

QString dotText(const Page& page) {
    return DotWriter(page.pictures.front(), *page.theme).write(page);
}

} // namespace opscope
