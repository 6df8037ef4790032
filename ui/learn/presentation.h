#pragma once

#include "ui/document/document.h"

#include <QFrame>

namespace opscope {

/// Above the canvas in presentation mode, where it stands in for the Pattern panel.
class Presentation : public QFrame {
    Q_OBJECT

public:
    explicit Presentation(Document& document);

    /// It enlarges the text of the page that it is on too.
    void setPresenting(bool isPresenting);

signals:
    void leaveRequested();

private:
    void build();

    Document& document_;
};

} // namespace opscope
