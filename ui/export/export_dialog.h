#pragma once

#include "ui/export/exporter.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;
class QScrollArea;
class QSlider;

namespace opscope {

class FigureForm;
class FigurePreview;

/// Asks what to draw and where to, with a preview. It stays open beside the window, so the view can be
/// changed meanwhile.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Document& document, QWidget* parent);

    void present(std::optional<FigureOptions::Scope> scope = {});
    bool isPreviewCurrent() const { return !pause_.isActive() && !previews_.busy(); }

protected:
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Preview;

    QLayout* buildPreview();
    QLayout* buildFileRow();
    QWidget* buildButtons();
    /// Absolute, and with the ending of the chosen format.
    QString target() const;
    void browse();
    void outdate();
    void makePreview();
    void showPreview(const Result<Preview>& preview);

    Document& document_;
    Exporter& exporter_;
    FigureForm* form_;
    QScrollArea* frame_;
    FigurePreview* preview_;
    QSlider* pages_;
    QLabel* note_;
    QLineEdit* path_;
    QPushButton* save_ = nullptr;
    QPushButton* copy_ = nullptr;
    QTimer pause_;
    JobRunner previews_;
};

} // namespace opscope
