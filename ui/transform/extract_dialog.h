#pragma once

#include "core/operations/plan_extraction.h"
#include "ui/files/model_writer.h"
#include "ui/transform/controls.h"
#include "ui/transform/rows_model.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QComboBox;

namespace opscope {

/// Shows what an extraction would take in and give out, asks for the types that are unknown, and saves it. It
/// follows the query and the selection while it is open.
class ExtractDialog : public QDialog {
    Q_OBJECT

public:
    ExtractDialog(Document& document, QWidget* parent);

    /// Opens on the narrowest choice of nodes that there is.
    void present();

private:
    void buildLayout();
    std::vector<NodeId> nodesOf(int scope) const;
    void refresh();
    void showPreview(const Result<std::shared_ptr<const ExtractionPlan>>& preview);
    void stateType(int row, const QString& text);
    void save();

    Document& document_;
    JobRunner jobs_;
    QButtonGroup* scopes_;
    QCheckBox* between_;
    QCheckBox* toInputs_;
    QComboBox* weights_;
    RowsModel* ports_;
    QLabel* summary_;
    QLabel* notice_;
    QPushButton* save_;
    /// They outlast a change of the cut, after which some may be for no port.
    StatedTypes stated_;
    std::shared_ptr<const ExtractionPlan> preview_;
};

} // namespace opscope
