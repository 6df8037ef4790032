#pragma once

#include "core/operations/plan_partition.h"
#include "ui/document/view_session.h"

namespace opscope {

/// The rules of a partition as they are being edited, and the parts that they give. While it is active, the
/// graph is coloured by part or by backend.
class PartitionSession : public QObject {
    Q_OBJECT

public:
    struct Plan : PartitionPlan {
        std::vector<std::string> warnings;
        /// From the partition's source to the model on show, if the shapes are folded first.
        std::optional<Correspondence> unfolded;
        bool isColouredByBackend = false;
        Layer colours;
    };

    PartitionSession(const Revisions& revisions, ViewSession& view);

    const PartFile& rules() const { return rules_; }
    /// Whether they are other than those that a new tab has.
    bool hasRules() const { return rules_ != blank_; }
    /// Whether they are other than those, or than what was last read from a file or written to one.
    bool isModified() const { return hasRules() && rules_ != stored_; }
    void noteStored();
    /// Null while it is being worked out, and where the rules have a fault.
    const std::shared_ptr<const Plan>& plan() const { return plan_; }
    const QString& fault() const { return fault_; }

    /// Nothing is worked out unless someone is looking.
    void setActive(bool active);
    void setRules(PartFile rules);
    void setColouredByBackend(bool isByBackend);
    /// Rules follow a backend that is renamed, and go with one that is removed.
    void setBackends(const std::vector<std::string>& backends);
    /// It takes the place of an earlier rule about the same.
    void addRule(PartFile::Rule rule);

    /// For tensors that cross and whose types cannot be inferred. They last as long as the revision.
    void stateTypes(const StatedTypes& types);

    JobRunner& jobs() { return jobs_; }

signals:
    void rulesChanged();
    void rulesStored();
    void planChanged();

private:
    void run();

    const Revisions& revisions_;
    ViewSession& view_;
    JobRunner jobs_;
    const PartFile blank_{{"cpu", "npu"}, "cpu", PartFile::Table::Opcode, {}};
    PartFile rules_ = blank_;
    PartFile stored_;
    StatedTypes types_;
    std::shared_ptr<const Plan> plan_;
    QString fault_;
    bool isActive_ = false;
    bool isColouredByBackend_ = false;
};

} // namespace opscope
