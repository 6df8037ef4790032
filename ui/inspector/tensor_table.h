#pragma once

#include "core/graph/tensor.h"
#include "ui/jobs/job_runner.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;
class QToolButton;

namespace opscope {

class TensorPageModel;

/// A tensor's values, a page at a time: its last axis across, and all the others down.
class TensorTable : public QWidget {
    Q_OBJECT

public:
    explicit TensorTable(JobRunner& jobs);

    /// It is read when the table is shown.
    void setTensor(std::shared_ptr<const Tensor> tensor);

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::uint64_t pageCount() const;
    void turnTo(std::uint64_t page, QPoint cell = {-1, -1});
    void goToIndex();
    void report(const QString& text, bool isFault);

    JobRunner& jobs_;
    std::shared_ptr<const Tensor> tensor_;
    std::optional<std::uint64_t> page_;
    TensorPageModel* model_;
    QTableView* table_;
    QLabel* position_;
    QLabel* fault_;
    QLineEdit* index_;
    QToolButton* previous_;
    QToolButton* next_;
};

} // namespace opscope
