#pragma once

#include "core/query/query_file.h"
#include "core/query/syntax.h"
#include "ui/document/revisions.h"

#include <QUndoStack>

namespace opscope {

enum class Clause : std::uint8_t { Start, Relay, End, Via };

/// The query being edited. Its text is the one truth: the form and the text editor both change it and follow
/// it.
class QuerySession : public QObject {
    Q_OBJECT

public:
    QuerySession(const Revisions& revisions, QUndoStack& undo) : revisions_(revisions), undoStack_(undo) {}

    const QString& text() const { return text_; }
    /// The last text that was a whole query; nothing for a blank one.
    const std::optional<Query>& query() const { return query_; }
    /// Why text() is not query(). Ranges are byte offsets into its UTF-8.
    const std::optional<Diagnostic>& error() const { return error_; }
    /// Whether text() is a query as it stands: neither blank nor unfinished.
    bool isWhole() const { return query_ && !error_; }
    const std::vector<Diagnostic>& warnings() const { return warnings_; }

    /// Whether the error is only that the text ends too soon, or in half a word.
    bool isUnfinished() const { return isUnfinished_; }
    /// What was assumed in reading pasted Python. It lasts until the next edit.
    const QString& pasteNote() const { return pasteNote_; }
    void setPasteNote(const QString& note);
    /// Makes a call of PPQ's search engine the query. False if `python` is no such call, or has an error.
    bool adoptCall(const QString& python);

    /// The named pins. An edit that brings one of their names into the text puts its `let` in front.
    const std::vector<Let>& namedPins() const { return namedPins_; }
    void setNamedPins(std::vector<Let> pins) { namedPins_ = std::move(pins); }

    /// Edits that one `typist` makes in quick succession are undone together.
    void edit(const QString& text, const QObject* typist = nullptr);
    /// Goes through the text again, whose warnings are about the model.
    void recheck() { setText(text_, false); }
    /// Makes a node, or all of its type, the start or the end, or adds it to the relay.
    void use(NodeId node, Clause clause, bool wholeType);

    /// That of the file which the text came from, while it is unchanged.
    QString title() const;
    /// The `.opq` file that it came from or went to, if any.
    const QString& filePath() const { return filePath_; }
    bool isModified() const { return !filePath_.isEmpty() && text_ != toText(file_); }
    /// Whether it was typed, and comes neither from a file nor from the library.
    bool isInNoFile() const { return filePath_.isEmpty() && title().isEmpty() && !text_.trimmed().isEmpty(); }
    void adopt(const QueryFile& file, const QString& path);
    Result<void> open(const QString& path);
    Result<void> save(const QString& path);

signals:
    void textChanged();
    void noteChanged();
    /// It means something else now.
    void queryChanged();

private:
    class TextEdit;

    static QString toText(const QueryFile& file);
    QString withPinsDefined(const QString& text) const;
    void setText(const QString& text, bool isBeingTyped);

    const Revisions& revisions_;
    QUndoStack& undoStack_;
    QString text_;
    std::optional<Query> query_;
    std::optional<Diagnostic> error_;
    std::vector<Diagnostic> warnings_;
    bool isUnfinished_ = false;
    QString pasteNote_;
    std::vector<Let> namedPins_;
    QueryFile file_;
    QString filePath_;
};

} // namespace opscope
