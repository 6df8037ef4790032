#include "ui/canvas/pin_legend.h"

#include "core/report/text_report.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QHBoxLayout>

namespace opscope {

PinLegend::PinLegend(Session& session, QWidget* parent) : QFrame(parent), session_(session) {
    setObjectName("pinLegend");
    setProperty("look", "card");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(9, 3, 3, 3);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    move(10, 10);
    connect(&session.pins, &PinSession::changed, this, &PinLegend::refill);
    connect(&session.view, &ViewSession::themeChanged, this, &PinLegend::refill);
    hide();
}

QWidget* PinLegend::makeEntry(std::size_t place) {
    const Pin& pin = session_.pins.all()[place];
    auto* swatch = new QLabel;
    swatch->setFixedSize(10, 10);
    swatch->setStyleSheet("border-radius: 5px; background: " +
                          session_.view.theme().colorOf(paletteInk(pin.palettePlace)).name());
    constexpr int longestTitle = 220;
    QToolButton* title = makeButton(
        "plain", "pinTitle",
        withoutMnemonic(fontMetrics().elidedText(pin.title, Qt::ElideRight, longestTitle)), pin.title);
    title->setToolTip(plainToolTip(pin.text.trimmed() + "\n\nClick to edit it."));
    QLabel* count = makeLabel("muted", pin.answer ? toQt(countText(*pin.answer)) : "…");
    count->setObjectName("pinCount");
    if (pin.answer && !pin.answer->complete())
        count->setToolTip(plainToolTip(asSentence(pin.answer->whyIncomplete())));
    QToolButton* remove = makeButton("quiet", "unpin", "×", "Unpin this query");
    connect(title, &QToolButton::clicked, this, [this, text = pin.text] { session_.query.edit(text); });
    connect(remove, &QToolButton::clicked, this, [this, place] { session_.pins.remove(place); });

    auto* entry = new QWidget;
    auto* row = new QHBoxLayout(entry);
    row->setContentsMargins({});
    row->setSpacing(3);
    row->addWidget(swatch);
    row->addWidget(title);
    row->addStretch();
    row->addWidget(count);
    row->addWidget(remove);
    return entry;
}

void PinLegend::refill() {
    if (entries_ != nullptr)
        discard(entries_);
    entries_ = new QWidget;
    auto* column = new QVBoxLayout(entries_);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (std::size_t place = 0; place < session_.pins.all().size(); ++place)
        column->addWidget(makeEntry(place));
    layout()->addWidget(entries_);
    setHidden(session_.pins.all().empty());
}

} // namespace opscope
