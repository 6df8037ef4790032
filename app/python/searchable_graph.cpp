#include "app/python/bindings.h"
#include "app/python/sequence.h"
#include "app/python/walk_paths.h"
#include "core/match/answer.h"
#include "core/match/subgraphs.h"

namespace opscope::python {
namespace {

using NodeTest = Typed<"collections.abc.Callable[[opscope._core.Node], object] | str">;
using StepTest = Typed<"collections.abc.Callable[[opscope._core.Node, opscope._core.Node], object]">;
using NamesByName = Typed<"dict[str, list[str]]">;

/// Python's callables as the library's predicates, for one search. They need the GIL.
class Callbacks {
public:
    explicit Callbacks(const Items& items) : items_(items), objects_(items.model().nodes.size()) {}

    NodePredicate ofNode(nb::handle test) {
        if (std::string type; nb::try_cast(test, type))
            return [this, type](const Node& node) { return items_.sees(node) && node.type() == type; };
        if (PyCallable_Check(test.ptr()) == 0)
            raiseTypeError("a node's predicate is a callable or an operator type", test);
        return [this, test](const Node& node) { return items_.sees(node) && holds(test, object(node.id)); };
    }

    StepPredicate ofStep(nb::handle test) {
        if (PyCallable_Check(test.ptr()) == 0)
            raiseTypeError("a relay's predicate is a callable of two nodes", test);
        return [this, test](const Node& from, const Node& to) {
            return items_.sees(to) && holds(test, object(from.id), object(to.id));
        };
    }

    nb::handle object(NodeId id) {
        nb::object& kept = objects_[id.index];
        if (!kept.is_valid())
            kept = items_.object(id);
        return kept;
    }

private:
    template <typename... Nodes>
    static bool holds(nb::handle test, Nodes... nodes) {
        const nb::object verdict = call(test, nodes...);
        const int truth = enterPython([&] { return PyObject_IsTrue(verdict.ptr()); });
        if (truth < 0)
            throw nb::python_error();
        return truth != 0;
    }

    const Items& items_;
    /// By node index. A node is asked about several times.
    std::vector<nb::object> objects_;
};

/// What path_matching() gives.
struct Paths {
    BigCount size() const { return paths.count(); }
    bool isEmpty() const { return hasNone; }

    nb::list entries(const BigCount& first, std::size_t most) const {
        const nb::object type = imported("opscope._containers", "Path");
        nb::list list;
        for (const Path& path : paths.from(first, most))
            list.append(call(type, items->list(path)));
        return list;
    }

    /// By bisection, since the paths are in order and may be too many to go through.
    bool holds(const Typed<"object">& wanted) const {
        Path path;
        for (const nb::handle node : nb::isinstance<nb::list>(wanted) ? nb::list(wanted) : nb::list()) {
            const auto id = items->ownId<NodeId>(node);
            if (!id)
                return false;
            path.push_back(id);
        }
        const nb::int_ one(1);
        for (nb::object low = nb::int_(0), high = integerOf(size()); low < high;) {
            const nb::object middle = (low + high) >> one;
            const Path found = paths.from(countOf(middle), 1).front();
            if (found == path)
                return true;
            if (found < path)
                low = middle + one;
            else
                high = middle;
        }
        return false;
    }

    ItemsPtr items;
    WalkPaths paths;
    bool hasNone = false;
};

Direction directionNamed(const std::string& word) {
    if (word != "up" && word != "down")
        raiseError("the direction is 'up' or 'down', not '" + printable(word) + "'");
    return word == "up" ? Direction::Up : Direction::Down;
}

WalkRules rulesIn(Callbacks& callbacks, nb::handle start, nb::handle relay, nb::handle end,
                  const std::string& direction) {
    return {callbacks.ofNode(start), callbacks.ofStep(relay),
            end.is_none() ? NodePredicate() : callbacks.ofNode(end), directionNamed(direction)};
}

class SearchableGraph {
public:
    explicit SearchableGraph(const ModelOrSource& source)
        : model_(nb::isinstance<ModelHandle>(source) ? nb::object(source) : nb::cast(modelIn(source))),
          items_(nb::cast<const ModelHandle&>(model_).itemsWithoutConstants()) {}

    Typed<"opscope._core.Model"> model() const { return model_; }
    const std::filesystem::path& path() const { return items_->model().path; }

    Typed<"opscope._containers.OperationSet"> opset(const NodeTest& start, const StepTest& relay,
                                                    const NodeTest& end, const std::string& direction) const {
        Callbacks callbacks(*items_);
        const Walk walk =
            valueOrRaise(Walk::run(items_->model(), rulesIn(callbacks, start, relay, end, direction)));
        nb::list nodes;
        for (const NodeId node : walk.opset())
            nodes.append(callbacks.object(node));
        return call(imported("opscope._containers", "OperationSet"), nodes);
    }

    Paths paths(const NodeTest& start, const StepTest& relay, const NodeTest& end,
                const std::string& direction) const {
        Callbacks callbacks(*items_);
        return pathsOf(rulesIn(callbacks, start, relay, end, direction));
    }

    Typed<"list[list[opscope._core.Node]]"> subgraphs(const std::vector<NodeTest>& patterns,
                                                      const std::vector<std::vector<std::int64_t>>& edges,
                                                      bool exclusive) const {
        GraphRules rules{.exclusive = exclusive, .withoutConstants = true};
        for (const std::vector<std::int64_t>& edge : edges) {
            if (edge.size() != 2)
                throw nb::type_error("an edge is a pair of numbers, such as [0, 1]");
            if (std::ranges::min(edge) < 0 || std::ranges::max(edge) >= std::ssize(patterns))
                throw nb::index_error("an edge names a pattern that is not there; they count from 0");
            rules.edges.push_back({static_cast<std::uint32_t>(edge[0]), static_cast<std::uint32_t>(edge[1])});
        }
        // Each node is asked about beforehand, as in PPQ, so that the search needs no GIL.
        Callbacks callbacks(*items_);
        for (const NodeTest& pattern : patterns) {
            std::vector<bool> verdicts;
            std::ranges::transform(items_->model().nodes, std::back_inserter(verdicts),
                                   callbacks.ofNode(pattern));
            rules.vertices.push_back(
                {std::to_string(rules.vertices.size()),
                 [verdicts](const Node& node) -> bool { return verdicts[node.id.index]; }});
        }
        const Matches matches =
            await([&](const Control& control) { return findSubgraphs(items_->model(), rules, {}, control); });
        // A plain list has no way to say that it is incomplete.
        if (!matches.complete)
            raiseError(incompleteNotice(matches.reachedLimit, matches.gaps));
        nb::list lists;
        for (const Match& match : matches.list)
            lists.append(items_->list(match.nodes));
        return nb::object(lists);
    }

    NamesByName activations(const Typed<"collections.abc.Container[str]">& startTypes,
                            const Typed<"collections.abc.Container[str]">& endTypes) const {
        const auto among = [this](nb::handle types) -> NodePredicate {
            return [this, types, contains = imported("operator", "contains")](const Node& node) {
                return items_->sees(node) && nb::cast<bool>(call(contains, types, textOf(node.type())));
            };
        };
        const auto never = [](const Node& /*from*/, const Node& /*to*/) { return false; };
        return endsByStart(pathsOf({among(startTypes), never, among(endTypes), Direction::Down}));
    }

    NamesByName concats(const StepTest& relay, const NodeTest& end) const {
        Callbacks callbacks(*items_);
        return endsByStart(pathsOf(rulesIn(callbacks, nb::str("Concat"), relay, end, "up")));
    }

private:
    Paths pathsOf(const WalkRules& rules) const {
        auto walk = std::make_shared<const Walk>(valueOrRaise(Walk::run(items_->model(), rules)));
        return {items_, WalkPaths(walk), walk->opset().empty()};
    }

    NamesByName endsByStart(const Paths& found) const {
        constexpr std::size_t batch = 1000;
        const BigCount count = found.size();
        if (count > mostListed)
            raiseError(fmt::format("there are {} paths, and at most {} are listed; use opset_matching",
                                   count.brief(), groupedDigits(mostListed)));
        const Model& model = items_->model();
        const nb::dict ends;
        for (std::size_t first = 0; first < count; first += batch) {
            for (const Path& path : found.paths.from(first, batch))
                nb::borrow<nb::list>(ends.attr("setdefault")(textOf(model[path.front()].name), nb::list()))
                    .append(textOf(model[path.back()].name));
        }
        return nb::object(ends);
    }

    nb::object model_;
    ItemsPtr items_;
};

/// As the node's own search sees them, with or without Constants.
template <Adjacency<NodeId> Model::* Side>
NodeList neighboursOf(const ModelHandle& self, const NodeOrName& node) {
    const NodeId id = self.items->nodeIn(node);
    const auto* item = instanceIn<NodeItem>(node);
    const Items& items = item != nullptr ? *item->owner : *self.items;
    nb::list neighbours;
    for (const NodeId other : (items.model().*Side)[id.index]) {
        if (items.sees(items.model()[other]))
            neighbours.append(items.object(other));
    }
    return nb::object(neighbours);
}

using Operations = Typed<"collections.abc.Mapping[str, opscope._core.Node]">;

/// Passes look up one name after another, so the model keeps the mapping.
Operations operationsOf(nb::pointer_and_handle<ModelHandle> self) {
    const nb::dict kept(self.h.attr("__dict__"));
    if (!kept.contains("operations")) {
        const Items& items = *self.p->itemsWithoutConstants();
        nb::dict byName;
        for (const Node& node : items.model().nodes) {
            const nb::str name = textOf(node.name);
            const bool needsId = node.name.empty() || byName.contains(name);
            if (items.sees(node))
                byName[needsId ? textOf('#' + items.model().idText(node.id)) : name] = items.object(node.id);
        }
        kept["operations"] = call(imported("types", "MappingProxyType"), byName);
    }
    return nb::object(kept["operations"]);
}

} // namespace

void bindSearchableGraph(nb::module_& module, ModelClass& model) {
    nb::class_<Paths> paths(
        module, "Paths",
        "A sequence of paths, each worked out when it is asked for. An index may have any size.");
    defineSequence<"opscope._containers.Path", "list[opscope._containers.Path]",
                   "collections.abc.Iterator[opscope._containers.Path]">(paths);
    paths
        .def_prop_ro(
            "path_count", [](const Paths& self) { return integerOf(self.size()); },
            "Their exact number, which may be too large for len().")
        .def("__contains__", &Paths::holds, "path"_a.none())
        .def("__repr__", [](const Paths& self) { return "<Paths: " + self.size().brief() + '>'; });

    nb::class_<SearchableGraph>(module, "SearchableGraph",
                                "PPQ's search engine, with its names, defaults and results.\n\n"
                                "As in PPQ, a Constant is no node, and its output is a parameter.")
        .def(nb::init<const ModelOrSource&>(), "graph"_a)
        .def_prop_ro("graph", &SearchableGraph::model, "The model that is searched.")
        .def(
            "opset_matching", &SearchableGraph::opset, "sp_expr"_a, "rp_expr"_a, "ep_expr"_a = nb::none(),
            "direction"_a = "up",
            "The nodes on any path from a start, over steps that pass `rp_expr(x, y)`, to an end.\n\n"
            "Without `ep_expr`, a path runs until no step passes. No path is listed, however many there are.")
        .def("path_matching", &SearchableGraph::paths, "sp_expr"_a, "rp_expr"_a, "ep_expr"_a = nb::none(),
             "direction"_a = "up",
             "The same paths, one by one. All predicates have been called when it returns.")
        .def("pattern_matching", &SearchableGraph::subgraphs, "patterns"_a, "edges"_a, "exclusive"_a = true,
             "Each way to give the patterns distinct nodes with these edges between them.")
        .def("activation_matching", &SearchableGraph::activations, "start_op_types"_a, "end_types"_a,
             "By the name of each node of a start type, the names of its readers that are of an end type.")
        .def("concat_matching", &SearchableGraph::concats, "relay_pattern"_a, "end_pattern"_a,
             "By the name of each Concat, the name of the end of each path that goes up from it.")
        .def("__repr__", [](const SearchableGraph& self) {
            return "<SearchableGraph of " + printable(self.path().filename().string()) + '>';
        });

    model
        .def_prop_ro(
            "operations", operationsOf,
            "As in PPQ, the nodes but the Constants, by name; by '#' and its id if one has none of its own.")
        .def("get_upstream_operations", neighboursOf<&Model::producers>, "operation"_a,
             "The nodes that feed a node, under PPQ's name.")
        .def("get_downstream_operations", neighboursOf<&Model::consumers>, "operation"_a,
             "The nodes that read a node, under PPQ's name.");
}

} // namespace opscope::python
