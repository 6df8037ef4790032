#pragma once

#include "core/infer/inference.h"
#include "core/rules/fact.h"

namespace opscope {

/// Gives the axes of a model's inputs their symbols, or the sizes that stand in for those.
class InputSizes {
public:
    InputSizes(const Model& model, const Inference& inference, Ledger& ledger);

    /// An error if something is given under a name that the model lacks, or one axis is given two sizes.
    Result<void> checkNames() const;

    /// For the main graph's inputs, and for the values whose types are stated.
    const std::map<ValueId, Fact>& facts() const { return facts_; }
    /// What the name of a stored dimension comes to; unknown unless it is about the inputs.
    Size sizeNamed(std::string_view name) const;
    const std::vector<std::string>& freeSizes() const { return freeSizes_; }
    /// The sizes that the file declares for inputs, and that other types have replaced.
    const std::set<std::int64_t>& replacedSizes() const { return replacedSizes_; }

private:
    void takeStatements();
    void takeAxis(const ValueAxis& axis, const Dimension& before, const Dimension& after);
    void noteConflict(const std::string& name, std::int64_t one, std::int64_t other);
    void addPlainNames(ValueId value, const ValueType& type, bool skipsRenamed);
    Fact factFor(ValueId value, const ValueType& type, bool isStated);
    Size sizeOfNamedAxis(const std::string& name, const ValueAxis& axis);
    Size sizeOfUnnamedAxis(const ValueAxis& axis, bool isStated);
    Size addSymbol(const std::string& wanted, const std::string& nameInFile, const ValueAxis& axis);
    std::optional<Size> givenSize(const std::string& name);
    std::string placeName(const ValueAxis& axis) const;

    const Model& model_;
    const Inference& inference_;
    Ledger& ledger_;
    DimensionSizes sizes_;
    std::map<ValueId, ValueType> stated_;
    /// From the name of a declared axis to the name that is stated in its place.
    std::map<std::string, std::string> renamed_;
    std::string conflict_;
    std::set<std::string> usedNames_;
    std::map<std::string, Size, std::less<>> named_;
    std::map<ValueId, Fact> facts_;
    std::vector<std::string> allSymbols_;
    std::vector<std::string> freeSizes_;
    std::set<std::int64_t> replacedSizes_;
};

} // namespace opscope
