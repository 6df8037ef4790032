#include "ui/export/figure_form.h"

#include "core/base/limits.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QStandardItemModel>

namespace opscope {

using Scope = FigureOptions::Scope;

FigureForm::FigureForm(ViewSession& view, TraceSession& trace, Exporter& exporter)
    : view_(view),
      trace_(trace),
      exporter_(exporter),
      form_(new QFormLayout(this)),
      most_(new QSpinBox),
      context_(new QSpinBox),
      scale_(new QDoubleSpinBox) {
    form_->setContentsMargins({});
    form_->setSpacing(9);
    // Each list is in the order of its enum.
    scope_ = addChoice("exportScope", "&Draw",
                       {"The whole graph, folded as it is", "The visible part", "All matches, alone",
                        "The current match or path", "One file for each match",
                        "A contact sheet of the matches", "The search, step by step"});
    most_->setObjectName("exportMost");
    most_->setRange(1, static_cast<int>(limits::pictures));
    most_->setValue(static_cast<int>(FigureOptions().most));
    most_->setToolTip("How many matches or steps to draw, from the first on");
    form_->addRow("At &most", most_);
    context_->setObjectName("exportContext");
    context_->setSpecialValueText("none");
    context_->setToolTip("Add the nodes up to so many steps from the match");
    form_->addRow("&Context", context_);
    flow_ = addChoice("exportFlow", "Di&rection", {"Top to bottom", "Left to right"});

    details_ = {
        {makeSwitch("exportNames", "Names", "Each node's name"), &Style::showsNames},
        {makeSwitch("exportShapes", "Shapes", "The shape of each value"), &Style::showsShapes},
        {makeSwitch("exportAttributes", "Attributes", "Each node's attributes"), &Style::showsAttributes},
        {makeSwitch("exportWeights", "Weights", "The constants that each node reads"), &Style::showsWeights}};
    auto* details = new QGridLayout;
    for (int place = 0; const auto& detail : details_) {
        details->addWidget(detail.first, place / 2, place % 2);
        ++place;
    }
    form_->addRow("Details", details);
    theme_ = addChoice("exportTheme", "&Theme", {"Light", "Dark", "Greyscale, for print"});
    extras_ = {{makeSwitch("exportTransparent", "Transparent background", "Draw no background"),
                &FigureOptions::isTransparent},
               {makeSwitch("exportLegend", "Legend", "Say what the colours mean"), &FigureOptions::hasLegend},
               {makeSwitch("exportCaption", "The query as a caption", "Write the query beneath"),
                &FigureOptions::hasCaption}};
    for (const auto& extra : extras_)
        form_->addRow(QString(), extra.first);
    format_ = addChoice("exportFormat", "F&ormat",
                        {"SVG, with real text", "PNG", "PDF, with real text", "DOT, for Graphviz"});
    scale_->setObjectName("exportScale");
    scale_->setRange(0.01, 16);
    scale_->setSingleStep(0.5);
    scale_->setValue(1);
    scale_->setSuffix(" ×");
    scale_->setToolTip("At 1, it is as large as on the screen at 100%");
    form_->addRow("&Size", scale_);

    for (const QSpinBox* box : {most_, context_})
        connect(box, &QSpinBox::valueChanged, this, &FigureForm::refresh);
    connect(scale_, &QDoubleSpinBox::valueChanged, this, &FigureForm::refresh);
    connect(format_, &QComboBox::currentIndexChanged, this,
            [this] { scale_->setValue(format() == PictureFormat::Png ? 2 : 1); });
    connect(format_, &QComboBox::activated, this, &FigureForm::formatChosen);
}

QComboBox* FigureForm::addChoice(const char* name, const QString& label, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    form_->addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &FigureForm::refresh);
    return box;
}

QCheckBox* FigureForm::makeSwitch(const char* name, const QString& text, const QString& purpose) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setToolTip(purpose);
    connect(box, &QCheckBox::toggled, this, &FigureForm::refresh);
    return box;
}

FigureOptions FigureForm::options() const {
    const std::array themes{&Theme::light(), &Theme::dark(), &Theme::grey()};
    FigureOptions options{.scope = static_cast<Scope>(scope_->currentIndex()),
                          .context = static_cast<std::uint32_t>(context_->value()),
                          .most = static_cast<std::size_t>(most_->value()),
                          .style = {flow_->currentIndex() == 0 ? Flow::TopDown : Flow::LeftRight},
                          .theme = themes[static_cast<std::size_t>(theme_->currentIndex())],
                          .scale = scale_->value()};
    for (const auto& [box, flag] : details_)
        options.style.*flag = box->isChecked();
    for (const auto& [box, flag] : extras_)
        options.*flag = box->isChecked();
    return options;
}

PictureFormat FigureForm::format() const {
    return static_cast<PictureFormat>(format_->currentIndex());
}

QString FigureForm::suffix() const {
    return format_->currentText().first(3).toLower();
}

void FigureForm::setFormat(PictureFormat format) {
    format_->setCurrentIndex(static_cast<int>(format));
}

void FigureForm::followWindow() {
    const Style& style = view_.settings().style;
    flow_->setCurrentIndex(style.flow == Flow::TopDown ? 0 : 1);
    for (const auto& [box, flag] : details_)
        box->setChecked(style.*flag);
    for (const Scope scope : {Scope::WholeGraph, Scope::AllMatches, Scope::Picked, Scope::Steps}) {
        if (exporter_.canExport(scope) && (scope != Scope::Steps || trace_.isOpen()))
            scope_->setCurrentIndex(static_cast<int>(scope));
    }
    offerScopes();
}

void FigureForm::offerScopes() {
    for (int row = 0; row < scope_->count(); ++row)
        qobject_cast<QStandardItemModel*>(scope_->model())
            ->item(row)
            ->setEnabled(exporter_.canExport(static_cast<Scope>(row)));
    if (!exporter_.canExport(options().scope))
        scope_->setCurrentIndex(0);
    refresh();
}

void FigureForm::refresh() {
    const Scope scope = options().scope;
    most_->setEnabled(scope >= Scope::EachMatch);
    context_->setEnabled(scope >= Scope::AllMatches);
    // The visible part is the canvas's own layout.
    flow_->setEnabled(scope != Scope::VisiblePart);
    for (const auto& detail : details_)
        detail.first->setEnabled(scope != Scope::VisiblePart);
    for (const auto& extra : extras_)
        extra.first->setEnabled(format() != PictureFormat::Dot);
    scale_->setEnabled(format() != PictureFormat::Dot);
    emit changed();
}

} // namespace opscope
