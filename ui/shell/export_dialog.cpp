#include "ui/shell/export_dialog.h"

#include "ui/render/strings.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

namespace opscope {
namespace {

using Scope = PictureRequest::Scope;

QString withSuffix(const QString& path, const QString& suffix) {
    return (pictureFormatOf(path) ? path.left(path.lastIndexOf('.')) : path) + '.' + suffix;
}

} // namespace

ExportDialog::ExportDialog(Session& session, const Canvas& canvas, QWidget* parent)
    : QDialog(parent),
      session_(session),
      canvas_(canvas),
      scopes_(new QButtonGroup(this)),
      format_(new QComboBox),
      scale_(new QDoubleSpinBox),
      dark_(new QCheckBox("Dark background")),
      path_(new QLineEdit) {
    setObjectName("exportDialog");
    setWindowTitle("Export Picture");
    setMinimumWidth(500);
    auto* choices = new QVBoxLayout;
    for (const char* text : {"The whole graph, folded as it is", "The visible part", "All matches, alone",
                             "The current path or match, alone"}) {
        auto* choice = new QRadioButton(text);
        scopes_->addButton(choice, choices->count());
        choices->addWidget(choice);
    }
    // In the order of PictureFormat.
    format_->addItem("SVG, with real text", "svg");
    format_->addItem("PNG", "png");
    format_->addItem("PDF, with real text", "pdf");
    format_->addItem("DOT, for Graphviz", "dot");
    scale_->setRange(0.01, 16);
    scale_->setSingleStep(0.5);
    scale_->setValue(2);
    scale_->setSuffix(" ×");

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    save_ = buttons->addButton("Export", QDialogButtonBox::AcceptRole);
    save_->setDefault(true);
    copy_ = buttons->addButton("Copy to Clipboard", QDialogButtonBox::ActionRole);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 14);
    form->setSpacing(10);
    form->addRow("Draw", choices);
    form->addRow("Format", format_);
    form->addRow("PNG scale", scale_);
    form->addRow("", dark_);
    form->addRow("File", buildFileRow());
    form->addRow(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        session_.exporter.savePicture(request(), static_cast<PictureFormat>(format_->currentIndex()),
                                      target());
        accept();
    });
    connect(copy_, &QPushButton::clicked, this, [this] {
        session_.exporter.copyPicture(request());
        accept();
    });
    connect(format_, &QComboBox::activated, this,
            [this] { path_->setText(withSuffix(path_->text(), format_->currentData().toString())); });
    connect(path_, &QLineEdit::textChanged, this, [this](const QString& path) {
        if (const std::optional<PictureFormat> format = pictureFormatOf(path))
            format_->setCurrentIndex(static_cast<int>(*format));
        refresh();
    });
    connect(&session.view, &ViewSession::overlayChanged, this, &ExportDialog::refresh);
    connect(&session.model, &ModelSession::documentChanged, this, [this] {
        path_->clear();
        reject();
    });
}

QLayout* ExportDialog::buildFileRow() {
    path_->setObjectName("exportPath");
    auto* choose = new QPushButton("Browse…");
    choose->setAutoDefault(false);
    connect(choose, &QPushButton::clicked, this, &ExportDialog::browse);
    auto* row = new QHBoxLayout;
    row->addWidget(path_);
    row->addWidget(choose);
    return row;
}

void ExportDialog::present() {
    for (const Scope scope : {Scope::WholeGraph, Scope::AllMatches, Scope::Picked}) {
        if (session_.exporter.canExport(scope))
            scopes_->button(static_cast<int>(scope))->setChecked(true);
    }
    if (path_->text().isEmpty()) {
        const QString stem = shown(session_.model.document()->model->path.stem().string());
        path_->setText(QDir::current().filePath(stem + '.' + format_->currentData().toString()));
    }
    refresh();
    show();
    activateWindow();
    path_->setFocus();
}

PictureRequest ExportDialog::request() const {
    return {static_cast<Scope>(scopes_->checkedId()), canvas_.camera().visibleArea(),
            scale_->isEnabled() ? std::optional(scale_->value()) : std::nullopt, dark_->isChecked()};
}

QString ExportDialog::target() const {
    QString path = path_->text().trimmed();
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    return QFileInfo(pictureFormatOf(path) ? path : withSuffix(path, format_->currentData().toString()))
        .absoluteFilePath();
}

void ExportDialog::browse() {
    auto* chooser = new QFileDialog(this, "Export Picture", target(), "Pictures (*.svg *.png *.pdf *.dot)");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setOption(QFileDialog::DontConfirmOverwrite);
    connect(chooser, &QFileDialog::fileSelected, path_, &QLineEdit::setText);
    chooser->open();
}

void ExportDialog::refresh() {
    for (QAbstractButton* choice : scopes_->buttons())
        choice->setEnabled(session_.exporter.canExport(static_cast<Scope>(scopes_->id(choice))));
    if (scopes_->checkedButton() == nullptr || !scopes_->checkedButton()->isEnabled())
        scopes_->buttons().front()->setChecked(true);
    const bool possible = scopes_->checkedButton()->isEnabled();
    scale_->setEnabled(format_->currentIndex() == static_cast<int>(PictureFormat::Png));
    copy_->setEnabled(possible);
    save_->setEnabled(possible && !path_->text().trimmed().isEmpty());
    save_->setText(QFileInfo::exists(target()) ? "Replace the File" : "Export");
}

} // namespace opscope
