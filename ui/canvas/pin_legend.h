#pragma once

#include "ui/session/session.h"

#include <QFrame>

namespace opscope {

/// In the canvas's corner: each pinned query with its colour and count.
class PinLegend : public QFrame {
    Q_OBJECT

public:
    PinLegend(Session& session, QWidget* parent);

private:
    QWidget* makeEntry(std::size_t place);
    void refill();

    Session& session_;
    QWidget* entries_ = nullptr;
};

} // namespace opscope
