#include "ui/export/figure_form.h"

#include "core/base/limits.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStandardItemModel>

namespace opscope {
namespace {

using Scope = FigureOptions::Scope;

/// In the list of pages, between that without a size and that with the user's own.
constexpr std::array presetSheets{"slide", "a4", "letter", "column"};
constexpr int ownSheet = presetSheets.size() + 1;
/// In the list of directions, after the two flows.
constexpr int bestFlow = 2;

QLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    for (QWidget* widget : widgets)
        row->addWidget(widget);
    return row;
}

void enableItem(QComboBox* box, int row, bool isEnabled) {
    qobject_cast<QStandardItemModel*>(box->model())->item(row)->setEnabled(isEnabled);
}

} // namespace

FigureForm::FigureForm(Document& document, Exporter& exporter)
    : document_(document), exporter_(exporter), form_(new QFormLayout(this)) {
    const QScopedValueRollback building(isBeingSet_, true);
    form_->setContentsMargins({});
    form_->setHorizontalSpacing(9);
    form_->setVerticalSpacing(7);
    addScopeRows();
    addPageRows();
    addLookRows();
    addFileRows();
    for (const QSpinBox* box : {most_, context_})
        connect(box, &QSpinBox::valueChanged, this, &FigureForm::noteEdit);
    for (const QDoubleSpinBox* box : {scale_, millimetres_[0], millimetres_[1]})
        connect(box, &QDoubleSpinBox::valueChanged, this, &FigureForm::noteEdit);
}

// Each list is in the order of its enum.
void FigureForm::addScopeRows() {
    scope_ = addChoice("exportScope", "&Draw",
                       {"The whole graph", "The selection, alone", "The visible part", "All matches, alone",
                        "The current match or path", "One file for each match",
                        "A contact sheet of the matches", "The search, step by step"});
    overview_ = makeSwitch("exportOverview", "As an overview that fits the page",
                           "Fold the graph or the module anew, and not as on the canvas",
                           [](FigureOptions& options) -> bool& { return options.isOverview; });
    form_->addRow(QString(), overview_);
    context_ = new QSpinBox;
    context_->setObjectName("exportContext");
    context_->setSpecialValueText("none");
    context_->setToolTip("Add the nodes up to so many steps from the match");
    most_ = new QSpinBox;
    most_->setObjectName("exportMost");
    most_->setRange(1, static_cast<int>(limits::pictures));
    most_->setValue(static_cast<int>(FigureOptions().most));
    most_->setPrefix("at most ");
    most_->setAccessibleName("At most");
    most_->setToolTip("How many matches, panels or steps to draw, from the first on");
    auto* label = new QLabel("&Context");
    label->setBuddy(context_);
    form_->addRow(label, rowOf({context_, most_}));
}

void FigureForm::addPageRows() {
    const auto makePreset = [this](const char* name, const QString& text, const char* sheetName,
                                   bool isClean) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setAutoDefault(false);
        button->setToolTip(isClean ? "That size, in the clean style" : "That size, with names and a legend");
        connect(button, &QPushButton::clicked, this, [=, this] {
            FigureOptions preset = options();
            preset.sheet = sheetCalled(sheetName).value();
            preset.picksFlow = true;
            preset.style.isClean = isClean;
            preset.hasLegend = !isClean;
            preset.isOverview = preset.isOverview || preset.scope == Scope::WholeGraph;
            setOptions(preset);
            emit edited();
        });
        return button;
    };
    const bool usesLetter = locale().measurementSystem() == QLocale::ImperialUSSystem;
    form_->addRow("Preset", rowOf({makePreset("presetSlide", "Slide", "slide", true),
                                   makePreset("presetPage", "Page", usesLetter ? "letter" : "a4", false),
                                   makePreset("presetColumn", "Column", "column", true)}));
    sheet_ = addChoice(
        "exportPage", "&Page",
        {"As large as the picture", "Slide, 16:9", "A4", "Letter", "Column of a paper", "Another size"});
    for (std::size_t side = 0; side < millimetres_.size(); ++side) {
        auto* box = millimetres_.at(side) = new QDoubleSpinBox;
        box->setObjectName(side == 0 ? "exportWidth" : "exportHeight");
        box->setAccessibleName(side == 0 ? "Width" : "Height");
        box->setRange(smallestSheetMillimetres, largestSheetMillimetres);
        box->setDecimals(1);
        box->setSuffix(side == 0 ? " mm wide" : " mm high");
        box->setValue(side == 0 ? 160 : 90);
    }
    form_->addRow(QString(), ownSize_ = rowOf({millimetres_[0], millimetres_[1]}));
    flow_ =
        addChoice("exportFlow", "Di&rection", {"Top to bottom", "Left to right", "As fills the page best"});
    connect(sheet_, &QComboBox::activated, this, [this](int row) {
        if (row > 0)
            flow_->setCurrentIndex(bestFlow);
    });
}

void FigureForm::addLookRows() {
    style_ = addChoice("exportStyle", "St&yle", {"Exact, as on the canvas", "Clean, for a paper"});
    const auto detail = [this](const char* name, const char* text, const char* purpose, bool Style::* flag) {
        return details_.emplace_back(makeSwitch(
            name, text, purpose, [flag](FigureOptions& options) -> bool& { return options.style.*flag; }));
    };
    const auto adornment = [this](const char* name, const char* text, const char* purpose,
                                  bool Adornments::* flag) {
        return makeSwitch(name, text, purpose,
                          [flag](FigureOptions& options) -> bool& { return options.adornments.*flag; });
    };
    const auto extra = [this](const char* name, const char* text, const char* purpose,
                              bool FigureOptions::* flag) {
        return notInDot_.emplace_back(makeSwitch(
            name, text, purpose, [flag](FigureOptions& options) -> bool& { return options.*flag; }));
    };
    const std::array boxes{
        detail("exportNames", "Names", "Each node's name", &Style::showsNames),
        adornment("exportBadges", "Badges", "Roles, labels and numbers on matched boxes",
                  &Adornments::hasBadges),
        extra("exportLegend", "Legend", "Say what the colours mean", &FigureOptions::hasLegend),
        detail("exportShapes", "Shapes", "The shape of each value", &Style::showsShapes),
        adornment("exportHalos", "Halos", "A tint behind each match", &Adornments::hasHalos),
        extra("exportCaption", "Caption", "Write the query, or its title, beneath",
              &FigureOptions::hasCaption),
        detail("exportWeights", "Weights", "The constants that each node reads", &Style::showsWeights),
        adornment("exportDimming", "Dimming", "Make pale what is not matched", &Adornments::hasDimming),
        extra("exportTransparent", "Transparent", "Draw no background", &FigureOptions::isTransparent),
        detail("exportAttributes", "Attributes", "Each node's attributes", &Style::showsAttributes)};
    notInClean_ = {boxes[0], boxes[1], boxes[4]};
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(4);
    grid->setHorizontalSpacing(12);
    for (int place = 0; QCheckBox* box : boxes) {
        grid->addWidget(box, place / 3, place % 3);
        ++place;
    }
    form_->addRow("Show", grid);
    colours_ = addChoice("exportTheme", "&Theme", {"Light", "Dark", "Greyscale, for print"});

    title_ = new QLineEdit;
    title_->setObjectName("exportTitle");
    title_->setPlaceholderText("none");
    form_->addRow("T&itle", title_);
    // Each key would be a step to undo.
    auto* rest = new QTimer(this);
    rest->setObjectName("typingRest");
    rest->setSingleShot(true);
    rest->setInterval(std::chrono::milliseconds(600));
    connect(title_, &QLineEdit::textEdited, rest, qOverload<>(&QTimer::start));
    connect(rest, &QTimer::timeout, this, &FigureForm::commitTitle);
    connect(title_, &QLineEdit::editingFinished, this, &FigureForm::commitTitle);
    connect(&document_.retouches, &RetouchSession::changed, this, [this] {
        if (const QString title = toQt(document_.retouches.shown().title); title != title_->text().trimmed())
            title_->setText(title);
    });
}

void FigureForm::addFileRows() {
    format_ = addChoice("exportFormat", "F&ormat",
                        {"SVG, with real text", "PNG", "PDF, with real text", "DOT, for Graphviz",
                         "HTML, to explore in a browser"});
    scale_ = new QDoubleSpinBox;
    scale_->setObjectName("exportScale");
    scale_->setRange(0.01, 16);
    scale_->setSingleStep(0.5);
    scale_->setValue(1);
    scale_->setSuffix(" ×");
    scale_->setToolTip("At 1, it is as large as on the screen at 100%");
    form_->addRow("&Size", scale_);
    connect(format_, &QComboBox::currentIndexChanged, this,
            [this] { scale_->setValue(format() == PictureFormat::Png ? 2 : 1); });
    connect(format_, &QComboBox::activated, this, &FigureForm::formatChosen);
}

QComboBox* FigureForm::addChoice(const char* name, const QString& label, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    form_->addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &FigureForm::noteEdit);
    return box;
}

QCheckBox* FigureForm::makeSwitch(const char* name, const QString& text, const QString& purpose, Flag flag) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setToolTip(purpose);
    connect(box, &QCheckBox::toggled, this, &FigureForm::noteEdit);
    switches_.emplace_back(box, std::move(flag));
    return box;
}

void FigureForm::commitTitle() {
    if (title_->isModified())
        document_.retouches.setTitle(title_->text());
    title_->setModified(false);
}

std::optional<Sheet> FigureForm::sheet() const {
    const int row = sheet_->currentIndex();
    if (row == 0)
        return std::nullopt;
    return sheetCalled(row < ownSheet ? presetSheets.at(static_cast<std::size_t>(row - 1))
                                      : QString("%1x%2")
                                            .arg(millimetres_[0]->value())
                                            .arg(millimetres_[1]->value())
                                            .toStdString())
        .value();
}

FigureOptions FigureForm::options() const {
    FigureOptions options{.scope = static_cast<Scope>(scope_->currentIndex()),
                          .context = static_cast<std::uint32_t>(context_->value()),
                          .most = static_cast<std::size_t>(most_->value()),
                          .style = {.flow = flow_->currentIndex() == 1 ? Flow::LeftRight : Flow::TopDown,
                                    .isClean = style_->currentIndex() == 1},
                          .sheet = sheet(),
                          .picksFlow = flow_->currentIndex() == bestFlow,
                          .colours = static_cast<FigureOptions::Colours>(colours_->currentIndex())};
    // What is usual for one format would not suit another that a script asks for.
    if (scale_->value() != (format() == PictureFormat::Png ? 2 : 1))
        options.scale = scale_->value();
    for (const auto& [box, flag] : switches_)
        flag(options) = box->isChecked();
    return options;
}

void FigureForm::setOptions(const FigureOptions& options) {
    {
        const QScopedValueRollback setting(isBeingSet_, true);
        scope_->setCurrentIndex(static_cast<int>(options.scope));
        context_->setValue(static_cast<int>(std::min<std::uint32_t>(options.context, context_->maximum())));
        most_->setValue(static_cast<int>(options.most));
        const auto* preset = std::ranges::find(presetSheets, options.sheet.value_or(Sheet()).name);
        sheet_->setCurrentIndex(options.sheet ? static_cast<int>(preset - presetSheets.begin()) + 1 : 0);
        if (sheet_->currentIndex() == ownSheet) {
            millimetres_[0]->setValue(options.sheet->points.width / pointsPerMillimetre);
            millimetres_[1]->setValue(options.sheet->points.height / pointsPerMillimetre);
        }
        flow_->setCurrentIndex(options.sheet && options.picksFlow ? bestFlow
                                                                  : static_cast<int>(options.style.flow));
        style_->setCurrentIndex(options.style.isClean ? 1 : 0);
        colours_->setCurrentIndex(static_cast<int>(options.colours));
        scale_->setValue(options.scale.value_or(format() == PictureFormat::Png ? 2 : 1));
        FigureOptions flags = options;
        for (const auto& [box, flag] : switches_)
            box->setChecked(flag(flags));
    }
    offerScopes();
}

PictureFormat FigureForm::format() const {
    return static_cast<PictureFormat>(format_->currentIndex());
}

QString FigureForm::suffix() const {
    return pictureSuffixes()[format_->currentIndex()];
}

void FigureForm::setFormat(PictureFormat format) {
    format_->setCurrentIndex(static_cast<int>(format));
}

FigureOptions FigureForm::optionsOfWindow() const {
    const ViewSettings& settings = document_.view.settings();
    FigureOptions options{.isOverview = settings.overview && !settings.isOverviewRefolded,
                          .style = settings.style};
    for (const Scope scope : {Scope::AllMatches, Scope::Picked, Scope::Steps}) {
        if (exporter_.canExport(scope) && (scope != Scope::Steps || document_.trace.isOpen()))
            options.scope = scope;
    }
    return options;
}

void FigureForm::followWindow() {
    const FigureOptions now = optionsOfWindow();
    const std::optional<FigureOptions> before = std::exchange(followed_, now);
    FigureOptions next = exporter_.options().value_or(now);
    if (!exporter_.takeFreshOptions() && before) {
        if (now.scope != before->scope)
            next.scope = now.scope;
        if (now.isOverview != before->isOverview)
            next.isOverview = now.isOverview;
        if (const bool isClean = next.style.isClean; now.style != before->style)
            (next.style = now.style).isClean = isClean;
    }
    title_->setText(toQt(document_.retouches.shown().title));
    setOptions(next);
}

void FigureForm::offerScopes() {
    const QScopedValueRollback setting(isBeingSet_, true);
    for (int row = 0; row < scope_->count(); ++row)
        enableItem(scope_, row, exporter_.canExport(static_cast<Scope>(row)));
    // An answer that is on its way may bring the matches back.
    if (!exporter_.canExport(options().scope) && !document_.match.jobs().busy())
        scope_->setCurrentIndex(0);
    refresh();
}

void FigureForm::noteEdit() {
    if (isBeingSet_)
        return;
    refresh();
    emit edited();
}

void FigureForm::refresh() {
    const FigureOptions now = options();
    overview_->setEnabled(now.scope <= Scope::Selection);
    most_->setEnabled(now.scope >= Scope::EachMatch);
    context_->setEnabled(now.scope >= Scope::AllMatches);
    form_->setRowVisible(ownSize_, sheet_->currentIndex() == ownSheet);
    enableItem(flow_, bestFlow, now.sheet.has_value());
    if (!now.sheet && now.picksFlow) {
        const QScopedValueRollback setting(isBeingSet_, true);
        flow_->setCurrentIndex(static_cast<int>(document_.view.settings().style.flow));
    }
    // The visible part is the canvas's own layout.
    form_->setRowVisible(flow_, now.scope != Scope::VisiblePart);
    form_->setRowVisible(style_, now.scope != Scope::VisiblePart);
    const bool isDot = format() == PictureFormat::Dot;
    for (const auto& [box, flag] : switches_) {
        const auto isIn = [one = box](const std::vector<QCheckBox*>& boxes) {
            return std::ranges::count(boxes, one) > 0;
        };
        if (box != overview_)
            box->setDisabled((isIn(details_) && now.scope == Scope::VisiblePart) ||
                             (isIn(notInClean_) && now.style.isClean && now.scope != Scope::VisiblePart) ||
                             (isIn(notInDot_) && isDot));
    }
    scale_->setEnabled(format() == PictureFormat::Png || (!now.sheet && format() < PictureFormat::Dot));
    emit changed();
}

} // namespace opscope
