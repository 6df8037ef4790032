#include "ui/widgets/file_choice.h"

#include "ui/widgets/question.h"

#include <QFileDialog>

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
    askQuestion(parent, "replaceFile", QFileInfo(full).fileName() + " exists already. Replace it?",
                QMessageBox::Yes | QMessageBox::Cancel, [chosen, full](int button) {
                    if (button == QMessageBox::Yes)
                        chosen(full);
                });
}

QFileDialog* makeDialog(QWidget* parent, const FileChoice& choice) {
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
    return dialog;
}

} // namespace

void askForFiles(QWidget* parent, const FileChoice& choice,
                 const std::function<void(const QStringList&)>& chosen) {
    QFileDialog* dialog = makeDialog(parent, choice);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, chosen);
    dialog->open();
}

void askForFile(QWidget* parent, const FileChoice& choice,
                const std::function<void(const QString&)>& chosen) {
    QFileDialog* dialog = makeDialog(parent, choice);
    if (choice.kind == FileChoice::Kind::Save) {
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
