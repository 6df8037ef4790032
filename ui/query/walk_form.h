#pragma once

#include "core/query/draft.h"
#include "ui/query/query_form.h"

class QCheckBox;
class QSpinBox;
class QToolButton;

namespace opscope {

class ClauseCard;

/// A walk, built by clicking.
class WalkForm : public QueryForm {
    Q_OBJECT

public:
    WalkForm(QuerySession& query, const Revisions& revisions, const MatchSession& match);

private:
    QLayout* buildOptions();
    ClauseCard* card(Clause clause) const { return cards_[static_cast<std::size_t>(clause)]; }
    std::string text() const override;
    void present(const Query* query, bool afresh) override;
    void showCounts();

    const MatchSession& match_;
    std::array<ClauseCard*, 4> cards_{};
    QToolButton* down_ = nullptr;
    QToolButton* up_ = nullptr;
    QCheckBox* greedy_ = nullptr;
    QCheckBox* via_ = nullptr;
    QSpinBox* minLength_ = nullptr;
    QSpinBox* maxLength_ = nullptr;
};

} // namespace opscope
