#pragma once

#include "core/transform/type_finder.h"

namespace opscope {

/// Types that the user states, by tensor name. One without a shape keeps the shape that is known.
using StatedTypes = std::map<std::string, ValueType>;

/// An input or output of a submodel.
struct Port {
    ValueId value;
    std::string name;
    ValueType type;
    /// Its element type could not be found out, and is the likeliest one.
    bool isAssumed = false;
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

/// Cuts submodels, gives their boundaries types, and gathers what the user should know about them all.
class SubmodelMaker {
public:
    SubmodelMaker(const ModelPtr& model, StatedTypes stated);

    Result<Submodel> make(const CutRequest& request);

    /// An error if a stated type is for no input or output of any submodel.
    Result<std::vector<std::string>> warnings() const;

private:
    Result<Port> portOf(const Blueprint& blueprint, TypedValue& typed);

    Cutter cutter_;
    TypeFinder types_{cutter_};
    StatedTypes stated_;
    std::set<std::string> portNames_;
    std::map<std::string, ElementType> assumed_;
    std::set<std::string> unranked_;
    std::set<std::string> fromOlderSchemas_;
    std::set<std::string> repeatedNodeNames_;
    std::vector<std::string> notes_;
};

} // namespace opscope
