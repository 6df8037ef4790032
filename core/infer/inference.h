#pragma once

#include "core/base/control.h"
#include "core/rules/ledger.h"

namespace opscope {

/// Sizes for the free dimensions of a model's inputs, each by its symbol, its name in the file, or as
/// "input[axis]".
using DimensionSizes = std::map<std::string, std::int64_t>;

/// Types by the names of values. One without a shape keeps the shape that is known.
using StatedTypes = std::map<std::string, ValueType>;

/// What inference is told beyond the file.
struct Given {
    DimensionSizes sizes;
    /// In place of the declared types of the main graph's inputs.
    StatedTypes inputs;
    /// Whether names in these two that the model lacks are ignored.
    bool isLenient = false;

    /// The rest serves cuts and rules. These types are in place of those inferred.
    std::map<ValueId, ValueType> values;
    /// Their elements may be any.
    std::set<ValueId> opaque;
    /// The sizes that the file stores for these do not count.
    std::set<ValueId> outdated;
    /// Whether a free size may be 0, as that of an empty cache is.
    bool mayBeEmpty = false;
    /// The values of these functions get their types from one call, and not from all.
    std::map<GraphId, NodeId> calls;

    /// Whether the values' types may differ from those in the model as it is stored.
    bool changesTypes() const { return !sizes.empty() || !inputs.empty() || !values.empty(); }
    bool operator==(const Given&) const = default;
};

/// One axis of one value.
using ValueAxis = std::pair<ValueId, std::size_t>;

/// What inference was told and has found, beside each Value::type.
struct Inference {
    Given given;
    /// The model with nothing given, if this is another.
    ModelPtr asStored;
    /// The types that the file declares.
    std::map<ValueId, ValueType> declared;
    /// Unnamed axes of inputs that are taken to have the size of another.
    std::map<ValueAxis, ValueAxis> sameAxes;

    /// The symbols of the inputs that have no size yet.
    std::vector<std::string> freeSizes;
    /// Those that the types of the main graph's values use.
    std::vector<Symbol> symbols;
    /// Sentences. Each stated shape is true of any run that succeeds, with each input's symbol at least 1, if
    /// these hold.
    std::vector<std::string> assumptions;
    std::vector<ShapeFault> faults;
};

/// Replaces the stored types of a model that was just built by inferred ones, and adds warnings where that
/// fails. Inside a function, a type is what holds for all calls.
Result<void> inferShapes(Model& model, const Control& control);

/// The model that `model` is a copy of, or else itself.
ModelPtr modelAsStored(const ModelPtr& model);

/// A copy of the model, with the same ids, whose types follow from what is `given`. A name in it that the
/// model lacks is an error.
Result<ModelPtr> modelGiven(const ModelPtr& model, const Given& given, const Control& control = {});

/// The same of a model as it is stored, which is not copied if `given` changes no type.
Result<ModelPtr> modelAtSizes(const ModelPtr& stored, const Given& given, const Control& control = {});

/// The model with the shapes that hold whatever elements its constants that may change have; see mayChange().
Result<ModelPtr> modelWithAnyVariables(const ModelPtr& model, bool inputsAreFrozen,
                                       const Control& control = {});

} // namespace opscope
