#pragma once

#include "core/view/saved_view.h"
#include "ui/document/view_session.h"

namespace opscope {

/// The user's title, names, notes and hidden nodes. They are kept as references, so one whose node is gone
/// waits for an undo or a later export to bring it back. Each change can be undone.
class RetouchSession : public QObject {
    Q_OBJECT

public:
    RetouchSession(const Revisions& revisions, ViewSession& view, QUndoStack& undo, Notices& notices);

    const SavedRetouches& saved() const { return saved_; }
    /// Those that the current revision has a place for.
    const Retouches& shown() const { return *shown_; }
    const Missing& missing() const { return missing_; }
    /// Whether the user has changed them since the model was opened.
    bool areEdited() const { return areEdited_; }

    /// In these three, an empty text takes it away.
    void setTitle(const QString& title);
    void rename(const Referent& referent, const QString& name);
    void setNote(const Referent& referent, const QString& note);
    void hide(std::span<const NodeId> nodes);
    void showHidden();
    void clear();

    /// In place of all. It can be undone if the user would lose work by it.
    void adopt(const SavedRetouches& saved);
    /// Takes up the current revision. Those of an unrelated model go.
    void arrive(bool isRelated);

signals:
    void changed();

private:
    class Step;

    void setText(std::vector<SavedRetouches::Text> SavedRetouches::* list, const Referent& referent,
                 const QString& text, const QString& action);
    void push(SavedRetouches after, const QString& action);
    void take(SavedRetouches saved);

    const Revisions& revisions_;
    ViewSession& view_;
    QUndoStack& undo_;
    Notices& notices_;
    SavedRetouches saved_;
    RetouchesPtr shown_ = std::make_shared<const Retouches>();
    Missing missing_;
    std::optional<Referrer> referrer_;
    bool areEdited_ = false;
};

} // namespace opscope
