#include "core/analysis/analyses.h"

#include "core/analysis/item_costs.h"
#include "core/analysis/on_demand.h"
#include "core/check/diagnosis.h"

namespace opscope {

struct Analyses::AtAnySizes {
    OnDemand<Diagnosis> diagnosis;
};

struct Analyses::AtTheseSizes {
    OnDemand<Costs> costs;
    OnDemand<ItemCosts> itemCosts;
};

Analyses::Analyses(ModelPtr model, DimensionSizes sizes, std::shared_ptr<AtAnySizes> atAnySizes)
    : model_(std::move(model)),
      sizes_(std::move(sizes)),
      atAnySizes_(std::move(atAnySizes)),
      atTheseSizes_(std::make_unique<AtTheseSizes>()) {}

Analyses::~Analyses() = default;

AnalysesPtr Analyses::of(ModelPtr model, DimensionSizes sizes) {
    return AnalysesPtr(new Analyses(std::move(model), std::move(sizes), std::make_shared<AtAnySizes>()));
}

AnalysesPtr Analyses::borrowing(const Model& model) {
    return of(ModelPtr(&model, [](const Model* /*unowned*/) {}));
}

AnalysesPtr Analyses::withSizes(DimensionSizes sizes) const {
    return AnalysesPtr(new Analyses(model_, std::move(sizes), atAnySizes_));
}

Result<std::shared_ptr<const Costs>> Analyses::costs(const Control& control) const {
    return atTheseSizes_->costs.get(control, [&] { return costsOf(model_, sizes_, control); });
}

const std::shared_ptr<const Costs>& Analyses::costsIfReady() const {
    return atTheseSizes_->costs.ifReady();
}

Result<std::shared_ptr<const ItemCosts>> Analyses::itemCosts(const Control& control) const {
    return atTheseSizes_->itemCosts.get(control, [&] {
        return costs(control).map([](const std::shared_ptr<const Costs>& all) { return itemCostsOf(*all); });
    });
}

const std::shared_ptr<const ItemCosts>& Analyses::itemCostsIfReady() const {
    return atTheseSizes_->itemCosts.ifReady();
}

Result<std::shared_ptr<const Diagnosis>> Analyses::diagnosis(const Control& control) const {
    return atAnySizes_->diagnosis.get(
        control, [&] { return examine(*model_, control); },
        [](const Diagnosis& diagnosis) { return diagnosis.hasVerdict; });
}

const std::shared_ptr<const Diagnosis>& Analyses::diagnosisIfReady() const {
    return atAnySizes_->diagnosis.ifReady();
}

} // namespace opscope
