#include "ui/session/model_session.h"

#include "core/io/load_model.h"
#include "core/io/save_model.h"
#include "ui/render/strings.h"

namespace opscope {

void ModelSession::open(const QString& path, std::function<void()> whenOpen) {
    jobs_.start([this, file = std::filesystem::absolute(toPath(path)),
                 whenOpen = std::move(whenOpen)](const Job& job) {
        const Result<ModelPtr> model = loadModel(file, job.control);
        if (!model) {
            job.post([this, message = asSentence("could not open " + model.error().message)] {
                emit failed(message);
            });
            return;
        }
        job.post([this, revision = std::make_shared<const Revision>(*model), whenOpen] {
            emit aboutToChange();
            revision_ = revision;
            guard_.emplace(filesOf(*revision->model));
            isRevision_ = false;
            emit changed();
            if (whenOpen)
                whenOpen();
        });
    });
}

void ModelSession::revise(RevisionPtr revision) {
    emit aboutToChange();
    revision_ = std::move(revision);
    isRevision_ = true;
    emit changed();
}

} // namespace opscope
