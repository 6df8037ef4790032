#pragma once

#include "ui/transform/controls.h"
#include "ui/transform/partition_session.h"
#include "ui/transform/rows_model.h"
#include "ui/transform/transforms.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace opscope {

/// Assigns backends, and lists the parts and the tensors between them. While it is shown, the graph is
/// coloured by part.
class PartitionPanel : public QWidget {
    Q_OBJECT

public:
    PartitionPanel(Session& session, GraphSelection& selection, Transforms& transforms);

    /// A tab behind another still counts as visible to Qt, so the dock has to say.
    void setActive(bool active) { partition_.setActive(active); }

    PartitionSession& partition() { return partition_; }

signals:
    void rulesOpened();

private:
    void openRules(const QString& path);
    QLayout* buildBackends();
    QLayout* buildAssigning();
    QWidget* buildResults();
    QLayout* buildFileButtons();
    void assign(PartFile::Table table, const std::string& subject);
    void removeSelectedRules();
    void saveRules();
    void saveParts();
    void showRules();
    void showPlan();
    void showColours();
    void refreshButtons();

    Session& session_;
    GraphSelection& selection_;
    Transforms& transforms_;
    PartitionSession partition_;
    QLineEdit* backends_;
    QComboBox* usual_;
    QComboBox* target_;
    QPushButton* byQuery_ = nullptr;
    QPushButton* bySelection_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* saveParts_ = nullptr;
    RowsModel* rules_;
    QTreeView* rulesView_;
    RowsModel* parts_;
    RowsModel* crossings_;
    std::shared_ptr<const Highlight> colours_;
    QLabel* summary_;
    QLabel* notice_;
};

} // namespace opscope
