#pragma once

#include "ui/session/session.h"

#include <QDialog>

namespace opscope {

/// Adds the editor's query to the user's own patterns. It deletes itself when it closes.
class SavePatternDialog : public QDialog {
    Q_OBJECT

public:
    SavePatternDialog(Session& session, QWidget* parent);

signals:
    void saved(const QString& title);
};

} // namespace opscope
