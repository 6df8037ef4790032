#pragma once

#include "ui/widgets/markdown_view.h"

#include <filesystem>

namespace opscope {

/// A page of a lesson. It shows no picture from outside the lesson's folder.
class LessonText : public MarkdownView {
    Q_OBJECT

public:
    LessonText();

    void present(const QString& markdown, const std::filesystem::path& folder, const Theme& theme);
    /// Scrolls to the end, and again whenever the room changes, until the next page.
    void keepEndInSight();

protected:
    QImage picture(const QUrl& name) const override;

private:
    std::filesystem::path folder_;
    bool keepsEndInSight_ = false;
};

} // namespace opscope
