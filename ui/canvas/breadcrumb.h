#pragma once

#include "ui/document/navigator.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace opscope {

/// The way from the main graph, through bodies and functions, down to the module in view. Each crumb leads
/// there. Those that have no room go into a menu.
class Breadcrumb : public QWidget {
    Q_OBJECT

public:
    Breadcrumb(ViewSession& view, Navigator& navigator);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Crumb {
        QString name;
        std::variant<GraphId, GroupId> goal;

        bool operator==(const Crumb&) const = default;
    };

    std::vector<Crumb> crumbsInView() const;
    void follow();
    void arrange();
    /// Makes the widgets of the crumb at `place`, unless they are there from a longer way.
    void provide(std::size_t place);
    void offerHidden();
    void goTo(std::size_t place);

    ViewSession& view_;
    Navigator& navigator_;
    std::vector<Crumb> crumbs_;
    /// By crumb: its button, and the sign before it.
    std::vector<QToolButton*> buttons_;
    std::vector<QLabel*> signs_;
    QToolButton* more_;
};

} // namespace opscope
