#include "ui/canvas/view_bar.h"

#include "ui/canvas/breadcrumb.h"
#include "ui/widgets/looks.h"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace opscope {

ViewBar::ViewBar(ViewSession& view, Navigator& navigator, const QList<QAction*>& actions, QWidget* sizes)
    : view_(view), partControls_(new QWidget), partLabel_(new QLabel), reach_(new QSpinBox) {
    setObjectName("viewBar");
    setMinimumHeight(34);
    // However long the names, the bar must not widen the window.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    partLabel_->setTextFormat(Qt::PlainText);
    reach_->setObjectName("reach");
    reach_->setAccessibleName("Steps of context");
    reach_->setRange(0, 99);
    auto* leave = new QToolButton;
    leave->setText("Show All");
    leave->setProperty("look", "link");

    auto* part = new QHBoxLayout(partControls_);
    part->setContentsMargins({});
    part->addWidget(partLabel_);
    part->addWidget(reach_);
    part->addWidget(leave);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 8, 0);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(0);
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setObjectName(action->objectName() + "Button");
        button->setProperty("look", "tool");
        button->setIconSize({18, 18});
        button->setDefaultAction(action);
        buttons->addWidget(button);
    }
    layout->addLayout(buttons);
    layout->addWidget(new Breadcrumb(view, navigator), 1);
    layout->addWidget(partControls_);
    layout->addWidget(sizes);

    connect(reach_, &QSpinBox::valueChanged, this, [this](int steps) {
        view_.change([&](ViewSettings& settings) {
            (settings.focus ? settings.focusDistance : settings.matchContext) = steps;
        });
    });
    connect(leave, &QToolButton::clicked, this, [this] {
        view_.change([](ViewSettings& settings) {
            settings.focus = {};
            settings.onlyMatches = false;
        });
    });
    connect(&view, &ViewSession::settingsChanged, this, &ViewBar::refresh);
    refresh();
}

void ViewBar::refresh() {
    const ViewSettings& settings = view_.settings();
    partControls_->setVisible(settings.focus || settings.onlyMatches);
    partLabel_->setText(settings.focus ? "Focus, within" : "Only matches, plus");
    const QSignalBlocker quiet(reach_);
    reach_->setValue(static_cast<int>(settings.focus ? settings.focusDistance : settings.matchContext));
    reach_->setSuffix(reach_->value() == 1 ? " step" : " steps");
}

} // namespace opscope
