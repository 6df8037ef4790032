#include "ui/help/manual_view.h"

#include "ui/help/examples.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QTextBlock>

namespace opscope {
namespace {

/// On white, which a figure for print takes for granted.
QImage imageOfSvg(const QString& file) {
    constexpr int sharpness = 2;
    QSvgRenderer svg(file);
    if (!svg.isValid())
        return {};
    QImage image(svg.defaultSize() * sharpness, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    svg.render(&painter);
    painter.end();
    image.setDevicePixelRatio(sharpness);
    return image;
}

} // namespace

ManualView::ManualView(const std::vector<ManualPage>& pages) : pages_(pages) {
    setObjectName("helpText");
    setAccessibleName("Page of the manual");
    document()->setDocumentMargin(24);
}

void ManualView::showPage(const ManualPage& page, const Theme& theme) {
    if (std::exchange(path_, page.path) != page.path)
        pictures_.clear();
    setExtraSelections({});
    present(page.path == syntaxCardPage ? withExamplesLinked(page.markdown) : page.markdown, theme);
}

QImage ManualView::picture(const QUrl& name) const {
    const QString file = manualResource(placeOfLink(path_, name.path()).path);
    if (!pictures_.contains(file))
        pictures_[file] = file.endsWith(".svg") ? imageOfSvg(file) : QImage(file);
    return pictures_[file];
}

QString ManualView::purposeOf(const QString& link) const {
    if (link.startsWith(exampleScheme))
        return "Put this query into the editor";
    if (link.startsWith("https://"))
        return link;
    const auto page = std::ranges::find(pages_, placeOfLink(path_, link).path, &ManualPage::path);
    return page == pages_.end() ? QString() : page->title;
}

void ManualView::scrollTo(int top) {
    // Asking for the size finishes the layout, and with it the scroll bar's range.
    document()->documentLayout()->documentSize();
    verticalScrollBar()->setValue(top);
}

bool ManualView::goToAnchor(const QString& anchor) {
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || anchorOf(block.text()) != anchor)
            continue;
        constexpr int headroom = 12;
        setTextCursor(QTextCursor(block));
        scrollTo(qRound(document()->documentLayout()->blockBoundingRect(block).top()) - headroom);
        return true;
    }
    return false;
}

void ManualView::mark(const QStringList& words, const Theme& theme) {
    QTextCharFormat format;
    format.setBackground(mixed(theme.relay, theme.card, 0.35));
    QList<ExtraSelection> marks;
    for (const QString& word : words) {
        for (QTextCursor found = document()->find(word); !found.isNull();
             found = document()->find(word, found))
            marks.push_back({found, format});
    }
    std::ranges::sort(marks, {}, [](const ExtraSelection& one) { return one.cursor.selectionStart(); });
    setExtraSelections(marks);
}

void ManualView::goToNextMark() {
    const QList<ExtraSelection> marks = extraSelections();
    const auto next = std::ranges::find_if(marks, [&](const ExtraSelection& one) {
        return one.cursor.selectionStart() >= textCursor().selectionEnd();
    });
    if (!marks.isEmpty())
        setTextCursor((next == marks.end() ? marks.front() : *next).cursor);
}

} // namespace opscope
