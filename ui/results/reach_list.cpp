#include "ui/results/reach_list.h"

#include "core/graph/display.h"
#include "core/report/text_report.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/tables.h"

#include <QListWidget>
#include <QVBoxLayout>

namespace opscope {

ReachList::ReachList(Document& document)
    : document_(document),
      heading_(makeLabel("muted")),
      list_(makeEntryList("reachList", "The model's inputs or outputs that the search reaches")) {
    heading_->setObjectName("reachHeading");
    heading_->setContentsMargins(10, 0, 10, 2);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    list_->setUniformItemSizes(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->setSpacing(0);
    layout->addWidget(heading_);
    layout->addWidget(list_);

    connect(&document.match, &MatchSession::answerChanged, this, &ReachList::showAnswer);
    connect(list_, &QListWidget::itemSelectionChanged, this, [this] { choose(list_->currentRow()); });
    connect(list_, &QListWidget::itemClicked, this, [this] { choose(list_->currentRow()); });
    hide();
}

void ReachList::showAnswer() {
    const std::shared_ptr<const Answer>& answer = document_.match.answer();
    const Cone* cone = answer ? answer->cone() : nullptr;
    const QSignalBlocker quiet(list_);
    list_->clear();
    setVisible(cone != nullptr && (!cone->nodes.empty() || !cone->values.empty()));
    if (isHidden())
        return;
    heading_->setText(toQt(reachText(*answer)));
    for (const ValueId end : cone->ends) {
        const Value& value = answer->model()[end];
        auto* item = new QListWidgetItem(shown(value.name), list_);
        item->setToolTip(plainToolTip(shown(value.name) + '\n' + toQt(typeText(value.type))));
        // A longer shape would leave the name no room.
        constexpr qsizetype longestRow = 42;
        if (const QString shape = toQt(shapeText(value.type));
            item->text().size() + shape.size() <= longestRow)
            item->setData(TallyRole, shape);
    }
    // Half a row shows that there are more.
    constexpr double fewestRows = 2.5;
    const int rowHeight = std::max(list_->sizeHintForRow(0), 0);
    list_->setMinimumHeight(static_cast<int>(std::min<double>(list_->count(), fewestRows) * rowHeight));
    list_->setMaximumHeight(std::min(list_->count() * rowHeight, QWIDGETSIZE_MAX));
    list_->setVisible(list_->count() > 0);
}

void ReachList::choose(int row) {
    if (row < 0)
        return;
    const ValueId value = document_.match.answer()->cone()->ends[static_cast<std::size_t>(row)];
    document_.selection.choose(value);
    document_.view.reveal({value});
}

} // namespace opscope
