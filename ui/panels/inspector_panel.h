#pragma once

#include "ui/models/graph_selection.h"
#include "ui/session/session.h"

#include <QTextBrowser>

namespace opscope {

/// Shows the selected item, or the model. Its links select what they name and go there.
class InspectorPanel : public QTextBrowser {
    Q_OBJECT

public:
    InspectorPanel(Session& session, GraphSelection& selection);
};

} // namespace opscope
