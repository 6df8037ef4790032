#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/measure/costs.h"

namespace opscope {

class Analyses;
struct Diagnosis;
struct ItemCosts;

using AnalysesPtr = std::shared_ptr<const Analyses>;

/// A model, sizes for its free dimensions, and what has been worked out about it at those sizes.
///
/// Each analysis is made when it is first asked for, on the thread that asks, and is then kept. Threads that
/// ask at once make it once, and cancelling one of them leaves the others alone. The `IfReady` functions
/// never wait: they give null until the analysis is there.
class Analyses {
public:
    static AnalysesPtr of(ModelPtr model, DimensionSizes sizes = {});
    /// For a model that the caller keeps alive.
    static AnalysesPtr borrowing(const Model& model);
    ~Analyses();

    /// The same model at other sizes. The two share the analyses that do not depend on sizes.
    AnalysesPtr withSizes(DimensionSizes sizes) const;

    const ModelPtr& model() const { return model_; }
    const DimensionSizes& sizes() const { return sizes_; }

    Result<std::shared_ptr<const Costs>> costs(const Control& control = {}) const;
    const std::shared_ptr<const Costs>& costsIfReady() const;

    /// The costs of each node and the size of each value, as queries read them.
    Result<std::shared_ptr<const ItemCosts>> itemCosts(const Control& control = {}) const;
    const std::shared_ptr<const ItemCosts>& itemCostsIfReady() const;

    /// One without a verdict is returned but not kept, since the checker may answer next time.
    Result<std::shared_ptr<const Diagnosis>> diagnosis(const Control& control = {}) const;
    const std::shared_ptr<const Diagnosis>& diagnosisIfReady() const;

private:
    struct AtAnySizes;
    struct AtTheseSizes;

    Analyses(ModelPtr model, DimensionSizes sizes, std::shared_ptr<AtAnySizes> atAnySizes);

    ModelPtr model_;
    DimensionSizes sizes_;
    std::shared_ptr<AtAnySizes> atAnySizes_;
    std::unique_ptr<AtTheseSizes> atTheseSizes_;
};

} // namespace opscope
