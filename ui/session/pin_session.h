#pragma once

#include "ui/render/ink.h"
#include "ui/session/match_session.h"

namespace opscope {

/// A query that stays lit while others are edited.
struct Pin {
    QString title;
    QString text;
    Query query;
    std::size_t palettePlace = 0;
    /// Null until it is known for the open model, and if the query fails there.
    std::shared_ptr<const Answer> answer;
};

/// The pinned queries. They are answered again for each model that opens.
class PinSession : public QObject {
    Q_OBJECT

public:
    PinSession(const ModelSession& model, const QuerySession& query);

    const std::vector<Pin>& all() const { return pins_; }
    /// Whether it asks what the editor's query asks.
    bool isBeingEdited(const Pin& pin) const;
    /// There is a whole query that is not pinned yet, and a colour left for it.
    bool canPin() const;
    void pinQuery();
    void remove(std::size_t place);

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    void answerTheRest();

    const ModelSession& model_;
    const QuerySession& query_;
    std::vector<Pin> pins_;
    JobRunner jobs_;
};

} // namespace opscope
