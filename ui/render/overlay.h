#pragma once

#include "core/match/walk.h"
#include "ui/render/scene.h"

namespace opscope {

enum class Emphasis : std::uint8_t {
    Dimmed,
    /// Matched, but not on the one path being shown.
    Aside,
    Lit,
    /// There is no match to set it off from.
    Plain,
};

/// A match, laid over a scene. The default one changes nothing.
class Overlay {
public:
    struct BoxMark {
        Emphasis emphasis = Emphasis::Plain;
        /// Of the box's own node.
        Roles roles;
        /// Matched nodes that it holds and does not show, and all their roles.
        std::uint32_t heldMatches = 0;
        Roles heldRoles;
    };

    Overlay() = default;
    /// With a `path`, the rest of the walk steps back.
    Overlay(const Scene& scene, const Walk& walk, const Path& path = {});
    /// One path, as if it were all that matched.
    Overlay(const Scene& scene, const Path& path);

    BoxMark box(std::uint32_t index) const { return boxes_.empty() ? BoxMark() : boxes_[index]; }
    Emphasis wire(std::uint32_t index) const { return wires_.empty() ? Emphasis::Plain : wires_[index]; }
    Emphasis link(std::uint32_t index) const { return links_.empty() ? Emphasis::Plain : links_[index]; }
    /// The most emphatic of the links that leave a box.
    Emphasis outlet(std::uint32_t index) const {
        return outlets_.empty() ? Emphasis::Plain : outlets_[index];
    }
    /// For a node that is drawn as a row.
    Roles roles(NodeId node) const { return roles_.empty() ? Roles() : roles_[node.index]; }

private:
    void dimAll(const Scene& scene);
    void markPath(const Scene& scene, const Path& path);
    void markNode(const Scene& scene, NodeId node, Emphasis emphasis);
    void markLinks(const Scene& scene, Emphasis emphasis,
                   const std::function<bool(NodeId producer, NodeId consumer)>& joins);
    void countHeld(const Scene& scene, std::span<const NodeId> nodes);

    std::vector<BoxMark> boxes_;
    std::vector<Emphasis> wires_;
    std::vector<Emphasis> links_;
    std::vector<Emphasis> outlets_;
    std::vector<Roles> roles_;
};

} // namespace opscope
