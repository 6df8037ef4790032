#include "ui/workspace/lessons.h"

#include "ui/render/strings.h"
#include "ui/workspace/folders.h"

#include <QSettings>

namespace opscope {
namespace {

QString keyOf(const LessonFolder& folder, const char* what) {
    return "lessons/" + toQt(folder.path.filename().string()) + "/" + what;
}

} // namespace

void Lessons::refresh() {
    jobs_.start([this, folders = lessonFolders()](const Job& job) {
        job.post([this, lessons = readLessons(folders)] {
            lessons_ = lessons;
            emit changed();
        });
    });
}

std::size_t Lessons::lastPage(const LessonFolder& folder) {
    const std::vector<LessonPage>& pages = folder.lesson->pages;
    const std::string title = QSettings().value(keyOf(folder, "page")).toString().toStdString();
    const auto last = std::ranges::find(pages, title, &LessonPage::title);
    const auto isDone = [&](const LessonPage& page) { return isSolved(folder, page); };
    const auto unsolved =
        std::ranges::find_if(pages, [&](const LessonPage& page) { return page.exercise && !isDone(page); });
    if (last == pages.end() || (unsolved != pages.end() && std::ranges::none_of(pages, isDone)))
        return 0;
    return static_cast<std::size_t>(std::min(last, unsolved) - pages.begin());
}

void Lessons::noteTurnedTo(const LessonFolder& folder, const LessonPage& page) {
    QSettings().setValue(keyOf(folder, "page"), toQt(page.title));
}

bool Lessons::isSolved(const LessonFolder& folder, const LessonPage& page) {
    return QSettings().value(keyOf(folder, "solved")).toStringList().contains(toQt(page.title));
}

void Lessons::noteSolved(const LessonFolder& folder, const LessonPage& page) {
    QSettings settings;
    const QString key = keyOf(folder, "solved");
    if (!isSolved(folder, page))
        settings.setValue(key, settings.value(key).toStringList() << toQt(page.title));
}

} // namespace opscope
