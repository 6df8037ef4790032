#include "core/match/matching.h"

#include "core/match/path_index.h"

namespace opscope {

Result<std::vector<NodeId>> opset_matching(const Model& model, NodePredicate start, StepPredicate relay,
                                           NodePredicate end, Direction direction, WalkOptions options,
                                           const Control& control) {
    return Walk::run(model,
                     {std::move(start), std::move(relay), std::move(end), direction, std::move(options)},
                     control)
        .map([](const Walk& walk) { return walk.opset(); });
}

Result<PathList> path_matching(const Model& model, NodePredicate start, StepPredicate relay,
                               NodePredicate end, Direction direction, const PathFilter& limitation,
                               PathOptions options, const Control& control) {
    const Result<Walk> walk = Walk::run(
        model, {std::move(start), std::move(relay), std::move(end), direction, std::move(options.walk)},
        control);
    if (!walk)
        return errorOf(walk);
    const Result<PathIndex> index = PathIndex::build(*walk, control);
    if (!index)
        return errorOf(index);

    PathList list{{}, index->count() <= options.mostPaths};
    std::size_t seen = 0;
    const auto collect = [&](const Path& path) {
        if (seen++ == options.mostPaths)
            return false;
        if (!limitation || limitation(path))
            list.paths.push_back(path);
        return true;
    };
    return index->forEach(0, collect, control).map([&] { return std::move(list); });
}

} // namespace opscope
