#include "ui/document/retouch_session.h"

#include "core/base/limits.h"
#include "ui/render/strings.h"

namespace opscope {

class RetouchSession::Step : public QUndoCommand {
public:
    Step(RetouchSession& session, SavedRetouches other, const QString& action)
        : QUndoCommand(action), session_(session), other_(std::move(other)) {}

    void redo() override {
        session_.areEdited_ = true;
        session_.take(std::exchange(other_, session_.saved_));
    }
    void undo() override { redo(); }

private:
    RetouchSession& session_;
    SavedRetouches other_;
};

RetouchSession::RetouchSession(const Revisions& revisions, ViewSession& view, QUndoStack& undo,
                               Notices& notices)
    : revisions_(revisions), view_(view), undo_(undo), notices_(notices) {}

void RetouchSession::take(SavedRetouches saved) {
    saved_ = std::move(saved);
    missing_.clear();
    shown_ = std::make_shared<const Retouches>(retouchesIn(saved_, referrer_.value(), missing_));
    view_.setRetouches(*shown_ == Retouches() ? nullptr : shown_);
    emit changed();
}

void RetouchSession::arrive(bool isRelated) {
    referrer_.emplace(*revisions_.model(), revisions_.current()->outline);
    areEdited_ = areEdited_ && isRelated;
    // No signal yet: the other parts of the document are still about the last revision.
    const QSignalBlocker quiet(this);
    take(isRelated ? saved_ : SavedRetouches());
}

void RetouchSession::adopt(const SavedRetouches& saved) {
    if (areEdited_ && saved_ != SavedRetouches())
        push(saved, "Open View");
    else if (saved != saved_)
        take(saved);
}

void RetouchSession::push(SavedRetouches after, const QString& action) {
    const auto isTooLong = [](const SavedRetouches::Text& one) {
        return one.text.size() > limits::retouchBytes;
    };
    if (std::max(after.names.size(), after.notes.size()) > limits::retouches)
        emit notices_.failed(
            toQt("A view can have " + counted(limits::retouches, "name") + ", and as many notes."));
    else if (after.title.size() > limits::retouchBytes || std::ranges::any_of(after.names, isTooLong) ||
             std::ranges::any_of(after.notes, isTooLong))
        emit notices_.failed(
            toQt("A title, name or note can have " + counted(limits::retouchBytes, "byte") + "."));
    else if (after != saved_)
        undo_.push(new Step(*this, std::move(after), action));
}

void RetouchSession::setTitle(const QString& title) {
    SavedRetouches after = saved_;
    after.title = title.trimmed().toStdString();
    push(std::move(after), "Set Title");
}

void RetouchSession::setText(std::vector<SavedRetouches::Text> SavedRetouches::* list,
                             const Referent& referent, const QString& text, const QString& action) {
    SavedRetouches after = saved_;
    std::vector<SavedRetouches::Text>& texts = after.*list;
    auto own = std::ranges::find(texts, referent,
                                 [&](const SavedRetouches::Text& one) { return referrer_->find(one.of); });
    if (own == texts.end())
        own = texts.insert(own, {referrer_->to(referent)});
    own->text = text.toStdString();
    if (text.isEmpty())
        texts.erase(own);
    push(std::move(after), action);
}

void RetouchSession::rename(const Referent& referent, const QString& name) {
    setText(&SavedRetouches::names, referent, name.simplified(), "Rename");
}

void RetouchSession::setNote(const Referent& referent, const QString& note) {
    setText(&SavedRetouches::notes, referent, note.trimmed(), "Note");
}

void RetouchSession::hide(std::span<const NodeId> nodes) {
    SavedRetouches after = saved_;
    for (const NodeId node : nodes) {
        if (!shown_->hidden.contains(node))
            after.hidden.push_back(referrer_->to(node));
    }
    push(std::move(after), "Hide");
}

void RetouchSession::showHidden() {
    SavedRetouches after = saved_;
    after.hidden.clear();
    push(std::move(after), "Show Hidden Nodes");
}

void RetouchSession::clear() {
    push({}, "Remove Retouches");
}

} // namespace opscope
