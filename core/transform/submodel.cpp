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

} // namespace

SubmodelMaker::SubmodelMaker(const ModelPtr& model, StatedTypes stated)
    : cutter_(model), stated_(std::move(stated)) {
    StatedTypes pending = stated_;
    for (auto value = model->values.begin(); value != model->values.end() && !pending.empty(); ++value) {
        if (const auto entry = pending.extract(value->name);
            entry && types_.typeOf(value->id).dtype().empty())
            types_.state(definitionOf(*model, value->id), entry.mapped().dtype());
    }
}

Result<Submodel> SubmodelMaker::make(const CutRequest& request) {
    Result<Blueprint> blueprint = cutter_.cut(request);
    if (!blueprint)
        return errorOf(blueprint);
    Submodel submodel{std::move(*blueprint)};
    for (const auto& step : submodel.blueprint.plans[mainGraphId].steps)
        submodel.nodes.push_back(std::get<NodeId>(step));
    Boundary& boundary = *submodel.blueprint.boundary;
    for (const auto& [values, ports] :
         {std::pair(&boundary.inputs, &submodel.inputs), std::pair(&boundary.outputs, &submodel.outputs)}) {
        for (TypedValue& typed : *values) {
            Result<Port> port = portOf(submodel.blueprint, typed);
            if (!port)
                return errorOf(port);
            ports->push_back(std::move(*port));
        }
    }
    for (std::string& name : makeNodeNamesUnique(submodel.blueprint))
        repeatedNodeNames_.insert(std::move(name));
    noteLifting(submodel.blueprint, notes_);
    return submodel;
}

Result<Port> SubmodelMaker::portOf(const Blueprint& blueprint, TypedValue& typed) {
    Port port{typed.value, blueprint.nameOf(typed.value), types_.typeOf(typed.value)};
    portNames_.insert(port.name);
    if (const auto stated = stated_.find(port.name); stated != stated_.end()) {
        const ValueType& type = stated->second;
        if (!port.type.dtype().empty() && port.type.dtype() != type.dtype())
            return failure(fmt::format("the type of '{}' is {}, not {}", printable(port.name),
                                       port.type.dtype(), type.dtype()));
        port.type = {type.element, type.shape ? type.shape : port.type.shape, type.container};
    } else if (port.type.dtype().empty()) {
        port.type.element = assumed_[port.name] = types_.guessFor(typed.value);
        port.isAssumed = true;
    } else if ((*blueprint.source)[typed.value].typeSource == TypeSource::InferredWithOlderSchema) {
        fromOlderSchemas_.insert(port.name);
    }
    if (!port.type.shape && port.type.container.empty())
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
    std::map<ElementType, std::vector<std::string>> byAssumption;
    for (const auto& [name, element] : assumed_)
        byAssumption[element].push_back(name);
    for (const auto& [element, names] : byAssumption)
        warnings.push_back(fmt::format("the type of {} cannot be inferred, and is assumed to be {}",
                                       quotedList(names), elementTypeName(element)));
    if (!unranked_.empty())
        warnings.push_back(
            fmt::format("the rank of {} is unknown, so no shape is written; ONNX Runtime accepts "
                        "that, though ONNX's checker does not",
                        quotedList(listed(unranked_))));
    if (!fromOlderSchemas_.empty())
        warnings.push_back(fmt::format("the shape of {} comes from schemas older than the model's opset",
                                       quotedList(listed(fromOlderSchemas_))));
    if (!repeatedNodeNames_.empty())
        warnings.push_back(repeatedNamesNotice(listed(repeatedNodeNames_)));
    return warnings;
}

} // namespace opscope
