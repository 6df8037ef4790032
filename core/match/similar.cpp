#include "core/match/similar.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/match/answer.h"
#include "core/match/compiled_pattern.h"
#include "core/query/parser.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace opscope {
namespace {

using Texts = std::vector<std::string>;

/// "a" to "z", then "a1".
std::string letterName(std::size_t place) {
    constexpr std::size_t letters = 26;
    return static_cast<char>('a' + place % letters) +
           (place < letters ? "" : std::to_string(place / letters));
}

std::string scalarText(const Scalar& scalar) {
    // Predicates compare as float32, so its digits are enough.
    if (const auto* real = std::get_if<double>(&scalar))
        return fmt::format("{}", static_cast<float>(*real));
    const auto* text = std::get_if<std::string>(&scalar);
    return text != nullptr ? printLiteral(*text) : std::to_string(std::get<std::int64_t>(scalar));
}

std::string listText(std::span<const Scalar> scalars, bool isList) {
    Texts items;
    std::ranges::transform(scalars, std::back_inserter(items), scalarText);
    return isList || items.size() != 1 ? fmt::format("[{}]", fmt::join(items, ", ")) : items.front();
}

/// Writes down what a node or a constant is like.
class Describer {
public:
    Describer(const Model& model, Likeness likeness) : model_(model), likeness_(likeness) {}

    Texts conditionsOn(const Node& node) const {
        Texts conditions;
        std::set<std::string_view> seen;
        for (const auto* attributes : {&node.attributes, &node.op->defaults}) {
            for (const Attribute& attribute :
                 likeness_.attributes ? *attributes : std::span<const Attribute>()) {
                const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data);
                if (seen.insert(attribute.name).second && scalars != nullptr &&
                    scalars->size() <= mostElements)
                    keepIfTrue(conditions,
                               attributeField(attribute.name) + " == " + listText(*scalars, attribute.isList),
                               &node);
            }
        }
        if (likeness_.shapes && !node.outputs.empty() && node.outputs.front())
            addShape(conditions, "outputs[0]", model_[node.outputs.front()], &node, {});
        return conditions;
    }

    /// Of a constant that the conditions call `name`.
    void addConstant(Texts& conditions, const std::string& name, const Value& value,
                     const Node* reader) const {
        if (!likeness_.constants || !value.tensor || value.tensor->elementCount() > mostElements)
            return;
        if (const auto elements = value.tensor->read(0, value.tensor->elementCount()))
            keepIfTrue(conditions, name + ".value == " + listText(*elements, elements->size() != 1), reader,
                       value.id);
    }

    /// A pattern for a constant.
    std::string constantPattern(const Value& value) const {
        const bool isSingle = likeness_.constants && value.tensor && value.tensor->elementCount() == 1;
        if (const auto elements = isSingle ? value.tensor->read(0, 1) : failure({})) {
            const std::string text = scalarText(elements->front());
            const Result<Expr> number = parseExpression(text, Arity::Node);
            if (number && number->kind == Expr::Kind::Literal && number->sort == Sort::Number &&
                isNear(elements->front(), number->literal))
                return text;
        }
        Texts conditions;
        addConstant(conditions, "v", value, nullptr);
        if (likeness_.shapes)
            addShape(conditions, "v", value, nullptr, value.id);
        return "const" + guardText(conditions);
    }

    static std::string guardText(const Texts& conditions) {
        return conditions.empty() ? "" : fmt::format("[{}]", fmt::join(conditions, " and "));
    }

private:
    static constexpr std::size_t mostElements = 8;

    void addShape(Texts& conditions, const std::string& name, const Value& value, const Node* x,
                  ValueId v) const {
        if (!value.type.shape)
            return;
        std::vector<Scalar> sizes;
        for (const Dimension& dimension : *value.type.shape)
            sizes.push_back(dimension.size >= 0 ? Scalar(dimension.size) : Scalar(dimension.symbol));
        if (!keepIfTrue(conditions, name + ".shape == " + listText(sizes, true), x, v))
            keepIfTrue(conditions, fmt::format("{}.rank == {}", name, sizes.size()), x, v);
    }

    /// Some facts, such as a NaN, cannot be written so that they hold.
    bool keepIfTrue(Texts& conditions, const std::string& text, const Node* x, ValueId v = {}) const {
        const Result<Expr> condition = parsePredicate(text, Arity::Guard);
        const bool holds = condition && printable(text) == text && Predicate(model_, *condition)({x, x, v});
        if (holds)
            conditions.push_back(text);
        return holds;
    }

    const Model& model_;
    Likeness likeness_;
};

class ExpressionWriter {
public:
    ExpressionWriter(const Model& model, const std::vector<NodeId>& selection, const Describer& describer)
        : model_(model), selection_(selection), describer_(describer) {
        for (const NodeId node : selection) {
            for (const ValueId input : model[node].inputs) {
                if (input && isInside(model[input].producer))
                    ++readings_[model[input].producer];
            }
        }
    }

    /// Empty if the selection is no one expression.
    std::string write() {
        const auto isSink = [&](NodeId node) { return !readings_.contains(node); };
        if (std::ranges::count_if(selection_, isSink) != 1 || selection_.size() > limits::queryNesting * 4)
            return {};
        return "find " + operatorText(model_[*std::ranges::find_if(selection_, isSink)]);
    }

private:
    bool isInside(NodeId node) const { return std::ranges::binary_search(selection_, node); }

    std::string operatorText(const Node& node) {
        Texts inputs;
        for (const ValueId input : countedInputs(node))
            inputs.push_back(input ? valueText(model_[input]) : "_");
        return fmt::format("{}{}({})", printType({{}, node.type(), {}}),
                           Describer::guardText(describer_.conditionsOn(node)), fmt::join(inputs, ", "));
    }

    std::string valueText(const Value& value) {
        const bool inside = isInside(value.producer);
        if (value.isConstant && !inside)
            return describer_.constantPattern(value);
        if (inside && readings_[value.producer] == 1)
            return operatorText(model_[value.producer]);
        const auto [label, isNew] = labels_.emplace(value.id, "$" + letterName(labels_.size()));
        if (!isNew || !inside)
            return label->second;
        const auto [sibling, isFirstOutput] = nodeLabels_.emplace(value.producer, label->second);
        return isFirstOutput ? label->second + ":" + operatorText(model_[value.producer])
                             : fmt::format("{}[x == {}.source_op]", label->second, sibling->second);
    }

    const Model& model_;
    const std::vector<NodeId>& selection_;
    const Describer& describer_;
    std::map<NodeId, std::size_t> readings_;
    std::map<ValueId, std::string> labels_;
    std::map<NodeId, std::string> nodeLabels_;
};

/// `selection`, with the nodes on the shortest ways between its pieces.
std::vector<NodeId> joinedUp(const Model& model, const std::vector<NodeId>& selection) {
    std::set<NodeId> joined{selection.front()};
    std::vector<NodeId> cameFrom(model.nodes.size());
    std::deque<NodeId> queue{cameFrom[selection.front().index] = selection.front()};
    for (std::size_t left = selection.size(); !queue.empty() && left > 0;) {
        const NodeId node = queue.front();
        queue.pop_front();
        if (std::ranges::binary_search(selection, node)) {
            --left;
            for (NodeId at = node; joined.insert(at).second;)
                at = cameFrom[at.index];
        }
        for (const auto* neighbours : {&model.producers, &model.consumers}) {
            for (const NodeId next : (*neighbours)[node.index]) {
                if (cameFrom[next.index])
                    continue;
                cameFrom[next.index] = node;
                queue.insert(std::ranges::binary_search(selection, next) ? queue.begin() : queue.end(), next);
            }
        }
    }
    joined.insert(selection.begin(), selection.end());
    return {joined.begin(), joined.end()};
}

/// With `byId`, it finds these very nodes and no others.
std::string graphText(const Model& model, const std::vector<NodeId>& nodes, const Describer& describer,
                      bool byId) {
    const auto nameOf = [&](NodeId node) {
        return letterName(static_cast<std::size_t>(std::ranges::lower_bound(nodes, node) - nodes.begin()));
    };
    Texts vertices;
    Texts edges;
    for (const NodeId id : nodes) {
        const Node& node = model[id];
        Texts conditions = describer.conditionsOn(node);
        conditions.insert(conditions.begin(), printType({{}, node.type(), {}}));
        for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
            if (node.inputs[slot])
                describer.addConstant(conditions, fmt::format("inputs[{}]", slot), model[node.inputs[slot]],
                                      &node);
        }
        if (byId)
            conditions.push_back("id == " + printLiteral(model.idText(id)));
        vertices.push_back(fmt::format("{}: {}", nameOf(id), fmt::join(conditions, " and ")));
        for (const NodeId producer : model.producers[id.index]) {
            if (std::ranges::binary_search(nodes, producer))
                edges.push_back(nameOf(producer) + " -> " + nameOf(id));
        }
    }
    return fmt::format("graph {}{}{}", fmt::join(vertices, ", "), edges.empty() ? "" : " edges ",
                       fmt::join(edges, ", "));
}

bool findsSelection(const Answer& answer, const std::vector<NodeId>& selection) {
    return std::ranges::any_of(answer.matches()->list, [&](const Match& match) {
        std::vector<NodeId> nodes = match.nodes;
        std::ranges::sort(nodes);
        return std::ranges::includes(nodes, selection);
    });
}

} // namespace

Result<std::string> similarQuery(const Model& model, std::vector<NodeId> selection, Likeness likeness,
                                 const Control& control) {
    std::ranges::sort(selection);
    selection.erase(std::unique(selection.begin(), selection.end()), selection.end());
    if (selection.empty() || selection.size() > limits::similarNodes)
        return failure("Find similar takes from 1 to " + counted(limits::similarNodes, "node"));
    if (std::ranges::any_of(selection,
                            [&](NodeId id) { return model[id].graph != model[selection.front()].graph; }))
        return failure("the selected nodes lie in different graphs, and a pattern lies in one");

    const Describer describer(model, likeness);
    const std::vector<NodeId> joined = joinedUp(model, selection);
    for (const std::string& text :
         {ExpressionWriter(model, selection, describer).write(), graphText(model, joined, describer, false),
          graphText(model, selection, describer, true)}) {
        const Result<Query> query = parseQuery(text);
        const Result<Answer> answer = query ? Answer::run(model, *query, control) : errorOf(query);
        if (control.stopped())
            return cancelled();
        if (answer && findsSelection(*answer, selection))
            return printQuery(*query);
    }
    return failure("no query within the limits describes this selection; select fewer nodes");
}

} // namespace opscope
