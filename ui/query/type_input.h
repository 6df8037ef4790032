#pragma once

#include "ui/document/revisions.h"

#include <QLineEdit>

namespace opscope {

class Suggester;

/// Where an operator type is typed or picked from those of the open model.
class TypeInput : public QLineEdit {
    Q_OBJECT

public:
    /// Types in `chosen`, which must outlive it, are not offered again.
    TypeInput(const Revisions& revisions, const std::vector<std::string>& chosen);

    void offerNoClasses() { offersClasses_ = false; }

signals:
    /// As a query spells it.
    void typeEntered(const std::string& spelling);
    /// A class of operators, by the field that tests for it.
    void classEntered(const std::string& field);
    /// Backspace with nothing left to delete.
    void backedOut();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void suggest();
    void enter(const QString& typed);

    const Revisions& revisions_;
    const std::vector<std::string>& chosen_;
    Suggester* suggester_;
    bool offersClasses_ = true;
};

} // namespace opscope
