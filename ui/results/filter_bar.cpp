#include "ui/results/filter_bar.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QShortcut>

namespace opscope {

FilterBar::FilterBar(const MatchSession& match, ResultPages& pages)
    : match_(match),
      pages_(pages),
      words_(new QLineEdit),
      role_(makeButton("segment", "resultRole", "Role ▾", "List only those in one role")) {
    words_->setObjectName("resultFilter");
    words_->setProperty("look", "value");
    words_->setPlaceholderText("Filter");
    words_->setAccessibleName("Filter the rows");
    words_->setToolTip("List only the rows that hold all of these words (Ctrl+Shift+F)");
    words_->setClearButtonEnabled(true);
    words_->setMinimumWidth(60);
    role_->setCheckable(true);
    role_->setMenu(new QMenu(role_));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(words_, 1);
    layout->addWidget(role_);

    new QShortcut(Qt::Key_Escape, words_, words_, &QLineEdit::clear, Qt::WidgetShortcut);
    connect(words_, &QLineEdit::textChanged, this, [this](const QString& text) {
        Narrowing narrowing = pages_.narrowing();
        narrowing.filter = text.simplified().toStdString();
        pages_.narrow(narrowing);
    });
    connect(words_, &QLineEdit::returnPressed, this, [this] { pages_.step(true); });
    connect(role_->menu(), &QMenu::aboutToShow, this, &FilterBar::offerRoles);
    connect(&match, &MatchSession::answerChanged, role_->menu(), &QMenu::hide);
    connect(&pages, &ResultPages::narrowingChanged, this, [this] {
        constexpr int widest = 70;
        const QString role = shown(pages_.narrowing().role);
        role_->setText((role.isEmpty() ? "Role" : fontMetrics().elidedText(role, Qt::ElideRight, widest)) +
                       " ▾");
        role_->setChecked(!role.isEmpty());
    });
}

void FilterBar::focusWords() {
    words_->setFocus();
    words_->selectAll();
}

void FilterBar::offerRoles() {
    QMenu& menu = *role_->menu();
    menu.clear();
    const auto offer = [&](const QString& text, const std::string& role) {
        QAction* entry = menu.addAction(text, this, [this, role] {
            Narrowing narrowing = pages_.narrowing();
            narrowing.role = role;
            pages_.narrow(narrowing);
        });
        entry->setCheckable(true);
        entry->setChecked(role == pages_.narrowing().role);
    };
    offer("All Roles", {});
    menu.addSeparator();
    for (const MatchRole& role : match_.answer() ? matchRoles(*match_.answer()) : std::vector<MatchRole>())
        offer(shown(role.name), role.name);
}

} // namespace opscope
