#pragma once

#include "ui/canvas/canvas.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLineEdit;

namespace opscope {

/// Asks what to draw, and where to. It stays open beside the window, so the view can be changed meanwhile.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Session& session, const Canvas& canvas, QWidget* parent);

    /// Shows it, set to the narrowest thing that there is to export.
    void present();

private:
    QLayout* buildFileRow();
    PictureRequest request() const;
    /// Absolute, and with the ending of the chosen format.
    QString target() const;
    void browse();
    void refresh();

    Session& session_;
    const Canvas& canvas_;
    QButtonGroup* scopes_;
    QComboBox* format_;
    QDoubleSpinBox* scale_;
    QCheckBox* dark_;
    QLineEdit* path_;
    QPushButton* save_ = nullptr;
    QPushButton* copy_ = nullptr;
};

} // namespace opscope
