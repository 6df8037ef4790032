#include "ui/query/query_editor.h"

#include "core/compose/completion.h"
#include "core/query/parser.h"
#include "ui/query/query_highlighter.h"
#include "ui/render/strings.h"
#include "ui/widgets/suggester.h"

#include <QFontDatabase>
#include <QMimeData>

namespace opscope {
namespace {

int positionOf(std::string_view text, std::size_t byte) {
    return static_cast<int>(toQt(text.substr(0, byte)).size());
}

/// toPlainText() would turn a no-break space in a node's name into an ordinary one.
QString exactText(const QPlainTextEdit& editor) {
    return editor.document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

} // namespace

QueryEditor::QueryEditor(Document& edited) : document_(edited), suggester_(new Suggester(this)) {
    setObjectName("queryEditor");
    setAccessibleName("Query text");
    setTabChangesFocus(true);
    // Undo is the document's, which covers the form too.
    setUndoRedoEnabled(false);
    QFont code = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    code.setPointSizeF(font().pointSizeF());
    setFont(code);
    new QueryHighlighter(document(), edited.view, edited.query);

    connect(this, &QPlainTextEdit::textChanged, this,
            [this] { document_.query.edit(exactText(*this), this); });
    connect(&edited.query, &QuerySession::textChanged, this, &QueryEditor::follow);
    connect(&edited.view, &ViewSession::themeChanged, this, &QueryEditor::underlineFaults);
    connect(&edited.misses, &MissSession::shownChanged, this, &QueryEditor::underlineFaults);
    connect(&edited.trace, &TraceSession::changed, this, &QueryEditor::underlineFaults);
    connect(suggester_, &Suggester::picked, this, [this](int, const QString& text) { accept(text); });
    follow();
}

void QueryEditor::follow() {
    if (exactText(*this) != document_.query.text()) {
        const QSignalBlocker quiet(this);
        // When a `let` is put in front of what is being typed, the cursor stays behind the same word.
        const QString before = exactText(*this);
        const int fromEnd = document_.query.text().endsWith(before)
                                ? static_cast<int>(before.size()) - textCursor().position()
                                : 0;
        setPlainText(document_.query.text());
        QTextCursor cursor = textCursor();
        cursor.setPosition(std::max(document()->characterCount() - 1 - fromEnd, 0));
        setTextCursor(cursor);
    }
    underlineFaults();
}

void QueryEditor::underlineFaults() {
    const std::string text = document_.query.text().toStdString();
    const int last = document()->characterCount() - 1;
    QList<QTextEdit::ExtraSelection> marks;
    const auto underline = [&](const Diagnostic& fault, const QColor& color) {
        if (!fault.range)
            return;
        QTextEdit::ExtraSelection mark{QTextCursor(document()), {}};
        // What is missing at the end is shown under the last letter.
        const int end = std::min(positionOf(text, fault.range->end), last);
        mark.cursor.setPosition(std::clamp(positionOf(text, fault.range->begin), 0, std::max(end - 1, 0)));
        mark.cursor.setPosition(end, QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(color);
        mark.format.setBackground(mixed(color, document_.view.theme().card, 0.14));
        marks.push_back(mark);
    };
    for (const Diagnostic& warning : document_.query.warnings())
        underline(warning, document_.view.theme().warning);
    if (const std::optional<Diagnostic>& error = document_.query.error())
        underline(*error, document_.view.theme().error);
    if (const NearMiss* miss = document_.misses.shown())
        underline({miss->reason, miss->piece}, document_.view.theme().error);
    if (const TraceSession& steps = document_.trace; steps.stepCount() > 0) {
        if (const std::optional<TextRange> piece = steps.trace()->piece(steps.place())) {
            underline({{}, piece}, document_.view.theme().start);
            marks.back().format.setUnderlineStyle(QTextCharFormat::SingleUnderline);
            marks.back().format.setBackground(
                mixed(document_.view.theme().start, document_.view.theme().card, 0.26));
        }
    }
    setExtraSelections(marks);
}

void QueryEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && event->modifiers().testFlag(Qt::ControlModifier)) {
        suggest(true);
        return;
    }
    const QString before = exactText(*this);
    QPlainTextEdit::keyPressEvent(event);
    const bool typedLetter = !event->text().isEmpty() && event->text().front().isPrint();
    if (before != exactText(*this) && (typedLetter || suggester_->isOpen()))
        suggest(false);
    else if (!event->text().isEmpty() || event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        suggester_->dismiss();
}

void QueryEditor::insertFromMimeData(const QMimeData* source) {
    const QString pasted = source->text();
    QuerySession& query = document_.query;
    if (!parsePpqCall(pasted.toStdString())) {
        QPlainTextEdit::insertFromMimeData(source);
        return;
    }
    // A call replaces a query, but may need the definitions that were pasted before it.
    const QTextCursor cursor = textCursor();
    const QString whole =
        query.isWhole() ? pasted
                        : exactText(*this).replace(cursor.selectionStart(),
                                                   cursor.selectionEnd() - cursor.selectionStart(), pasted);
    if (!query.adoptCall(whole) && !query.adoptCall(pasted))
        query.edit(whole);
}

void QueryEditor::suggest(bool asked) {
    const std::string text = exactText(*this).left(textCursor().position()).toStdString();
    const RevisionPtr& revision = document_.revisions.current();
    const Vocabulary none;
    std::vector<Suggestion> pins;
    for (const Let& pin : document_.query.namedPins())
        pins.push_back({pin.name, "a pinned query's nodes"});
    const Completion completion = complete(text, text.size(), revision ? revision->vocabulary : none, pins);
    const std::string_view typed = std::string_view(text).substr(completion.replaced.begin);
    // Once a word is whole, Enter has to make a new line again.
    const bool isWhole = typed == "x" || typed == "y" || typed == "v" || typed == "_" ||
                         std::ranges::count(completion.suggestions, typed, &Suggestion::text) > 0;
    std::vector<Suggester::Entry> entries;
    if (asked || (!isWhole && (!typed.empty() || text.ends_with('.')))) {
        for (const Suggestion& suggestion : completion.suggestions)
            entries.push_back({toQt(suggestion.text), toQt(suggestion.help)});
    }
    wordStart_ = positionOf(text, completion.replaced.begin);
    QTextCursor start = textCursor();
    start.setPosition(wordStart_);
    constexpr int listWidth = 360;
    const QRect caret = cursorRect(start);
    suggester_->offer(entries, {caret.x(), caret.y(), listWidth, caret.height() + 6}, true);
}

void QueryEditor::accept(const QString& suggestion) {
    QTextCursor cursor = textCursor();
    cursor.setPosition(wordStart_, QTextCursor::KeepAnchor);
    cursor.insertText(suggestion);
    setTextCursor(cursor);
}

} // namespace opscope
