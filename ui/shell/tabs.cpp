#include "ui/shell/tabs.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QDir>
#include <QFileInfo>
#include <QMouseEvent>

namespace opscope {

QString modelTitleOf(const Document& document) {
    return shown(QFileInfo(document.revisions.path()).fileName().toStdString()) +
           (document.revisions.isModified() ? "*" : "");
}

Tabs::Tabs() {
    setObjectName("documentTabs");
    setAccessibleName("Open models");
    setAutoHide(true);
    setMovable(true);
    setExpanding(false);
    setElideMode(Qt::ElideMiddle);
    setFocusPolicy(Qt::NoFocus);
    setSelectionBehaviorOnRemove(QTabBar::SelectPreviousTab);
}

void Tabs::add(Document& document) {
    // The first tab becomes the current one before it has its data.
    const QSignalBlocker quiet(this);
    const int place = addTab({});
    setTabData(place, QVariant::fromValue(&document));
    QToolButton* close = makeButton("quiet", "closeTab", "×", "Close this tab");
    close->setFocusPolicy(Qt::NoFocus);
    connect(close, &QToolButton::clicked, this, [this, &document] { emit closeRequested(document); });
    setTabButton(place, QTabBar::RightSide, close);
    connect(&document, &Document::changed, this, &Tabs::updateTitles);
    updateTitles();
}

void Tabs::remove(Document& document) {
    removeTab(placeOf(document));
    updateTitles();
}

std::vector<Document*> Tabs::documents() const {
    std::vector<Document*> documents;
    for (int place = 0; place < count(); ++place)
        documents.push_back(&at(place));
    return documents;
}

int Tabs::placeOf(const Document& document) const {
    for (int place = 0; place < count(); ++place) {
        if (&at(place) == &document)
            return place;
    }
    return -1;
}

void Tabs::updateTitles() {
    const std::vector<Document*> all = documents();
    for (int place = 0; place < count(); ++place) {
        const QFileInfo file(at(place).revisions.path());
        const bool hasNamesake = std::ranges::any_of(all, [&](const Document* other) {
            const QFileInfo otherFile(other->revisions.path());
            return otherFile.fileName() == file.fileName() && otherFile.filePath() != file.filePath();
        });
        QString title = modelTitleOf(at(place));
        if (hasNamesake)
            title.prepend(shown(file.dir().dirName().toStdString()) + '/');
        title = title.isEmpty() ? "No model" : withoutMnemonic(title);
        if (title != tabText(place))
            setTabText(place, title);
        setTabToolTip(place, plainToolTip(file.filePath()));
    }
}

void Tabs::mouseReleaseEvent(QMouseEvent* event) {
    if (const int place = tabAt(event->pos()); place >= 0 && event->button() == Qt::MiddleButton)
        emit closeRequested(at(place));
    else
        QTabBar::mouseReleaseEvent(event);
}

} // namespace opscope
