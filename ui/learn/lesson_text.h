#pragma once

#include "ui/render/theme.h"

#include <QTextBrowser>

#include <filesystem>

namespace opscope {

/// A lesson's Markdown. It follows no link by itself, and shows no picture from outside the lesson's folder.
class LessonText : public QTextBrowser {
    Q_OBJECT

public:
    LessonText();

    void present(const QString& markdown, const std::filesystem::path& folder, const Theme& theme);
    /// As they are written. A block of query is one too: "query:" and its text.
    const QStringList& links() const { return links_; }

    QVariant loadResource(int type, const QUrl& name) override;

signals:
    void linkChosen(const QString& link);

private:
    void styleBlock(const QTextBlock& block, const Theme& theme);
    void styleText(const QTextBlock& block, const Theme& theme);

    std::filesystem::path folder_;
    QStringList links_;
};

} // namespace opscope
