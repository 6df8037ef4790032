#include "ui/showcase/showcase.h"

#include "core/base/text.h"
#include "ui/showcase/pattern_card.h"

#include <QApplication>
#include <QSplitter>

namespace opscope {

Showcase::Showcase(Document& document, const Library& library)
    : query_(document.query), library_(library), card_(new PatternCard(document)) {
    addWidget(card_);
    connect(&query_, &QuerySession::textChanged, this, &Showcase::followQuery);
    connect(&library, &Library::changed, this, &Showcase::followQuery);
    connect(card_, &PatternCard::editRequested, this, &Showcase::showForm);
}

QWidget* Showcase::inPlaceOf(QWidget* form) {
    form_ = form;
    setCurrentIndex(addWidget(form));
    followQuery();
    return this;
}

bool Showcase::showsCard() const {
    return currentWidget() == card_;
}

void Showcase::showCard() {
    edited_.clear();
    present(currentPattern());
}

void Showcase::showForm() {
    if (const LibraryPattern* pattern = currentPattern())
        edited_ = pattern->name;
    present(nullptr);
}

const LibraryPattern* Showcase::currentPattern() const {
    const std::string text = query_.text().toStdString();
    const LibraryPattern* found = nullptr;
    for (const LibraryPattern& pattern :
         query_.isWhole() ? library_.patterns() : std::span<const LibraryPattern>()) {
        // Two patterns may have one text.
        if (pattern.file && trimmed(pattern.file->query) == trimmed(text) &&
            (found == nullptr || pattern.file->title == query_.title().toStdString()))
            found = &pattern;
    }
    return found;
}

void Showcase::followQuery() {
    const LibraryPattern* pattern = currentPattern();
    // A form that happens to arrive at a pattern's text must not vanish from under the user's hands.
    const bool isInUse = form_ != nullptr && !showsCard() && form_->isAncestorOf(QApplication::focusWidget());
    present(pattern == nullptr || pattern->name == edited_ || isInUse ? nullptr : pattern);
}

void Showcase::present(const LibraryPattern* pattern) {
    card_->setPattern(pattern);
    if (form_ == nullptr || showsCard() == (pattern != nullptr))
        return;
    setCurrentWidget(pattern != nullptr ? card_ : form_);
    emit switched();
    shareHeight();
}

void Showcase::shareHeight() {
    auto* splitter = qobject_cast<QSplitter*>(parentWidget());
    if (splitter == nullptr || (!showsCard() && heightsWithForm_.isEmpty()))
        return;
    if (!showsCard()) {
        splitter->setSizes(heightsWithForm_);
        return;
    }
    heightsWithForm_ = splitter->sizes();
    QList<int> heights(splitter->count(), 1);
    heights[splitter->indexOf(this)] = QWIDGETSIZE_MAX;
    splitter->setSizes(heights);
}

} // namespace opscope
