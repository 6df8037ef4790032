#pragma once

#include "core/compose/draft.h"
#include "ui/document/view_session.h"

#include <QWidget>

class QCheckBox;
class QVBoxLayout;

namespace opscope {

/// One kind of query, built by clicking. It writes the query's text, and is told to follow when something
/// else does.
class QueryForm : public QWidget {
    Q_OBJECT

public:
    /// Shows the query, which must be blank or of this form's kind. `afresh` is for a new model.
    void follow(bool afresh);

    QuerySession& session() const { return query_; }
    /// That of the query that was last shown.
    const Preamble& preamble() const { return preamble_; }

protected:
    QueryForm(QuerySession& query, const Revisions& revisions);

    /// `query` is null for a blank one.
    virtual void present(const Query* query, bool afresh) = 0;
    /// Empty while the form is blank.
    virtual std::string text() const = 0;

    /// Edits by one `typist` in quick succession are undone together.
    void commit(const QObject* typist);
    const Revisions& revisions() const { return revisions_; }
    QVBoxLayout& column() const { return *column_; }

private:
    QuerySession& query_;
    const Revisions& revisions_;
    QVBoxLayout* column_;
    QCheckBox* withoutConstants_;
    Preamble preamble_;
    /// The form and the text are being brought into step, so neither is to answer the other.
    bool isSyncing_ = false;
};

} // namespace opscope
