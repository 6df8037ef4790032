#include "ui/shell/docks.h"

#include "ui/widgets/looks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QVBoxLayout>

#include <ranges>

namespace opscope {

QDockWidget& Docks::add(const QString& id, const QString& title, Side side, QWidget* content) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(id);
    dock->setWidget(content);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    auto* titleBar = new QWidget;
    auto* titleRow = new QVBoxLayout(titleBar);
    titleRow->setContentsMargins({});
    QLabel* label = makeLabel("dockTitle", title);
    titleRow->addWidget(label);
    dock->setTitleBarWidget(titleBar);
    dock->hide();
    window_.addDockWidget(side == Side::Left ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
    if (QDockWidget* first = firstOn(side))
        window_.tabifyDockWidget(first, dock);
    docks_.emplace_back(dock, side);
    connect(dock, &QWidget::windowTitleChanged, label, &QLabel::setText);
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::updateTitles, Qt::QueuedConnection);
    return *dock;
}

QDockWidget& Docks::operator[](const QString& id) const {
    return *window_.findChild<QDockWidget*>(id, Qt::FindDirectChildrenOnly);
}

QDockWidget* Docks::firstOn(Side side) const {
    const auto found = std::ranges::find(docks_, side, &std::pair<QDockWidget*, Side>::second);
    return found == docks_.end() ? nullptr : found->first;
}

QByteArray Docks::arrangement() const {
    if (!beforeSeparating_.isEmpty())
        return beforeSeparating_;
    return areShown_ ? window_.saveState() : arrangement_;
}

void Docks::setShown(bool areShown) {
    if (areShown == areShown_)
        return;
    if (areShown_)
        arrangement_ = window_.saveState();
    areShown_ = areShown;
    for (QDockWidget* dock : std::views::keys(docks_))
        dock->setVisible(areShown);
    if (areShown && !window_.restoreState(arrangement_))
        arrangeAsUsual();
    updateTitles();
    // The next picture is placed for the room that the canvas has from now on.
    window_.layout()->activate();
}

void Docks::arrangeAsUsual() {
    constexpr int usualWidth = 350;
    for (const auto& [dock, side] : docks_) {
        if (dock == firstOn(side))
            dock->raise();
        window_.resizeDocks({dock}, {usualWidth}, Qt::Horizontal);
    }
    if (firstOn(Side::UpperRight) != nullptr && firstOn(Side::LowerRight) != nullptr)
        window_.resizeDocks({firstOn(Side::UpperRight), firstOn(Side::LowerRight)},
                            {window_.height() * 3 / 5, window_.height() * 2 / 5}, Qt::Vertical);
}

void Docks::bringUp(const QString& id) const {
    (*this)[id].show();
    (*this)[id].raise();
}

void Docks::makeRoom(const QString& id, double share) const {
    constexpr int nearEnough = 50;
    const int room = window_.centralWidget()->height();
    const int wanted = qRound(room * share);
    if (QDockWidget* beneath = firstOn(Side::LowerRight);
        beneath != nullptr && (*this)[id].height() < wanted - nearEnough)
        window_.resizeDocks({&(*this)[id], beneath}, {wanted, room - wanted}, Qt::Vertical);
}

void Docks::separate(const QString& id, const QString& other) {
    QDockWidget* beneath = firstOn(Side::LowerRight);
    const QList<QDockWidget*> beside = window_.tabifiedDockWidgets(&(*this)[id]);
    if (!areShown_ || beneath == nullptr || !beside.contains(&(*this)[other]) || beside.contains(beneath))
        return;
    if (beforeSeparating_.isEmpty())
        beforeSeparating_ = window_.saveState();
    // Qt does not take a panel from one set of tabs straight to another.
    QDockWidget* moved = &(*this)[other];
    window_.removeDockWidget(moved);
    window_.addDockWidget(window_.dockWidgetArea(beneath), moved);
    window_.tabifyDockWidget(beneath, moved);
    moved->show();
    beneath->raise();
    updateTitles();
}

void Docks::rejoin() {
    if (beforeSeparating_.isEmpty())
        return;
    arrangement_ = std::exchange(beforeSeparating_, {});
    if (areShown_)
        window_.restoreState(arrangement_);
    updateTitles();
}

// Where a tab says the title already, the title bar is left empty.
void Docks::updateTitles() {
    for (QDockWidget* dock : std::views::keys(docks_)) {
        const bool hasTab = !std::ranges::all_of(window_.tabifiedDockWidgets(dock), &QWidget::isHidden);
        dock->titleBarWidget()->findChild<QLabel*>()->setHidden(hasTab);
    }
}

} // namespace opscope
