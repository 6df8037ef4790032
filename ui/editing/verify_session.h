#pragma once

#include "core/run/verification.h"
#include "ui/document/document.h"

namespace opscope {

/// Runs a document's model as its file has it and as it is edited.
class VerifySession : public QObject {
    Q_OBJECT

public:
    explicit VerifySession(Document& document);

    void verify();
    /// Of the current revision; nothing until it has been verified.
    const std::optional<Result<Verification>>& outcome() const { return outcome_; }

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();
    /// The two models are being compared, and their values part somewhere.
    void diverged();

private:
    Document& document_;
    std::optional<Result<Verification>> outcome_;
    JobRunner jobs_;
};

} // namespace opscope
