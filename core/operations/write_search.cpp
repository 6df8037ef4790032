#include "core/operations/write_search.h"

#include "core/base/text.h"
#include "core/match/cone.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

bool canBeTyped(const std::string& name) {
    return !trimmed(name).empty() && printable(name) == name;
}

/// A test for just these nodes by their module path; empty if that does not tell them from the rest.
std::string scopeTest(const Model& model, const std::vector<NodeId>& nodes) {
    if (nodes.size() == model.nodes.size())
        return "any";
    const auto isWithin = [](const std::string& scope, const std::string& path) {
        return scope.starts_with(path) && (scope.size() == path.size() || scope[path.size()] == '/');
    };
    std::string path = model[nodes.front()].scope;
    for (const NodeId node : nodes) {
        while (!path.empty() && !isWithin(model[node].scope, path))
            path.resize(path.find('/') == std::string::npos ? 0 : path.rfind('/'));
    }
    const auto within =
        std::ranges::count_if(model.nodes, [&](const Node& node) { return isWithin(node.scope, path); });
    if (!canBeTyped(path) || within != std::ssize(nodes))
        return {};
    std::vector<std::string> tests;
    if (std::ranges::any_of(nodes, [&](NodeId node) { return model[node].scope == path; }))
        tests.push_back("scope == " + printLiteral(path));
    if (std::ranges::any_of(nodes, [&](NodeId node) { return model[node].scope != path; }))
        tests.push_back(fmt::format("scope.startswith({})", printLiteral(path + '/')));
    return fmt::format("{}", fmt::join(tests, " or "));
}

class SearchWriter {
public:
    SearchWriter(const Model& model, Direction direction)
        : model_(model), goesDown_(direction == Direction::Down), isRoot_(model.nodes.size()) {}

    void addNode(NodeId node) {
        if (node && !isRoot_[node.index])
            unnamed_.insert(node);
        if (node)
            isRoot_[node.index] = true;
    }

    void addGroup(const std::vector<NodeId>& nodes) {
        const std::string test = nodes.empty() ? std::string() : scopeTest(model_, nodes);
        if (!test.empty())
            tests_.push_back(test);
        for (const NodeId node : nodes)
            addRoot(node, !test.empty());
    }

    void addValue(ValueId id) {
        while (id && model_[id].outer && !goesDown_)
            id = model_[id].outer;
        if (!id || !values_.insert(id).second)
            return;
        const Value& value = model_[id];
        const bool isNamed = value.graph == mainGraphId && canBeTyped(value.name) && hasOwnName(value);
        std::set<std::uint32_t> slots;
        if (goesDown_) {
            for (const Use& use : model_.uses[id.index]) {
                slots.insert(use.slot);
                addRoot(use.node, isNamed);
            }
            if (value.isGraphOutput)
                addNode(model_[value.graph].owner);
            addReadersInBodies(value, isNamed, slots);
        } else {
            slots.insert(value.outputIndex);
            addRoot(value.producer, isNamed);
        }
        // Even where no node fits, the test tells the search of the value.
        if (slots.empty())
            slots.insert(0);
        for (const std::uint32_t slot : isNamed ? slots : std::set<std::uint32_t>())
            tests_.push_back(fmt::format("{}[{}].name == {}", goesDown_ ? "inputs" : "outputs", slot,
                                         printLiteral(value.name)));
    }

    /// Adds starts until the search comes to no further way out of a body or a function.
    Result<void> leaveGraphs(const Control& control) {
        const SearchRules rules{kind(), [this](const Node& node) -> bool { return isRoot_[node.id.index]; }};
        for (std::size_t before = 0;
             model_.graphs.size() > 1 && before != values_.size() + unnamed_.size();) {
            before = values_.size() + unnamed_.size();
            const Result<Cone> cone = searchCone(model_, rules, control);
            if (!cone)
                return errorOf(cone);
            std::set<ValueId> reached = values_;
            for (const NodeId node : cone->nodes) {
                const std::vector<ValueId>& values = goesDown_ ? model_[node].outputs : model_[node].inputs;
                reached.insert(values.begin(), values.end());
            }
            reached.erase(ValueId());
            for (const Node& node : model_.nodes)
                leaveAt(node, reached);
        }
        return {};
    }

    std::string text() const {
        std::vector<std::string> tests = tests_;
        std::vector<std::string> ids;
        for (const NodeId node : unnamed_)
            ids.push_back(printLiteral(model_.idText(node)));
        if (ids.size() > 1) {
            tests.push_back(fmt::format("id in {{{}}}", fmt::join(ids, ", ")));
        } else if (ids.size() == 1) {
            const std::string& name = model_[*unnamed_.begin()].name;
            const bool nameServes =
                canBeTyped(name) && std::ranges::count(model_.nodes, name, &Node::name) == 1;
            tests.push_back(nameServes ? "name == " + printLiteral(name) : "id == " + ids.front());
        }
        if (tests.empty())
            tests.emplace_back("none");
        return fmt::format("search {} from {}", spelling(kind()), fmt::join(tests, "\n  or "));
    }

private:
    SearchKind kind() const { return goesDown_ ? SearchKind::Users : SearchKind::Linked; }

    void addRoot(NodeId node, bool hasTest) {
        if (node && hasTest)
            isRoot_[node.index] = true;
        else
            addNode(node);
    }

    bool standsFor(const Value& inner, const Value& value) const {
        ValueId outer = inner.outer;
        while (outer && outer != value.id)
            outer = model_[outer].outer;
        return static_cast<bool>(outer);
    }

    bool hasOwnName(const Value& value) const {
        return model_.graphs.size() == 1 || std::ranges::none_of(model_.values, [&](const Value& other) {
                   return other.name == value.name && other.id != value.id && !standsFor(other, value);
               });
    }

    void addReadersInBodies(const Value& value, bool isNamed, std::set<std::uint32_t>& slots) {
        for (const Value& inner : model_.graphs.size() > 1 ? model_.values : std::span<const Value>()) {
            for (const Use& use :
                 standsFor(inner, value) ? model_.uses[inner.id.index] : std::span<const Use>()) {
                slots.insert(use.slot);
                addRoot(use.node, isNamed);
            }
        }
    }

    /// Goes on at `node` from what has been reached of the graphs below it.
    void leaveAt(const Node& node, const std::set<ValueId>& reached) {
        if (node.op->function) {
            const Graph& function = model_[node.op->function];
            const std::vector<ValueId>& formal = goesDown_ ? function.outputs : function.inputs;
            const std::vector<ValueId>& actual = goesDown_ ? node.outputs : node.inputs;
            for (std::size_t slot = 0; slot < std::min(formal.size(), actual.size()); ++slot) {
                if (reached.contains(formal[slot]))
                    addValue(actual[slot]);
            }
        }
        // After one round of a loop, a body's input may depend on anything that the loop reads.
        for (const GraphId body : goesDown_ ? std::span<const GraphId>() : node.bodies) {
            if (std::ranges::any_of(model_[body].inputs,
                                    [&](ValueId input) { return reached.contains(input); }))
                addNode(node.id);
        }
    }

    const Model& model_;
    bool goesDown_;
    std::vector<bool> isRoot_;
    std::vector<std::string> tests_;
    /// The roots that none of `tests_` is for.
    std::set<NodeId> unnamed_;
    std::set<ValueId> values_;
};

} // namespace

Result<std::string> writeSearch(const Model& model, const SearchStarts& starts, Direction direction,
                                const Control& control) {
    SearchWriter writer(model, direction);
    for (const std::vector<NodeId>& group : starts.groups)
        writer.addGroup(group);
    for (const ValueId value : starts.values)
        writer.addValue(value);
    for (const NodeId node : starts.nodes)
        writer.addNode(node);
    return writer.leaveGraphs(control).map([&] { return writer.text(); });
}

} // namespace opscope
