#include "ui/learn/lesson_text.h"

#include "core/base/input_file.h"
#include "core/learn/lesson.h"
#include "ui/render/strings.h"

#include <QScrollBar>

namespace opscope {

LessonText::LessonText() {
    setObjectName("lessonText");
    setAccessibleName("Lesson");
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, [this] {
        if (keepsEndInSight_)
            keepEndInSight();
    });
}

QImage LessonText::picture(const QUrl& name) const {
    const std::filesystem::path path =
        name.isRelative() ? fileOfLesson(folder_, toPath(name.path())) : std::filesystem::path();
    return liesUnder(path, folder_) ? QImage(toQt(path.string())) : QImage();
}

void LessonText::present(const QString& markdown, const std::filesystem::path& folder, const Theme& theme) {
    folder_ = folder;
    keepsEndInSight_ = false;
    MarkdownView::present(markdown, theme);
}

void LessonText::keepEndInSight() {
    keepsEndInSight_ = true;
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace opscope
