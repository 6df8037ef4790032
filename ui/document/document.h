#pragma once

#include "ui/document/edit_session.h"
#include "ui/document/graph_selection.h"
#include "ui/document/history.h"
#include "ui/document/navigator.h"
#include "ui/document/origin_session.h"
#include "ui/document/retouch_session.h"
#include "ui/document/trace_session.h"
#include "ui/jobs/activities.h"

#include <QPointer>

namespace opscope {

/// All that one tab has open. The members are what every feature may use, and each follows only those that
/// are declared before it. A feature adds its own state and widgets as further parts.
class Document : public QObject {
    Q_OBJECT

public:
    /// Stands between the user and the loss of some work.
    struct Guard {
        std::function<bool()> wouldLoseWork;
        /// Asks the user or waits, and calls `proceed` if the work is then safe or given up.
        std::function<void(const std::function<void()>& proceed)> settle;
    };

    Document(Pins& pinned, std::shared_ptr<LayoutEngine> engine, QObject* parent = nullptr);
    ~Document() override;

    /// Takes over `object`. Parts are deleted in the reverse order of their coming, and before the members.
    template <typename Part>
    Part& add(Part* object) {
        parts_.emplace_back(object);
        return *object;
    }
    template <typename Part>
    std::vector<Part*> parts() const {
        std::vector<Part*> found;
        for (const QPointer<QObject>& part : parts_) {
            if (auto* wanted = dynamic_cast<Part*>(part.data()))
                found.push_back(wanted);
        }
        return found;
    }
    /// The first of that type, which a feature must have added.
    template <typename Part>
    Part& part() const {
        return *parts<Part>().at(0);
    }

    void addGuard(Guard guard) { guards_.push_back(std::move(guard)); }
    const std::vector<Guard>& guards() const { return guards_; }

    Notices notices;
    Activities activities;
    /// One history for the edits of the query, the model and the retouches.
    QUndoStack undo;
    Revisions revisions;
    QuerySession query{revisions, undo};
    MatchSession match{revisions, query};
    EditSession editor{revisions, query, match, notices};
    PinAnswers pins;
    ViewSession view;
    RetouchSession retouches{revisions, view, undo, notices};
    Navigator navigator{view};
    MissSession misses{revisions, query, match, view};
    TraceSession trace{revisions, query, match, misses, view};
    GraphModel graph;
    GraphSelection selection{graph};
    History history{view, navigator, selection};
    OriginSession origin{revisions, view, selection};
    /// The model that this one is compared with, while that is shown beside it. It has no tab.
    QPointer<Document> beside;

signals:
    /// Something has changed that commands or titles may depend on. Features emit it too.
    void changed();

private:
    /// How a revision was last seen, for when an undo returns to it.
    struct Visit {
        std::weak_ptr<const Revision> revision;
        Folding folding;
        /// Forgotten once the user selects something else.
        std::vector<Item> selected;
    };

    void followOutline();
    void watchJobs();
    void guardWrites();
    void leaveRevision(const Counterparts* counterparts);
    void arriveAtRevision(const Counterparts* counterparts);

    std::vector<QPointer<QObject>> parts_;
    std::vector<Guard> guards_;
    std::vector<Visit> visits_;
    std::vector<Item> selectedOnArrival_;
};

} // namespace opscope
