#include "ui/panels/query_form.h"

#include "ui/render/strings.h"

#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace opscope {

QueryForm::QueryForm(Session& session) : session_(session), column_(new QVBoxLayout(this)) {
    column_->setContentsMargins(10, 2, 10, 4);
    column_->setSpacing(8);
}

void QueryForm::follow(bool afresh) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const std::optional<Query>& query = session_.query.query();
    comments_ = query ? query->comments : std::vector<std::string>();
    present(query ? &*query : nullptr, afresh);
}

void QueryForm::commit(const QObject* typist) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    session_.query.edit(toQt(text()), typist);
}

} // namespace opscope
