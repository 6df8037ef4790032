#include "ui/outline/find_field.h"

#include "ui/render/strings.h"
#include "ui/widgets/suggester.h"

#include <QKeyEvent>

namespace opscope {

FindField::FindField(const Revisions& revisions, ViewSession& view, GraphSelection& selection)
    : revisions_(revisions), view_(view), selection_(selection), suggester_(new Suggester(this)) {
    setObjectName("findField");
    setAccessibleName("Find a node or value");
    setPlaceholderText("Find a node or value   Ctrl+F");
    setProperty("look", "value");
    setClearButtonEnabled(true);
    setEnabled(false);
    connect(this, &QLineEdit::textChanged, this, [this] { search(false); });
    connect(suggester_, &Suggester::picked, this, [this](int row) { goTo(static_cast<std::size_t>(row)); });
    connect(&revisions, &Revisions::changed, this, [this] {
        setEnabled(true);
        clear();
        search(false);
    });
}

void FindField::search(bool thenGo) {
    findings_.reset();
    next_ = 0;
    if (!revisions_.current() || text().trimmed().isEmpty()) {
        jobs_.cancel();
        suggester_->dismiss();
        return;
    }
    jobs_.start([this, model = revisions_.model(), typed = text(), thenGo](const Job& job) {
        constexpr std::size_t mostListed = 500;
        job.post([this, thenGo, found = findItems(*model, typed, mostListed)] {
            findings_ = found;
            emit reported(found.total == 0 ? "No node or value has that in its name or type"
                                           : toQt(counted(found.total, "result")));
            if (thenGo)
                goTo(0);
            else
                offer();
        });
    });
}

void FindField::offer() {
    if (!findings_ || !hasFocus())
        return;
    std::vector<Suggester::Entry> entries;
    for (const Findings::Entry& entry : findings_->entries)
        entries.push_back({entry.text, entry.detail});
    constexpr int listWidth = 520;
    suggester_->offer(entries, {width() - listWidth, 0, listWidth, height() + 2}, true);
}

void FindField::goTo(std::size_t place) {
    if (!findings_) {
        search(true);
        return;
    }
    if (findings_->entries.empty())
        return;
    place %= findings_->entries.size();
    next_ = place + 1;
    const Item item = findings_->entries[place].item;
    suggester_->dismiss();
    emit reported(QString("Result %1 of %2. Enter goes to the next.").arg(next_).arg(findings_->total));
    selection_.choose(item);
    view_.reveal({item});
}

void FindField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        goTo(next_);
    else if (event->key() == Qt::Key_Down)
        offer();
    else if (event->key() == Qt::Key_Escape)
        clear();
    else
        QLineEdit::keyPressEvent(event);
}

} // namespace opscope
