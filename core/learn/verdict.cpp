#include "core/learn/verdict.h"

#include "core/query/parser.h"

#include <algorithm>

namespace opscope {
namespace {

Result<std::vector<NodeId>> nodesOf(const Model& model, const Query& query, const Control& control) {
    return Answer::run(model, query, control)
        .and_then([](const Answer& answer) -> Result<std::vector<NodeId>> {
            if (!answer.complete())
                return failure(answer.whyIncomplete());
            std::vector<NodeId> nodes = answer.nodes();
            std::ranges::sort(nodes);
            return nodes;
        });
}

Result<Verdict> compare(const Query& answer, const Query& solution, const std::array<ModelPtr, 2>& models,
                        const Control& control) {
    Verdict verdict;
    for (std::size_t place = 0; place < models.size(); ++place) {
        const auto wanted = nodesOf(*models[place], solution, control);
        const auto given = wanted ? nodesOf(*models[place], answer, control) : wanted;
        if (!given)
            return errorOf(given);
        Difference& difference = verdict.onModel[place];
        std::ranges::set_intersection(*wanted, *given, std::back_inserter(difference.right));
        std::ranges::set_difference(*wanted, *given, std::back_inserter(difference.missing));
        std::ranges::set_difference(*given, *wanted, std::back_inserter(difference.extra));
    }
    return verdict;
}

} // namespace

Result<Verdict> judge(const Query& answer, const Exercise& exercise, const std::array<ModelPtr, 2>& models,
                      const Control& control) {
    const auto against = [&](const std::string& text) {
        return parseQuery(text).and_then(
            [&](const Query& other) { return compare(answer, other, models, control); });
    };
    Result<Verdict> verdict = against(exercise.solution);
    for (const Exercise::Mistake& mistake : exercise.mistakes) {
        if (verdict && !verdict->isRight() && against(mistake.query).map(&Verdict::isRight).value_or(false))
            verdict->advice = mistake.advice;
    }
    return verdict;
}

} // namespace opscope
