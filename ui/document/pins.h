#pragma once

#include "ui/document/match_session.h"
#include "ui/render/colouring.h"

namespace opscope {

/// A query that stays lit while others are edited.
struct Pin {
    QString title;
    QString text;
    Query query;
    /// No two pins have the same.
    std::size_t palettePlace = 0;
    /// By which other queries can use its nodes; empty if it has none.
    std::string name;

    /// Whether it asks what the editor's query asks.
    bool isBeingEdited(const QuerySession& editor) const {
        return editor.query() && editor.query()->form == query.form;
    }
};

/// The pinned queries, which all documents share.
class Pins : public QObject {
    Q_OBJECT

public:
    const std::vector<std::shared_ptr<const Pin>>& all() const { return pins_; }

    /// There is a whole query that is not pinned yet, and a colour left for it.
    bool canPin(const QuerySession& editor) const;
    void pin(const QuerySession& editor);
    /// A pin of a saved view keeps its colour and name unless they are taken. False if its query is
    /// pinned already.
    Result<bool> restore(Pin pin);
    /// The error says why a pin cannot be called so. `model` may be null.
    Result<void> checkName(std::size_t palettePlace, const std::string& name, const Model* model) const;
    void setName(std::size_t palettePlace, const std::string& name);
    /// The `let` of each that has a name.
    std::vector<Let> named() const;
    void remove(std::size_t palettePlace);

signals:
    void changed();

private:
    std::vector<std::shared_ptr<const Pin>> pins_;
};

} // namespace opscope
