#pragma once

#include "core/io/save_model.h"
#include "ui/models/graph_selection.h"
#include "ui/transform/model_history.h"

#include <QWidget>

namespace opscope {

class ExtractDialog;
class RewriteDialog;

/// What a window needs to extract, partition, rewrite and save: the dialogs, which are made when first asked
/// for, their background work, and the history.
class Transforms : public QObject {
    Q_OBJECT

public:
    enum class Work : std::uint8_t { Saving, Rewriting, Partitioning, Cutting, Previewing };

    Transforms(Session& session, GraphSelection& selection, QWidget& window);
    ~Transforms() override;

    void extract();
    void rewrite();

    /// Writes in the background, unless another write is under way. `whenSaved` runs only on success.
    void save(std::function<Result<Saved>(const Control&)> write, const QString& what,
              std::function<void()> whenSaved = {});
    void saveModelAs(QWidget* parent, const std::function<void()>& whenSaved = {});

    /// Whether there is a rewrite that no file holds, or a file is still being written.
    bool wouldLoseWork() const;
    /// Runs `proceed` at once if no work would be lost, and otherwise once it is saved or discarded.
    void unlessUnsaved(const std::function<void()>& proceed);

    ModelHistory& history() { return history_; }
    JobRunner& jobs(Work work) { return jobs_.at(static_cast<std::size_t>(work)); }
    /// Each with the name of its activity.
    std::vector<std::pair<JobRunner*, QString>> runners();

signals:
    void finished(const QString& message);
    void warned(const QString& message);
    void failed(const QString& message);
    /// A `.part` file was dropped on the window, or named on the command line.
    void partitionRulesGiven(const QString& path);

private:
    Session& session_;
    GraphSelection& selection_;
    QWidget& window_;
    ModelHistory history_;
    std::array<JobRunner, 5> jobs_;
    /// What waits for the write that is under way.
    std::function<void()> afterSaving_;
    ExtractDialog* extractDialog_ = nullptr;
    RewriteDialog* rewriteDialog_ = nullptr;
};

} // namespace opscope
