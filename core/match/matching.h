#pragma once

#include "core/match/walk.h"

/// Walks in the shape of PPQ's search engine, under its names. docs/api.md has examples.
namespace opscope {

using PathFilter = std::function<bool(const Path& path)>;

/// Every node on some path, in file order. No path is listed, however many there are.
Result<std::vector<NodeId>> opset_matching(const Model& model, NodePredicate start, StepPredicate relay,
                                           NodePredicate end, Direction direction, WalkOptions options = {},
                                           const Control& control = {});

struct PathOptions {
    WalkOptions walk;
    /// How many paths to look at, kept or not, before giving up.
    std::size_t mostPaths = 100'000;
};

struct PathList {
    std::vector<Path> paths;
    /// False if there are more paths than PathOptions::mostPaths.
    bool complete = true;
};

/// The paths, in file order, that `limitation` keeps; without one, all.
Result<PathList> path_matching(const Model& model, NodePredicate start, StepPredicate relay,
                               NodePredicate end, Direction direction, const PathFilter& limitation = {},
                               PathOptions options = {}, const Control& control = {});

} // namespace opscope
