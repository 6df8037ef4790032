#include "core/transform/extract.h"

#include "core/base/text.h"
#include "core/graph/fresh_names.h"
#include "core/graph/nesting.h"
#include "core/graph/shape_arithmetic.h"
#include "core/onnx/signatures.h"

#include <fmt/format.h>

#include <ranges>

namespace opscope {
namespace {

Result<void> requirePorts(const Submodel& cut, const ExtractOptions& options) {
    std::vector<std::string> ports;
    for (const std::vector<Port>* list : {&cut.inputs, &cut.outputs})
        std::ranges::transform(*list, std::back_inserter(ports), &Port::name);
    std::vector<std::string> named;
    std::ranges::copy(std::views::keys(options.names), std::back_inserter(named));
    std::ranges::copy(std::views::keys(options.casts), std::back_inserter(named));
    for (const std::string& name : named) {
        if (std::ranges::count(ports, name) == 0)
            return failure(fmt::format("'{}' is no input or output here; the nearest name is '{}'",
                                       printable(name), printable(nearestName(name, ports))));
    }
    return {};
}

/// The names of all that the cut defines, in its bodies too.
std::multiset<std::string> namesIn(const Submodel& cut) {
    const Blueprint& blueprint = cut.blueprint;
    const Model& model = *blueprint.source;
    std::vector<ValueId> values = blueprint.boundary->weights;
    std::ranges::transform(cut.inputs, std::back_inserter(values), &Port::value);
    for (const NodeId id : cut.nodes)
        std::ranges::copy(model[id].outputs, std::back_inserter(values));
    const std::set<GraphId> below = allGraphsBelow(model, cut.nodes);
    for (const Value& value : below.empty() ? std::span<const Value>() : model.values) {
        if (!value.outer && below.contains(value.graph) &&
            !below.contains(outermostGraph(model, value.graph)))
            values.push_back(value.id);
    }
    std::multiset<std::string> names;
    for (const ValueId value : values)
        names.insert(value ? blueprint.nameOf(value) : "");
    return names;
}

Result<void> renamePorts(Submodel& cut, const std::map<std::string, std::string>& names) {
    std::vector<Port*> renamed;
    for (std::vector<Port>* ports : {&cut.inputs, &cut.outputs}) {
        for (Port& port : *ports) {
            if (const auto name = names.find(port.ownName); name != names.end()) {
                port.name = cut.blueprint.valueNames[port.value] = name->second;
                renamed.push_back(&port);
            }
        }
    }
    const std::multiset<std::string> all = renamed.empty() ? std::multiset<std::string>() : namesIn(cut);
    for (const Port* port : renamed) {
        if (port->name.empty() || all.count(port->name) > 1)
            return failure(fmt::format(
                "'{}' cannot be called '{}': {}", printable(port->ownName), printable(port->name),
                port->name.empty() ? "a name cannot be empty" : "another value of the cut has that name"));
    }
    return {};
}

Result<void> castPort(Blueprint& blueprint, Port& port, TypedValue& typed, ElementType wanted,
                      FreshNames& names, bool isInput) {
    const ElementType own = port.type.element;
    const std::int64_t opset = opsetIn(*blueprint.source, mainGraphId, "").value_or(0);
    // Before opset 6, Cast names its type in words.
    const std::optional<Signature> cast = opset >= 6 ? signatureOf("", "Cast", opset) : std::nullopt;
    if (!cast || !port.type.container.empty() || !cast->inputs.front().allows(elementTypeName(own)) ||
        !cast->inputs.front().allows(elementTypeName(wanted)))
        return failure(fmt::format(
            "at opset {} no Cast turns '{}' from {} into {}", opset, printable(port.name),
            port.type.dtype().empty() ? "an unknown type" : port.type.dtype(), elementTypeName(wanted)));
    blueprint.boundary->outerNames[port.value] = port.name;
    blueprint.valueNames[port.value] = names.take(fmt::format("{}_{}", port.name, elementTypeName(own)));
    const NewAttribute to{"to", static_cast<std::int64_t>(isInput ? own : wanted)};
    auto& steps = blueprint.plans[mainGraphId].steps;
    if (isInput)
        steps.emplace(steps.begin(), NewNode{"", "Cast", "", {port.name}, {port.value}, {to}});
    else
        steps.emplace_back(NewNode{"", "Cast", "", {port.value}, {port.name}, {to}});
    port.type.element = typed.type.element = wanted;
    return {};
}

Result<void> castPorts(Submodel& cut, const std::map<std::string, ElementType>& casts) {
    FreshNames names;
    for (const std::string& name : casts.empty() ? std::multiset<std::string>() : namesIn(cut))
        names.reserve(name);
    Boundary& boundary = *cut.blueprint.boundary;
    for (const auto& [ports, typed] :
         {std::pair(&cut.inputs, &boundary.inputs), std::pair(&cut.outputs, &boundary.outputs)}) {
        for (std::size_t place = 0; place < ports->size(); ++place) {
            Port& port = (*ports)[place];
            const auto wanted = casts.find(port.ownName);
            if (wanted == casts.end() || wanted->second == port.type.element)
                continue;
            if (const Result<void> cast = castPort(cut.blueprint, port, (*typed)[place], wanted->second,
                                                   names, ports == &cut.inputs);
                !cast)
                return cast;
        }
    }
    return {};
}

} // namespace

Result<Extraction> extract(const ModelPtr& model, std::span<const NodeId> nodes,
                           const ExtractOptions& options) {
    if (nodes.empty())
        return failure("there are no nodes to extract");
    SubmodelMaker maker(model, options.types);
    CutRequest request{.nodes = {nodes.begin(), nodes.end()},
                       .fillsGaps = options.fillsGaps,
                       .backToInputs = options.backToInputs};
    Result<Submodel> submodel = maker.make(request);
    if (!submodel)
        return errorOf(submodel);
    if (submodel->outputs.empty())
        return failure("these nodes have no outputs, so they make no model");
    if (const Result<void> named = requirePorts(*submodel, options); !named)
        return errorOf(named);

    std::vector<Port> dropped;
    std::ranges::copy_if(submodel->outputs, std::back_inserter(dropped),
                         [&](const Port& port) { return options.droppedOutputs.contains(port.name); });
    if (dropped.size() == submodel->outputs.size())
        return failure("a model needs an output, and all are left out");
    if (!dropped.empty()) {
        std::ranges::transform(dropped, std::inserter(request.withheld, request.withheld.end()),
                               &Port::value);
        request.dropsUnneeded = true;
        maker.startOver();
        submodel = maker.make(request);
    }
    return submodel.and_then([&](const Submodel&) { return renamePorts(*submodel, options.names); })
        .and_then([&] { return castPorts(*submodel, options.casts); })
        .and_then([&] { return maker.warnings(); })
        .map([&](const std::vector<std::string>& warnings) {
            return Extraction{std::move(*submodel), warnings, dropped};
        });
}

Result<std::vector<NodeId>> nodesBeside(const Model& model, ValueId wire, SideOfCut side) {
    const Value& value = model[wire];
    std::vector<NodeId> nodes;
    std::vector<bool> isTaken(model.nodes.size());
    const auto take = [&](NodeId id) {
        if (id && !isTaken[id.index]) {
            isTaken[id.index] = true;
            nodes.push_back(id);
        }
    };
    const auto spread = [&](const Adjacency<NodeId>& neighbours, const auto& isWanted) {
        for (std::size_t next = 0; next < nodes.size(); ++next) { // NOLINT(modernize-loop-convert): it grows.
            for (const NodeId neighbour : neighbours[nodes[next].index])
                take(isWanted(neighbour) ? neighbour : NodeId());
        }
    };
    if (side == SideOfCut::Before) {
        take(value.producer);
        spread(model.producers, [](NodeId) { return true; });
    } else {
        for (const Use& use : model.uses[wire.index])
            take(use.node);
        spread(model.consumers, [](NodeId) { return true; });
        const std::vector<bool> isFixed = findConstantDerived(model);
        spread(model.producers, [&](NodeId id) { return isFixed[id.index] && id != value.producer; });
    }
    // A Constant comes along with its readers, and would otherwise be an output for the others.
    std::erase_if(nodes, [&](NodeId id) { return model[id].op->isConstant && id != value.producer; });
    if (nodes.empty())
        return failure(fmt::format("no node lies {} '{}'", side == SideOfCut::Before ? "before" : "after",
                                   printable(value.name)));
    std::ranges::sort(nodes);
    return nodes;
}

std::set<std::string> strayOutputs(const Model& model, std::span<const NodeId> nodes, ValueId wire,
                                   SideOfCut side) {
    std::set<std::string> names;
    for (const NodeId id : nodes) {
        for (const ValueId output : model[id].outputs) {
            const bool isMeant = side == SideOfCut::Before ? output == wire
                                                           : output && (model[output].isGraphOutput ||
                                                                        model.uses[output.index].empty());
            if (output && !isMeant)
                names.insert(model[output].name);
        }
    }
    return names;
}

} // namespace opscope
