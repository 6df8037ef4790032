#include "ui/widgets/file_choice.h"

#include <QFileDialog>
#include <QMessageBox>

namespace opscope {
namespace {

/// A native dialog would ask about the name as it was typed, and only then add the ending. So the ending is
/// added here, with a question of its own.
void chooseWithEnding(QWidget* parent, const QString& path, const QString& filter,
                      const std::function<void(const QString&)>& chosen) {
    const QString full =
        QFileInfo(path).fileName().contains('.') ? path : path + '.' + suffixOfFilter(filter);
    if (full == path || !QFileInfo::exists(full)) {
        chosen(full);
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Warning, "Opscope",
                                     QFileInfo(full).fileName() + " exists already. Replace it?",
                                     QMessageBox::Yes | QMessageBox::Cancel, parent);
    question->setObjectName("replaceFile");
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::Cancel);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question, &QDialog::finished, parent, [chosen, full](int answer) {
        if (answer == QMessageBox::Yes)
            chosen(full);
    });
    question->open();
}

} // namespace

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
        dialog->selectFile(choice.start);
        QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& path) {
            // Not every native dialog tells its filter.
            const QString filter = dialog->selectedNameFilter();
            chooseWithEnding(parent, path, choice.filters.contains(filter) ? filter : choice.filters.front(),
                             chosen);
        });
    } else {
        QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    }
    dialog->open();
}

QString suffixOfFilter(const QString& filter) {
    return filter.section("*.", 1, 1).section(')', 0, 0);
}

} // namespace opscope
