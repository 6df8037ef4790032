#pragma once

#include "core/learn/lesson.h"
#include "ui/jobs/job_runner.h"

namespace opscope {

/// The lessons there are, and how far the user has come. That is kept in the settings.
class Lessons : public QObject {
    Q_OBJECT

public:
    const std::vector<LessonFolder>& all() const { return lessons_; }
    /// Reads the folders in the background.
    void refresh();

    /// The place of the page to go on from: the one that was open last, but none past an exercise that is not
    /// solved. It is the first if no exercise is.
    static std::size_t lastPage(const LessonFolder& folder);
    static void noteTurnedTo(const LessonFolder& folder, const LessonPage& page);
    static bool isSolved(const LessonFolder& folder, const LessonPage& page);
    static void noteSolved(const LessonFolder& folder, const LessonPage& page);

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    std::vector<LessonFolder> lessons_;
    JobRunner jobs_;
};

} // namespace opscope
