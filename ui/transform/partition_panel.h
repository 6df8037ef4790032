#pragma once

#include "ui/files/model_writer.h"
#include "ui/transform/controls.h"
#include "ui/transform/partition_session.h"
#include "ui/transform/rows_model.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace opscope {

/// Assigns backends, and lists the parts and the tensors between them.
class PartitionPanel : public QWidget {
    Q_OBJECT

public:
    PartitionPanel(Document& document, PartitionSession& partition);

    /// Whether the file could be read.
    bool openRules(const QString& path);

private:
    QLayout* buildBackends();
    QLayout* buildAssigning();
    QWidget* buildResults();
    QLayout* buildOptions();
    QLayout* buildFileButtons();
    void assign(PartFile::Table table, const std::string& subject);
    void removeSelectedRules();
    void saveRules();
    void saveParts();
    void showRules();
    void showPlan();
    void refreshButtons();

    Document& document_;
    ModelWriter& writer_;
    PartitionSession& partition_;
    QLineEdit* backends_;
    QComboBox* usual_;
    QComboBox* target_;
    QComboBox* shapes_;
    QCheckBox* verifies_;
    QPushButton* byQuery_ = nullptr;
    QPushButton* bySelection_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* saveParts_ = nullptr;
    RowsModel* rules_;
    QTreeView* rulesView_;
    RowsModel* parts_;
    RowsModel* crossings_;
    QLabel* summary_;
    QLabel* notice_;
};

} // namespace opscope
