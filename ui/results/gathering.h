#pragma once

#include "core/report/alike.h"
#include "ui/document/document.h"

namespace opscope {

/// An answer's matches or paths, by structure.
struct Gathered {
    /// Of a walk.
    ListedPaths listed;
    /// None if they were not compared.
    AlikeGroups groups;
};

/// Gathers each answer in the background.
class Gathering : public QObject {
    Q_OBJECT

public:
    explicit Gathering(Document& document);

    /// Null until it is done for the current answer.
    const std::shared_ptr<const Gathered>& gathered() const { return gathered_; }

signals:
    void finished();

private:
    void start();
    void finish(std::shared_ptr<const Gathered> gathered);

    const MatchSession& match_;
    std::shared_ptr<const Gathered> gathered_;
    JobRunner jobs_;
};

} // namespace opscope
