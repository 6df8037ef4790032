#pragma once

#include "ui/query/query_form.h"

class QComboBox;

namespace opscope {

class ClauseCard;

/// A search, built by clicking.
class SearchForm : public QueryForm {
    Q_OBJECT

public:
    SearchForm(QuerySession& query, const Revisions& revisions);

private:
    std::string text() const override;
    void present(const Query* query, bool afresh) override;

    QComboBox* kind_;
    /// From, stop, exclude and hide.
    std::array<ClauseCard*, 4> cards_{};
};

} // namespace opscope
