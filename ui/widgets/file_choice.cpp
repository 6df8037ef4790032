#include "ui/widgets/file_choice.h"

#include <QFileDialog>

namespace opscope {

void askForFile(QWidget* parent, const FileChoice& choice,
                const std::function<void(const QString&)>& chosen) {
    using Kind = FileChoice::Kind;
    const bool startsHere = choice.kind == Kind::Save || choice.start.isEmpty();
    auto* dialog = new QFileDialog(parent, choice.title, startsHere ? QDir::currentPath() : choice.start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (choice.kind == Kind::Folder) {
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setOption(QFileDialog::ShowDirsOnly);
    } else {
        dialog->setNameFilters(choice.filters);
        dialog->setFileMode(choice.kind == Kind::Open ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
    }
    if (choice.kind == Kind::Save) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(suffixOfFilter(choice.filters.front()));
        dialog->selectFile(choice.start);
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
            dialog->setDefaultSuffix(suffixOfFilter(filter));
        });
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

QString suffixOfFilter(const QString& filter) {
    return filter.section("*.", 1, 1).section(')', 0, 0);
}

} // namespace opscope
