#pragma once

#include "core/learn/verdict.h"
#include "ui/session/session.h"

namespace opscope {

/// The lessons, the page that is open, and how the last answer did. Progress is kept in the settings.
class LessonSession : public QObject {
    Q_OBJECT

public:
    explicit LessonSession(Session& session);

    /// Reads the folders again.
    void refresh();
    const std::vector<LessonFolder>& lessons() const { return lessons_; }

    /// Null while the list is shown.
    const LessonFolder* folder() const { return open_ ? &*open_ : nullptr; }
    const Lesson& lesson() const { return *open_->lesson; }
    std::size_t pageNumber() const { return page_; }
    const LessonPage& page() const { return lesson().pages[page_]; }
    /// At the page where it was left.
    void open(const LessonFolder& folder);
    void close();
    void turnTo(std::size_t page);

    static bool isSolved(const LessonFolder& folder, const LessonPage& page);
    /// The place in Lesson::models of the model in the window, if it is one of them and unchanged.
    std::optional<std::size_t> shownModel() const;

    void check();
    /// Nothing until the query as it stands has been checked.
    const std::optional<Result<Verdict>>& verdict() const { return verdict_; }
    /// Lights what is missing and what is extra in the model that is shown.
    void showVerdict();

    JobRunner& jobs() { return jobs_; }

signals:
    void listChanged();
    void pageChanged();
    void verdictChanged();

private:
    void forgetVerdict();

    Session& session_;
    std::vector<LessonFolder> lessons_;
    std::optional<LessonFolder> open_;
    std::size_t page_ = 0;
    std::optional<Result<Verdict>> verdict_;
    /// How many nodes each model had when it was checked.
    std::array<std::size_t, 2> nodeCounts_{};
    std::shared_ptr<const Highlight> lit_;
    JobRunner reading_;
    JobRunner jobs_;
};

} // namespace opscope
