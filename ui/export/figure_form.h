#pragma once

#include "ui/document/document.h"
#include "ui/export/exporter.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace opscope {

/// The choices of the export dialog.
class FigureForm : public QWidget {
    Q_OBJECT

public:
    FigureForm(Document& document, Exporter& exporter);

    FigureOptions options() const;
    void setOptions(const FigureOptions& options);
    PictureFormat format() const;
    /// Its file name's ending.
    QString suffix() const;
    void setFormat(PictureFormat format);
    /// Takes the direction and details from the canvas, and the narrowest thing that there is to export, as
    /// far as they have changed since the last time. The options of a view that has been opened go first.
    void followWindow();
    /// Offers just the scopes that there is something for.
    void offerScopes();
    /// Makes a title that is still being typed count.
    void commitTitle();

signals:
    void changed();
    /// By the user.
    void edited();
    void formatChosen();

private:
    using Flag = std::function<bool&(FigureOptions&)>;

    void addScopeRows();
    void addPageRows();
    void addLookRows();
    void addFileRows();
    QComboBox* addChoice(const char* name, const QString& label, const QStringList& items);
    QCheckBox* makeSwitch(const char* name, const QString& text, const QString& purpose, Flag flag);
    FigureOptions optionsOfWindow() const;
    std::optional<Sheet> sheet() const;
    void noteEdit();
    void refresh();

    Document& document_;
    Exporter& exporter_;
    QFormLayout* form_;
    QComboBox* scope_ = nullptr;
    QCheckBox* overview_ = nullptr;
    QSpinBox* most_ = nullptr;
    QSpinBox* context_ = nullptr;
    QComboBox* sheet_ = nullptr;
    std::array<QDoubleSpinBox*, 2> millimetres_{};
    QLayout* ownSize_ = nullptr;
    QComboBox* flow_ = nullptr;
    QComboBox* style_ = nullptr;
    QComboBox* colours_ = nullptr;
    QLineEdit* title_ = nullptr;
    QComboBox* format_ = nullptr;
    QDoubleSpinBox* scale_ = nullptr;
    std::vector<std::pair<QCheckBox*, Flag>> switches_;
    /// Of those: what the canvas's own layout fixes, what the clean style does, and what DOT lacks.
    std::vector<QCheckBox*> details_;
    std::vector<QCheckBox*> notInClean_;
    std::vector<QCheckBox*> notInDot_;
    std::optional<FigureOptions> followed_;
    bool isBeingSet_ = false;
};

} // namespace opscope
