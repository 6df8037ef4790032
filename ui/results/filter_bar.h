#pragma once

#include "ui/results/result_pages.h"

class QLineEdit;
class QToolButton;

namespace opscope {

/// The words and the role that rows must have.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    FilterBar(const MatchSession& match, ResultPages& pages);

    void focusWords();

private:
    void offerRoles();

    const MatchSession& match_;
    ResultPages& pages_;
    QLineEdit* words_;
    QToolButton* role_;
};

} // namespace opscope
