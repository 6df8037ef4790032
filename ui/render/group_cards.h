#pragma once

#include "core/diagram/summary.h"
#include "ui/render/cards.h"

namespace opscope {

/// What is worked out about groups, kept for further pictures with the same outline and model.
struct GroupMemo {
    std::map<const Outline*, Summarizer> summarizers;
    std::map<GroupId, QString> parameters;
};

/// Writes what closed groups and frames say. The cards have no size yet.
class GroupCards {
public:
    GroupCards(const Composition& composition, const Typography& fonts, GroupMemo& memo);

    Card ofBox(std::uint32_t box);
    Card ofFrame(const Diagram::Frame& frame) const;
    /// "conv1 · 9.4k parameters", or as much of it as there is to say of some nodes in a frame.
    QString briefOf(std::span<const NodeId> nodes, std::uint32_t frame) const;

private:
    Summarizer& summarizerOf(const Outline& outline);
    Card titled(GroupId first, GroupId last, std::uint32_t count) const;
    QString moduleOf(std::span<const NodeId> nodes, std::uint32_t frame) const;
    QString parametersText(std::span<const NodeId> nodes) const;
    const QString& parametersText(GroupId group);
    ValueId valueAtBoundary(const Diagram::Edge& edge, const Group& group, bool isInput) const;
    /// Empty if it is unknown, or differs within an open run.
    QString mainShapeOf(std::uint32_t box, bool isInput) const;
    void addShapes(Card& card, std::uint32_t box) const;
    void addSummary(Card& card, const Summary& summary) const;
    void addLine(Card& card, const QString& text) const;

    const Composition& composition_;
    const Model& model_;
    const Outline& outline_;
    const Typography& fonts_;
    bool isOverview_;
    double room_;
    GroupMemo& memo_;
    /// By closed box: the indices of its edges.
    Adjacency<std::uint32_t> edgesIn_;
    Adjacency<std::uint32_t> edgesOut_;
};

} // namespace opscope
