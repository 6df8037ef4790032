#pragma once

#include "ui/help/manual.h"
#include "ui/widgets/markdown_view.h"

namespace opscope {

/// One page of the manual.
class ManualView : public MarkdownView {
    Q_OBJECT

public:
    explicit ManualView(const std::vector<ManualPage>& pages);

    void showPage(const ManualPage& page, const Theme& theme);
    void scrollTo(int top);
    /// Scrolls to that heading. False if the page has none.
    bool goToAnchor(const QString& anchor);
    /// Marks each place that has one of the words.
    void mark(const QStringList& words, const Theme& theme);
    /// Selects the next marked place, from the heading or the place before, and around the end.
    void goToNextMark();

protected:
    QImage picture(const QUrl& name) const override;
    QString purposeOf(const QString& link) const override;

private:
    const std::vector<ManualPage>& pages_;
    QString path_;
    /// Of this page, since each change of width needs them again.
    mutable QHash<QString, QImage> pictures_;
};

} // namespace opscope
