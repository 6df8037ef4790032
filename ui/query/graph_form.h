#pragma once

#include "ui/query/query_form.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace opscope {

class ClauseCard;
class FlowLayout;
class PatternSketch;

/// A small graph, built by clicking: a card for each node, with a switch for each node that it may feed.
class GraphForm : public QueryForm {
    Q_OBJECT

public:
    GraphForm(QuerySession& query, const Revisions& revisions, const ViewSession& view);

private:
    struct Vertex {
        ClauseCard* card;
        QLineEdit* name;
        QWidget* feeds;
    };

    std::string text() const override;
    void present(const Query* query, bool afresh) override;
    std::string nameOf(std::size_t vertex) const;
    void addVertex();
    void removeVertex(std::size_t vertex);
    QWidget* makeFeeds(std::uint32_t vertex);
    void showSwitches();
    void showSketch();

    const ViewSession& view_;
    PatternSketch* sketch_;
    QLabel* tooLarge_;
    QVBoxLayout* cards_;
    QToolButton* add_;
    QCheckBox* exclusive_;
    std::vector<Vertex> vertices_;
    std::vector<GraphQuery::Edge> edges_;
};

} // namespace opscope
