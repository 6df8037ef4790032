#include "ui/widgets/markdown_view.h"

#include "ui/render/strings.h"

#include <QFontDatabase>
#include <QStyle>
#include <QTextBlock>
#include <QTextTable>

namespace opscope {
namespace {

bool isCode(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

QString languageOf(const QTextBlock& block) {
    return block.blockFormat().stringProperty(QTextFormat::BlockCodeLanguage);
}

bool isQuery(const QTextBlock& block) {
    return isCode(block) && languageOf(block) == "query";
}

QTextCursor selectionOf(const QTextBlock& block, const QTextLayout::FormatRange& range) {
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + range.start);
    cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
    return cursor;
}

/// Within code in a table, GitHub takes `\|` for a bar, and Qt does not.
void unescapeBars(QTextDocument& document) {
    for (QTextCursor bar = document.find("\\|"); !bar.isNull(); bar = document.find("\\|", bar)) {
        if (bar.currentTable() != nullptr)
            bar.insertText("|");
    }
}

/// After a block of code, Qt begins a table with an empty line, and takes the heading's weight from its cell.
void mendFirstCell(const QTextTable& table) {
    const QTextTableCell cell = table.cellAt(0, 0);
    QTextCursor cursor = cell.firstCursorPosition();
    if (!cursor.atBlockEnd() || cell.firstPosition() == cell.lastPosition())
        return;
    cursor.deleteChar();
    cursor.setPosition(cell.lastPosition(), QTextCursor::KeepAnchor);
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    cursor.mergeCharFormat(bold);
}

} // namespace

MarkdownView::MarkdownView() {
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(12);
    document()->setUndoRedoEnabled(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A URL would mangle a query, so each link leads to its place in the list.
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& place) { emit linkChosen(links_.value(place.fragment().toInt())); });
}

QVariant MarkdownView::loadResource(int /*type*/, const QUrl& name) {
    const QImage image = picture(name);
    // Given nothing, or a null image, Qt would look for the file itself.
    return image.isNull() ? style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(16).toImage() : image;
}

void MarkdownView::present(const QString& markdown, const Theme& theme) {
    links_.clear();
    // Qt 6.4 would lay a table out again for each piece of text that goes into it.
    document()->setLayoutEnabled(false);
    document()->setMarkdown(markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                          QTextDocument::MarkdownNoHTML);
    document()->setIndentWidth(18);
    unescapeBars(*document());
    styleTables(theme);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        styleBlock(block, theme);
        styleText(block, theme);
    }
    fitPictures();
    document()->setLayoutEnabled(true);
    moveCursor(QTextCursor::Start);
}

void MarkdownView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (width() != fittedWidth_)
        fitPictures();
}

// Qt would cut a wide picture off, and scales one coarsely.
void MarkdownView::fitPictures() {
    fittedWidth_ = width();
    const double room = std::max(
        width() - 2 * document()->documentMargin() - style()->pixelMetric(QStyle::PM_ScrollBarExtent), 1.0);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            QTextImageFormat format = range.format.toImageFormat();
            const QImage whole = format.isValid() ? picture(format.name()) : QImage();
            if (whole.isNull())
                continue;
            const QSizeF size =
                whole.deviceIndependentSize() * std::min(room / whole.deviceIndependentSize().width(), 1.0);
            document()->addResource(QTextDocument::ImageResource, format.name(),
                                    whole.scaled((size * devicePixelRatio()).toSize(), Qt::IgnoreAspectRatio,
                                                 Qt::SmoothTransformation));
            format.setWidth(size.width());
            format.setHeight(size.height());
            selectionOf(block, range).setCharFormat(format);
        }
    }
}

void MarkdownView::styleTables(const Theme& theme) {
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr)
            continue;
        mendFirstCell(*table);
        QTextTableFormat format = table->format();
        format.setBorder(0);
        format.setBorderCollapse(true);
        format.setCellSpacing(0);
        format.setCellPadding(5);
        format.setTopMargin(6);
        format.setBottomMargin(8);
        format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
        table->setFormat(format);
        for (int place = 0; place < table->rows() * table->columns(); ++place) {
            QTextTableCell cell = table->cellAt(place / table->columns(), place % table->columns());
            QTextTableCellFormat look = cell.format().toTableCellFormat();
            look.setBottomBorder(1);
            look.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            look.setBottomBorderBrush(cell.row() == 0 ? theme.border : mixed(theme.border, theme.card, 0.45));
            cell.setFormat(look);
        }
    }
}

void MarkdownView::styleBlock(const QTextBlock& block, const Theme& theme) {
    constexpr double gap = 9;
    QTextBlockFormat format = block.blockFormat();
    const bool isInner =
        isCode(block) && isCode(block.next()) && languageOf(block) == languageOf(block.next());
    const bool isCell = QTextCursor(block).currentTable() != nullptr;
    format.setTopMargin(format.headingLevel() > 0 && block.previous().isValid() ? 2 * gap : 0);
    format.setBottomMargin(
        isInner || isCell ? 0
                          : (block.textList() != nullptr && block.next().textList() != nullptr ? 3 : gap));
    if (isCode(block)) {
        format.setNonBreakableLines(false);
        format.setBackground(isQuery(block) ? mixed(theme.accent, theme.card, 0.12) : theme.chrome);
    } else if (!block.text().contains(QChar::ObjectReplacementCharacter)) {
        format.setLineHeight(112, QTextBlockFormat::ProportionalHeight);
    }
    QTextCursor(block).setBlockFormat(format);
    if (isQuery(block) && isQuery(block.previous()))
        links_.back() += '\n' + block.text();
    else if (isQuery(block))
        links_ << "query:" + block.text();
}

void MarkdownView::styleText(const QTextBlock& block, const Theme& theme) {
    const QString fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    QString lastLink;
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        QTextCharFormat format = range.format;
        if (isCode(block) || format.fontFixedPitch() ||
            format.fontFamilies().toStringList().contains(fixed)) {
            format.setFontFamilies({fixed});
            format.clearProperty(QTextFormat::FontPointSize);
            if (!isCode(block))
                format.setBackground(mixed(format.isAnchor() ? theme.accent : theme.text, theme.card, 0.09));
        }
        if (const int level = block.blockFormat().headingLevel(); level > 0)
            format.setProperty(QTextFormat::FontSizeAdjustment, std::max(3 - level, 0));
        if (format.isAnchor() && purposeOf(format.anchorHref()).isEmpty()) {
            format.setAnchor(false);
            format.clearProperty(QTextFormat::AnchorHref);
            format.clearForeground();
            format.setFontUnderline(false);
        }
        if (format.isAnchor() && std::exchange(lastLink, format.anchorHref()) != format.anchorHref())
            links_ << format.anchorHref();
        if (format.isAnchor() || isQuery(block)) {
            format.setAnchor(true);
            format.setAnchorHref("#" + QString::number(links_.size() - 1));
            format.setForeground(theme.accent);
            format.setToolTip(plainToolTip(isQuery(block) ? "Run this query" : purposeOf(links_.back())));
        }
        selectionOf(block, range).setCharFormat(format);
    }
}

} // namespace opscope
