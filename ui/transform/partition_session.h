#pragma once

#include "core/transform/partition.h"
#include "ui/render/highlight.h"
#include "ui/session/model_session.h"

namespace opscope {

/// The rules of a partition as they are being edited, and the parts that they give for the open model.
class PartitionSession : public QObject {
    Q_OBJECT

public:
    struct Plan {
        Assignment assignment;
        Partition partition;
        std::shared_ptr<const Highlight> colours;
    };

    PartitionSession(const ModelSession& model, JobRunner& jobs);

    const PartFile& rules() const { return rules_; }
    /// Whether they are other than those that a new window has.
    bool hasRules() const { return rules_ != blank_; }
    /// Whether they are other than those, or than what was last read from a file or written to one.
    bool isModified() const { return hasRules() && rules_ != stored_; }
    void noteStored();
    /// Null while it is being worked out, and where the rules have a fault.
    std::shared_ptr<const Plan> plan() const;
    const QString& fault() const { return fault_; }

    /// Nothing is worked out unless someone is looking.
    void setActive(bool active);
    void setRules(PartFile rules);
    /// Rules follow a backend that is renamed, and go with one that is removed.
    void setBackends(const std::vector<std::string>& backends);
    /// It takes the place of an earlier rule about the same.
    void addRule(PartFile::Rule rule);

    JobRunner& jobs() { return jobs_; }

signals:
    void rulesChanged();
    void rulesStored();
    void planChanged();

private:
    void run();

    const ModelSession& model_;
    JobRunner& jobs_;
    const PartFile blank_{{"cpu", "npu"}, "cpu", PartFile::Table::Opcode, {}};
    PartFile rules_ = blank_;
    PartFile stored_;
    std::shared_ptr<const Plan> plan_;
    QString fault_;
    bool isActive_ = false;
};

} // namespace opscope
