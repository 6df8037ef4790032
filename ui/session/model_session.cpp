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
        job.post([this, document = std::make_shared<const Document>(*model), whenOpen] {
            emit aboutToChange();
            document_ = document;
            guard_.emplace(filesOf(*document->model));
            isRevision_ = false;
            emit documentChanged();
            if (whenOpen)
                whenOpen();
        });
    });
}

void ModelSession::revise(DocumentPtr document) {
    emit aboutToChange();
    document_ = std::move(document);
    isRevision_ = true;
    emit documentChanged();
}

} // namespace opscope
