#pragma once

#include "core/analysis/analyses.h"
#include "core/infer/inference.h"
#include "core/io/staged_files.h"
#include "core/operations/edit_model.h"
#include "core/operations/measure_model.h"
#include "ui/document/counterparts.h"
#include "ui/document/notices.h"
#include "ui/jobs/job_runner.h"

#include <QUndoStack>

namespace opscope {

/// The text of an edit's command on the undo stack.
constexpr const char* editingTheModel = "edit the model";

/// A change to a document's steps that has been worked out, and may be pushed.
struct PreparedEdit {
    /// A revision, with the steps that lead to it from its file.
    struct Base {
        RevisionPtr revision;
        EditedModel history;
    };

    /// These block. A query that finds nothing is an error.
    static Result<PreparedEdit> make(const Base& base, std::span<const Edit> edits, const Control& control);
    /// Leaves one step out, and makes those after it again.
    static Result<PreparedEdit> without(const Base& base, std::size_t step, const Control& control);

    const RevisionPtr& revision() const { return forward->after(); }

    /// All steps, afterwards.
    EditedModel history;
    std::string summary;
    std::vector<std::string> warnings;
    CounterpartsPtr forward;
    CounterpartsPtr back;
    bool changesNothing = false;
};

/// A document's model: what its file holds, and what edits have made of that. It is replaced only by one that
/// has loaded whole, and nothing is written over its files.
class Revisions : public QObject {
    Q_OBJECT

public:
    /// Moves the document's own parts to another revision. `counterparts` is null for an unrelated model.
    struct Follower {
        std::function<void(const Counterparts* counterparts)> leave;
        std::function<void(const Counterparts* counterparts)> arrive;
    };

    Revisions(QUndoStack& undo, Notices& notices, Follower follower);

    /// Null until a model is open.
    const RevisionPtr& current() const { return current_; }
    const ModelPtr& model() const { return current_->model; }
    /// These two are at the given sizes, once those are worked in. The ids are those of model().
    const ModelPtr& sizedModel() const { return analyses_->model(); }
    const AnalysesPtr& analyses() const { return analyses_; }
    /// Of the model, or else of the file that is being opened; empty if there is neither.
    QString path() const;

    /// `whenOpen` runs after changed(), if the model opens.
    void open(const QString& path, std::function<void()> whenOpen = {});
    /// Reads the file again. Unlike open(), this keeps the user's place.
    void reload();

    /// Shows a model that is loaded already.
    void adopt(const RevisionPtr& revision);
    /// The model before the last edit, undo or reload; null if there was none.
    const ModelPtr& earlierModel() const { return earlier_; }

    /// Of the current revision; the next starts with none. They are part of analyses().
    const Measured& measured() const { return measured_; }
    void setMeasured(Measured measured);

    /// They are kept by name from one revision to the next.
    const Given& given() const { return given_; }
    const DimensionSizes& sizes() const { return given_.sizes; }
    const StatedTypes& inputTypes() const { return given_.inputs; }
    void setSize(const std::string& dimension, std::optional<std::int64_t> size);
    /// In place of all sizes. A name that the model lacks is reported.
    void give(Given given);
    /// Makes sizedModel() anew, as after that was cancelled.
    void workSizesIn();

    /// Applies an edit of the current revision, in a step that can be undone.
    void push(const PreparedEdit& prepared);
    /// From the file to the current revision.
    const EditedModel& history() const { return history_; }
    bool hasEdits() const { return !history_.steps.empty(); }
    PreparedEdit::Base base() const { return {current_, history_}; }
    /// Whether no file holds the current revision.
    bool isModified() const;
    void noteSaved(const ModelPtr& model);

    JobRunner& jobs() { return jobs_; }
    JobRunner& sizingJobs() { return sizingJobs_; }
    const JobRunner& sizingJobs() const { return sizingJobs_; }

signals:
    /// The time to drop all ids of the current model.
    void aboutToChange();
    /// All parts of the document are about the new revision by now.
    void changed();
    /// These two come before and after the others, if the revision comes from a file.
    void aboutToLoad();
    void loaded();
    void modifiedChanged();
    /// There is a new sizedModel().
    void sizesChanged();
    /// Also for a new revision, just before changed().
    void measuredChanged();
    /// There are new analyses() for the same revision.
    void analysesChanged();

private:
    class Step;

    void load(const std::filesystem::path& file, const RevisionPtr& earlier, std::function<void()> whenOpen);
    void replace(RevisionPtr revision, const Counterparts* counterparts);

    QUndoStack& undo_;
    Notices& notices_;
    Follower follower_;
    RevisionPtr current_;
    ModelPtr earlier_;
    Measured measured_;
    Given given_{.isLenient = true};
    AnalysesPtr analyses_;
    std::filesystem::path opening_;
    std::optional<GuardedModel> guard_;
    EditedModel history_;
    /// The model that was loaded, and the one that was last saved.
    std::array<std::weak_ptr<const Model>, 2> stored_;
    bool undoHoldsEdits_ = false;
    JobRunner jobs_;
    JobRunner sizingJobs_;
};

} // namespace opscope
