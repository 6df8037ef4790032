#pragma once

#include "core/transform/extract.h"
#include "ui/transform/controls.h"
#include "ui/transform/rows_model.h"
#include "ui/transform/transforms.h"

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
    ExtractDialog(Session& session, GraphSelection& selection, Transforms& transforms, QWidget* parent);

    /// Opens on the narrowest choice of nodes that there is.
    void present();

private:
    struct Preview;

    void buildLayout();
    std::vector<NodeId> nodesOf(int scope) const;
    void refresh();
    void showPreview(const Result<std::shared_ptr<const Preview>>& preview);
    void stateType(int row, const QString& text);
    void save();

    Session& session_;
    GraphSelection& selection_;
    Transforms& transforms_;
    JobRunner& jobs_;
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
    std::shared_ptr<const Preview> preview_;
};

} // namespace opscope
