#pragma once

#include "core/match/answer.h"
#include "core/match/path_index.h"

/// Gathers the matches or paths of one structure: the same operator types, wired to each other in the same
/// way. Names, attributes, shapes and what they read from outside do not count.
namespace opscope {

struct AlikeGroup {
    /// Of matches or paths, from 0 and rising.
    std::vector<std::size_t> members;
    /// How it differs from the first group, as in "with a Cast". Empty for that one.
    std::string difference;

    /// "11 alike", "1 with a Cast"
    std::string text() const;
};

/// The largest first.
using AlikeGroups = std::vector<AlikeGroup>;

/// None for a walk or a search.
Result<AlikeGroups> gatherMatches(const Answer& answer, const Control& control = {});

constexpr std::size_t mostListedPaths = 10'000;

/// As many of a walk's paths as can be gone through one by one, from the first on.
struct ListedPaths {
    std::vector<Path> paths;
    bool areAll = true;
};

Result<ListedPaths> listPaths(const PathIndex& index, const Control& control = {});

/// None unless all paths are listed, since the first few say nothing about the rest.
Result<AlikeGroups> gatherPaths(const Model& model, const ListedPaths& listed, const Control& control = {});

/// "11 alike, 1 with a Cast (#7)", with the numbers of small groups and the first few of many groups. Empty
/// if there are not two to compare.
std::string alikeText(const AlikeGroups& groups);

} // namespace opscope
