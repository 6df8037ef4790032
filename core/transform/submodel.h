#pragma once

#include "core/infer/inference.h"
#include "core/transform/cutter.h"
#include "core/transform/type_finder.h"

namespace opscope {

/// An input or output of a submodel.
struct Port {
    ValueId value;
    std::string name;
    /// The submodel cannot be saved while this lacks an element type.
    ValueType type;
    /// What it was called before it was given another name; otherwise `name` again.
    std::string ownName;
};

/// Some nodes of a model as a model of their own, ready for saveModel.
struct Submodel {
    Blueprint blueprint;
    /// Those of its main graph, in order, with the Constants that came along.
    std::vector<NodeId> nodes;
    /// Without the weights that can be overridden.
    std::vector<Port> inputs;
    std::vector<Port> outputs;
};

/// The warning for inputs and outputs that are written without a shape.
std::string unrankedNotice(const std::vector<std::string>& names);

/// Cuts submodels, gives their boundaries types, and gathers what the user should know about them all.
class SubmodelMaker {
public:
    SubmodelMaker(const ModelPtr& model, StatedTypes stated);

    /// Lets the types stated for values of the main graph carry through to all submodels, and not only to
    /// those that have these values as ports.
    void stateThroughoutMainGraph();

    Result<Submodel> make(const CutRequest& request);
    /// Forgets the warnings about the submodels so far. Types may still be stated for their ports.
    void startOver();

    /// An error if a stated type is for no input or output of any submodel.
    Result<std::vector<std::string>> warnings() const;

private:
    /// Gives the blueprint a source whose types follow from the stated ones.
    Result<void> inferFor(Blueprint& blueprint);
    Result<void> checkStatements(const Submodel& submodel) const;
    Port portOf(const Blueprint& blueprint, TypedValue& typed);

    Cutter cutter_;
    /// On the source as it is, and as it was last inferred with what is stated.
    TypeFinder unstated_;
    TypeFinder types_;
    StatedTypes stated_;
    Given inAll_;
    std::set<std::string> portNames_;
    std::set<std::string> unranked_;
    std::set<std::string> fromOlderSchemas_;
    std::set<std::string> repeatedNodeNames_;
    std::vector<std::string> notes_;
};

} // namespace opscope
