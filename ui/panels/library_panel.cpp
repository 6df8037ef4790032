#include "ui/panels/library_panel.h"

#include "core/report/library_report.h"
#include "ui/panels/save_pattern_dialog.h"
#include "ui/panels/tables.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QListWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

QString titleOf(const LibraryPattern& pattern) {
    return shown(pattern.file && !pattern.file->title.empty() ? pattern.file->title : pattern.name);
}

QString descriptionOf(const LibrarySession::Entry& entry) {
    if (!entry.pattern.file)
        return asSentence(entry.pattern.file.error().message);
    if (entry.tally && !*entry.tally)
        return asSentence(entry.tally->error().message);
    return toQt(entry.pattern.file->description).simplified();
}

} // namespace

LibraryPanel::LibraryPanel(Session& session)
    : session_(session),
      filter_(new QLineEdit),
      list_(makeEntryList("libraryList", "Patterns, each with its count in this model")),
      description_(makeLabel("muted")),
      save_(
          makeButton("link", "savePattern", "+ Save Query…", "Add the editor's query to your own patterns")),
      edit_(makeButton("link", "editPattern", "Edit", "Show this pattern in the editor")),
      remove_(makeButton("link", "removePattern", "Remove", "Move this pattern of yours to the trash")) {
    filter_->setObjectName("libraryFilter");
    filter_->setAccessibleName("Filter the patterns");
    filter_->setProperty("look", "value");
    filter_->setPlaceholderText("Filter");
    filter_->setClearButtonEnabled(true);
    description_->setObjectName("patternDescription");
    description_->setWordWrap(true);
    description_->setAlignment(Qt::AlignTop);
    description_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    description_->setMinimumHeight(5 * fontMetrics().height());

    auto* head = new QHBoxLayout;
    head->setContentsMargins(10, 8, 10, 0);
    head->addWidget(filter_);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(save_);
    buttons->addStretch();
    buttons->addWidget(remove_);
    buttons->addWidget(edit_);
    auto* foot = new QVBoxLayout;
    foot->setContentsMargins(10, 2, 10, 8);
    foot->addWidget(description_);
    foot->addLayout(buttons);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(head);
    layout->addWidget(list_, 1);
    layout->addLayout(foot);

    connect(&session.library, &LibrarySession::listChanged, this, &LibraryPanel::showList);
    connect(&session.library, &LibrarySession::tallied, this, &LibraryPanel::showTally);
    connect(&session.query, &QuerySession::textChanged, this, &LibraryPanel::showChosen);
    connect(filter_, &QLineEdit::textChanged, this, &LibraryPanel::applyFilter);
    connect(list_, &QListWidget::itemSelectionChanged, this, &LibraryPanel::load);
    connect(list_, &QListWidget::itemClicked, this, &LibraryPanel::load);
    connect(list_, &QListWidget::itemDoubleClicked, this, &LibraryPanel::editRequested);
    connect(edit_, &QToolButton::clicked, this, [this] {
        load();
        emit editRequested();
    });
    connect(save_, &QToolButton::clicked, this, &LibraryPanel::saveQuery);
    connect(remove_, &QToolButton::clicked, this, [this] {
        if (const Result<void> removed = session_.library.remove(chosen()->pattern.path); !removed)
            emit failed(asSentence(removed.error().message));
    });
    showChosen();
}

const LibrarySession::Entry* LibraryPanel::chosen() const {
    const std::vector<LibrarySession::Entry>& entries = session_.library.entries();
    const auto found =
        std::ranges::find_if(entries, [&](const auto& entry) { return entry.pattern.name == chosenName_; });
    return found == entries.end() ? nullptr : &*found;
}

void LibraryPanel::showList() {
    const QSignalBlocker quiet(list_);
    list_->clear();
    for (const LibrarySession::Entry& entry : session_.library.entries()) {
        auto* item = new QListWidgetItem(titleOf(entry.pattern), list_);
        item->setData(DetailRole, entry.isOwn ? "Yours" : "");
        item->setToolTip(plainToolTip(shown(entry.pattern.name) + "\n" + descriptionOf(entry)));
        if (&entry == chosen())
            list_->setCurrentItem(item);
    }
    applyFilter();
    showChosen();
}

void LibraryPanel::showTally(std::size_t place) {
    const std::optional<Result<Tally>>& tally = session_.library.entries()[place].tally;
    if (!tally)
        return;
    QListWidgetItem& item = *list_->item(static_cast<int>(place));
    item.setData(TallyRole, toQt(tallyText(*tally)));
    if (*tally && !(*tally)->whyIncomplete.empty())
        item.setToolTip(item.toolTip() + plainToolTip(asSentence((*tally)->whyIncomplete)));
    item.setData(IsFaintRole, *tally && (*tally)->count == 0);
    showChosen();
}

void LibraryPanel::applyFilter() {
    for (int row = 0; row < list_->count(); ++row) {
        const LibrarySession::Entry& entry = session_.library.entries()[static_cast<std::size_t>(row)];
        const QString words =
            titleOf(entry.pattern) + ' ' + shown(entry.pattern.name) + ' ' + descriptionOf(entry);
        list_->setRowHidden(row, !words.contains(filter_->text().trimmed(), Qt::CaseInsensitive));
    }
}

void LibraryPanel::showChosen() {
    const LibrarySession::Entry* entry = chosen();
    description_->setText(entry != nullptr
                              ? descriptionOf(*entry)
                              : "Click a pattern to see it lit. The number is its count in this model.");
    save_->setEnabled(session_.query.query() && !session_.query.error());
    edit_->setVisible(entry != nullptr && entry->pattern.file);
    remove_->setVisible(entry != nullptr && entry->isOwn);
}

void LibraryPanel::load() {
    if (list_->selectedItems().isEmpty())
        return;
    const auto row = static_cast<std::size_t>(list_->row(list_->selectedItems().front()));
    const LibrarySession::Entry& entry = session_.library.entries()[row];
    chosenName_ = entry.pattern.name;
    // With no path, Save asks for one, so a bundled pattern is never written over.
    if (entry.pattern.file)
        session_.query.adopt(*entry.pattern.file,
                             entry.isOwn ? toQt(entry.pattern.path.string()) : QString());
    showChosen();
}

void LibraryPanel::saveQuery() {
    auto* dialog = new SavePatternDialog(session_, window());
    connect(dialog, &SavePatternDialog::saved, this,
            [this](const QString& title) { chosenName_ = patternName(title.toStdString()); });
    dialog->open();
}

} // namespace opscope
