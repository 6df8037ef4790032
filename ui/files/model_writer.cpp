#include "ui/files/model_writer.h"

#include "core/base/phrases.h"
#include "ui/render/strings.h"
#include "ui/shell/tab_page.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/question.h"

namespace opscope {

ModelWriter::ModelWriter(Document& document) : document_(document) {
    document.activities.watchWriter(jobs_, "Saving");
    document.addGuard({[this] { return document_.revisions.isModified(); },
                       [this](const std::function<void()>& proceed) { unlessUnsaved(proceed); }});
}

void ModelWriter::save(std::function<Result<Saved>(const Control&)> write, const QString& what,
                       std::function<void()> whenSaved) {
    Notices& notices = document_.notices;
    if (jobs_.busy()) {
        emit notices.failed(
            "Another model is still being written. Wait for it, or cancel it in the status bar.");
        return;
    }
    jobs_.start([&notices, write = std::move(write), what, whenSaved = std::move(whenSaved)](const Job& job) {
        job.post([&notices, saved = write(job.control), what, whenSaved] {
            if (!saved) {
                emit notices.failed(asSentence(saved.error().message));
                return;
            }
            emit notices.mentioned("Saved " + what + " (" + toQt(sizeText(saved->bytes)) + ")");
            if (!saved->warnings.empty())
                emit notices.warned(asSentences(saved->warnings));
            if (whenSaved)
                whenSaved();
        });
    });
}

void ModelWriter::saveModelAs(QWidget* parent, const std::function<void()>& whenSaved) {
    const QString name = nameAfterModel(document_.revisions.isModified() ? ".edited.onnx" : ".copy.onnx");
    askForFile(parent, {FileChoice::Kind::Save, "Save Model As", {"ONNX models (*.onnx)"}, name},
               [this, whenSaved](const QString& path) {
                   const ModelPtr model = document_.revisions.model();
                   save([=](const Control& control) { return saveModel(model, toPath(path), {}, control); },
                        path,
                        [this, model, whenSaved] {
                            document_.revisions.noteSaved(model);
                            if (whenSaved)
                                whenSaved();
                        });
               });
}

void ModelWriter::unlessUnsaved(const std::function<void()>& proceed) {
    QWidget* parent = dialogParentOf(document_);
    if (document_.revisions.isModified())
        askToSave(
            parent, "unsavedModel", "The edited model has not been saved.",
            [=, this] { saveModelAs(parent, proceed); }, proceed);
    else
        proceed();
}

QString ModelWriter::nameAfterModel(const QString& ending) const {
    return shown(document_.revisions.model()->path.stem().string()) + ending;
}

} // namespace opscope
