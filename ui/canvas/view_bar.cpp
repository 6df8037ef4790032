#include "ui/canvas/view_bar.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace opscope {

ViewBar::ViewBar(const Revisions& revisions, ViewSession& view, QWidget* sizes)
    : revisions_(revisions),
      view_(view),
      crumbs_(new QHBoxLayout),
      partControls_(new QWidget),
      partLabel_(new QLabel),
      reach_(new QSpinBox) {
    setObjectName("viewBar");
    setFixedHeight(34);
    // However long the names, the bar must not widen the window.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    crumbs_->setSpacing(0);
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
    layout->addLayout(crumbs_);
    layout->addStretch(1);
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
    rebuildCrumbs();
}

void ViewBar::rebuildCrumbs() {
    while (const std::unique_ptr<QLayoutItem> item{crumbs_->takeAt(0)})
        discard(item->widget());
    const RevisionPtr& revision = revisions_.current();
    if (!revision)
        return;
    const std::vector<GraphId>& trail = view_.settings().trail;
    for (const GraphId graph : trail) {
        if (graph != trail.front())
            crumbs_->addWidget(new QLabel("›"));
        constexpr int widest = 260;
        const QString label = toQt(graphLabel(*revision->model, graph));
        auto* crumb = new QToolButton;
        crumb->setText(withoutMnemonic(fontMetrics().elidedText(label, Qt::ElideLeft, widest)));
        crumb->setToolTip(plainToolTip(label));
        crumb->setProperty("look", graph == trail.back() ? "here" : "link");
        connect(crumb, &QToolButton::clicked, this, [this, graph] { view_.enter(graph); });
        crumbs_->addWidget(crumb);
    }
}

} // namespace opscope
