#include "ui/inspector/manual_page.h"

#include "ui/render/strings.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>

namespace opscope {
namespace {

/// As Markdown. The links lead to pages of ONNX's repository, which are not at hand.
QString withoutLinks(const std::string& markdown) {
    static const QRegularExpression link(R"(\[([^\]\n]*)\]\((https?:[^)\s]*|[^)\s]*\.md[^)\s]*)\))");
    static const QRegularExpression lineBreak("<br ?/?>");
    return toQt(markdown).replace(link, "\\1").replace(lineBreak, " ").replace("\\\"", "\"");
}

QString entriesText(const QString& heading, const std::vector<Manual::Entry>& entries) {
    QString text = entries.empty() ? "" : "\n\n###### " + heading;
    for (const Manual::Entry& entry : entries)
        text += "\n\n**" + toQt(entry.name) + "**" +
                (entry.kind.empty() ? "" : " *" + toQt(entry.kind) + "*") +
                (entry.description.empty() ? "" : "\\\n" + withoutLinks(entry.description).simplified());
    return text;
}

/// Qt's own look for Markdown has lines of code that never wrap, and headings too large for a panel.
void restyle(QTextDocument& document, const Theme& theme) {
    const double size = document.defaultFont().pointSizeF();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage) || format.nonBreakableLines();
        const int level = format.headingLevel();
        format.setNonBreakableLines(false);
        const bool namesEntry = level == 0 && !block.textFormats().isEmpty() &&
                                block.textFormats().front().format.fontWeight() > QFont::Normal;
        format.setTopMargin(level > 1 ? 14 : (namesEntry ? 8 : 0));
        const bool goesOn = isCode && block.next().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        format.setBottomMargin(goesOn || namesEntry || level > 0 ? 0 : 6);
        if (isCode)
            format.setBackground(theme.chrome);
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            QTextCharFormat look = range.format;
            if (level > 1) {
                look.clearProperty(QTextFormat::FontSizeAdjustment);
                look.setFontPointSize(level == 6 ? size * 0.82 : size);
            } else if (level == 1) {
                look.setProperty(QTextFormat::FontSizeAdjustment, 1);
            } else if (isCode || look.fontFixedPitch()) {
                look.setFontFamilies({"monospace"});
                look.setFontPointSize(size * 0.92);
            }
            if (cursor.currentTable() != nullptr)
                look.setFontPointSize(size * 0.75);
            look.setAnchor(false);
            look.clearForeground();
            if (level == 6 || look.fontItalic())
                look.setForeground(theme.mutedText);
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(look);
        }
    }
}

} // namespace

void writeManual(QTextDocument& document, const Operator& op, const Manual& manual, const Theme& theme) {
    const QString version = manual.since == 0 ? QString("an operator of ONNX Runtime")
                                              : QString("unchanged since opset version %1%2")
                                                    .arg(manual.since)
                                                    .arg(manual.isDeprecated ? "; deprecated" : "");
    QString text = QString("# %1\n\n*%2, %3*\n\n")
                       .arg(toQt(op.type), op.domain.empty() ? QString("ai.onnx") : toQt(op.domain), version);
    if (!manual.caveat.empty())
        text += "**" + asSentence(manual.caveat) + "**\n\n";
    text += withoutLinks(manual.description) + entriesText("ATTRIBUTES", manual.attributes) +
            entriesText("INPUTS", manual.inputs) + entriesText("OUTPUTS", manual.outputs) +
            entriesText("TYPES", manual.types);
    document.setMarkdown(text, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                   QTextDocument::MarkdownNoHTML);
    QTextCursor edit(&document);
    edit.beginEditBlock();
    restyle(document, theme);
    edit.endEditBlock();
}

} // namespace opscope
