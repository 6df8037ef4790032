#pragma once

#include "ui/document/view_session.h"

#include <QSyntaxHighlighter>

namespace opscope {

/// Colours a query with the parser's own lexer. The clause keywords have the colours of their roles.
class QueryHighlighter : public QSyntaxHighlighter {
    Q_OBJECT

public:
    QueryHighlighter(QTextDocument* document, const ViewSession& view, const QuerySession& query);

protected:
    void highlightBlock(const QString& text) override;

private:
    const ViewSession& view_;
    /// Each has the colour of its place. For `graph` they are the names of its nodes, which have no "$".
    std::vector<std::string> labels_;
    bool labelsAreWords_ = false;
};

} // namespace opscope
