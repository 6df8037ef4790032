#include "core/blocks/lockstep.h"

#include "core/blocks/digest.h"

#include <algorithm>

namespace opscope {

void Lockstep::growUpstream(std::uint32_t guide) {
    guide_ = guide;
    for (std::uint32_t row = 0; row < table_.rows(); ++row)
        noteLeadsUp(row);
    followLeadsUp();
}

void Lockstep::growDownstream(std::uint32_t guide) {
    guide_ = guide;
    down_ = {};
    doubtful_ = {};
    for (std::uint32_t noted = 0; !effort_.isOver();) {
        for (; noted < table_.rows(); ++noted)
            noteLeadsDown(noted);
        const bool guesses = down_.empty();
        Leads& leads = guesses ? doubtful_ : down_;
        if (leads.empty())
            return;
        const Lead lead = leads.top();
        leads.pop();
        const Outcome outcome = follow(lead, guesses ? Way::DownByGuess : Way::Down);
        if (outcome == Outcome::Ambiguous) {
            doubtful_.push(lead);
        } else if (outcome == Outcome::Added) {
            noteLeadsUp(table_.rows() - 1);
            followLeadsUp();
        }
    }
}

void Lockstep::noteLeadsUp(std::uint32_t row) {
    for (std::uint32_t place = 0; const BareGraph::Link& link : graph_.inputs[table_.at(row, guide_)]) {
        if (table_.isFree(link.other))
            up_.push({link.other, row, link.slot, link.output, place});
        ++place;
    }
}

void Lockstep::noteLeadsDown(std::uint32_t row) {
    const auto readers = graph_.readers[table_.at(row, guide_)];
    effort_.spend(readers.size());
    for (std::uint32_t place = 0; const BareGraph::Link& link : readers) {
        if (table_.isFree(link.other))
            (graph_.isData(link.other) ? down_ : doubtful_)
                .push({link.other, row, link.slot, link.output, place});
        ++place;
    }
}

void Lockstep::followLeadsUp() {
    while (!up_.empty()) {
        const Lead lead = up_.top();
        up_.pop();
        if (!effort_.isOver() && follow(lead, Way::Up) == Outcome::Added)
            noteLeadsUp(table_.rows() - 1);
    }
}

Lockstep::Outcome Lockstep::follow(const Lead& lead, Way way) {
    if (!table_.isFree(lead.target) || boxes_.boxOf(lead.target) != boxes_.boxOf(table_.at(lead.row, guide_)))
        return Outcome::Refused;
    listChoices(lead, way, guide_, rivals_);
    if (way == Way::Down && rivals_.size() > 1)
        return Outcome::Ambiguous;
    row_.clear();
    std::optional<std::uint64_t> wiring;
    for (std::uint32_t column = 0; column < table_.columns(); ++column) {
        if (column == guide_) {
            row_.push_back(lead.target);
            continue;
        }
        listChoices(lead, way, column, choices_);
        if (way == Way::Down && choices_.size() > 1)
            return Outcome::Ambiguous;
        // A value that the columns share is refused before its many readers are looked at.
        if (choices_.empty() || (choices_.size() == 1 && choices_.front() == lead.target))
            return Outcome::Refused;
        if (!wiring)
            wiring = wiringTo(guide_, lead.target);
        const Vertex choice = bestChoice(lead, way, column, *wiring);
        if (choice == noIndex || (!row_.empty() && row_.back() == choice))
            return Outcome::Refused;
        row_.push_back(choice);
    }
    return table_.addRow(row_) ? Outcome::Added : Outcome::Refused;
}

/// The links of corresponding vertices come in much the same order, so of very many only those near the
/// lead's own place are looked at.
std::span<const BareGraph::Link> Lockstep::linksLike(const Lead& lead, Way way, Vertex from) const {
    constexpr std::size_t window = 32;
    std::span<const BareGraph::Link> links = way == Way::Up ? graph_.inputs[from] : graph_.readers[from];
    if (links.size() > window && way == Way::Up)
        links = std::ranges::equal_range(links, lead.slot, {}, &BareGraph::Link::slot);
    if (links.size() <= window)
        return links;
    const std::size_t first = std::max<std::size_t>(lead.place, window / 2) - window / 2;
    return links.subspan(std::min(first, links.size() - window), window);
}

void Lockstep::listChoices(const Lead& lead, Way way, std::uint32_t column, std::vector<Vertex>& choices) {
    const Vertex from = table_.at(lead.row, column);
    const auto links = linksLike(lead, way, from);
    choices.clear();
    effort_.spend(1 + links.size() / 8);
    for (const BareGraph::Link& link : links) {
        if (link.slot != lead.slot || link.output != lead.output || !table_.isFree(link.other) ||
            graph_[link.other].label != graph_[lead.target].label ||
            boxes_.boxOf(link.other) != boxes_.boxOf(from) ||
            (!choices.empty() && choices.back() == link.other))
            continue;
        choices.push_back(link.other);
        if (way == Way::Down && choices.size() > 1)
            return;
    }
}

/// Of equally good choices it takes the one that comes first on its way, as the guide does.
Vertex Lockstep::bestChoice(const Lead& lead, Way way, std::uint32_t column, std::uint64_t wiring) {
    if (choices_.size() == 1 && rivals_.size() == 1)
        return wiringTo(column, choices_.front()) == wiring ? choices_.front() : noIndex;
    if (way == Way::Up)
        std::ranges::reverse(choices_);
    Vertex best = noIndex;
    std::uint32_t most = 0;
    const std::uint32_t perfect = resemblance(lead.target, lead.target);
    for (const Vertex choice : choices_) {
        const std::uint32_t likeness = resemblance(lead.target, choice);
        if ((best == noIndex || likeness > most) && wiringTo(column, choice) == wiring) {
            best = choice;
            most = likeness;
        }
        if (most == perfect)
            return best;
    }
    const auto hasBetterClaim = [&](Vertex rival) { return resemblance(rival, best) > most; };
    const bool isContested = best != noIndex && choices_.size() < rivals_.size();
    return isContested && std::ranges::any_of(rivals_, hasBetterClaim) ? noIndex : best;
}

std::uint32_t Lockstep::resemblance(Vertex one, Vertex other) const {
    const auto& colours = graph_[one].colours;
    const auto radius = std::ranges::mismatch(colours, graph_[other].colours).in1 - colours.begin();
    const auto readers = graph_.readers[one];
    const auto others = graph_.readers[other];
    const bool startAlike = !readers.empty() && !others.empty() &&
                            readers.front().slot == others.front().slot &&
                            graph_[readers.front().other].label == graph_[others.front().other].label;
    return static_cast<std::uint32_t>(4 * radius) + (startAlike ? 2 : 0) +
           (readers.size() == others.size() ? 1 : 0);
}

/// A hash of the edges between a vertex and a column.
std::uint64_t Lockstep::wiringTo(std::uint32_t column, Vertex vertex) {
    const auto sumOf = [&](std::span<const BareGraph::Link> links) {
        std::uint64_t sum = 0;
        for (const BareGraph::Link& link : links) {
            if (table_.columnOf(link.other) == column)
                sum += folded(table_.rowOf(link.other), std::uint64_t{link.slot} << 32U | link.output);
        }
        effort_.spend(links.size() / 4);
        return sum;
    };
    return folded(sumOf(graph_.inputs[vertex]), sumOf(graph_.readers[vertex]));
}

} // namespace opscope
