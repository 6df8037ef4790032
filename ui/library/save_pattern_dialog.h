#pragma once

#include "ui/document/query_session.h"
#include "ui/workspace/library.h"

#include <QDialog>

namespace opscope {

/// Adds the editor's query to the user's own patterns. It deletes itself when it closes.
class SavePatternDialog : public QDialog {
    Q_OBJECT

public:
    SavePatternDialog(QuerySession& query, Library& library, QWidget* parent);

signals:
    void saved(const QString& title);
};

} // namespace opscope
