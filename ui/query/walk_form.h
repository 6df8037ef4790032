#pragma once

#include "core/compose/draft.h"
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
    void setDirect(bool isDirect);
    void showDirect();

    const MatchSession& match_;
    std::array<ClauseCard*, 4> cards_{};
    QToolButton* down_ = nullptr;
    QToolButton* up_ = nullptr;
    QCheckBox* direct_ = nullptr;
    /// The relay's rows from before it was switched off.
    Conditions relayBefore_;
    QCheckBox* greedy_ = nullptr;
    QCheckBox* via_ = nullptr;
    QSpinBox* minLength_ = nullptr;
    QSpinBox* maxLength_ = nullptr;
};

} // namespace opscope
