#include "ui/query/type_input.h"

#include "core/graph/operator_classes.h"
#include "core/query/lexer.h"
#include "core/query/printer.h"
#include "ui/render/strings.h"
#include "ui/widgets/suggester.h"

#include <QKeyEvent>

#include <algorithm>

namespace opscope {
namespace {

QString entryFor(const OperatorClass& types) {
    return toQt(types.name) + " operators";
}

} // namespace

TypeInput::TypeInput(const Revisions& revisions, const std::vector<std::string>& chosen)
    : revisions_(revisions), chosen_(chosen), suggester_(new Suggester(this)) {
    setObjectName("typeInput");
    setAccessibleName("Add an operator type");
    setProperty("look", "bare");
    setMinimumWidth(56);
    connect(this, &QLineEdit::textEdited, this, &TypeInput::suggest);
    connect(suggester_, &Suggester::picked, this, [this](int, const QString& text) { enter(text); });
}

void TypeInput::suggest() {
    const RevisionPtr& revision = revisions_.current();
    if (!revision)
        return;
    const QString typed = text().trimmed();
    std::vector<Suggester::Entry> entries;
    for (const Vocabulary::Type& type : revision->vocabulary.types) {
        if (toQt(type.spelling).contains(typed, Qt::CaseInsensitive) &&
            std::ranges::count(chosen_, type.spelling) == 0)
            entries.push_back({toQt(type.spelling), toQt(groupedDigits(type.nodeCount))});
    }
    std::ranges::stable_sort(entries, {}, [&](const Suggester::Entry& entry) {
        return std::pair(entry.text.compare(typed, Qt::CaseInsensitive) != 0,
                         !entry.text.startsWith(typed, Qt::CaseInsensitive));
    });
    // They head the whole list, but come after the types that begin as the text does.
    auto place = std::ranges::find_if(entries, [&](const Suggester::Entry& entry) {
        return typed.isEmpty() || !entry.text.startsWith(typed, Qt::CaseInsensitive);
    });
    for (const OperatorClass& types : offersClasses_ ? operatorClasses() : std::span<const OperatorClass>()) {
        if (types.name.empty() || !entryFor(types).startsWith(typed, Qt::CaseInsensitive))
            continue;
        std::size_t count = 0;
        for (const Vocabulary::Type& type : revision->vocabulary.types)
            count += std::ranges::count(types.types, type.spelling) > 0 ? type.nodeCount : 0;
        place = entries.insert(place, {entryFor(types), toQt(groupedDigits(count))}) + 1;
    }
    constexpr int listWidth = 240;
    suggester_->offer(entries, {0, 0, listWidth, height() + 2}, !typed.isEmpty());
}

void TypeInput::enter(const QString& typed) {
    const std::string word = typed.trimmed().toStdString();
    clear();
    suggester_->dismiss();
    if (word.empty())
        return;
    for (const OperatorClass& types : offersClasses_ ? operatorClasses() : std::span<const OperatorClass>()) {
        if (!types.name.empty() && (word == types.name || word == types.field || typed == entryFor(types))) {
            emit classEntered(std::string(types.field));
            return;
        }
    }
    const Token token = tokenize(word).front();
    const bool isSpelled = token.kind == Token::Kind::Type && token.text == word;
    const std::string spelling = isSpelled ? word : printType({{}, word, {}});
    const Vocabulary::Type* known =
        revisions_.current() ? revisions_.current()->vocabulary.find(spelling) : nullptr;
    emit typeEntered(known != nullptr ? known->spelling : spelling);
}

void TypeInput::mousePressEvent(QMouseEvent* event) {
    QLineEdit::mousePressEvent(event);
    if (event->button() == Qt::LeftButton)
        suggest();
}

void TypeInput::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Comma || key == Qt::Key_Bar ||
        key == Qt::Key_Space)
        enter(text());
    else if (key == Qt::Key_Backspace && text().isEmpty())
        emit backedOut();
    else if (key == Qt::Key_Down)
        suggest();
    else
        QLineEdit::keyPressEvent(event);
}

} // namespace opscope
