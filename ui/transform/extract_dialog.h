#pragma once

#include "core/operations/plan_extraction.h"
#include "ui/files/model_writer.h"
#include "ui/transform/controls.h"
#include "ui/transform/port_table.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QComboBox;

namespace opscope {

/// Shows what an extraction would take in and give out, lets the user change that, and saves it. It
/// follows the query and the selection while it is open.
class ExtractDialog : public QDialog {
    Q_OBJECT

public:
    /// `openModel` gives a saved cut a tab.
    ExtractDialog(Document& document, std::function<void(const QString& path)> openModel, QWidget* parent);

    /// Opens on the narrowest choice of nodes that there is.
    void present();
    /// Opens on all that lies on one side of a wire.
    void presentAt(ValueId wire, SideOfCut side);

private:
    void buildLayout();
    std::vector<NodeId> nodesOf(int scope) const;
    void refresh();
    void showPreview(const Result<std::shared_ptr<const ExtractionPlan>>& preview);
    void save();
    void writeTo(const QString& path, const std::shared_ptr<const ExtractionPlan>& plan);

    Document& document_;
    std::function<void(const QString&)> openModel_;
    JobRunner jobs_;
    QButtonGroup* scopes_;
    QCheckBox* between_;
    QCheckBox* toInputs_;
    QComboBox* weights_;
    QCheckBox* verifies_;
    QCheckBox* savesData_;
    QCheckBox* opens_;
    PortTable* ports_;
    QLabel* summary_;
    QLabel* notice_;
    QPushButton* save_;
    /// The nodes beside a wire, if the dialog came up for one, and the outputs that they give only to the
    /// other side.
    std::vector<NodeId> besideWire_;
    std::set<std::string> stray_;
    /// What the changes to the ports are about.
    std::tuple<std::vector<NodeId>, bool, bool> subject_;
    std::shared_ptr<const ExtractionPlan> preview_;
};

} // namespace opscope
