#include "ui/transform/transforms.h"

#include "core/base/phrases.h"
#include "ui/render/strings.h"
#include "ui/transform/extract_dialog.h"
#include "ui/transform/rewrite_dialog.h"
#include "ui/widgets/file_choice.h"

#include <QMessageBox>

namespace opscope {

Transforms::Transforms(Session& session, GraphSelection& selection, QWidget& window)
    : session_(session), selection_(selection), window_(window), history_(session) {}

Transforms::~Transforms() {
    delete extractDialog_;
    delete rewriteDialog_;
}

std::vector<std::pair<JobRunner*, QString>> Transforms::runners() {
    return {{&jobs(Work::Saving), "Saving"},
            {&jobs(Work::Rewriting), "Rewriting"},
            {&jobs(Work::Partitioning), "Partitioning"},
            {&jobs(Work::Cutting), "Cutting"},
            {&jobs(Work::Previewing), "Previewing"}};
}

void Transforms::extract() {
    if (extractDialog_ == nullptr)
        extractDialog_ = new ExtractDialog(session_, selection_, *this, &window_);
    extractDialog_->present();
}

void Transforms::rewrite() {
    if (rewriteDialog_ == nullptr)
        rewriteDialog_ = new RewriteDialog(session_, *this, &window_);
    rewriteDialog_->present();
}

void Transforms::save(std::function<Result<Saved>(const Control&)> write, const QString& what,
                      std::function<void()> whenSaved) {
    if (jobs(Work::Saving).busy()) {
        emit failed("Another model is still being written. Wait for it, or cancel it in the status bar.");
        return;
    }
    afterSaving_ = {};
    jobs(Work::Saving)
        .start([this, write = std::move(write), what, whenSaved = std::move(whenSaved)](const Job& job) {
            job.post([this, saved = write(job.control), what, whenSaved] {
                if (!saved) {
                    emit failed(asSentence(saved.error().message));
                    return;
                }
                emit finished("Saved " + what + " (" + toQt(sizeText(saved->bytes)) + ")");
                if (!saved->warnings.empty())
                    emit warned(asSentences(saved->warnings));
                // Only once the runner is idle, or what follows would wait for this very write.
                for (const std::function<void()>& next : {whenSaved, std::exchange(afterSaving_, {})}) {
                    if (next)
                        connect(&jobs(Work::Saving), &JobRunner::busyChanged, this, next,
                                Qt::SingleShotConnection);
                }
            });
        });
}

void Transforms::saveModelAs(QWidget* parent, const std::function<void()>& whenSaved) {
    const QString name = nameAfterModel(session_, history_.isModified() ? ".rewritten.onnx" : ".copy.onnx");
    askForFile(parent, {FileChoice::Kind::Save, "Save Model As", {"ONNX models (*.onnx)"}, name},
               [this, whenSaved](const QString& path) {
                   const ModelPtr model = session_.model.revision()->model;
                   save([=](const Control& control) { return saveModel(model, toPath(path), {}, control); },
                        path,
                        [this, model, whenSaved] {
                            history_.noteSaved(model);
                            if (whenSaved)
                                whenSaved();
                        });
               });
}

bool Transforms::wouldLoseWork() const {
    return history_.isModified() || jobs_[static_cast<std::size_t>(Work::Saving)].busy();
}

void Transforms::unlessUnsaved(const std::function<void()>& proceed) {
    if (jobs(Work::Saving).busy()) {
        afterSaving_ = [this, proceed] { unlessUnsaved(proceed); };
        emit finished("Waiting until the model is written");
        return;
    }
    if (!history_.isModified()) {
        proceed();
        return;
    }
    auto* question =
        new QMessageBox(QMessageBox::Question, "Opscope", "The rewritten model has not been saved.",
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question->setObjectName("unsavedModel");
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question, &QDialog::finished, this, [this, proceed](int answer) {
        if (answer == QMessageBox::Save)
            saveModelAs(&window_, proceed);
        else if (answer == QMessageBox::Discard)
            proceed();
    });
    question->open();
}

} // namespace opscope
