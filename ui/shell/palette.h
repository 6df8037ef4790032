#pragma once

#include "ui/shell/commands.h"

#include <QFrame>

class QLineEdit;
class QListWidget;

namespace opscope {

/// Finds a command, a library pattern or a recent file by a few typed letters, and runs it.
class Palette : public QFrame {
    Q_OBJECT

public:
    /// Opens at the top of `window`, and deletes itself when it closes.
    Palette(std::vector<Commands::Offer> offers, QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void filter();
    void runCurrent();

    std::vector<Commands::Offer> offers_;
    /// By row: the place in `offers_`.
    std::vector<std::size_t> listed_;
    QLineEdit* input_;
    QListWidget* list_;
    QWidget* nothing_;
};

} // namespace opscope
