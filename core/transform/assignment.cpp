#include "core/transform/assignment.h"

#include "core/base/text.h"
#include "core/compose/type_warnings.h"
#include "core/match/answer.h"
#include "core/match/predicate.h"
#include "core/query/parser.h"
#include "core/rules/ledger.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

using Rule = PartFile::Rule;
using Table = PartFile::Table;

std::string about(const Rule& rule, const std::string& message) {
    return rule.line > 0 ? fmt::format("line {}: {}", rule.line, message) : message;
}

class Assigner {
public:
    Assigner(const Model& model, const PartFile& file, const Control& control)
        : model_(model), file_(file), control_(control), ruleOf_(model.mainGraph().nodes.size(), noIndex) {
        for (const Node& node : model.nodes) {
            if (file.comply == Table::Opname)
                byName_[node.name].push_back(node.id);
        }
    }

    Result<Assignment> run() {
        if (const Result<void> listed = listBackends(); !listed)
            return errorOf(listed);
        std::string fallback = file_.defaultBackend;
        for (const Table table : {file_.comply, Table::Query}) {
            for (const Rule& rule : file_.rules) {
                if (rule.table != table)
                    continue;
                if (const Result<void> applied = apply(rule); !applied)
                    return applied.error().kind == Error::Kind::Cancelled
                               ? cancelled()
                               : failure(about(rule, applied.error().message));
                if (table != Table::Query && rule.subject == "_")
                    fallback = rule.backend;
            }
        }
        if (fallback.empty())
            return failure("there is no default backend; add default=NAME to [partition]");
        const Result<std::uint32_t> usual = placeOf(fallback);
        if (!usual)
            return failure("the default " + usual.error().message);
        warnOfUnreadTable();

        result_.defaultBackend = *usual;
        result_.keepsShapesWithReaders = file_.shapes != PartFile::Shapes::ByRules;
        result_.decided.resize(file_.rules.size());
        for (const NodeId id : model_.mainGraph().nodes) {
            const std::uint32_t rule = ruleOf_[model_[id].position];
            result_.backendOf.push_back(rule == noIndex ? *usual : *placeOf(file_.rules[rule].backend));
            if (rule != noIndex && !model_[id].op->isConstant)
                ++result_.decided[rule];
        }
        return std::move(result_);
    }

private:
    Result<void> listBackends() {
        if (file_.backends.empty())
            return failure("there are no backends; add backends=A,B to [partition]");
        for (const std::string& name : file_.backends) {
            if (Result<void> usable = checkBackendName(name); !usable)
                return usable;
            if (!placeOf(name))
                result_.backends.push_back(name);
        }
        return {};
    }

    Result<std::uint32_t> placeOf(const std::string& backend) const {
        for (std::uint32_t place = 0; place < result_.backends.size(); ++place) {
            if (equalIgnoringCase(result_.backends[place], backend))
                return place;
        }
        return failure(fmt::format("backend '{}' is not among the backends, which are {}", printable(backend),
                                   fmt::join(result_.backends, ", ")));
    }

    Result<void> apply(const Rule& rule) {
        if (const Result<std::uint32_t> known = placeOf(rule.backend); !known)
            return failure("the " + known.error().message);
        if (rule.table != Table::Query && rule.subject == "_")
            return {};
        const Result<std::vector<NodeId>> nodes = rule.table == Table::Query    ? matching(rule)
                                                  : rule.table == Table::Opname ? named(rule)
                                                                                : ofType(rule);
        if (!nodes)
            return errorOf(nodes);
        std::size_t nested = 0;
        for (const NodeId id : *nodes) {
            if (model_[id].graph == mainGraphId)
                ruleOf_[model_[id].position] = static_cast<std::uint32_t>(&rule - file_.rules.data());
            else
                ++nested;
        }
        if (nested > 0)
            warn(rule,
                 fmt::format("the rule for {} passes over {} in bodies or functions, which stay with the "
                             "node that owns or calls them",
                             printable(rule.backend), counted(nested, "node")));
        return {};
    }

    std::vector<NodeId> ofType(const Rule& rule) {
        const std::size_t colons = rule.subject.rfind("::");
        TypeName name{{}, rule.subject.substr(colons == std::string::npos ? 0 : colons + 2), {}};
        if (colons != std::string::npos)
            name.domain = rule.subject.substr(0, colons);
        std::vector<bool> isMeant;
        for (const auto& op : model_.operators)
            isMeant.push_back(hasType(*op, {&name, 1}));
        if (const std::string_view nearest = nearestName(name.type, knownTypes_);
            !equalIgnoringCase(nearest, name.type))
            warn(rule, fmt::format("unknown operator type '{}'; the nearest is {}", printable(name.type),
                                   printable(nearest)));
        std::vector<NodeId> nodes;
        for (const Node& node : model_.nodes) {
            if (isMeant[node.op->index])
                nodes.push_back(node.id);
        }
        return nodes;
    }

    std::vector<NodeId> named(const Rule& rule) {
        const std::vector<NodeId>& nodes = byName_[rule.subject];
        if (nodes.empty())
            warn(rule, fmt::format("no node is named '{}'", printable(rule.subject)));
        return nodes;
    }

    Result<std::vector<NodeId>> matching(const Rule& rule) {
        const Result<Query> query = parseQuery(rule.subject);
        if (!query)
            return failure("in the query, " + describe(query.error(), rule.subject));
        for (const Diagnostic& warning : unknownTypeWarnings(model_, *query))
            warn(rule, warning.message);
        const Result<Answer> answer = Answer::run(analyses_, *query, control_);
        if (!answer)
            return errorOf(answer);
        if (!answer->complete())
            return failure(answer->whyIncomplete());
        if (answer->nodes().empty())
            warn(rule, fmt::format("the query for {} matches nothing", printable(rule.backend)));
        return answer->nodes();
    }

    void warnOfUnreadTable() {
        const bool readsNames = file_.comply == Table::Opname;
        const auto unread =
            std::ranges::find(file_.rules, readsNames ? Table::Opcode : Table::Opname, &Rule::table);
        if (unread != file_.rules.end())
            warn(*unread, readsNames ? "the table [OPCODE] is not read, since comply is opname"
                                     : "the table [OPNAME] is not read, since comply is opcode");
    }

    void warn(const Rule& rule, const std::string& message) {
        result_.warnings.push_back(about(rule, message));
    }

    const Model& model_;
    AnalysesPtr analyses_ = Analyses::borrowing(model_);
    const PartFile& file_;
    const Control& control_;
    std::vector<std::string> knownTypes_ = knownTypes(model_);
    Assignment result_;
    std::vector<std::uint32_t> ruleOf_;
    std::unordered_map<std::string_view, std::vector<NodeId>> byName_;
};

} // namespace

Result<Assignment> assignBackends(const Model& model, const PartFile& file, const Control& control) {
    return Assigner(model, file, control).run();
}

std::string queryForNodes(const Model& model, std::span<const NodeId> nodes) {
    // A name outlasts a new export of the model, which an id does not, but it serves only if it is unique.
    const auto keysBy = [&](const auto& nameOf) {
        std::unordered_map<std::string_view, std::size_t> bearers;
        for (const NodeId id : nodes)
            bearers[nameOf(model[id])] = 0;
        for (const Node& node : model.nodes) {
            if (const auto found = bearers.find(nameOf(node)); found != bearers.end())
                ++found->second;
        }
        std::vector<std::string> keys;
        for (const NodeId id : nodes) {
            const std::string_view name = nameOf(model[id]);
            if (name.empty() || bearers[name] > 1 || printable(name) != name ||
                name.find_first_of("'\\") != std::string::npos)
                return std::string();
            keys.emplace_back(name);
        }
        return fmt::format("{{'{}'}}", fmt::join(keys, "', '"));
    };
    if (const std::string names = keysBy([](const Node& node) -> std::string_view { return node.name; });
        !names.empty())
        return fmt::format("from name in {} through none", names);
    const auto outputName = [&](const Node& node) {
        return node.outputs.empty() || !node.outputs[0] ? std::string_view() : model[node.outputs[0]].name;
    };
    if (const std::string names = keysBy(outputName); !names.empty())
        return fmt::format("from outputs[0].name in {} through none", names);
    std::vector<std::string> ids;
    std::set<std::string> types;
    for (const NodeId id : nodes) {
        ids.push_back(model.idText(id));
        types.insert(model[id].type());
    }
    const bool tellsTypes =
        std::ranges::all_of(types, [](const std::string& type) { return isIdentifier(type); });
    return fmt::format("from id in {{'{}'}}{} through none", fmt::join(ids, "', '"),
                       tellsTypes ? fmt::format(" and type in {{'{}'}}", fmt::join(types, "', '")) : "");
}

} // namespace opscope
