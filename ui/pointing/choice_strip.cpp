#include "ui/pointing/choice_strip.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QEvent>
#include <QGridLayout>

namespace opscope {
namespace {

QLabel* makeWrappedLabel(const char* look, const char* name, const QString& text = {}) {
    QLabel* label = makeLabel(look, text);
    label->setObjectName(name);
    label->setWordWrap(true);
    QSizePolicy policy = label->sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored);
    label->setSizePolicy(policy);
    return label;
}

} // namespace

ChoiceStrip::ChoiceStrip(const char* name, const QString& dismissal, const QString& purpose)
    : title_(makeWrappedLabel("term", "choiceTitle")),
      remark_(makeWrappedLabel("muted", "choiceRemark")),
      column_(new QVBoxLayout(this)) {
    setObjectName(name);
    setProperty("look", "card");
    QToolButton* dismiss = makeButton("link", "dismissChoices", dismissal, purpose);
    connect(dismiss, &QToolButton::clicked, this, &ChoiceStrip::dismissed);
    auto* header = new QHBoxLayout;
    header->addWidget(title_, 1);
    header->addWidget(dismiss);
    column_->setContentsMargins(9, 6, 5, 7);
    column_->setSpacing(4);
    column_->addLayout(header);
    column_->addWidget(remark_);
    hide();
}

void ChoiceStrip::present(const QString& title, const QString& remark, const std::vector<Choice>& choices,
                          const QString& current) {
    title_->setText(title);
    remark_->setText(remark);
    remark_->setHidden(remark.isEmpty());
    std::ranges::for_each(std::exchange(rows_, {}), discard);
    emit pointedAt(std::nullopt);
    for (const Choice& choice : choices) {
        const bool isTaken = choice.query == current;
        QToolButton* use =
            makeButton("segment", "useChoice", isTaken ? "In use" : "Use", "Make this the query");
        use->setCheckable(isTaken);
        use->setChecked(isTaken);
        connect(use, &QToolButton::clicked, this, [this, use, query = choice.query] {
            use->setChecked(true);
            emit chosen(query);
        });
        QWidget* row = rows_.emplace_back(new QWidget);
        row->setToolTip(plainToolTip(choice.query));
        auto* grid = new QGridLayout(row);
        grid->setContentsMargins(0, 2, 3, 2);
        grid->setVerticalSpacing(0);
        grid->setColumnStretch(0, 1);
        grid->addWidget(makeWrappedLabel("plain", "choiceSummary", choice.summary), 0, 0);
        grid->addWidget(makeWrappedLabel("muted", "choiceEffect", choice.effect), 1, 0);
        grid->addWidget(use, 0, 1, 2, 1, Qt::AlignVCenter);
        row->installEventFilter(this);
        use->installEventFilter(this);
        column_->addWidget(row);
    }
    show();
}

bool ChoiceStrip::eventFilter(QObject* watched, QEvent* event) {
    const bool isFocus = event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut;
    const bool isMouse = event->type() == QEvent::Enter || event->type() == QEvent::Leave;
    const auto row = std::ranges::find(rows_, isFocus ? watched->parent() : watched);
    if ((isFocus || isMouse) && row != rows_.end()) {
        const bool arrives = event->type() == QEvent::FocusIn || event->type() == QEvent::Enter;
        emit pointedAt(arrives ? std::optional<std::size_t>(row - rows_.begin()) : std::nullopt);
    }
    return QFrame::eventFilter(watched, event);
}

} // namespace opscope
