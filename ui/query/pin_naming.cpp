#include "ui/query/pin_naming.h"

#include "ui/widgets/question.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace opscope {
namespace {

void askForPinName(Document& document, const Pin& pin) {
    auto* dialog = new QDialog(dialogParentOf(document));
    dialog->setObjectName("pinNameDialog");
    dialog->setWindowTitle("Name the Pin");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* input = new QLineEdit(toQt(pin.name));
    input->setObjectName("pinName");
    input->setAccessibleName("Name");
    input->setPlaceholderText("body");
    QLabel* verdict = makeLabel("muted");
    verdict->setMinimumWidth(340);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(input);
    layout->addWidget(verdict);
    layout->addWidget(buttons);

    Pins& pins = document.pins.shared();
    const auto check = [=, &pins, place = pin.palettePlace, model = document.revisions.model()] {
        const Result<void> usable = pins.checkName(place, input->text().toStdString(), model.get());
        const bool isWrong = !usable && !input->text().isEmpty();
        verdict->setText(
            isWrong ? asSentence(usable.error().message)
                    : QString("Other queries can then say: x in %1").arg(usable ? input->text() : "body"));
        setLook(verdict, isWrong ? "error" : "muted");
        buttons->button(QDialogButtonBox::Ok)->setEnabled(usable.has_value());
    };
    check();
    QObject::connect(input, &QLineEdit::textChanged, dialog, check);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &pins, [&pins, input, place = pin.palettePlace] {
        pins.setName(place, input->text().toStdString());
    });
    dialog->open();
}

std::shared_ptr<const Pin> pinBeingEdited(const Document& document) {
    const auto& pins = document.pins.shared().all();
    const auto found =
        std::ranges::find_if(pins, [&](const auto& pin) { return pin->isBeingEdited(document.query); });
    return found == pins.end() ? nullptr : *found;
}

std::vector<Command> namingsOfPins(Document& document) {
    std::vector<Command> commands;
    for (const std::shared_ptr<const Pin>& pin : document.pins.shared().all())
        commands.push_back({.text = inCommand(pin->title.toStdString()) + "…",
                            .help = "Give this pin a name that other queries can use",
                            .isEnabled = hasModel,
                            .run = [pin](Document& in) { askForPinName(in, *pin); }});
    return commands;
}

} // namespace

void addPinNaming(Commands& commands, Section section) {
    commands.add(section, {"pin-as", "Pin with a Na&me…", "Ctrl+Alt+N",
                           "Pin this query under a name that other queries can use",
                           [](Document& document) {
                               return hasModel(document) && (document.pins.shared().canPin(document.query) ||
                                                             pinBeingEdited(document) != nullptr);
                           },
                           [](Document& document) {
                               document.pins.shared().pin(document.query);
                               if (const std::shared_ptr<const Pin> pin = pinBeingEdited(document))
                                   askForPinName(document, *pin);
                           }});
    commands.addList(section, "Name a Pin", "Name the pin", namingsOfPins);
}

} // namespace opscope
