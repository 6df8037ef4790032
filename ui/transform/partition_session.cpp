#include "ui/transform/partition_session.h"

#include "ui/render/strings.h"
#include "ui/transform/partition_tables.h"

#include <algorithm>

namespace opscope {
namespace {

Result<PartitionSession::Plan> planFor(const ModelPtr& model, const PartFile& rules, const StatedTypes& types,
                                       bool isColouredByBackend, const Control& control) {
    WithWarnings<PartitionPlan> made = planPartition(model, rules, {}, control);
    // Other rules may have moved the cuts since a type was stated.
    PartitionPlanOptions options;
    for (const std::string& name :
         made.result ? made.result->partition.untypedPorts() : std::vector<std::string>()) {
        if (types.contains(name))
            options.types.insert(*types.find(name));
    }
    if (!options.types.empty())
        made = planPartition(model, rules, options, control);
    if (!made.result)
        return errorOf(made.result);
    PartitionSession::Plan plan{std::move(*made.result), messagesOf(made.warnings), {}, isColouredByBackend};
    if (plan.folded)
        plan.unfolded = plan.folded->reversed();
    plan.colours = layerOf(plan);
    return plan;
}

} // namespace

PartitionSession::PartitionSession(const Revisions& revisions, ViewSession& view)
    : revisions_(revisions), view_(view) {
    connect(&revisions, &Revisions::aboutToChange, this, [this] {
        plan_.reset();
        types_.clear();
    });
    connect(&revisions, &Revisions::sizesChanged, this, &PartitionSession::run);
    connect(&revisions, &Revisions::changed, this, &PartitionSession::run);
    connect(&jobs_, &JobRunner::busyChanged, this, [this] {
        if (isActive_ && !jobs_.busy() && !plan_ && fault_.isEmpty()) {
            fault_ = "Partitioning was stopped. Change a rule to start it again.";
            view_.show(Priority::Partition, std::nullopt);
            emit planChanged();
        }
    });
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

void PartitionSession::setColouredByBackend(bool isByBackend) {
    isColouredByBackend_ = isByBackend;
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

void PartitionSession::stateTypes(const StatedTypes& types) {
    for (const auto& [name, type] : types)
        types_.insert_or_assign(name, type);
    run();
}

void PartitionSession::run() {
    plan_.reset();
    fault_.clear();
    if (isActive_ && revisions_.current()) {
        jobs_.start([this, model = revisions_.sizedModel(), rules = rules_, types = types_,
                     byBackend = isColouredByBackend_](const Job& job) {
            Result<Plan> made = planFor(model, rules, types, byBackend, job.control);
            job.post([this, fault = made ? QString() : asSentence(made.error().message),
                      plan = made ? std::make_shared<const Plan>(std::move(*made)) : nullptr] {
                plan_ = plan;
                // A type that is at fault has to be asked for again.
                if (!plan)
                    types_.clear();
                fault_ = fault;
                view_.show(Priority::Partition, plan ? std::optional(plan->colours) : std::nullopt);
                emit planChanged();
            });
        });
    } else {
        jobs_.cancel();
        view_.show(Priority::Partition, std::nullopt);
    }
    emit planChanged();
}

} // namespace opscope
