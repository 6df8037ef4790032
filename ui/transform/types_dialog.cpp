#include "ui/transform/types_dialog.h"

#include "core/graph/encoding.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>

namespace opscope {

void askForTypes(QWidget* parent, const std::vector<std::string>& names,
                 const std::function<void(const StatedTypes&)>& take) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("typesDialog");
    dialog->setWindowTitle("State Types");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* list = new QWidget;
    auto* form = new QFormLayout(list);
    form->setContentsMargins({});
    std::vector<QLineEdit*> fields;
    for (const std::string& name : names) {
        fields.push_back(new QLineEdit);
        fields.back()->setAccessibleName("Type of " + shown(name));
        fields.back()->setPlaceholderText("type");
        form->addRow(makeLabel("muted", dialog->fontMetrics().elidedText(shown(name), Qt::ElideLeft, 240)),
                     fields.back());
    }
    const auto stated = [names, fields] {
        StatedTypes types;
        for (std::size_t place = 0; place < names.size(); ++place) {
            if (const Result<ValueType> type = parseValueType(fields[place]->text().toStdString()))
                types[names[place]] = *type;
        }
        return types;
    };
    // A type that is stated carries through, and may settle the others.
    const auto refresh = [buttons, stated] {
        buttons->button(QDialogButtonBox::Ok)->setEnabled(!stated().empty());
    };
    for (const QLineEdit* field : fields)
        QObject::connect(field, &QLineEdit::textChanged, dialog, refresh);
    refresh();
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, [take, stated] { take(stated()); });

    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(list);
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(16, 16, 16, 14);
    layout->setSpacing(10);
    layout->addWidget(new QLabel("Opscope cannot infer the types of these tensors.\nWrite each as float16, "
                                 "or with a shape as float32[batch,3,?]."));
    layout->addWidget(scroller, 1);
    layout->addWidget(buttons);
    dialog->open();
}

} // namespace opscope
