#pragma once

#include "core/measure/statistics.h"
#include "ui/inspector/inspection.h"
#include "ui/models/graph_selection.h"

#include <QWidget>

class QStackedWidget;
class QToolButton;

namespace opscope {

class PageView;
class TensorTable;

/// Shows the selected item, or the model. Its links select what they name and go there.
class InspectorPanel : public QWidget {
    Q_OBJECT

public:
    /// The one chosen stays from item to item, wherever there is such a page.
    enum class Page : std::uint8_t { Summary, Values, Manual };

    InspectorPanel(Session& session, GraphSelection& selection, Inspection& inspection);

    bool has(Page page) const;
    void turnTo(Page page);
    /// Asks where to.
    void saveTensor();

signals:
    void subjectChanged();
    void overviewRequested();
    void problemsRequested();
    void saved(const QString& message);
    void failed(const QString& message);

private:
    void followSelection();
    void followLink(const QUrl& link);
    void setTensor(std::shared_ptr<const Tensor> tensor);
    void showSubject();
    void writeSummary();

    Session& session_;
    GraphSelection& selection_;
    Inspection& inspection_;

    RevisionPtr revision_;
    Item item_;
    const Attribute* attribute_ = nullptr;
    std::shared_ptr<const Tensor> tensor_;
    std::optional<Result<Statistics>> statistics_;
    bool showsAll_ = false;
    Page wanted_ = Page::Summary;

    QWidget* bar_;
    /// By Page.
    std::array<QToolButton*, 3> switches_;
    QToolButton* save_;
    QStackedWidget* pages_;
    PageView* summary_;
    TensorTable* values_;
    PageView* manual_;
};

} // namespace opscope
