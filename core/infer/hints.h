#pragma once

#include "core/infer/input_sizes.h"

namespace opscope {

/// The types that a file stores for inner values and outputs, and those that the user states for them.
class Hints {
public:
    Hints(const Model& model, const Inference& inference, const InputSizes& inputs, Ledger& ledger);

    /// A stated type replaces what was inferred. A stored one fills its gaps, or is noted as a fault if it
    /// contradicts it.
    void apply(const Value& value, Fact& inferred);
    void hideElementsIfOpaque(ValueId value, Fact& fact) const;
    bool declaresVector(ValueId value) const;

private:
    Fact storedFact(const ValueType& stored);
    /// What is wrong with it, if anything.
    std::optional<ShapeFault::Kind> judge(const Value& value, const Fact& stored, const Fact& inferred);
    void fillGaps(const Fact& stored, Fact& inferred) const;
    void applyStatement(const Value& value, const Fact& stated, Fact& inferred);

    const Model& model_;
    const Given& given_;
    const InputSizes& inputs_;
    Ledger& ledger_;
    /// By value index.
    std::vector<const ValueType*> stored_;
    std::map<std::string, Size, std::less<>> names_;
    /// Stored sizes that have turned out to be left over from other inputs. They fill no gap.
    std::set<std::int64_t> staleSizes_;
};

} // namespace opscope
