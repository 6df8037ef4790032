#pragma once

#include "ui/document/query_session.h"
#include "ui/query/similar_session.h"

#include <QFrame>

namespace opscope {

/// The switches of Find similar. It shows for as long as the query is the one that they wrote.
class SimilarStrip : public QFrame {
    Q_OBJECT

public:
    SimilarStrip(QuerySession& query, SimilarSession& similar);
};

} // namespace opscope
