#include "ui/learn/lesson_text.h"

#include "core/base/input_file.h"
#include "core/learn/lesson.h"
#include "ui/render/strings.h"

#include <QFontDatabase>
#include <QStyle>
#include <QTextBlock>

namespace opscope {
namespace {

bool isCode(const QTextBlock& block) {
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

bool isQuery(const QTextBlock& block) {
    return isCode(block) && block.blockFormat().stringProperty(QTextFormat::BlockCodeLanguage) == "query";
}

} // namespace

LessonText::LessonText() {
    setObjectName("lessonText");
    setAccessibleName("Lesson");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A URL would mangle a query, so each link leads to its place in the list.
    connect(this, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& place) { emit linkChosen(links_.value(place.fragment().toInt())); });
}

QVariant LessonText::loadResource(int /*type*/, const QUrl& name) {
    const std::filesystem::path path =
        name.isRelative() ? fileOfLesson(folder_, toPath(name.path())) : std::filesystem::path();
    const QImage picture = liesUnder(path, folder_) ? QImage(toQt(path.string())) : QImage();
    // Given nothing, or a null image, Qt would look for the file itself.
    return picture.isNull() ? style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(16).toImage()
                            : picture;
}

void LessonText::present(const QString& markdown, const std::filesystem::path& folder, const Theme& theme) {
    folder_ = folder;
    links_.clear();
    document()->setMarkdown(markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                          QTextDocument::MarkdownNoHTML);
    document()->setDocumentMargin(12);
    document()->setIndentWidth(18);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        styleBlock(block, theme);
        styleText(block, theme);
    }
    moveCursor(QTextCursor::Start);
}

void LessonText::styleBlock(const QTextBlock& block, const Theme& theme) {
    constexpr double gap = 9;
    QTextBlockFormat format = block.blockFormat();
    const bool isInner = isCode(block) && isCode(block.next());
    format.setTopMargin(0);
    format.setBottomMargin(
        isInner ? 0 : (block.textList() != nullptr && block.next().textList() != nullptr ? 3 : gap));
    if (isCode(block)) {
        format.setNonBreakableLines(false);
        format.setBackground(isQuery(block) ? mixed(theme.accent, theme.card, 0.12) : theme.chrome);
    } else {
        format.setLineHeight(112, QTextBlockFormat::ProportionalHeight);
    }
    QTextCursor(block).setBlockFormat(format);
    if (isQuery(block) && isQuery(block.previous()))
        links_.back() += '\n' + block.text();
    else if (isQuery(block))
        links_ << "query:" + block.text();
}

void LessonText::styleText(const QTextBlock& block, const Theme& theme) {
    const QString fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    QString lastLink;
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        QTextCharFormat format = range.format;
        if (isCode(block) || format.fontFixedPitch() ||
            format.fontFamilies().toStringList().contains(fixed)) {
            format.setFontFamilies({fixed});
            format.clearProperty(QTextFormat::FontPointSize);
            if (!isCode(block))
                format.setBackground(mixed(theme.text, theme.card, 0.09));
        }
        if (block.blockFormat().headingLevel() > 0)
            format.setProperty(QTextFormat::FontSizeAdjustment, 1);
        if (format.isAnchor() && std::exchange(lastLink, format.anchorHref()) != format.anchorHref())
            links_ << format.anchorHref();
        if (format.isAnchor() || isQuery(block)) {
            format.setAnchor(true);
            format.setAnchorHref("#" + QString::number(links_.size() - 1));
            format.setForeground(theme.accent);
            format.setToolTip(plainToolTip(isQuery(block) ? "Run this query" : links_.back()));
        }
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace opscope
