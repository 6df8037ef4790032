#include "ui/compare/compare_panel.h"

#include "core/graph/display.h"
#include "core/readout/diff_report.h"
#include "ui/compare/chart_view.h"
#include "ui/export/exporter.h"
#include "ui/run/measure_session.h"
#include "ui/run/panel_parts.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/tables.h"

#include <QAction>
#include <QBoxLayout>
#include <QGuiApplication>
#include <QListWidget>
#include <QMenu>

namespace opscope {
namespace {

constexpr std::size_t mostRegions = 1000;

QString whereIs(const Comparison& comparison, const Comparison::Place& place) {
    return toQt(place.a.empty() ? nodeLabel(*comparison.b, place.b.front())
                                : nodeLabel(*comparison.a, place.a.front()));
}

} // namespace

ComparePanel::ComparePanel(Document& document, Beside& beside, Commands& commands,
                           const CommandList& otherTabs)
    : document_(document), beside_(beside) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 4);
    layout->addWidget(choices_ = makeChoices(commands, otherTabs));
    layout->addWidget(outcome_ = makeOutcome(commands));
    connect(&document.revisions, &Revisions::measuredChanged, this, &ComparePanel::refill);
    connect(regions_, &QListWidget::currentRowChanged, this, [this](int row) {
        // A click is dealt with below, as a second one on a row goes on to its next place.
        if (!QGuiApplication::mouseButtons())
            goTo(row, 0);
    });
    connect(regions_, &QListWidget::itemClicked, this,
            [this] { goTo(regions_->currentRow(), regions_->currentRow() == row_ ? place_ + 1 : 0); });
    connect(chart_, &ChartView::chosen, this, &ComparePanel::goToValue);
    refill();
}

QWidget* ComparePanel::makeChoices(Commands& commands, const CommandList& otherTabs) {
    QLabel* advice = makeParagraph("muted", "compareAdvice");
    advice->setText("See what differs, side by side. Names and the order of nodes do not count. Compare this "
                    "model with:");
    QToolButton* tabs =
        makeButton("link", "compareTab", "Another Tab ▾", "Compare with the model in another tab");
    auto* menu = new QMenu(tabs);
    tabs->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu, otherTabs] {
        menu->clear();
        for (const Command& command : otherTabs(document_))
            menu->addAction(command.text, this, [this, command] { command.run(document_); });
        if (menu->isEmpty())
            menu->addAction("No other model is open")->setEnabled(false);
    });
    QToolButton* earlier = makeLinkTo(commands.action("compare-earlier"), "compareEarlier",
                                      "Its State Before a Reload or an Edit");
    auto* links = new QWidget;
    auto* column = new QVBoxLayout(links);
    column->setContentsMargins(6, 0, 6, 0);
    for (QWidget* link : {makeLinkTo(commands.action("compare-file"), "compareFile", "A File…"), tabs,
                          makeLinkTo(commands.action("compare-optimized"), "compareOptimized",
                                     "What ONNX Runtime Optimizes It To"),
                          earlier})
        column->addWidget(link, 0, Qt::AlignLeft);
    auto* choices = new QWidget;
    auto* layout = new QVBoxLayout(choices);
    layout->setContentsMargins({});
    layout->addWidget(advice);
    layout->addWidget(makeWorkRow(document_.part<MeasureSession>().jobs(), links));
    layout->addStretch();
    return choices;
}

QWidget* ComparePanel::makeOutcome(Commands& commands) {
    auto* outcome = new QWidget;
    auto* layout = new QVBoxLayout(outcome);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(counts_ = makeParagraph("summary", "diffCounts"));
    layout->addWidget(regions_ = makeEntryList("regions", "The differences, with equal ones gathered"), 1);
    layout->addWidget(divergence_ = makeParagraph("plain", "divergence"));
    layout->addWidget(chart_ = new ChartView(document_.view));
    layout->addWidget(
        valueLinks_ = makeLinkRow(
            {makeLinkTo(commands.action("first-divergence"), "goToDivergence", "First Divergence"),
             makeLinkTo(commands.action("noisiest"), "goToNoisiest", "Noisiest Node"),
             makeLinkTo(commands.action("save-chart"), "saveChart", "Save Chart…")}));
    layout->addWidget(makeWorkRow(
        document_.part<MeasureSession>().jobs(),
        makeLinkRow({makeLinkTo(commands.action("compare-values"), "compareValues", "Compare Values"),
                     makeLinkTo(commands.action("stop-comparing"), "stopComparing", "Stop Comparing")})));
    return outcome;
}

void ComparePanel::refill() {
    const Measured& measured = document_.revisions.measured();
    choices_->setVisible(!measured.comparison);
    outcome_->setVisible(measured.comparison != nullptr);
    if (std::exchange(comparison_, measured.comparison) != comparison_ && comparison_)
        listRegions(*comparison_);
    if (std::exchange(values_, measured.values) != values_)
        chart_->setChart(values_ ? std::make_shared<const ErrorChart>(*comparison_, *values_) : nullptr);
    divergence_->setText(values_ ? toQt(divergenceText(*comparison_, *values_)) : QString());
    for (QWidget* widget : std::initializer_list<QWidget*>{divergence_, chart_, valueLinks_})
        widget->setVisible(values_ != nullptr);
}

void ComparePanel::listRegions(const Comparison& comparison) {
    const QSignalBlocker quiet(regions_);
    regions_->clear();
    row_ = -1;
    const bool isCut = comparison.regions.size() > mostRegions;
    counts_->setText(
        toQt(diffCountsText(comparison) +
             (isCut ? ". The first " + groupedDigits(mostRegions) + " regions are listed." : "")));
    for (const Comparison::Region& region :
         std::span(comparison.regions).first(std::min(comparison.regions.size(), mostRegions))) {
        auto* item = new QListWidgetItem(toQt(regionText(region)), regions_);
        item->setData(DetailRole, whereIs(comparison, region.places.front()));
        item->setToolTip(region.places.size() > 1 ? "Click again to go to the next place." : "");
    }
    for (const std::vector<std::string>* sentences :
         {&comparison.interface, &comparison.renamed, &comparison.warnings}) {
        for (const std::string& sentence :
             std::span(*sentences).first(std::min(sentences->size(), mostRegions))) {
            auto* item = new QListWidgetItem(asSentence(sentence), regions_);
            item->setData(DetailRole,
                          sentences == &comparison.warnings ? "Not compared" : "Inputs, outputs and opsets");
            item->setFlags(Qt::ItemIsEnabled);
        }
    }
}

void ComparePanel::goTo(int row, std::size_t place) {
    if (row < 0 || static_cast<std::size_t>(row) >= std::min(comparison_->regions.size(), mostRegions))
        return;
    const std::vector<Comparison::Place>& places = comparison_->regions[static_cast<std::size_t>(row)].places;
    if (row_ >= 0)
        regions_->item(row_)->setData(TallyRole, {});
    row_ = row;
    place_ = place % places.size();
    const QSignalBlocker quiet(regions_);
    regions_->setCurrentRow(row);
    regions_->item(row)->setData(DetailRole, whereIs(*comparison_, places[place_]));
    if (places.size() > 1)
        regions_->item(row)->setData(TallyRole, QString("%1/%2").arg(place_ + 1).arg(places.size()));
    beside_.show(places[place_]);
}

void ComparePanel::goToNext() {
    if (row_ >= 0 && place_ + 1 < comparison_->regions[static_cast<std::size_t>(row_)].places.size())
        goTo(row_, place_ + 1);
    else
        goTo((row_ + 1) % static_cast<int>(std::min(comparison_->regions.size(), mostRegions)), 0);
}

void ComparePanel::goToValue(std::size_t place) {
    chart_->mark(place);
    const Value& value = (*comparison_->a)[comparison_->values[place].a];
    beside_.showInEarlier(value.producer ? Item(value.producer) : Item(value.id));
}

void ComparePanel::goToDivergence() {
    goToValue(static_cast<std::size_t>(std::ranges::find(values_->errors, false, &ValueError::agrees) -
                                       values_->errors.begin()));
}

void ComparePanel::goToNoisiest() {
    if (const std::vector<std::size_t> places = noisiestValues(*values_); !places.empty())
        goToValue(places.front());
}

void ComparePanel::saveChart() {
    askForFile(this,
               {FileChoice::Kind::Save,
                "Save the Chart",
                {"SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)"},
                "error.svg"},
               [this, chart = chart_->chart()](const QString& path) {
                   document_.part<Exporter>().run([chart, path](const Job&) {
                       return chart->save(toPath(path)).map([&]() -> QString { return "Saved " + path; });
                   });
               });
}

} // namespace opscope
