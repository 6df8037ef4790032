#pragma once

#include "ui/document/trace_session.h"
#include "ui/document/view_session.h"
#include "ui/export/exporter.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QSpinBox;

namespace opscope {

/// The choices of the export dialog.
class FigureForm : public QWidget {
    Q_OBJECT

public:
    FigureForm(ViewSession& view, TraceSession& trace, Exporter& exporter);

    FigureOptions options() const;
    PictureFormat format() const;
    /// Its file name's ending.
    QString suffix() const;
    void setFormat(PictureFormat format);
    /// Takes the direction and details from the canvas, and the narrowest thing that there is to export.
    void followWindow();
    /// Offers just the scopes that there is something for.
    void offerScopes();

signals:
    void changed();
    void formatChosen();

private:
    QComboBox* addChoice(const char* name, const QString& label, const QStringList& items);
    QCheckBox* makeSwitch(const char* name, const QString& text, const QString& purpose);
    void refresh();

    ViewSession& view_;
    TraceSession& trace_;
    Exporter& exporter_;
    QFormLayout* form_;
    QComboBox* scope_ = nullptr;
    QSpinBox* most_;
    QSpinBox* context_;
    QComboBox* theme_ = nullptr;
    QComboBox* flow_ = nullptr;
    std::vector<std::pair<QCheckBox*, bool Style::*>> details_;
    std::vector<std::pair<QCheckBox*, bool FigureOptions::*>> extras_;
    QComboBox* format_ = nullptr;
    QDoubleSpinBox* scale_;
};

} // namespace opscope
