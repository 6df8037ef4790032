#pragma once

#include "ui/document/document.h"

#include <QPlainTextEdit>

namespace opscope {

class Suggester;

/// The query as text, with colours, completion, and a line under each fault.
class QueryEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit QueryEditor(Document& edited);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void insertFromMimeData(const QMimeData* source) override;

private:
    void follow();
    void underlineFaults();
    /// Unless `asked`, only once a word or a dot has been typed.
    void suggest(bool asked);
    void accept(const QString& suggestion);

    Document& document_;
    Suggester* suggester_;
    /// Where the word that a suggestion replaces begins.
    int wordStart_ = 0;
};

} // namespace opscope
