#include "app/python/answer_handle.h"
#include "app/python/bindings.h"
#include "app/python/sequence.h"
#include "core/operations/explain_answer.h"
#include "core/operations/match_query.h"
#include "core/operations/tabulate_answer.h"
#include "core/report/json_report.h"
#include "core/report/table_report.h"
#include "core/report/text_report.h"

#include <fmt/ranges.h>

namespace opscope::python {
namespace {

Table rowsOf(const std::function<Result<ResultTable>(const Control&)>& tabulate) {
    const std::string json = await([&](const Control& control) {
        return tabulate(control).and_then([&](const ResultTable& table) {
            return tableReport(table, allRowsOf(table), TableFormat::Json, control);
        });
    });
    return tableOf(factsOf(json));
}

std::span<const std::string> labelsOf(const MatchHandle& self) {
    return self.match != nullptr ? self.whole->answer->matches()->labels : std::span<const std::string>();
}

nb::object boundTo(const MatchHandle& self, std::size_t label) {
    const Answer& answer = *self.whole->answer;
    const Items& items = *self.whole->items;
    const auto valueIn = [&](std::size_t cell) {
        return items.object(answer.matches()->bound(*self.match, labelsOf(self)[label], cell));
    };
    if (answer.kind() == QueryKind::Graph)
        return items.object(self.nodes[label]);
    if (answer.kind() == QueryKind::Find)
        return valueIn(0);
    nb::list values;
    for (std::size_t cell = 0; cell < self.match->cells.size(); ++cell)
        values.append(valueIn(cell));
    return values;
}

Typed<"typing.Any"> labelled(const MatchHandle& self, const std::string& label) {
    const std::span<const std::string> labels = labelsOf(self);
    const auto found = std::ranges::find(labels, label.substr(label.starts_with('$') ? 1 : 0));
    if (found == labels.end())
        raiseError(fmt::format("the query has no label '{}'; it has {}", printable(label),
                               labels.empty() ? "none" : fmt::format("{}", fmt::join(labels, ", "))));
    return boundTo(self, static_cast<std::size_t>(found - labels.begin()));
}

std::string matchRepr(const MatchHandle& self) {
    const Model& model = self.whole->items->model();
    if (self.whole->paths)
        return fmt::format("<Path: {}>", pathText(model, self.nodes));
    const NodeId root = self.root();
    return fmt::format("<Match of {}{}>", counted(self.nodes.size(), "node"),
                       root ? " at " + model.mention(root) : "");
}

void bindMatch(nb::module_& module) {
    nb::class_<MatchHandle>(module, "Match",
                            "A match or a path. It is a sequence of its nodes, and gives its labels by name.")
        .def_prop_ro(
            "nodes", [](const MatchHandle& self) -> NodeList { return self.whole->items->list(self.nodes); },
            "In file order; those of a path in walking order, and those of a `graph` in the query's.")
        .def_prop_ro(
            "root",
            [](const MatchHandle& self) -> NodeObject { return self.whole->items->object(self.root()); },
            "The outermost operator of an expression or a chain, and otherwise the first node.")
        .def_prop_ro(
            "bindings",
            [](const MatchHandle& self) -> Facts {
                nb::dict bindings;
                for (std::size_t label = 0; label < labelsOf(self).size(); ++label)
                    bindings[textOf(labelsOf(self)[label])] = boundTo(self, label);
                return nb::object(bindings);
            },
            "By label: a value for `find`, a list of values for `repeat`, a node for `graph`.")
        .def("__getitem__", labelled)
        .def("__getitem__",
             [](const MatchHandle& self, const nb::slice& slice) -> NodeList {
                 nb::list nodes;
                 for (const nb::handle place : placesAt(slice, self.nodes.size()))
                     nodes.append(self.whole->items->object(self.nodes[nb::cast<std::size_t>(place)]));
                 return nb::object(nodes);
             })
        .def("__getitem__",
             [](const MatchHandle& self, const Typed<"typing.SupportsIndex">& index) -> NodeObject {
                 return self.whole->items->object(
                     self.nodes[nb::cast<std::size_t>(placesAt(index, self.nodes.size()))]);
             })
        .def("__len__", [](const MatchHandle& self) { return self.nodes.size(); })
        .def(
            "__iter__", [](const MatchHandle& self)->Typed<"collections.abc.Iterator[opscope._core.Node]"> {
                return self.whole->items->list(self.nodes).attr("__iter__")();
            })
        .def(
            "__eq__",
            [](const MatchHandle& self, const Typed<"object">& other) {
                const auto* same = instanceIn<MatchHandle>(other);
                return same != nullptr && same->whole->items->identity() == self.whole->items->identity() &&
                       same->nodes == self.nodes;
            },
            "other"_a.none())
        .def("__hash__",
             [](const MatchHandle& self) {
                 std::uint32_t hash = 0;
                 for (const NodeId node : self.nodes)
                     hash = hash * 31 + node.index;
                 return hash;
             })
        .def("__repr__", matchRepr);
}

bool holds(const AnswerHandle& self, const Typed<"object">& wanted) {
    if (const auto* match = instanceIn<MatchHandle>(wanted))
        return match->whole->answer == self.answer;
    return std::ranges::count(self.answer->nodes(), self.items->ownId<NodeId>(wanted)) > 0;
}

void bindAnswer(nb::module_& module) {
    nb::class_<AnswerHandle> type(
        module, "Answer",
        "What a query finds: a sequence of matches, or of a walk's paths.\n\n"
        "Paths are worked out when they are asked for, so an index may have any size.");
    defineSequence<"opscope._core.Match", "list[opscope._core.Match]",
                   "collections.abc.Iterator[opscope._core.Match]">(type);
    type.def_prop_ro(
            "nodes",
            [](const AnswerHandle& self) -> NodeList { return self.items->list(self.answer->nodes()); },
            "The nodes of all matches or paths, in file order; for a search, in the order of its visits.")
        .def_prop_ro(
            "path_count",
            [](const AnswerHandle& self) {
                return self.paths ? std::optional(integerOf(self.size())) : std::nullopt;
            },
            "The exact number of a walk's paths, which may be too large for len(). None for other queries.")
        .def_prop_ro(
            "complete", [](const AnswerHandle& self) { return self.answer->complete(); },
            "False if a limit cut the search short, or it needed something that could not be had.")
        .def_prop_ro(
            "why_incomplete", [](const AnswerHandle& self) { return textOf(self.answer->whyIncomplete()); },
            "The cause, or an empty string.")
        .def_prop_ro(
            "query", [](const AnswerHandle& self) { return textOf(trimmed(self.query->source)); },
            "The query's text.")
        .def_prop_ro(
            "model", [](const AnswerHandle& self) { return self.model; }, "The model that was asked.")
        .def("table", &AnswerHandle::table, "role"_a = nb::none(), "column"_a = nb::none(),
             "A row for each operator, or for each who plays `role`, with a column for each field in "
             "`column`.")
        .def("__contains__", holds, "node"_a.none())
        .def("__repr__", [](const AnswerHandle& self) {
            return fmt::format("<Answer: {}{}>", self.paths ? "paths over " : "", countText(*self.answer));
        });
}

Table explainQuery(const ModelHandle& self, const Word& text, const Word& pattern, const OptionalPath& file,
                   const NodeOrName& node, std::size_t limit) {
    ExplainAnswerOptions options{.most = limit};
    if (limit == 0)
        raiseError("the limit is 1 or more");
    if (!node.is_none())
        options.node = self.items->nodeIn(node);
    const AnswerHandle asked = AnswerHandle::of(self, queryIn(text, pattern, file));
    const Explanation explanation = await(
        [&](const Control& control) { return explainAnswer(*asked.answer, *asked.query, options, control); });
    return tableOf(factsOf(explanationJson(*asked.answer, trimmed(asked.query->source), explanation)),
                   "near_misses");
}

} // namespace

AnswerHandle AnswerHandle::of(const ModelHandle& model, GivenQuery query) {
    const auto answer = valueOrRaise(aside([&](const Control& control) {
                                         return matchQuery(model.analyses(), query.query, {}, control);
                                     }),
                                     query.source)
                            .answer;
    if (!answer->complete())
        warn(answer->whyIncomplete());
    AnswerHandle handle{model, answer->isWithoutConstants() ? model.itemsWithoutConstants() : model.items,
                        std::make_shared<const GivenQuery>(std::move(query)), answer};
    if (answer->walk() != nullptr)
        handle.paths.emplace(std::shared_ptr<const Walk>(answer, answer->walk()));
    return handle;
}

BigCount AnswerHandle::size() const {
    if (paths)
        return paths->count();
    return answer->matches() != nullptr ? answer->count() : std::min<std::size_t>(answer->count(), 1);
}

nb::list AnswerHandle::entries(const BigCount& first, std::size_t most) const {
    const auto whole = std::make_shared<const AnswerHandle>(*this);
    nb::list list;
    if (paths) {
        for (Path& path : paths->from(first, most))
            list.append(MatchHandle{whole, first + list.size(), std::move(path)});
    } else if (const Matches* matches = answer->matches()) {
        const std::span<const Match> rest = std::span(matches->list).subspan(first.atMost(answer->count()));
        for (const Match& match : rest.first(std::min(most, rest.size())))
            list.append(MatchHandle{whole, first + list.size(), match.nodes, &match});
    } else {
        list.append(MatchHandle{whole, 0, answer->nodes()});
    }
    return list;
}

Table AnswerHandle::table(const Word& role, const OneOrMore<std::string>& columns) const {
    const std::vector<FieldColumn> fields = valueOrRaise(columnsNamed(listIn(columns)));
    return rowsOf([&](const Control& control) { return tabulateAnswer(answer, role, fields, control); });
}

Table AnswerHandle::summary() const {
    if (answer->matches() == nullptr)
        return table({}, {});
    return rowsOf([&](const Control& control) {
        return gatherMatches(*answer, control).map([&](const AlikeGroups& groups) {
            return ResultTable::ofMatches(answer, groups);
        });
    });
}

void bindAnswers(nb::module_& module, ModelClass& model) {
    bindMatch(module);
    bindAnswer(module);
    model
        .def(
            "match",
            [](const ModelHandle& self, const Word& text, const Word& pattern, const OptionalPath& file,
               const Sizes& sizes) { return AnswerHandle::of(self.at(sizes), queryIn(text, pattern, file)); },
            "query"_a = nb::none(), nb::kw_only(), "pattern"_a = nb::none(), "file"_a = nb::none(),
            "dim"_a = nb::none(),
            "Answers a query: its text, the name of a library pattern, or an .opq file.")
        .def("explain", explainQuery, "query"_a = nb::none(), nb::kw_only(), "pattern"_a = nb::none(),
             "file"_a = nb::none(), "node"_a = nb::none(), "limit"_a = 100,
             "A row for each place that almost matches, with the reason why it does not.\n\n"
             "With `node`, it tells why that one does not match.");
}

} // namespace opscope::python
