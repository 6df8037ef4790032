#pragma once

#include "ui/panels/query_form.h"

class QComboBox;

namespace opscope {

class ClauseCard;

/// A search, built by clicking.
class SearchForm : public QueryForm {
    Q_OBJECT

public:
    explicit SearchForm(Session& session);

private:
    std::string text() const override;
    void present(const Query* query, bool afresh) override;

    QComboBox* kind_;
    /// From, stop, exclude and hide.
    std::array<ClauseCard*, 4> cards_{};
};

} // namespace opscope
