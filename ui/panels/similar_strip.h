#pragma once

#include "ui/session/session.h"

#include <QFrame>

namespace opscope {

/// The switches of Find similar. It shows for as long as the query is the one that they wrote.
class SimilarStrip : public QFrame {
    Q_OBJECT

public:
    explicit SimilarStrip(Session& session);
};

} // namespace opscope
