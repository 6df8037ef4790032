#include "ui/document/document.h"

#include <ranges>
#include <set>

namespace opscope {

Document::Document(Pins& pinned, std::shared_ptr<LayoutEngine> engine, QObject* parent)
    : QObject(parent),
      revisions(undo, notices,
                {[this](const Counterparts* counterparts) { leaveRevision(counterparts); },
                 [this](const Counterparts* counterparts) { arriveAtRevision(counterparts); }}),
      pins(pinned, revisions),
      view(revisions, query, match, pins, notices, std::move(engine)) {
    watchJobs();
    guardWrites();
    pins.answerTheRest();
    query.setNamedPins(pinned.named());
    connect(&pinned, &Pins::changed, this, [this, &pinned] { query.setNamedPins(pinned.named()); });
    connect(&undo, &QUndoStack::indexChanged, this, &Document::changed);
    connect(&revisions, &Revisions::modifiedChanged, this, &Document::changed);
    connect(&revisions, &Revisions::measuredChanged, this, &Document::changed);
    connect(&revisions.jobs(), &JobRunner::busyChanged, this, &Document::changed);
    connect(&query, &QuerySession::textChanged, this, &Document::changed);
    connect(&match, &MatchSession::answerChanged, this, &Document::changed);
    connect(&pins, &PinAnswers::changed, this, &Document::changed);
    // After the history has noted the selection, which may lose its blocks, and before any feature hears.
    connect(&view, &ViewSession::settingsChanged, this, &Document::followOutline);
    connect(&view, &ViewSession::overlayChanged, this, &Document::changed);
    connect(&view, &ViewSession::settingsChanged, this, &Document::changed);
    connect(&retouches, &RetouchSession::changed, this, &Document::changed);
    connect(&trace, &TraceSession::changed, this, &Document::changed);
    connect(&selection, &GraphSelection::changed, this, &Document::changed);
    connect(&history, &History::changed, this, &Document::changed);
}

Document::~Document() {
    // A part that goes, and the undo stack, would otherwise tell of a document that is half gone.
    blockSignals(true);
    undo.blockSignals(true);
    for (const QPointer<QObject>& part : std::views::reverse(parts_))
        delete part.data();
}

// An overview that is planned anew has the same blocks under other ids.
void Document::followOutline() {
    if (!graph.revision() || graph.outline() == view.outline())
        return;
    std::vector<Item> selected;
    for (const Item& item : selection.itemsWithCurrentLast()) {
        const std::optional<Referent> referent = referentOf(*graph.outline(), item);
        if (const Item same = referent ? itemOf(*view.outline(), *referent) : item; same != Item())
            selected.push_back(same);
    }
    graph.setOutline(view.outline());
    if (selected.size() != selection.itemsWithCurrentLast().size())
        selection.restore(selected);
}

void Document::watchJobs() {
    connect(&activities, &Activities::aborted, this,
            [this](const QString& reason) { emit notices.failed("The work was broken off: " + reason); });
    activities.watch(revisions.jobs(), "Opening");
    activities.watch(revisions.sizingJobs(), "Working the sizes in", [this] {
        emit notices.warned("The sizes are not applied.", [this] { revisions.workSizesIn(); });
    });
    activities.watch(editor.jobs(), "Editing");
    activities.watch(origin.jobs(), "Tracing the size", [this] { origin.clear(); });
    activities.watch(view.jobs(), "Laying out", [this] {
        emit notices.warned("The layout was cancelled.", [this] { view.layOutAgain(); });
    });
    activities.watch(match.jobs(), "Matching",
                     [this] { emit notices.warned("The query was cancelled.", [this] { match.run(); }); });
    activities.watch(trace.jobs(), "Recording the search", [this] { trace.close(); });
    activities.watch(pins.jobs(), "Matching the pinned queries");
    activities.watch(misses.jobs(), "Looking for near misses");
}

void Document::guardWrites() {
    const auto await = [this](const std::function<void()>& proceed) {
        emit notices.mentioned("Waiting until the file is written");
        auto* waiter = new QObject(this);
        // After a failure the document stays, so that its message can be read.
        connect(&notices, &Notices::failed, waiter, [waiter] { delete waiter; });
        connect(&activities, &Activities::changed, waiter, [this, waiter, proceed] {
            if (activities.isWriting())
                return;
            const std::function<void()> next = proceed;
            delete waiter;
            next();
        });
    };
    addGuard({[this] { return activities.isWriting(); }, await});
}

void Document::leaveRevision(const Counterparts* counterparts) {
    std::erase_if(visits_, [&](const Visit& visit) {
        return visit.revision.expired() || visit.revision.lock() == revisions.current();
    });
    const std::vector<Item> selected = selection.itemsWithCurrentLast();
    if (!std::ranges::is_permutation(selected, selectedOnArrival_)) {
        for (Visit& visit : visits_)
            visit.selected.clear();
    }
    visits_.push_back({revisions.current(), view.settings().folding, selected});

    navigator.leave(counterparts);
    trace.leave();
    misses.leave();
    match.forget();
    pins.forget();
}

// The view goes first and says nothing yet, so that whoever hears of the new graph finds both in step.
void Document::arriveAtRevision(const Counterparts* counterparts) {
    const RevisionPtr& revision = revisions.current();
    const auto earlier =
        std::ranges::find(visits_, revision, [](const Visit& visit) { return visit.revision.lock(); });
    const bool isReturn = earlier != visits_.end();
    view.adopt(counterparts,
               isReturn ? earlier->folding : Folding::initial(*revision->model, revision->outline));
    retouches.arrive(counterparts != nullptr);

    std::vector<Item> selected = isReturn ? earlier->selected : std::vector<Item>();
    if (selected.empty() && counterparts != nullptr) {
        std::set<Item> seen{Item()};
        for (const Item& item : std::views::reverse(visits_.back().selected)) {
            if (const Item successor = counterparts->successorOf(item); seen.insert(successor).second)
                selected.push_back(successor);
        }
        std::ranges::reverse(selected);
    }
    graph.reset(revision);
    selection.restore(selected);
    selectedOnArrival_ = selection.itemsWithCurrentLast();

    query.recheck();
    match.run();
    pins.answerTheRest();
    view.announce();
}

} // namespace opscope
