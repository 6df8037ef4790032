#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace opscope {

/// The model's inputs or outputs that a search reaches. It hides itself for other answers.
class ReachList : public QWidget {
    Q_OBJECT

public:
    explicit ReachList(Document& document);

private:
    void showAnswer();
    void choose(int row);

    Document& document_;
    QLabel* heading_;
    QListWidget* list_;
};

} // namespace opscope
