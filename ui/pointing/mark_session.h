#pragma once

#include "core/suggest/proposals.h"
#include "ui/document/document.h"

#include <QTimer>

namespace opscope {

class ChoiceStrip;

/// The places that the user has marked as wanted or unwanted, and the changes to the query that fit them.
class MarkSession : public QObject {
    Q_OBJECT

public:
    explicit MarkSession(Document& document);

    const std::vector<Mark>& marks() const { return marks_; }
    /// Nothing while they are looked for.
    const std::optional<Result<Proposals>>& proposals() const { return proposals_; }

    /// If all of them have that mark already, it takes the marks away.
    void toggle(const std::vector<Mark>& marks);
    void clear();
    QWidget* makeStrip();

signals:
    void changed();

private:
    void followQuery();
    void outdate();
    void propose();
    void showMarks();
    void preview(std::optional<std::size_t> place);
    void showIn(ChoiceStrip& strip) const;

    Document& document_;
    std::vector<Mark> marks_;
    /// That of the query whose matches or paths are marked.
    std::optional<QueryKind> kind_;
    std::optional<Result<Proposals>> proposals_;
    /// After an edit the search waits until typing rests, so that it never holds up an answer.
    QTimer rest_;
    JobRunner jobs_;
};

} // namespace opscope
