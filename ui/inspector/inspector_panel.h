#pragma once

#include "core/elements/statistics.h"
#include "ui/document/document.h"
#include "ui/inspector/inspection.h"
#include "ui/inspector/measured_sections.h"

#include <QWidget>

class QStackedWidget;
class QToolButton;

namespace opscope {

class EditPage;
class PageView;
class TensorTable;

/// Shows the selected item, or the model. Its links select what they name and go there.
class InspectorPanel : public QWidget {
    Q_OBJECT

public:
    /// The one chosen stays from item to item, wherever there is such a page.
    enum class Page : std::uint8_t { Summary, Values, Manual, Edit };

    InspectorPanel(Document& document, const Inspection& inspection);

    bool has(Page page) const;
    void turnTo(Page page);
    /// Turns to that page, which has to be there.
    EditPage& editPage();
    /// Asks where to.
    void saveTensor();

signals:
    void subjectChanged();
    void costsRequested();
    void problemsRequested();

private:
    void followSelection();
    void followLink(const QUrl& link);
    void setTensor(std::shared_ptr<const Tensor> tensor);
    void computeTensor();
    void readComparedWeights();
    void showSubject();
    void writeSummary();

    const Revisions& revisions_;
    OriginSession& origin_;
    ViewSession& view_;
    GraphSelection& selection_;
    const Inspection& inspection_;
    Notices& notices_;
    JobRunner saving_;
    JobRunner summing_;
    JobRunner paging_;
    JobRunner computing_;
    JobRunner weighing_;

    RevisionPtr revision_;
    Item item_;
    /// Set if the item is a block of the view.
    OutlinePtr blocks_;
    const Attribute* attribute_ = nullptr;
    std::shared_ptr<const Tensor> tensor_;
    std::optional<Result<Statistics>> statistics_;
    /// The run that the tensor is of, unless it is a constant.
    std::shared_ptr<const Run> run_;
    WeightSpreads weights_;
    bool showsAll_ = false;
    Page wanted_ = Page::Summary;

    QWidget* bar_;
    /// By Page.
    std::array<QToolButton*, 4> switches_;
    QToolButton* save_;
    QStackedWidget* pages_;
    PageView* summary_;
    TensorTable* values_;
    PageView* manual_;
    EditPage* editing_;
};

} // namespace opscope
