#include "ui/shell/palette.h"

#include "ui/widgets/looks.h"
#include "ui/widgets/tables.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// The lower the better; nothing if a word is found nowhere.
std::optional<int> distanceOf(const Commands::Offer& offer, const QString& typed) {
    const QString words = ' ' + offer.text;
    int distance = offer.text.startsWith(typed, Qt::CaseInsensitive) ? 0 : 1;
    for (const QString& word : typed.split(' ', Qt::SkipEmptyParts)) {
        const std::array found{words.contains(' ' + word, Qt::CaseInsensitive),
                               offer.text.contains(word, Qt::CaseInsensitive),
                               offer.category.contains(word, Qt::CaseInsensitive),
                               offer.help.contains(word, Qt::CaseInsensitive)};
        const auto* const first = std::ranges::find(found, true);
        if (first == found.end())
            return std::nullopt;
        distance += 2 * static_cast<int>(first - found.begin());
    }
    return distance;
}

} // namespace

Palette::Palette(std::vector<Commands::Offer> offers, QWidget& window)
    : QFrame(&window, Qt::Popup),
      offers_(std::move(offers)),
      input_(new QLineEdit),
      list_(makeEntryList("paletteList", "Commands, patterns and recent files")),
      nothing_(makeLabel("muted", "Nothing has all of these words.")) {
    setObjectName("palette");
    setAttribute(Qt::WA_DeleteOnClose);
    input_->setObjectName("paletteInput");
    input_->setAccessibleName("Find a command");
    input_->setProperty("look", "value");
    input_->setPlaceholderText("Type a command, a pattern or a recent file");
    input_->installEventFilter(this);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setTextElideMode(Qt::ElideRight);
    nothing_->setContentsMargins(10, 8, 10, 8);
    (new QVBoxLayout(list_->viewport()))->addWidget(nothing_, 0, Qt::AlignTop | Qt::AlignHCenter);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->addWidget(input_);
    layout->addWidget(list_, 1);
    connect(input_, &QLineEdit::textChanged, this, &Palette::filter);
    connect(input_, &QLineEdit::returnPressed, this, &Palette::runCurrent);
    connect(list_, &QListWidget::itemClicked, this, &Palette::runCurrent);

    constexpr int belowTop = 64;
    setFixedWidth(std::min(600, window.width()));
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, belowTop)));
    show();
    input_->setFocus();
    filter();
}

bool Palette::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return false;
    QCoreApplication::sendEvent(list_, event);
    return true;
}

void Palette::filter() {
    std::vector<std::tuple<bool, int, std::size_t>> ranked;
    for (std::size_t place = 0; place < offers_.size(); ++place) {
        if (const std::optional<int> distance = distanceOf(offers_[place], input_->text().simplified()))
            ranked.emplace_back(!offers_[place].run, *distance, place);
    }
    std::ranges::sort(ranked);
    list_->clear();
    listed_.clear();
    for (const auto& [isDisabled, distance, place] : ranked) {
        const Commands::Offer& offer = offers_[place];
        auto* item = new QListWidgetItem(offer.text, list_);
        item->setData(DetailRole, offer.category + " · " + offer.help);
        item->setData(Qt::AccessibleDescriptionRole, item->data(DetailRole));
        item->setData(TallyRole, offer.keys);
        item->setData(IsFaintRole, isDisabled);
        listed_.push_back(place);
    }
    list_->setCurrentRow(0);
    nothing_->setVisible(listed_.empty());
    constexpr int mostRows = 10;
    list_->setFixedHeight(listed_.empty() ? nothing_->sizeHint().height() * 2
                                          : list_->sizeHintForRow(0) * std::min(list_->count(), mostRows));
    layout()->activate();
    resize(width(), sizeHint().height());
}

void Palette::runCurrent() {
    if (list_->currentRow() < 0)
        return;
    if (const auto run = offers_[listed_[static_cast<std::size_t>(list_->currentRow())]].run) {
        close();
        run();
    }
}

} // namespace opscope
