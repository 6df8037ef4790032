#include "ui/learn/step_bar.h"

#include "ui/learn/question_row.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QAction>
#include <QComboBox>
#include <QMouseEvent>
#include <QSlider>
#include <QStyleOptionSlider>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// A click on its groove goes to that place, where QSlider would go a page toward it.
class Scrubber : public QSlider {
public:
    Scrubber() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override {
        QStyleOptionSlider option;
        initStyleOption(&option);
        const QRect handle =
            style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this);
        const int x = event->position().toPoint().x();
        if (event->button() != Qt::LeftButton || (x >= handle.left() && x <= handle.right())) {
            QSlider::mousePressEvent(event);
            return;
        }
        setValue(QStyle::sliderValueFromPosition(minimum(), maximum(), x - handle.width() / 2,
                                                 width() - handle.width(), option.upsideDown));
        // With few steps the handle may have landed beside the pointer, and the press would move it again.
        initStyleOption(&option);
        if (style()->hitTestComplexControl(QStyle::CC_Slider, &option, event->position().toPoint(), this) ==
            QStyle::SC_SliderHandle)
            QSlider::mousePressEvent(event);
    }
};

} // namespace

StepBar::StepBar(QuerySession& query, ViewSession& view, TraceSession& trace, PredictionSession& prediction)
    : query_(query),
      view_(view),
      trace_(trace),
      sentence_(makeLabel("summary")),
      details_(makeLabel("muted")),
      counter_(makeLabel("muted")),
      scrubber_(new Scrubber),
      everywhere_(
          makeButton("link", "startEverywhere", "All Starts", "Show the search from every start again")),
      buttons_(new QHBoxLayout) {
    setObjectName("stepBar");
    sentence_->setObjectName("stepSentence");
    sentence_->setWordWrap(true);
    details_->setObjectName("stepDetails");
    details_->setTextFormat(Qt::RichText);
    counter_->setObjectName("stepCounter");
    for (QLabel* label : {sentence_, details_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    sentence_->setAlignment(Qt::AlignTop);
    scrubber_->setObjectName("scrubber");
    scrubber_->setAccessibleName("Step of the search");
    auto* speed = new QComboBox;
    speed->setObjectName("stepSpeed");
    speed->setAccessibleName("Speed");
    speed->setToolTip("Steps for each second");
    for (const double rate : {0.5, 1.0, 2.0, 5.0, 20.0})
        speed->addItem(QString("%1×").arg(rate), rate);
    speed->setCurrentIndex(1);
    QToolButton* predicts = makeButton("segment", "predictSteps", "Predict",
                                       "Stop before each step, and ask what the search will do");
    predicts->setCheckable(true);
    QToolButton* close = makeButton("quiet", "closeSteps", "×", "Close the step-through");

    auto* words = new QHBoxLayout;
    words->addWidget(sentence_, 1);
    words->addWidget(close, 0, Qt::AlignTop);
    auto* more = new QHBoxLayout;
    more->addWidget(details_, 1);
    more->addWidget(everywhere_);
    buttons_->setSpacing(0);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(8);
    controls->addLayout(buttons_);
    controls->addWidget(scrubber_, 1);
    controls->addWidget(counter_);
    controls->addWidget(speed);
    controls->addWidget(predicts);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 6);
    layout->setSpacing(2);
    layout->addLayout(words);
    layout->addLayout(more);
    layout->addWidget(new QuestionRow(prediction));
    layout->addLayout(controls);

    connect(&trace, &TraceSession::changed, this, &StepBar::refresh);
    connect(&view, &ViewSession::themeChanged, this, &StepBar::refresh);
    connect(predicts, &QToolButton::clicked, &prediction, &PredictionSession::setOn);
    connect(&prediction, &PredictionSession::changed, predicts,
            [predicts, &prediction] { predicts->setChecked(prediction.isOn()); });
    connect(close, &QToolButton::clicked, &trace, &TraceSession::close);
    connect(everywhere_, &QToolButton::clicked, this, [&trace] { trace.open(); });
    connect(scrubber_, &QSlider::valueChanged, this,
            [&trace](int place) { trace.goTo(static_cast<std::size_t>(place)); });
    connect(speed, &QComboBox::currentIndexChanged, this,
            [&trace, speed] { trace.setStepsPerSecond(speed->currentData().toDouble()); });
    hide();
}

void StepBar::addButton(QAction* action) {
    QToolButton* button = makeButton("tool", "", {}, action->statusTip());
    button->setObjectName(action->objectName() + "-button");
    button->setDefaultAction(action);
    button->setIconSize({18, 18});
    buttons_->addWidget(button);
}

QString StepBar::sentence() const {
    if (trace_.stepCount() > 0)
        return toQt(trace_.trace()->sentence(trace_.place()));
    if (trace_.trace())
        return "The search has nowhere to begin: no node fits the start of the query.";
    if (!trace_.fault().isEmpty())
        return trace_.fault();
    return query_.isWhole() ? "Recording…" : "Write a query to watch its search.";
}

QString StepBar::details() const {
    if (trace_.stepCount() == 0)
        return {};
    const Trace& trace = *trace_.trace();
    if (trace_.place() + 1 == trace_.stepCount())
        return trace.complete() ? "That was the last step."
                                : "The recording is full. Right-click a node to start further on.";
    return trace.followsPaths() ? pathAtStep() : labelsAtStep();
}

QString StepBar::labelsAtStep() const {
    const Trace& trace = *trace_.trace();
    const TraceStep& step = trace.steps()[trace_.place()];
    QStringList parts;
    const auto addName = [&](std::size_t label, const QString& sign, const std::string& name) {
        constexpr qsizetype longest = 24;
        const QString text = shown(name);
        parts << "<b style='color:" + view_.theme().colorOf(paletteInk(label)).name() + "'>" + sign +
                     shown(trace.labels()[label]).toHtmlEscaped() + "</b> " +
                     (text.size() > longest ? "…" + text.right(longest) : text).toHtmlEscaped();
    };
    for (std::size_t label = 0; label < step.bindings.size(); ++label) {
        if (step.bindings[label])
            addName(label, "$", trace.model()[step.bindings[label]].name);
    }
    const QueryKind kind = trace.query().kind();
    for (std::size_t vertex = 0; kind == QueryKind::Graph && vertex < step.held.size(); ++vertex) {
        if (step.held[vertex])
            addName(vertex, {}, trace.model()[step.held[vertex]].type());
    }
    return parts.join(" &nbsp; ");
}

QString StepBar::pathAtStep() const {
    const Trace& trace = *trace_.trace();
    const TraceStep& step = trace.steps()[trace_.place()];
    std::vector<NodeId> path = step.held;
    if (step.kind != TraceEvent::Kind::Back)
        path.push_back(step.node);
    if (path.empty())
        return "This start is done.";
    constexpr std::size_t mostShown = 4;
    QStringList parts;
    if (path.size() > mostShown)
        parts << "…";
    for (const NodeId node : std::span(path).last(std::min(path.size(), mostShown)))
        parts << shown(trace.model()[node].type()).toHtmlEscaped();
    return "Following " + parts.join(" → ");
}

void StepBar::refresh() {
    setVisible(trace_.isOpen());
    const QSignalBlocker quiet(scrubber_);
    scrubber_->setRange(0, std::max(static_cast<int>(trace_.stepCount()), 1) - 1);
    scrubber_->setValue(static_cast<int>(trace_.place()));
    // Sizes that followed the text would shake the canvas and the scrubber.
    sentence_->setFixedHeight(2 * sentence_->fontMetrics().lineSpacing());
    sentence_->setText(sentence());
    details_->setText(details());
    const auto counter = [&](std::size_t number) {
        return QString("%1 of %2").arg(number).arg(trace_.stepCount());
    };
    counter_->setMinimumWidth(counter_->fontMetrics().horizontalAdvance(counter(trace_.stepCount())));
    counter_->setText(trace_.stepCount() > 0 ? counter(trace_.place() + 1) : "");
    everywhere_->setVisible(static_cast<bool>(trace_.onlyStart()));
}

} // namespace opscope
