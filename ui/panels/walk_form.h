#pragma once

#include "core/query/draft.h"
#include "ui/panels/query_form.h"

class QCheckBox;
class QSpinBox;
class QToolButton;

namespace opscope {

class ClauseCard;

/// A walk, built by clicking.
class WalkForm : public QueryForm {
    Q_OBJECT

public:
    explicit WalkForm(Session& session);

private:
    QLayout* buildOptions();
    ClauseCard* card(Clause clause) const { return cards_[static_cast<std::size_t>(clause)]; }
    std::string text() const override;
    void present(const Query* query, bool afresh) override;
    void showCounts();

    std::array<ClauseCard*, 4> cards_{};
    QToolButton* down_ = nullptr;
    QToolButton* up_ = nullptr;
    QCheckBox* greedy_ = nullptr;
    QCheckBox* via_ = nullptr;
    QSpinBox* minLength_ = nullptr;
    QSpinBox* maxLength_ = nullptr;
};

} // namespace opscope
