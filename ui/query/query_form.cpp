#include "ui/query/query_form.h"

#include "ui/render/strings.h"

#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace opscope {

QueryForm::QueryForm(QuerySession& query, const Revisions& revisions)
    : query_(query), revisions_(revisions), column_(new QVBoxLayout(this)) {
    column_->setContentsMargins(10, 2, 10, 4);
    column_->setSpacing(8);
}

void QueryForm::follow(bool afresh) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const std::optional<Query>& query = query_.query();
    comments_ = query ? query->comments : std::vector<std::string>();
    present(query ? &*query : nullptr, afresh);
}

void QueryForm::commit(const QObject* typist) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    query_.edit(toQt(text()), typist);
}

} // namespace opscope
