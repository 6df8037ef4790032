#pragma once

#include "core/base/adjacency.h"

class QPainterPath;

namespace opscope {

class Scene;

/// The bends of which very many leave one point, or enter one box, and sweep far sideways. As curves they
/// would merge into a band, so they are drawn as a comb: all run along one lane, and turn off it one by one.
class Fans {
public:
    explicit Fans(const Scene& scene);

    bool has(std::uint32_t wire) const { return !lanes_[wire].empty(); }
    /// Adds `curves`, which are of that wire, with its bends in fans laid along their lanes.
    void addCombed(QPainterPath& path, std::uint32_t wire, const QPainterPath& curves) const;

private:
    bool isTopDown_;
    /// By wire: how far along the flow each of its lanes is.
    Adjacency<double> lanes_;
};

} // namespace opscope
