#pragma once

#include "ui/session/session.h"

class QMenu;

/// What the canvas says and offers about the item under the cursor.
namespace opscope {

QString toolTipOf(const Scene& scene, const Hit& hit);

/// `toggle` opens or closes a group in place.
void fillItemMenu(QMenu& menu, Session& session, const Item& item, const std::vector<NodeId>& selected,
                  const std::function<void(GroupId)>& toggle);

} // namespace opscope
