#include "core/infer/inference.h"

#include "core/algebra/size_text.h"
#include "core/base/disjoint_sets.h"
#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/infer/pass.h"
#include "core/onnx/signatures.h"
#include "core/onnx/version.h"

#include <algorithm>
#include <fmt/format.h>
#include <unordered_map>

namespace opscope {
namespace {

using Cause = ModelWarning::Cause;

void warnOfInference(Model& model, Cause cause, std::string_view message) {
    model.warnings.push_back(
        {.kind = ModelWarning::Kind::Inference, .message = printable(trimmed(message)), .cause = cause});
}

std::int64_t opsetOf(const Model& model, const Node& node) {
    return opsetIn(model, node.graph, node.domain()).value_or(0);
}

bool isPastItsSchema(const Model& model, const Node& node) {
    return node.op->schemaVersion > 0 && opsetOf(model, node) > newestKnownOpset(node.domain());
}

/// Turns facts into types. Most values share their few expressions, so each is spelled once.
class TypeWriter {
public:
    explicit TypeWriter(const Ledger& ledger) : ledger_(ledger), isUsed_(ledger.symbols.size()) {}

    ValueType typeFor(const Fact& fact, bool isInMainGraph) {
        if (!fact.shape || !fact.container.empty())
            return typeOf(fact);
        ValueType type{fact.element, Shape(), {}};
        type.shape->reserve(fact.shape->size());
        for (const Size& size : *fact.shape)
            type.shape->push_back(size.isExpression() ? dimensionFor(size, isInMainGraph)
                                                      : Dimension{size.number().value_or(-1)});
        return type;
    }

    std::vector<Symbol> usedSymbols() const {
        std::vector<Symbol> used;
        for (std::size_t index = 0; index < isUsed_.size(); ++index) {
            if (isUsed_[index])
                used.push_back(ledger_.symbols[index]);
        }
        return used;
    }

private:
    const Dimension& dimensionFor(const Size& size, bool isInMainGraph) {
        const auto [entry, isNew] = spelled_.try_emplace(size.expression());
        auto& [dimension, symbols] = entry->second;
        if (isNew) {
            symbols = size.symbols();
            dimension = {-1, textOf(size), std::ranges::any_of(symbols, [&](std::uint32_t index) {
                             return ledger_.symbols[index].isUnnamed;
                         })};
        }
        for (const std::uint32_t index : symbols)
            isUsed_[index] = isUsed_[index] || isInMainGraph;
        return dimension;
    }

    const Ledger& ledger_;
    std::vector<bool> isUsed_;
    std::unordered_map<const Polynomial*, std::pair<Dimension, std::vector<std::uint32_t>>> spelled_;
};

void writeTypes(Model& model, Inference& inference, const Pass& pass) {
    std::vector<bool> isDoubtful(model.operators.size());
    std::vector<bool> isJudged(model.operators.size());
    for (const Node& node : model.nodes) {
        if (isJudged[node.op->index])
            continue;
        isJudged[node.op->index] = true;
        const bool hasRule = ruleFor(*node.op) != nullptr || !node.bodies.empty();
        isDoubtful[node.op->index] = hasRule
                                         ? node.domain().empty() && opsetOf(model, node) > newestRuledOpset
                                         : isPastItsSchema(model, node);
    }
    TypeWriter writer(pass.ledger());
    for (Value& value : model.values) {
        if (value.outer) {
            value.type = model[value.outer].type;
            value.typeSource = model[value.outer].typeSource;
        } else if (!value.tensor) {
            value.type = writer.typeFor(pass.finalFactOf(value), value.graph == mainGraphId);
            const auto declared = inference.declared.find(value.id);
            const bool isAsStored = (value.isGraphInput && value.graph == mainGraphId) ||
                                    value.type == ValueType() ||
                                    (declared != inference.declared.end() && declared->second == value.type);
            const bool doubtful = value.producer && isDoubtful[model[value.producer].op->index];
            value.typeSource = isAsStored
                                   ? TypeSource::Stored
                                   : (doubtful ? TypeSource::InferredWithOlderSchema : TypeSource::Inferred);
        }
    }
    inference.symbols = writer.usedSymbols();
}

void writeWarnings(Model& model, const Pass& pass) {
    std::erase_if(model.warnings,
                  [](const ModelWarning& warning) { return warning.kind == ModelWarning::Kind::Inference; });
    std::set<const Operator*> seen;
    const auto newer = std::ranges::find_if(model.nodes, [&](const Node& node) {
        return seen.insert(node.op).second && isPastItsSchema(model, node);
    });
    if (newer != model.nodes.end()) {
        const std::int64_t opset = opsetOf(model, *newer);
        warnOfInference(model, Cause::NewerOpset,
                        fmt::format("the model uses opset {}, and ONNX {} knows {} at most: {} come from the "
                                    "older schemas and may be wrong",
                                    opset, onnxVersion(), newestKnownOpset(newer->domain()),
                                    opset > newestRuledOpset ? "inferred shapes and defaults"
                                                             : "the defaults of attributes"));
    }
    const std::vector<ShapeFault>& faults = pass.ledger().faults;
    if (const auto first = std::ranges::find(faults, ShapeFault::Kind::Misfit, &ShapeFault::kind);
        first != faults.end()) {
        const auto count =
            static_cast<std::size_t>(std::ranges::count(faults, first->kind, &ShapeFault::kind));
        warnOfInference(model, Cause::FailedNodes,
                        fmt::format("shape inference failed for {}, first for {}: {}", counted(count, "node"),
                                    model.mention(first->node), first->message));
    }
    model.inferenceCutShort = printable(pass.whyCutShort());
    if (!model.inferenceCutShort.empty())
        warnOfInference(model, Cause::CutShort, model.inferenceCutShort);
}

/// False if the pass found no unnamed axes that meet.
bool joinUnnamedAxes(const Ledger& ledger, Inference& inference) {
    DisjointSets sets(ledger.symbols.size());
    for (const auto& [one, other] : ledger.meetings)
        sets.join(std::min(sets.leader(one), sets.leader(other)),
                  std::max(sets.leader(one), sets.leader(other)));
    for (std::uint32_t index = 0; index < ledger.symbolCount(); ++index) {
        const Symbol& symbol = ledger.symbols[index];
        if (const Symbol& leader = ledger.symbols[sets.leader(index)]; &leader != &symbol)
            inference.sameAxes[{symbol.value, symbol.axis}] = {leader.value, leader.axis};
    }
    return !ledger.meetings.empty();
}

Result<void> inferWith(Model& model, Inference inference, const Control& control) {
    // Each round joins the unnamed axes that meet, which can make further ones meet.
    constexpr int mostRounds = 3;
    for (int round = 1;; ++round) {
        Pass pass(model, inference, control);
        if (const Result<void> done = pass.run(); !done)
            return done;
        if (round < mostRounds && joinUnnamedAxes(pass.ledger(), inference))
            continue;
        writeTypes(model, inference, pass);
        writeWarnings(model, pass);
        inference.freeSizes = pass.freeSizes();
        inference.assumptions = pass.ledger().assumptions;
        inference.faults = pass.ledger().faults;
        break;
    }
    model.inference = std::make_shared<const Inference>(std::move(inference));
    return {};
}

} // namespace

Result<void> inferShapes(Model& model, const Control& control) {
    Inference inference;
    for (Value& value : model.values) {
        if (!value.tensor && !value.outer && value.type != ValueType())
            inference.declared.emplace_hint(inference.declared.end(), value.id, std::move(value.type));
    }
    return inferWith(model, std::move(inference), control);
}

const ModelPtr& modelAsStored(const ModelPtr& model) {
    return model->inference->asStored ? model->inference->asStored : model;
}

Result<ModelPtr> modelGiven(const ModelPtr& model, const Given& given, const Control& control) {
    const auto copy = std::make_shared<Model>(*model);
    return inferWith(*copy,
                     {given, modelAsStored(model), model->inference->declared, model->inference->sameAxes},
                     control)
        .map([&] { return ModelPtr(copy); });
}

} // namespace opscope
