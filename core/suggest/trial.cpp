#include "core/suggest/trial.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

using NodeSet = std::set<NodeId>;

/// Of those that make the place found, one without `shunned` nodes if there is one, and else the best rooted.
const Match* matchWith(const Answer& answer, const Mark& mark, const NodeSet& shunned = {}) {
    const NodeId node = mark.nodes.front();
    const auto rankOf = [&](const Match& match) {
        return std::pair(std::ranges::none_of(match.nodes, [&](NodeId own) { return shunned.contains(own); }),
                         match.root == node);
    };
    const Match* best = nullptr;
    for (const Match& match : answer.matches()->list) {
        const bool hasIt =
            mark.isWhole && answer.kind() == QueryKind::Graph
                ? match.nodes == mark.nodes
                : match.root == node || (!mark.isWhole && std::ranges::count(match.nodes, node) > 0);
        if (hasIt && (best == nullptr || rankOf(match) > rankOf(*best)))
            best = &match;
    }
    return best;
}

bool steps(const Walk& walk, NodeId from, NodeId to) {
    return walk.direction() == Direction::Down ? walk.joins(from, to) : walk.joins(to, from);
}

bool isPathOf(const Answer& answer, const WalkQuery& query, const Path& path) {
    const Walk& walk = *answer.walk();
    const Model& model = answer.model();
    if (!walk.roles(path.front()).start || !walk.roles(path.back()).end || (query.end && path.size() < 2) ||
        path.size() < query.minLength.value_or(0) || path.size() > query.maxLength.value_or(noIndex))
        return false;
    const WalkRules rules = rulesOf(model, query, {.analyses = answer.analyses()});
    bool meetsVia = !query.via;
    for (std::size_t place = 1; place < path.size(); ++place) {
        const Node& node = model[path[place]];
        if (!steps(walk, path[place - 1], node.id))
            return false;
        if (place + 1 == path.size())
            break;
        if ((rules.relay && !rules.relay(model[path[place - 1]], node)) ||
            (rules.end && !query.greedy && rules.end(node)))
            return false;
        meetsVia = meetsVia || rules.options.via(node);
    }
    return meetsVia;
}

/// The fewest of the walk's steps from `node` on to an end, or back to a start. It begins with `node`, and
/// passes `shunned` nodes only if it must.
Path shortestRun(const Walk& walk, NodeId node, bool forward, bool mustMove, const NodeSet& shunned) {
    const Model& model = walk.model();
    const Adjacency<NodeId>& next =
        forward == (walk.direction() == Direction::Down) ? model.consumers : model.producers;
    std::map<NodeId, NodeId> cameFrom{{node, {}}};
    std::vector<NodeId> reached{node};
    for (std::size_t place = 0; place < reached.size(); ++place) {
        const NodeId from = reached[place];
        if ((forward ? walk.roles(from).end : walk.roles(from).start) && (from != node || !mustMove)) {
            Path run;
            for (NodeId at = from; at; at = cameFrom[at])
                run.push_back(at);
            return {run.rbegin(), run.rend()};
        }
        for (const NodeId to : next[from.index]) {
            if ((forward ? steps(walk, from, to) : steps(walk, to, from)) && !shunned.contains(to) &&
                cameFrom.emplace(to, from).second)
                reached.push_back(to);
        }
    }
    return shunned.empty() ? Path{node} : shortestRun(walk, node, forward, mustMove, {});
}

Path pathThrough(const Walk& walk, NodeId node, const NodeSet& shunned) {
    Path path = shortestRun(walk, node, false, false, shunned);
    std::ranges::reverse(path);
    const Path rest = shortestRun(walk, node, true, path.size() == 1, shunned);
    path.insert(path.end(), rest.begin() + 1, rest.end());
    return path;
}

} // namespace

bool isFound(const Answer& answer, const Query& query, const Mark& mark) {
    if (mark.nodes.empty())
        return false;
    if (answer.matches() != nullptr)
        return matchWith(answer, mark) != nullptr;
    if (answer.walk() == nullptr)
        return std::ranges::count(answer.nodes(), mark.nodes.front()) > 0;
    return mark.isWhole ? isPathOf(answer, query.walk(), mark.nodes)
                        : answer.walk()->roles(mark.nodes.front()).any();
}

Result<Trial> Trial::run(const AnalysesPtr& analyses, Candidate candidate, std::span<const Mark> marks,
                         const Control& control) {
    Trial trial;
    Query labelled{candidate.query.form};
    for (Pattern* piece : piecesOf(labelled)) {
        // No text can spell a label with a space.
        if (piece->label.empty())
            piece->label = " " + std::to_string(trial.pieceLabels_.size());
        trial.pieceLabels_.push_back(piece->label);
    }
    Result<Answer> answer = Answer::run(analyses, labelled, control);
    if (!answer)
        return errorOf(answer);
    trial.answer_ = std::make_shared<const Answer>(std::move(*answer));
    trial.candidate_ = std::move(candidate);
    for (const Mark& mark : marks) {
        const bool found = isFound(*trial.answer_, labelled, mark);
        trial.isFound_.push_back(found);
        if (!mark.isWanted && !mark.isWhole)
            trial.unwantedNodes_.insert(mark.nodes.front());
        trial.missingCount_ += mark.isWanted && !found ? 1 : 0;
        trial.surplusCount_ += !mark.isWanted && found ? 1 : 0;
    }
    return trial;
}

std::span<const std::string> Trial::labels() const {
    return answer_->matches() != nullptr ? answer_->matches()->labels : std::span<const std::string>();
}

Reading Trial::reading() const {
    return {.analyses = answer_->analyses(), .withoutConstants = candidate_.query.isWithoutConstants()};
}

Witness Trial::witnessOf(const Mark& mark) const {
    const Model& model = answer_->model();
    const Query& query = candidate_.query;
    const NodeSet shunned = mark.isWanted ? unwantedNodes_ : NodeSet();
    if (const Walk* walk = answer_->walk())
        return witnessOfPath(model, query,
                             mark.isWhole ? mark.nodes : pathThrough(*walk, mark.nodes.front(), shunned));
    const std::vector<Slot> slots = slotsOf(query);
    if (answer_->matches() != nullptr)
        return witnessOfMatch(*matchWith(*answer_, mark, shunned), slots);
    Witness witness;
    const Node* node = &model[mark.nodes.front()];
    for (const Slot& slot : slots) {
        const bool decides = slot.kind == Slot::Kind::Exclude || slot.kind == Slot::Kind::Hide;
        witness.bySlot.emplace_back(decides ? 1 : 0, Subjects{node, node});
    }
    return witness;
}

Witness Trial::witnessOfMatch(const Match& match, const std::vector<Slot>& slots) const {
    const Model& model = answer_->model();
    const Matches& matches = *answer_->matches();
    const std::size_t labelCount = matches.labels.size();
    Witness witness{.length = std::max<std::size_t>(match.cells.size(), 1)};
    for (const Slot& slot : slots) {
        std::vector<Subjects>& asked = witness.bySlot.emplace_back();
        if (slot.kind != Slot::Kind::Piece) {
            const Node* node = &model[slot.kind == Slot::Kind::Vertex ? match.nodes[slot.place] : match.root];
            asked.push_back({node, node, {}, match.bindings});
            continue;
        }
        for (std::size_t cell = 0; cell < witness.length; ++cell) {
            const ValueId value = matches.bound(match, pieceLabels_[slot.place], cell);
            if (value)
                asked.push_back({model[value].producer ? &model[model[value].producer] : nullptr, nullptr,
                                 value, std::span(match.bindings).subspan(cell * labelCount, labelCount)});
        }
    }
    return witness;
}

Witness witnessOfPath(const Model& model, const Query& query, const Path& path) {
    Witness witness{.length = path.size()};
    const std::size_t relayed = path.size() - (query.walk().end && path.size() > 1 ? 1 : 0);
    for (const Slot& slot : slotsOf(query)) {
        std::vector<Subjects>& asked = witness.bySlot.emplace_back();
        if (slot.kind == Slot::Kind::Start || slot.kind == Slot::Kind::End) {
            const Node* node = &model[slot.kind == Slot::Kind::Start ? path.front() : path.back()];
            asked.push_back({node, node});
        }
        for (std::size_t place = 1; slot.kind == Slot::Kind::Relay && place < relayed; ++place)
            asked.push_back({&model[path[place - 1]], &model[path[place]]});
    }
    return witness;
}

} // namespace opscope
