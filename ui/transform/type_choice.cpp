#include "ui/transform/type_choice.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/transform/rows_model.h"
#include "ui/widgets/looks.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTreeView>
#include <QVBoxLayout>

namespace opscope {

void askForOperatorTypes(QWidget* parent, const Model& model, const QString& backend,
                         const std::function<void(const std::vector<std::string>&)>& take) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("typeChoice");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Assign Types");
    std::vector<std::string> types;
    std::vector<RowsModel::Row> rows;
    for (const auto& [type, count] : typeCounts(model, model.mainGraph().nodes)) {
        if (type != "Constant") {
            types.push_back(type);
            rows.push_back({.cells = {shown(type), toQt(groupedDigits(count))}, .isTicked = false});
        }
    }
    auto* table = new RowsModel({"Type", "Nodes"}, dialog);
    table->setRows(std::move(rows));
    const auto tickedTypes = [table, types] {
        std::vector<std::string> ticked;
        for (int row = 0; row < table->rowCount(); ++row) {
            if (table->row(row).isTicked == true)
                ticked.push_back(types[static_cast<std::size_t>(row)]);
        }
        return ticked;
    };
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* assign =
        buttons->addButton("Assign to " + withoutMnemonic(backend), QDialogButtonBox::AcceptRole);
    assign->setEnabled(false);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(table->makeView("operatorTypes", 0));
    layout->addWidget(buttons);
    dialog->resize(320, 460);
    QObject::connect(table, &RowsModel::ticked, assign,
                     [assign, tickedTypes] { assign->setEnabled(!tickedTypes().empty()); });
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, [take, tickedTypes] { take(tickedTypes()); });
    dialog->open();
}

} // namespace opscope
