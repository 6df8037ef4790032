#pragma once

#include "core/learn/verdict.h"
#include "ui/document/document.h"
#include "ui/workspace/lessons.h"

namespace opscope {

/// The lesson that is open in one tab: its page, and how the last answer did.
class LessonSession : public QObject {
    Q_OBJECT

public:
    explicit LessonSession(Document& document);

    /// Whether a lesson has been opened in this tab, whose model is then not the user's own.
    bool hasBeenUsed() const { return hasBeenUsed_; }
    /// Null while the list is shown.
    const LessonFolder* folder() const { return open_ ? &*open_ : nullptr; }
    const Lesson& lesson() const { return *open_->lesson; }
    std::size_t pageNumber() const { return page_; }
    const LessonPage& page() const { return lesson().pages[page_]; }
    /// At the page where it was left.
    void open(const LessonFolder& folder);
    void close();
    void turnTo(std::size_t page);

    /// The place in Lesson::models of the model in the tab, if it is one of them and unchanged.
    std::optional<std::size_t> shownModel() const;

    void check();
    /// Nothing until the query as it stands has been checked.
    const std::optional<Result<Verdict>>& verdict() const { return verdict_; }
    /// Lights what is missing and what is extra in the model that is shown.
    void showVerdict();

signals:
    void pageChanged();
    void verdictChanged();

private:
    void forgetVerdict();

    Document& document_;
    bool hasBeenUsed_ = false;
    std::optional<LessonFolder> open_;
    std::size_t page_ = 0;
    std::optional<Result<Verdict>> verdict_;
    /// How many nodes each model had when it was checked.
    std::array<std::size_t, 2> nodeCounts_{};
    JobRunner jobs_;
};

} // namespace opscope
