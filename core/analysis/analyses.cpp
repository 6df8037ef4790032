#include "core/analysis/analyses.h"

#include "core/analysis/item_costs.h"
#include "core/analysis/on_demand.h"
#include "core/check/diagnosis.h"

namespace opscope {

struct Analyses::Results {
    OnDemand<Costs> costs;
    OnDemand<ItemCosts> itemCosts;
    OnDemand<Diagnosis> diagnosis;
};

Analyses::Analyses(ModelPtr model) : model_(std::move(model)), results_(std::make_unique<Results>()) {}

Analyses::~Analyses() = default;

AnalysesPtr Analyses::of(ModelPtr model) {
    return AnalysesPtr(new Analyses(std::move(model)));
}

AnalysesPtr Analyses::borrowing(const Model& model) {
    return of(ModelPtr(&model, [](const Model* /*unowned*/) {}));
}

Result<std::shared_ptr<const Costs>> Analyses::costs(const Control& control) const {
    return results_->costs.get(control, [&] { return costsOf(model_, control); });
}

const std::shared_ptr<const Costs>& Analyses::costsIfReady() const {
    return results_->costs.ifReady();
}

Result<std::shared_ptr<const ItemCosts>> Analyses::itemCosts(const Control& control) const {
    return results_->itemCosts.get(control, [&] {
        return costs(control).map([](const std::shared_ptr<const Costs>& all) { return itemCostsOf(*all); });
    });
}

const std::shared_ptr<const ItemCosts>& Analyses::itemCostsIfReady() const {
    return results_->itemCosts.ifReady();
}

Result<std::shared_ptr<const Diagnosis>> Analyses::diagnosis(const Control& control) const {
    return results_->diagnosis.get(
        control, [&] { return examine(*model_, control); },
        [](const Diagnosis& diagnosis) { return diagnosis.hasVerdict; });
}

const std::shared_ptr<const Diagnosis>& Analyses::diagnosisIfReady() const {
    return results_->diagnosis.ifReady();
}

} // namespace opscope
