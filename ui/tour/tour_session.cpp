#include "ui/tour/tour_session.h"

#include "core/io/save_model.h"
#include "ui/export/exporter.h"
#include "ui/render/strings.h"
#include "ui/shell/tab_page.h"
#include "ui/tour/slides.h"
#include "ui/views/view_keeper.h"
#include "ui/widgets/question.h"
#include "ui/workspace/folders.h"

namespace opscope {

TourSession::TourSession(Document& document) : document_(document) {
    document.activities.watch(taking_, "Taking the view");
    document.activities.watchWriter(saving_, "Saving the tour");
    document.addGuard({[this] { return isModified(); },
                       [this](const std::function<void()>& proceed) {
                           askToSave(
                               dialogParentOf(document_), "saveTourQuestion",
                               "The tour has changes that are not saved. Save it among your lessons?",
                               [=, this] { save(proceed); }, proceed);
                       }});
}

void TourSession::edit(const std::function<void(Tour&)>& change) {
    change(tour_);
    emit changed();
}

void TourSession::adopt(Tour tour, std::filesystem::path folder) {
    stored_ = tour_ = std::move(tour);
    folder_ = std::move(folder);
    emit changed();
}

void TourSession::takeView(const std::function<void(SavedView)>& use) {
    if (document_.revisions.hasEdits()) {
        emit document_.notices.failed(
            "A tour shows the model as its file has it. Save the edited model, and open that.");
        return;
    }
    taking_.start([use, snapshot = document_.part<ViewKeeper>().snapshot()](const Job& job) {
        SavedView view = snapshot();
        // A step's text is about the boxes that the teacher saw.
        if (view.overview)
            view.overview->isRefolded = true;
        job.post([use, view] { use(view); });
    });
}

void TourSession::addStep(std::size_t place) {
    takeView([this, place](SavedView view) {
        const std::size_t at = std::min(place, tour_.steps.size());
        const std::string title = view.retouches.title.empty() ? view.queryTitle : view.retouches.title;
        edit([&](Tour& tour) {
            tour.steps.insert(tour.steps.begin() + static_cast<std::ptrdiff_t>(at),
                              {title, {}, std::move(view)});
        });
        emit stepAdded(at);
    });
}

void TourSession::retakeStep(std::size_t place) {
    takeView([this, place](SavedView view) {
        if (place < tour_.steps.size())
            edit([&](Tour& tour) { tour.steps[place].view = std::move(view); });
        emit document_.notices.mentioned(QString("Step %1 now has this view").arg(place + 1));
    });
}

void TourSession::showStep(std::size_t place) {
    document_.part<ViewKeeper>().show([view = tour_.steps[place].view] { return view; },
                                      ViewKeeper::Purpose::Step);
}

void TourSession::save(const std::function<void()>& whenSaved) {
    saveTo(folder_.empty() ? newFolderFor(tour_, lessonFolders().back()) : folder_, whenSaved);
}

void TourSession::saveTo(const std::filesystem::path& folder, const std::function<void()>& whenSaved) {
    saving_.start([=, this, tour = tour_, files = filesOf(*document_.revisions.model())](const Job& job) {
        job.post([=, this, saved = saveTour(tour, files, folder, job.control)] {
            if (!saved) {
                emit document_.notices.failed(asSentence(saved.error().message));
                return;
            }
            stored_ = tour;
            folder_ = folder;
            emit document_.notices.mentioned("Saved the tour in " + shown(folder.string()));
            emit changed();
            if (whenSaved)
                whenSaved();
        });
    });
}

void TourSession::exportSlides(const QString& path) {
    document_.part<Exporter>().saveText(
        [tour = tour_, revision = document_.revisions.current(), engine = document_.view.engine()](
            const Control& control) { return slidesOf(tour, revision, engine, control); },
        "the slides", path);
}

} // namespace opscope
