#include "ui/retouch/retouch_commands.h"

#include <QInputDialog>
#include <QPlainTextEdit>

namespace opscope {
namespace {

struct TextQuestion {
    QString title;
    QString label;
    std::string text;
    bool hasLines = false;
};

void askForText(Document& document, QWidget* parent, const TextQuestion& question,
                const std::function<void(const QString&)>& answered) {
    auto* dialog = new QInputDialog(parent);
    dialog->setObjectName("retouchQuestion");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(question.title);
    dialog->setLabelText(question.label);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput, question.hasLines);
    dialog->setTextValue(toQt(question.text));
    if (auto* lines = dialog->findChild<QPlainTextEdit*>())
        lines->setTabChangesFocus(true);
    dialog->resize(400, question.hasLines ? 200 : 0);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &document, answered);
    // What it asks about has an id of this revision.
    QObject::connect(&document.revisions, &Revisions::aboutToChange, dialog, &QDialog::reject);
    dialog->open();
}

std::string textOf(const std::map<Referent, std::string>& texts, const Referent& referent) {
    const auto found = texts.find(referent);
    return found == texts.end() ? std::string() : found->second;
}

} // namespace

void askForName(Document& document, const Referent& referent, QWidget* parent) {
    askForText(document, parent,
               {"Rename in the Picture", "The name to show. Leave it empty for the model's own.",
                textOf(document.retouches.shown().names, referent)},
               [&document, referent](const QString& name) { document.retouches.rename(referent, name); });
}

void askForNote(Document& document, const Referent& referent, QWidget* parent) {
    askForText(document, parent,
               {"Note", "The note. Leave it empty for none.",
                textOf(document.retouches.shown().notes, referent), true},
               [&document, referent](const QString& note) { document.retouches.setNote(referent, note); });
}

void askForTitle(Document& document, QWidget* parent) {
    askForText(document, parent,
               {"Title", "The picture's title. Leave it empty for none.", document.retouches.shown().title},
               [&document](const QString& title) { document.retouches.setTitle(title); });
}

std::vector<Command> retouchCommands(const Document& document, const Referent& referent, QWidget* parent) {
    const bool hasNote = document.retouches.shown().notes.contains(referent);
    std::vector<Command> commands{
        {.text = "Rename in the Picture…", .run = [=](Document& in) { askForName(in, referent, parent); }},
        {.text = hasNote ? "Edit the Note…" : "Add a Note…",
         .run = [=](Document& in) { askForNote(in, referent, parent); }}};
    if (hasNote)
        commands.push_back(
            {.text = "Remove the Note", .run = [=](Document& in) { in.retouches.setNote(referent, {}); }});
    if (referent.node && !referent.block)
        commands.push_back(
            {.text = "Hide", .run = [=](Document& in) { in.retouches.hide({&referent.node, 1}); }});
    return commands;
}

} // namespace opscope
