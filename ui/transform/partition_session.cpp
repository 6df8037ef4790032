#include "ui/transform/partition_session.h"

#include "ui/render/strings.h"
#include "ui/transform/partition_tables.h"

#include <algorithm>

namespace opscope {
namespace {

Result<PartitionSession::Plan> planFor(const ModelPtr& model, const PartFile& rules, const Control& control) {
    return assignBackends(*model, rules, control).and_then([&](const Assignment& assignment) {
        return partition(model, assignment, {}, control).map([&](Partition parts) {
            auto colours = std::make_shared<const Highlight>(highlightOf(parts));
            return PartitionSession::Plan{assignment, std::move(parts), std::move(colours)};
        });
    });
}

} // namespace

PartitionSession::PartitionSession(const ModelSession& model, JobRunner& jobs) : model_(model), jobs_(jobs) {
    connect(&model, &ModelSession::changed, this, &PartitionSession::run);
    connect(&jobs, &JobRunner::busyChanged, this, [this] {
        if (isActive_ && !jobs_.busy() && !plan_ && fault_.isEmpty()) {
            fault_ = "Partitioning was stopped. Change a rule to start it again.";
            emit planChanged();
        }
    });
}

std::shared_ptr<const PartitionSession::Plan> PartitionSession::plan() const {
    // Others may hear of a new model, and ask, before this session has.
    return plan_ && plan_->partition.source == model_.revision()->model ? plan_ : nullptr;
}

void PartitionSession::setActive(bool active) {
    if (std::exchange(isActive_, active) != active)
        run();
}

void PartitionSession::setRules(PartFile rules) {
    rules_ = std::move(rules);
    emit rulesChanged();
    run();
}

void PartitionSession::noteStored() {
    stored_ = rules_;
    emit rulesStored();
}

void PartitionSession::setBackends(const std::vector<std::string>& backends) {
    if (backends == rules_.backends || backends.empty()) {
        emit rulesChanged();
        return;
    }
    const auto find = [](const std::vector<std::string>& names, const std::string& name) {
        return std::ranges::find_if(names,
                                    [&](const std::string& each) { return equalIgnoringCase(each, name); });
    };
    const std::vector<std::string>& before = rules_.backends;
    const auto successor = [&](const std::string& name) {
        if (const auto kept = find(backends, name); kept != backends.end())
            return *kept;
        const auto place = static_cast<std::size_t>(find(before, name) - before.begin());
        return place < backends.size() && find(before, backends[place]) == before.end() ? backends[place]
                                                                                        : std::string();
    };
    PartFile changed = rules_;
    changed.backends = backends;
    changed.defaultBackend = successor(rules_.defaultBackend);
    if (changed.defaultBackend.empty())
        changed.defaultBackend = backends.front();
    for (PartFile::Rule& rule : changed.rules)
        rule.backend = successor(rule.backend);
    std::erase_if(changed.rules, [](const PartFile::Rule& rule) { return rule.backend.empty(); });
    setRules(std::move(changed));
}

void PartitionSession::addRule(PartFile::Rule rule) {
    PartFile changed = rules_;
    if (rule.table == PartFile::Table::Opcode && changed.comply != rule.table)
        rule = {PartFile::Table::Query, "find " + rule.subject, rule.backend, 0};
    std::erase_if(changed.rules, [&](const PartFile::Rule& old) {
        return old.table == rule.table && old.subject == rule.subject;
    });
    changed.rules.push_back(std::move(rule));
    setRules(std::move(changed));
}

void PartitionSession::run() {
    plan_.reset();
    fault_.clear();
    if (isActive_ && model_.revision()) {
        jobs_.start([this, model = model_.revision()->model, rules = rules_](const Job& job) {
            Result<Plan> made = planFor(model, rules, job.control);
            job.post([this, fault = made ? QString() : asSentence(made.error().message),
                      plan = made ? std::make_shared<const Plan>(std::move(*made)) : nullptr] {
                plan_ = plan;
                fault_ = fault;
                emit planChanged();
            });
        });
    } else {
        jobs_.cancel();
    }
    emit planChanged();
}

} // namespace opscope
