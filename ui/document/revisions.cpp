#include "ui/document/revisions.h"

#include "core/base/text.h"
#include "core/io/load_model.h"
#include "core/io/save_model.h"
#include "ui/render/strings.h"

namespace opscope {

namespace {

/// Keeps the first `kept` steps, and adds `edits`.
Result<PreparedEdit> prepare(const PreparedEdit::Base& base, std::size_t kept, std::span<const Edit> edits,
                             const Control& control) {
    EditedModel start = base.history;
    start.steps.resize(kept);
    EditOutcome made =
        editModel(std::move(start), edits, {.namesSteps = kept < base.history.steps.size()}, control);
    if (made.foundNothing && !made.warnings.empty())
        made.result.error().message += ": " + made.warnings.back().message;
    if (!made.result)
        return errorOf(made.result);
    Correspondence correspondence = made.result->correspondence(kept);
    if (kept < base.history.steps.size())
        correspondence = base.history.correspondence(kept).reversed().then(correspondence);
    const ModelPtr& model = made.result->model();
    const auto forward = std::make_shared<const Counterparts>(
        base.revision,
        model == base.revision->model ? base.revision : std::make_shared<const Revision>(model, control),
        std::move(correspondence));
    PreparedEdit prepared{*made.result,
                          edits.size() == 1 ? made.result->steps.back()->summary
                                            : "Made " + counted(edits.size(), "step"),
                          {},
                          forward,
                          std::make_shared<const Counterparts>(forward->reversed()),
                          model == base.revision->model && kept == base.history.steps.size()};
    for (const auto& step : std::span(prepared.history.steps).subspan(kept))
        prepared.warnings.insert(prepared.warnings.end(), step->warnings.begin(), step->warnings.end());
    return prepared;
}

} // namespace

Result<PreparedEdit> PreparedEdit::make(const Base& base, std::span<const Edit> edits,
                                        const Control& control) {
    return prepare(base, base.history.steps.size(), edits, control);
}

Result<PreparedEdit> PreparedEdit::without(const Base& base, std::size_t step, const Control& control) {
    const std::vector<Edit> edits = base.history.edits();
    return prepare(base, step, std::span(edits).subspan(step + 1), control).map([&](PreparedEdit prepared) {
        prepared.summary = "Undone: " + describeEdit(edits[step]);
        prepared.warnings.clear();
        return prepared;
    });
}

class Revisions::Step : public QUndoCommand {
public:
    Step(Revisions& revisions, PreparedEdit prepared)
        : QUndoCommand(editingTheModel),
          revisions_(revisions),
          earlier_(revisions.history_),
          prepared_(std::move(prepared)) {}

    void undo() override {
        revisions_.history_ = earlier_;
        revisions_.replace(prepared_.back->after(), prepared_.back.get());
    }

    void redo() override {
        revisions_.history_ = prepared_.history;
        revisions_.replace(prepared_.revision(), prepared_.forward.get());
    }

private:
    Revisions& revisions_;
    EditedModel earlier_;
    PreparedEdit prepared_;
};

Revisions::Revisions(QUndoStack& undo, Notices& notices, Follower follower)
    : undo_(undo), notices_(notices), follower_(std::move(follower)) {}

QString Revisions::path() const {
    if (current_)
        return toQt(model()->path.string());
    return jobs_.busy() ? toQt(opening_.string()) : QString();
}

void Revisions::open(const QString& path, std::function<void()> whenOpen) {
    load(std::filesystem::absolute(toPath(path)), nullptr, std::move(whenOpen));
}

void Revisions::reload() {
    load(model()->path, current_, {});
}

void Revisions::load(const std::filesystem::path& file, const RevisionPtr& earlier,
                     std::function<void()> whenOpen) {
    opening_ = file;
    jobs_.start([this, file, earlier, whenOpen = std::move(whenOpen)](const Job& job) {
        const Result<ModelPtr> model = loadModel(file, job.control);
        if (!model) {
            job.post([this, message = asSentence("could not open " + model.error().message)] {
                emit notices_.failed(message);
            });
            return;
        }
        const auto revision = std::make_shared<const Revision>(*model, job.control);
        const auto counterparts =
            earlier ? std::make_shared<const Counterparts>(earlier, revision,
                                                           Correspondence::byNames(earlier->model, *model))
                    : nullptr;
        job.post([this, revision, earlier, counterparts, whenOpen] {
            emit aboutToLoad();
            guard_.emplace(filesOf(*revision->model));
            history_ = {revision->model};
            stored_ = {revision->model, {}};
            // An edit or an undo during the load has made the counterparts useless.
            replace(revision, current_ == earlier ? counterparts.get() : nullptr);
            // Undoing an edit would bring back what the file held before.
            if (std::exchange(undoHoldsEdits_, false))
                undo_.clear();
            emit loaded();
            if (whenOpen)
                whenOpen();
        });
    });
}

void Revisions::adopt(const RevisionPtr& revision) {
    guard_.emplace(filesOf(*revision->model));
    history_ = {revision->model};
    stored_ = {revision->model, {}};
    replace(revision, nullptr);
}

void Revisions::setMeasured(Measured measured) {
    measured_ = std::move(measured);
    analyses_ = analyses_->with(measured_.measurements);
    emit measuredChanged();
    emit analysesChanged();
}

void Revisions::setSize(const std::string& dimension, std::optional<std::int64_t> size) {
    if (size)
        given_.sizes[dimension] = *size;
    else
        given_.sizes.erase(dimension);
    workSizesIn();
}

void Revisions::give(Given given) {
    given_ = std::move(given);
    workSizesIn();
}

void Revisions::workSizesIn() {
    sizingJobs_.start([this, stored = model(), given = given_](const Job& job) {
        job.post([this, sized = modelAtSizes(stored, given, job.control)] {
            if (!sized) {
                given_ = {.isLenient = true};
                emit notices_.failed(asSentence(sized.error().message));
            }
            analyses_ = Analyses::of(sized.value_or(model()))->with(measured_.measurements);
            emit sizesChanged();
            emit analysesChanged();
        });
    });
    // A later revision may lack some of the names.
    given_.isLenient = true;
}

void Revisions::push(const PreparedEdit& prepared) {
    undoHoldsEdits_ = true;
    undo_.push(new Step(*this, prepared));
}

void Revisions::replace(RevisionPtr revision, const Counterparts* counterparts) {
    emit aboutToChange();
    follower_.leave(counterparts);
    earlier_ = current_ && current_->model->path == revision->model->path ? current_->model : nullptr;
    current_ = std::move(revision);
    measured_ = {};
    analyses_ = Analyses::of(model());
    if (given_.changesTypes())
        workSizesIn();
    else
        sizingJobs_.cancel();
    follower_.arrive(counterparts);
    emit measuredChanged();
    emit changed();
    emit modifiedChanged();
}

bool Revisions::isModified() const {
    return current_ &&
           std::ranges::none_of(stored_, [&](const auto& stored) { return stored.lock() == model(); });
}

void Revisions::noteSaved(const ModelPtr& model) {
    // This may have replaced the file of the revision that was saved before.
    stored_.back() = model;
    emit modifiedChanged();
}

} // namespace opscope
