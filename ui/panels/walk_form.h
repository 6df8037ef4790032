#pragma once

#include "core/query/draft.h"
#include "ui/session/session.h"

#include <QWidget>

class QCheckBox;
class QSpinBox;
class QToolButton;

namespace opscope {

class ClauseCard;

/// A walk, built by clicking. It writes the session's text, and is rebuilt when something else does.
class WalkForm : public QWidget {
    Q_OBJECT

public:
    explicit WalkForm(Session& session);

private:
    QLayout* buildOptions();
    ClauseCard* card(Clause clause) const { return cards_[static_cast<std::size_t>(clause)]; }
    void commit(const QObject* typist);
    void follow(bool rebuildAll);
    void showCounts();

    Session& session_;
    std::array<ClauseCard*, 4> cards_{};
    QToolButton* down_ = nullptr;
    QToolButton* up_ = nullptr;
    QCheckBox* greedy_ = nullptr;
    QCheckBox* via_ = nullptr;
    QSpinBox* minLength_ = nullptr;
    QSpinBox* maxLength_ = nullptr;
    std::vector<std::string> comments_;
    /// The form and the text are being brought into step, so neither is to answer the other.
    bool isSyncing_ = false;
};

} // namespace opscope
