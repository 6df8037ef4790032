#pragma once

#include "core/match/census.h"
#include "ui/document/revisions.h"
#include "ui/workspace/library.h"

namespace opscope {

/// How often each of the library's patterns occurs in one document's model.
class LibraryCounts : public QObject {
    Q_OBJECT

public:
    LibraryCounts(const Library& library, const Revisions& revisions);

    /// By the pattern's place in the library; null until it is counted.
    const Result<Tally>* of(std::size_t place) const {
        return place < tallies_.size() ? &tallies_[place] : nullptr;
    }
    /// Counts only while someone looks, so that it never competes with a first picture.
    void setWanted(bool wanted);

    JobRunner& jobs() { return jobs_; }

signals:
    /// The library or the model is another, and nothing is counted yet.
    void forgotten();
    void counted(std::size_t place);

private:
    void countTheRest();

    const Library& library_;
    const Revisions& revisions_;
    std::vector<Result<Tally>> tallies_;
    bool isWanted_ = false;
    JobRunner jobs_;
};

} // namespace opscope
