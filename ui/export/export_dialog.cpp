#include "ui/export/export_dialog.h"

#include "ui/export/figure_form.h"
#include "ui/export/figure_preview.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>
#include <QSlider>

namespace opscope {
namespace {

QString withSuffix(const QString& path, const QString& suffix) {
    return (pictureFormatOf(path) ? path.left(path.lastIndexOf('.')) : path) + '.' + suffix;
}

/// Whole if it can be read so; else a long page fits across, and scrolls.
double previewScale(const Page& whole, QSizeF room) {
    const QSizeF page = whole.size();
    constexpr double readable = 0.5;
    constexpr double longestSide = 6000;
    const double across = room.width() / page.width();
    const double down = room.height() / page.height();
    if (whole.sheet)
        return std::min({across, down, 2.0});
    const double scale = std::max(std::min(across, down), std::min(readable, std::max(across, down)));
    return std::min({scale, 1.0, longestSide / std::max(page.width(), page.height())});
}

QString sizeNote(const Page& page, PictureFormat format, double scale) {
    const bool isInPoints = page.sheet && format != PictureFormat::Png;
    const QSize size = (page.size() * (isInPoints ? pointsPerPixel : scale)).toSize();
    const QString note =
        QString("%1 × %2 %3").arg(size.width()).arg(size.height()).arg(isInPoints ? "pt" : "pixels");
    return note +
           (page.sheet
                ? QString(", with text of %1 pt or more.").arg(std::floor(page.smallestText() * 10) / 10)
                : ".");
}

void addChequers(QImage& image) {
    QImage tile(16, 16, QImage::Format_RGB32);
    tile.fill(QRgb{0xb4b4b4});
    QPainter squares(&tile);
    for (const int corner : {0, 8})
        squares.fillRect(corner, corner, 8, 8, QColor(QRgb{0xcdcdcd}));
    squares.end();
    QPainter painter(&image);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.fillRect(image.rect(), tile);
}

} // namespace

struct ExportDialog::Preview {
    QImage image;
    Page page;
    QSizeF size;
    std::string smallText;
    std::size_t pageCount = 1;
    bool isCutShort = false;
    QStringList paths;
    bool replaces = false;
};

ExportDialog::ExportDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      document_(document),
      exporter_(document.part<Exporter>()),
      form_(new FigureForm(document, exporter_)),
      frame_(new QScrollArea),
      preview_(new FigurePreview(document)),
      pages_(new QSlider(Qt::Horizontal)),
      note_(makeLabel("muted")),
      path_(new QLineEdit) {
    setObjectName("exportDialog");
    setWindowTitle("Export Picture");
    resize(QSize(1180, 680).boundedTo(parent->window()->size()));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 16, 16, 14);
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(10);
    grid->addWidget(form_, 0, 0);
    grid->addLayout(buildPreview(), 0, 1);
    grid->addLayout(buildFileRow(), 1, 0, 1, 2);
    grid->addWidget(buildButtons(), 2, 0, 1, 2);
    grid->setColumnStretch(1, 1);

    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(80));
    connect(&pause_, &QTimer::timeout, this, &ExportDialog::makePreview);
    connect(form_, &FigureForm::changed, this, &ExportDialog::outdate);
    connect(form_, &FigureForm::edited, this, [this] { exporter_.chooseOptions(form_->options()); });
    connect(&exporter_, &Exporter::optionsAdopted, this, &QDialog::reject);
    connect(&document.retouches, &RetouchSession::changed, this, &ExportDialog::outdate);
    connect(&document.selection, &GraphSelection::changed, form_, &FigureForm::offerScopes);
    new QShortcut(QKeySequence::Undo, this, &document.undo, &QUndoStack::undo);
    new QShortcut(QKeySequence::Redo, this, &document.undo, &QUndoStack::redo);
    connect(pages_, &QSlider::valueChanged, this, &ExportDialog::outdate);
    connect(&document.navigator, &Navigator::moved, this, [this] {
        if (form_->options().scope == FigureOptions::Scope::VisiblePart)
            outdate();
    });
    connect(form_, &FigureForm::formatChosen, this,
            [this] { path_->setText(withSuffix(path_->text(), form_->suffix())); });
    connect(path_, &QLineEdit::textChanged, this, [this](const QString& path) {
        if (const std::optional<PictureFormat> format = pictureFormatOf(path))
            form_->setFormat(*format);
        outdate();
    });
    connect(&document.view, &ViewSession::overlayChanged, form_, &FigureForm::offerScopes);
    connect(&document.query, &QuerySession::textChanged, form_, &FigureForm::offerScopes);
    connect(&document.revisions, &Revisions::changed, this, [this] {
        path_->clear();
        reject();
    });
}

QLayout* ExportDialog::buildPreview() {
    frame_->setObjectName("previewFrame");
    frame_->setWidget(preview_);
    frame_->setWidgetResizable(true);
    pages_->setObjectName("previewPage");
    pages_->setAccessibleName("The page that is previewed");
    pages_->setPageStep(1);
    note_->setObjectName("exportNote");
    note_->setWordWrap(true);
    note_->setAlignment(Qt::AlignTop);
    note_->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* foot = new QHBoxLayout;
    foot->addWidget(note_, 2);
    foot->addWidget(pages_, 1, Qt::AlignTop);
    auto* column = new QVBoxLayout;
    column->addWidget(frame_, 1);
    column->addLayout(foot);
    return column;
}

QLayout* ExportDialog::buildFileRow() {
    path_->setObjectName("exportPath");
    auto* label = new QLabel("&File");
    label->setBuddy(path_);
    auto* choose = new QPushButton("Browse…");
    choose->setAutoDefault(false);
    connect(choose, &QPushButton::clicked, this, &ExportDialog::browse);
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(label);
    row->addWidget(path_);
    row->addWidget(choose);
    return row;
}

QWidget* ExportDialog::buildButtons() {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    save_ = buttons->addButton("Export", QDialogButtonBox::AcceptRole);
    save_->setObjectName("exportNow");
    save_->setDefault(true);
    copy_ = buttons->addButton("Copy to Clipboard", QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        form_->commitTitle();
        exporter_.chooseOptions(form_->options());
        exporter_.save(exporter_.prepare(form_->options()), form_->format(), target());
        accept();
    });
    connect(copy_, &QPushButton::clicked, this, [this] {
        form_->commitTitle();
        exporter_.copy(exporter_.prepare(form_->options()),
                       form_->format() == PictureFormat::Png ? form_->options().scale : std::nullopt);
        accept();
    });
    return buttons;
}

void ExportDialog::present(std::optional<FigureOptions::Scope> scope) {
    form_->followWindow();
    if (scope) {
        FigureOptions options = form_->options();
        options.scope = *scope;
        options.isOverview = false;
        form_->setOptions(options);
    }
    if (path_->text().isEmpty()) {
        const QString stem = shown(document_.revisions.model()->path.stem().string());
        path_->setText(QDir::current().filePath(stem + '.' + form_->suffix()));
    }
    preview_->say("Drawing…");
    pages_->hide();
    show();
    activateWindow();
    path_->setFocus();
    outdate();
}

void ExportDialog::hideEvent(QHideEvent* /*event*/) {
    pause_.stop();
    previews_.cancel();
}

void ExportDialog::resizeEvent(QResizeEvent* /*event*/) {
    outdate();
}

QString ExportDialog::target() const {
    QString path = path_->text().trimmed();
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    return QFileInfo(pictureFormatOf(path) ? path : withSuffix(path, form_->suffix())).absoluteFilePath();
}

void ExportDialog::browse() {
    auto* chooser =
        new QFileDialog(this, "Export Picture", target(), "Pictures (*.svg *.png *.pdf *.html *.dot)");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setOption(QFileDialog::DontConfirmOverwrite);
    connect(chooser, &QFileDialog::fileSelected, path_, &QLineEdit::setText);
    chooser->open();
}

void ExportDialog::outdate() {
    const FigureOptions::Scope scope = form_->options().scope;
    const bool possible = exporter_.canExport(scope);
    copy_->setEnabled(possible && scope != FigureOptions::Scope::EachMatch &&
                      scope != FigureOptions::Scope::Steps);
    save_->setEnabled(possible && !path_->text().trimmed().isEmpty());
    save_->setText(QFileInfo::exists(target()) ? "Replace the File" : "Export");
    previews_.cancel();
    if (isVisible() && possible)
        pause_.start();
}

void ExportDialog::makePreview() {
    if (!exporter_.canExport(form_->options().scope))
        return;
    const auto make = [prepare = exporter_.prepare(form_->options()), options = form_->options(),
                       wanted = static_cast<std::size_t>(pages_->value()), path = target(),
                       format = form_->format(), room = frame_->size().shrunkBy({12, 12, 12, 12}),
                       ratio = devicePixelRatioF()](const Control& control) -> Result<Preview> {
        Result<Figures> figures = prepare(control);
        const Result<Page> page =
            figures ? figures->page(std::min(wanted, figures->pageCount() - 1)) : errorOf(figures);
        Result<QImage> image = page ? toImage(*page, ratio * previewScale(*page, room)) : errorOf(page);
        if (!image)
            return errorOf(image);
        if (page->isTransparent)
            addChequers(*image);
        image->setDevicePixelRatio(ratio);
        Preview preview{*image,
                        *page,
                        page->size(),
                        smallTextWarning(*page, options, false),
                        figures->pageCount(),
                        figures->isCutShort()};
        for (std::size_t place = 0; place < preview.pageCount; ++place)
            preview.paths << toQt(figures->pathOf(toPath(path), format, place).string());
        preview.paths.removeDuplicates();
        preview.replaces =
            std::ranges::any_of(preview.paths, [](const QString& one) { return QFileInfo::exists(one); });
        return preview;
    };
    previews_.start([this, make](const Job& job) {
        job.post([this, preview = make(job.control)] { showPreview(preview); });
    });
}

void ExportDialog::showPreview(const Result<Preview>& preview) {
    const double scale =
        form_->options().scale.value_or(preview ? usualScale(preview->page, form_->format()) : 1);
    Result<void> fits = preview.map([](const Preview&) {});
    if (preview && form_->format() == PictureFormat::Png)
        fits = checkImageSize(preview->size, scale);
    setLook(note_, fits ? (preview->smallText.empty() ? "muted" : "warning") : "error");
    if (!fits) {
        note_->setText(asSentence(fits.error().message));
        save_->setEnabled(false);
    }
    if (!preview) {
        preview_->say({});
        return;
    }
    preview_->present(preview->page, preview->image);
    const QSignalBlocker quiet(pages_);
    pages_->setMaximum(static_cast<int>(preview->pageCount) - 1);
    pages_->setVisible(preview->pageCount > 1);
    const bool isSeries = preview->paths.size() > 1;
    save_->setText(preview->replaces ? (isSeries ? "Replace the Files" : "Replace the File") : "Export");
    QString note = preview->smallText.empty() ? sizeNote(preview->page, form_->format(), scale)
                                              : asSentence(preview->smallText);
    if (isSeries)
        note += QString(" %1 files, from %2 on.")
                    .arg(preview->paths.size())
                    .arg(QFileInfo(preview->paths.front()).fileName());
    else if (preview->pageCount > 1)
        note += QString(" %1 pages.").arg(preview->pageCount);
    if (preview->isCutShort)
        note += QString(" Only the first %1 are drawn.").arg(form_->options().most);
    if (preview->smallText.empty())
        note += " Right-click a box or a wire to rename it, add a note or hide it.";
    if (fits)
        note_->setText(note);
}

} // namespace opscope
