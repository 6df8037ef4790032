#include "core/match/answer.h"

#include "core/base/text.h"
#include "core/infer/inference.h"
#include "core/match/find.h"
#include "core/match/path_index.h"
#include "core/match/subgraphs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {

Answer::Answer(AnalysesPtr analyses, const Query& query, Found found, std::vector<std::string> gaps)
    : analyses_(std::move(analyses)),
      kind_(query.kind()),
      isWithoutConstants_(query.isWithoutConstants()),
      found_(std::move(found)),
      gaps_(std::move(gaps)) {
    if (matches() == nullptr)
        return;
    gaps_.insert(gaps_.end(), matches()->gaps.begin(), matches()->gaps.end());
    std::vector<bool> isMatched(model().nodes.size());
    for (const Match& match : matches()->list) {
        for (const NodeId node : match.nodes)
            isMatched[node.index] = true;
    }
    for (std::size_t index = 0; index < isMatched.size(); ++index) {
        if (isMatched[index])
            matchedNodes_.emplace_back(index);
    }
}

Result<Answer> Answer::run(const Model& model, const Query& query, const Control& control) {
    return run(Analyses::borrowing(model), query, control);
}

Result<Answer> Answer::run(const AnalysesPtr& offered, const Query& query, const Control& control) {
    AnalysesPtr analyses = offered;
    // A rewritten model must be right at every size, and with any input in place of a default.
    if (const auto* rule = query.as<FindQuery>(); rule != nullptr && rule->replacement) {
        const Result<ModelPtr> general =
            modelWithAnyVariables(modelAsStored(offered->model()), false, control);
        if (!general)
            return errorOf(general);
        if (*general != offered->model())
            analyses = Analyses::of(*general);
    }
    if (const Result<void> prepared = prepareFields(query, *analyses, control); !prepared)
        return errorOf(prepared);
    const Model& model = *analyses->model();
    const Reading reading{{}, std::make_shared<Gaps>(), analyses};
    const auto wrap = [&](auto found) {
        return Answer(analyses, query, std::move(found), reading.gaps->causes());
    };
    if (const auto* find = query.as<FindQuery>())
        return findMatches(model, *find, {.analyses = analyses}, control).map(wrap);
    if (const auto* repeat = query.as<RepeatQuery>())
        return findChains(model, *repeat, {.analyses = analyses}, control).map(wrap);
    if (const auto* graph = query.as<GraphQuery>())
        return findSubgraphs(model, rulesOf(model, *graph, reading), {}, control).map(wrap);
    if (const auto* search = query.as<SearchQuery>())
        return searchCone(model, rulesOf(model, *search, reading), control).map(wrap);
    return Walk::run(model, rulesOf(model, query.walk(), reading), control).map(wrap);
}

std::string Answer::whyIncomplete() const {
    return complete() ? std::string() : incompleteNotice(reachedLimit(), gaps_);
}

const std::vector<NodeId>& Answer::nodes() const {
    if (walk() != nullptr)
        return walk()->opset();
    return cone() != nullptr ? cone()->nodes : matchedNodes_;
}

Result<std::vector<NodeId>> Answer::pick(const BigCount& number, const Control& control) const {
    const auto outOfRange = [&](std::string_view noun, const BigCount& last) {
        return failure(number == 0 ? "numbers start at 1"
                                   : fmt::format("{} is past the last {}, which is number {}",
                                                 number.digits(), noun, last.digits()));
    };
    if (walk() != nullptr) {
        return PathIndex::build(*walk(), control).and_then([&](const PathIndex& index) -> Result<Path> {
            if (number == 0 || number > index.count())
                return outOfRange("path", index.count());
            return index.paths(number - 1, 1, control).map([](const auto& paths) { return paths.front(); });
        });
    }
    const std::size_t last = matches() != nullptr ? count() : 1;
    if (number == 0 || number > last)
        return outOfRange("match", last);
    return matches() != nullptr ? matches()->list[number.atMost(last) - 1].nodes : nodes();
}

Result<std::shared_ptr<const InnerAnswer>> innerAnswerOf(const InnerQuery& inner, const Analyses& analyses,
                                                         const Control& control) {
    const auto find = [&] {
        const AnalysesPtr borrowed(AnalysesPtr(), &analyses);
        return Answer::run(borrowed, *inner.query, control).map([](const Answer& answer) {
            InnerAnswer found{answer.nodes(), answer.gaps()};
            std::ranges::sort(found.nodes);
            if (answer.reachedLimit())
                found.gaps.emplace_back("the search for a named query stopped at a limit");
            return found;
        });
    };
    return analyses.innerAnswer(inner.query, find, control);
}

std::string incompleteNotice(bool reachedLimit, std::vector<std::string> gaps) {
    if (reachedLimit)
        gaps.push_back(fmt::format(
            "the search stopped at a limit ({} steps at one root, {} in all, {} matches or {} nodes in them)",
            groupedDigits(limits::stepsAtRoot), groupedDigits(limits::matchSteps),
            groupedDigits(limits::matches), groupedDigits(limits::matchedNodes)));
    return fmt::format("the result is incomplete: {}", fmt::join(gaps, "; "));
}

} // namespace opscope
