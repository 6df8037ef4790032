#include "ui/query/query_form.h"

#include "ui/render/strings.h"

#include <QCheckBox>
#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace opscope {

QueryForm::QueryForm(QuerySession& query, const Revisions& revisions)
    : query_(query),
      revisions_(revisions),
      column_(new QVBoxLayout),
      withoutConstants_(new QCheckBox("Without constants")) {
    withoutConstants_->setObjectName("withoutConstants");
    withoutConstants_->setToolTip("As in PPQ: a Constant is no node, and its output is a parameter");
    column_->setSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 2, 10, 4);
    layout->setSpacing(8);
    layout->addLayout(column_);
    layout->addWidget(withoutConstants_, 0, Qt::AlignLeft);
    layout->addStretch();
    connect(withoutConstants_, &QCheckBox::clicked, this, [this](bool isWanted) {
        preamble_.withoutConstants = isWanted;
        commit(nullptr);
    });
}

void QueryForm::follow(bool afresh) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    const std::optional<Query>& query = query_.query();
    preamble_ = query ? preambleOf(*query) : Preamble();
    withoutConstants_->setChecked(preamble_.withoutConstants);
    present(query ? &*query : nullptr, afresh);
}

void QueryForm::commit(const QObject* typist) {
    if (isSyncing_)
        return;
    const QScopedValueRollback syncing(isSyncing_, true);
    query_.edit(toQt(text()), typist);
    // A pin's name brings its `let` along.
    if (const std::optional<Query>& query = query_.query())
        preamble_.lets = query->lets;
}

} // namespace opscope
