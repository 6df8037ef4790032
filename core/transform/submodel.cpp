#include "core/transform/submodel.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/transform/names.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

std::vector<std::string> listed(const std::set<std::string>& names) {
    return {names.begin(), names.end()};
}

bool freesOrChanges(const ValueType& known, const ValueType& stated) {
    const auto keeps = [](const Dimension& before, const Dimension& after) {
        return before.size < 0 || before.size == after.size;
    };
    return known.shape && stated.shape && !std::ranges::equal(*known.shape, *stated.shape, keeps);
}

void noteLifting(const Blueprint& blueprint, std::vector<std::string>& notes) {
    const Model& model = *blueprint.source;
    std::map<GraphId, std::size_t> callCounts;
    for (const Node& node : blueprint.boundary->calls.empty() ? std::span<const Node>() : model.nodes)
        ++callCounts[node.op->function];
    for (const auto& call : blueprint.boundary->calls) {
        if (const std::size_t calls = callCounts[call.first]; calls > 1)
            notes.push_back(fmt::format(
                "the function '{}' has {}; types, weights and attributes are those of {}",
                printable(model[call.first].name), counted(calls, "call"), model.mention(call.second)));
    }
    std::vector<std::string> renamed;
    for (const auto& entry : blueprint.valueNames)
        renamed.push_back(entry.second);
    if (!renamed.empty())
        notes.push_back("tensors of different graphs had one name, so some are now " + quotedList(renamed));
}

/// A number that is stated in place of a symbol of the model's inputs is that symbol's size everywhere.
void takeSizes(const Model& model, const ValueType& known, const ValueType& stated, DimensionSizes& sizes) {
    if (!known.shape || !stated.shape || known.shape->size() != stated.shape->size())
        return;
    for (std::size_t axis = 0; axis < known.shape->size(); ++axis) {
        const std::string& symbol = (*known.shape)[axis].symbol;
        if ((*stated.shape)[axis].size >= 0 && std::ranges::count(model.inference->freeSizes, symbol) > 0)
            sizes.try_emplace(symbol, (*stated.shape)[axis].size);
    }
}

} // namespace

std::string unrankedNotice(const std::vector<std::string>& names) {
    return fmt::format("the rank of {} is unknown, so no shape is written; ONNX Runtime accepts that, though "
                       "ONNX's checker does not",
                       quotedList(names));
}

SubmodelMaker::SubmodelMaker(const ModelPtr& model, StatedTypes stated)
    : cutter_(model),
      unstated_(model),
      types_(model),
      stated_(std::move(stated)),
      inAll_(model->inference->given) {}

void SubmodelMaker::stateThroughoutMainGraph() {
    for (const Value& value : cutter_.model()->values) {
        if (const auto stated = stated_.find(value.name);
            stated != stated_.end() && value.graph == mainGraphId && !value.tensor) {
            inAll_.values.emplace(value.id, stated->second);
            takeSizes(*cutter_.model(), value.type, stated->second, inAll_.sizes);
        }
    }
}

Result<void> SubmodelMaker::inferFor(Blueprint& blueprint) {
    const Model& model = *cutter_.model();
    const Boundary& boundary = *blueprint.boundary;
    Given given = inAll_;
    given.calls = boundary.calls;
    bool replacesSizes = false;
    for (const std::vector<TypedValue>* ports : {&boundary.inputs, &boundary.outputs}) {
        for (const TypedValue& port : *ports) {
            const auto stated = stated_.find(blueprint.nameOf(port.value));
            if (stated == stated_.end())
                continue;
            const ValueType known = unstated_.typeOf(port.value);
            if (!known.dtype().empty() && known.dtype() != stated->second.dtype())
                return failure(fmt::format("the type of '{}' is {}, not {}", printable(stated->first),
                                           known.dtype(), stated->second.dtype()));
            given.values.emplace(definitionOf(model, port.value), stated->second);
            takeSizes(model, known, stated->second, given.sizes);
            replacesSizes =
                replacesSizes || (ports == &boundary.inputs && freesOrChanges(known, stated->second));
        }
    }
    // An input that holds a shape no longer holds the one that the source computes.
    for (const TypedValue& input : replacesSizes ? std::span(boundary.inputs) : std::span<const TypedValue>())
        given.opaque.insert(definitionOf(model, input.value));
    if (given != types_.model()->inference->given) {
        const Result<ModelPtr> typed = modelGiven(cutter_.model(), given);
        if (!typed)
            return errorOf(typed);
        types_ = TypeFinder(*typed);
    }
    blueprint.source = types_.model();
    return {};
}

Result<void> SubmodelMaker::checkStatements(const Submodel& submodel) const {
    const Model& model = *types_.model();
    if (model.inference->faults.empty() || !model.inference->given.changesTypes())
        return {};
    const std::set<NodeId> nodes(submodel.nodes.begin(), submodel.nodes.end());
    const std::set<GraphId> below = allGraphsBelow(model, submodel.nodes);
    const auto isMisfit = [](const ShapeFault& fault) {
        return fault.kind == ShapeFault::Kind::Misfit || fault.kind == ShapeFault::Kind::IdleMisfit;
    };
    std::set<NodeId> misfitsAsStored;
    for (const ShapeFault& fault : modelAsStored(types_.model())->inference->faults) {
        if (isMisfit(fault))
            misfitsAsStored.insert(fault.node);
    }
    for (const ShapeFault& fault : model.inference->faults) {
        if (fault.kind == ShapeFault::Kind::WrongStatement && nodes.contains(fault.node))
            return failure(fault.message);
        if (!isMisfit(fault))
            continue;
        const bool breaksInnerNode =
            below.contains(model[fault.node].graph) && !misfitsAsStored.contains(fault.node);
        if (!nodes.contains(fault.node) && !breaksInnerNode)
            continue;
        return failure(fmt::format("with the given types and sizes, {} cannot work: {}{}",
                                   model.mention(fault.node), fault.message,
                                   fault.kind == ShapeFault::Kind::IdleMisfit
                                       ? "; it would not run, but runtimes check it when they load the model"
                                       : ""));
    }
    return {};
}

Result<Submodel> SubmodelMaker::make(const CutRequest& request) {
    Result<Blueprint> blueprint = cutter_.cut(request);
    if (!blueprint)
        return errorOf(blueprint);
    if (const Result<void> inferred = inferFor(*blueprint); !inferred)
        return errorOf(inferred);
    Submodel submodel{std::move(*blueprint)};
    for (const auto& step : submodel.blueprint.plans[mainGraphId].steps)
        submodel.nodes.push_back(std::get<NodeId>(step));
    Boundary& boundary = *submodel.blueprint.boundary;
    for (const auto& [values, ports] :
         {std::pair(&boundary.inputs, &submodel.inputs), std::pair(&boundary.outputs, &submodel.outputs)}) {
        for (TypedValue& typed : *values)
            ports->push_back(portOf(submodel.blueprint, typed));
    }
    if (const Result<void> fits = checkStatements(submodel); !fits)
        return errorOf(fits);
    for (std::string& name : makeNodeNamesUnique(submodel.blueprint))
        repeatedNodeNames_.insert(std::move(name));
    noteLifting(submodel.blueprint, notes_);
    return submodel;
}

void SubmodelMaker::startOver() {
    unranked_.clear();
    fromOlderSchemas_.clear();
    repeatedNodeNames_.clear();
    notes_.clear();
}

Port SubmodelMaker::portOf(const Blueprint& blueprint, TypedValue& typed) {
    Port port{typed.value, blueprint.nameOf(typed.value), types_.typeOf(typed.value),
              blueprint.nameOf(typed.value)};
    portNames_.insert(port.name);
    for (Dimension& dimension : port.type.shape ? std::span(*port.type.shape) : std::span<Dimension>())
        dimension = dimension.isUnnamed ? Dimension() : dimension;
    if ((*blueprint.source)[typed.value].typeSource == TypeSource::InferredWithOlderSchema &&
        !stated_.contains(port.name))
        fromOlderSchemas_.insert(port.name);
    if (!port.type.shape && port.type.element != ElementType::Unknown)
        unranked_.insert(port.name);
    typed.type = port.type;
    return port;
}

Result<std::vector<std::string>> SubmodelMaker::warnings() const {
    for (const auto& entry : stated_) {
        if (!portNames_.contains(entry.first))
            return failure(
                fmt::format("a type is given for '{}', which is no input or output here; the nearest "
                            "name is '{}'",
                            printable(entry.first), printable(nearestName(entry.first, listed(portNames_)))));
    }
    std::vector<std::string> warnings = notes_;
    if (!unranked_.empty())
        warnings.push_back(unrankedNotice(listed(unranked_)));
    if (!fromOlderSchemas_.empty())
        warnings.push_back(fmt::format("the shape of {} comes from schemas older than the model's opset",
                                       quotedList(listed(fromOlderSchemas_))));
    if (!repeatedNodeNames_.empty())
        warnings.push_back(repeatedNamesNotice(listed(repeatedNodeNames_)));
    return warnings;
}

} // namespace opscope
