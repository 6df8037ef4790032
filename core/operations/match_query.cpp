#include "core/operations/match_query.h"

#include "core/compose/type_warnings.h"

namespace opscope {
namespace {

Result<void> addAcceptance(Matched& matched, const WalkQuery& walk, bool explains, const Control& control) {
    const Model& model = matched.answer->model();
    const WalkRules rules = rulesOf(model, walk, {.analyses = matched.answer->analyses()});
    return countAccepted(model, rules, control)
        .and_then([&](const Acceptance& accepted) {
            matched.acceptance = accepted;
            return explains ? whyEmpty(model, rules, accepted, control) : std::string();
        })
        .map([&](std::string why) { matched.whyEmpty = std::move(why); });
}

Result<void> addPaths(Matched& matched, std::size_t listed, const Control& control) {
    return PathIndex::build(*matched.answer->walk(), control)
        .and_then([&](PathIndex index) {
            const auto both = std::make_shared<std::pair<std::shared_ptr<const Answer>, PathIndex>>(
                matched.answer, std::move(index));
            matched.pathIndex = {both, &both->second};
            return listed > 0 ? matched.pathIndex->paths(0, listed, control) : std::vector<Path>();
        })
        .map([&](std::vector<Path> paths) { matched.firstPaths = std::move(paths); });
}

Result<Matched> matchInStages(const AnalysesPtr& analyses, const Query& query, const MatchOptions& options,
                              const Control& control) {
    Result<Answer> answer = Answer::run(analyses, query, control);
    if (!answer)
        return errorOf(answer);
    Matched matched{std::make_shared<const Answer>(std::move(*answer))};
    const auto announce = [&] {
        if (options.onStage)
            options.onStage(matched);
    };
    announce();
    const auto* walk = query.as<WalkQuery>();
    if (walk == nullptr)
        return matched;

    Result<void> added;
    const bool explains = options.explainsEmpty && matched.answer->nodes().empty();
    if (options.countsAccepted || explains)
        added = addAcceptance(matched, *walk, explains, control).map(announce);
    if (added && options.paths)
        added = addPaths(matched, *options.paths, control).map(announce);
    return added.map([&] { return std::move(matched); });
}

} // namespace

WithWarnings<Matched> matchQuery(const AnalysesPtr& analyses, const Query& query, const MatchOptions& options,
                                 const Control& control) {
    return {matchInStages(analyses, query, options, control), unknownTypeWarnings(*analyses->model(), query)};
}

} // namespace opscope
