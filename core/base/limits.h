#pragma once

#include <cstddef>
#include <cstdint>

/// Input past one of these is refused. docs/formats.md lists them for users.
namespace opscope::limits {

constexpr std::size_t queryBytes = 1U << 20U;
constexpr int queryNesting = 200;
constexpr int bodyNesting = 64;
/// Nodes that a walk reaches, times the path lengths that it has to tell apart.
constexpr std::uint64_t walkStates = std::uint64_t{1} << 32U;
/// Elements of a constant that a predicate compares or searches at once.
constexpr std::uint64_t comparedElements = 1U << 20U;
constexpr int pictureSide = 32000;
constexpr double picturePixels = 256e6;

} // namespace opscope::limits
