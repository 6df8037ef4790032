#include "ui/library/save_pattern_dialog.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace opscope {

SavePatternDialog::SavePatternDialog(QuerySession& query, Library& library, QWidget* parent)
    : QDialog(parent) {
    setWindowTitle("Save to the Library");
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(440);
    auto* title = new QLineEdit;
    title->setObjectName("patternTitle");
    auto* description = new QPlainTextEdit;
    description->setObjectName("patternPurpose");
    description->setPlaceholderText("Why it matters");
    description->setTabChangesFocus(true);
    description->setFixedHeight(5 * fontMetrics().height());
    QLabel* note = makeLabel("muted");
    note->setObjectName("patternNote");
    note->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    auto* layout = new QFormLayout(this);
    layout->addRow("&Title", title);
    layout->addRow("&Description", description);
    layout->addRow(QString(), note);
    layout->addRow(buttons);

    const auto showName = [title, note, save = buttons->button(QDialogButtonBox::Save)] {
        const std::filesystem::path path = Library::pathFor(title->text());
        const bool replaces = !path.empty() && QFileInfo::exists(toQt(path.string()));
        save->setEnabled(!path.empty());
        save->setText(replaces ? "Replace" : "Save");
        setLook(note, replaces ? "warning" : "muted");
        if (path.empty())
            note->setText(title->text().isEmpty() ? "" : "The title needs a letter or a digit.");
        else
            note->setText((replaces ? "You already have a pattern named " : "On the command line: -p ") +
                          shown(path.stem().string()));
    };
    connect(title, &QLineEdit::textChanged, this, showName);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, &query, &library, title, description, note] {
        const QueryFile file{title->text().simplified().toStdString(),
                             description->toPlainText().trimmed().toStdString(), query.text().toStdString()};
        if (const Result<void> written = library.save(file); !written) {
            setLook(note, "error");
            note->setText(asSentence(written.error().message));
            return;
        }
        query.adopt(file, toQt(Library::pathFor(title->text()).string()));
        emit saved(title->text());
        accept();
    });
    showName();
}

} // namespace opscope
