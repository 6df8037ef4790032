#include "ui/files/welcome_page.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"
#include "ui/workspace/folders.h"
#include "ui/workspace/preferences.h"

#include <QApplication>
#include <QDir>
#include <QGridLayout>
#include <QPushButton>

#include <algorithm>

namespace opscope {
namespace {

constexpr int cardWidth = 340;
constexpr int cardGap = 12;

QLayout* makeMasthead() {
    auto* icon = new QLabel;
    icon->setPixmap(QApplication::windowIcon().pixmap(QSize(64, 64)));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(makeLabel("product", "Opscope"));
    words->addWidget(makeLabel("muted", "See an ONNX graph, and ask it about its structure."));
    auto* masthead = new QHBoxLayout;
    masthead->setSpacing(16);
    masthead->addWidget(icon);
    masthead->addLayout(words, 1);
    return masthead;
}

} // namespace

std::vector<Sample> bundledSamples() {
    const QDir folder(bundledFolder() / "samples");
    std::vector<Sample> samples;
    for (const QFileInfo& file : folder.entryInfoList({"*.opq"})) {
        if (Result<QueryFile> query = readQueryFile(file.filesystemFilePath()))
            samples.push_back(
                {QDir::cleanPath(folder.filePath(file.completeBaseName() + ".onnx")), std::move(*query)});
    }
    std::ranges::sort(samples, {}, [](const Sample& sample) { return sample.query.title; });
    return samples;
}

WelcomePage::WelcomePage() : recent_(new QWidget) {
    auto* open = new QPushButton("Open a Model…");
    open->setProperty("look", "primary");
    connect(open, &QPushButton::clicked, this, [this] { emit commandChosen("open"); });
    auto* openRow = new QHBoxLayout;
    openRow->setSpacing(12);
    openRow->addWidget(open);
    openRow->addWidget(makeLabel("muted", "or drop an .onnx file here"), 1);
    QToolButton* lessons = makeButton("link", "takeLessons", "New to this? Take the lessons ›",
                                      "Learn to write queries, with exercises");
    connect(lessons, &QToolButton::clicked, this, [this] { emit commandChosen("lessons"); });
    openRow->addWidget(lessons);

    auto* grid = new QGridLayout;
    grid->setSpacing(cardGap);
    for (int place = 0; const Sample& sample : bundledSamples()) {
        grid->addWidget(makeSampleCard(sample), place / 2, place % 2);
        ++place;
    }

    auto* column = new QVBoxLayout;
    column->addLayout(makeMasthead());
    column->addSpacing(20);
    column->addLayout(openRow);
    column->addSpacing(24);
    column->addWidget(makeLabel("heading", "Samples, each with a query ready"));
    column->addLayout(grid);
    column->addWidget(recent_);
    (new QVBoxLayout(recent_))->setContentsMargins(0, 18, 0, 0);

    auto* page = new QFrame;
    page->setObjectName("welcome");
    auto* centre = new QGridLayout(page);
    centre->addLayout(column, 1, 1);
    for (const int side : {0, 2}) {
        centre->setColumnStretch(side, 1);
        centre->setRowStretch(side, 2 + side / 2);
    }
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
}

void WelcomePage::showEvent(QShowEvent* /*event*/) {
    while (const std::unique_ptr<QLayoutItem> item{recent_->layout()->takeAt(0)})
        discard(item->widget());
    constexpr qsizetype mostShown = 4;
    const QStringList paths = Preferences::recentModels().mid(0, mostShown);
    recent_->setHidden(paths.isEmpty());
    recent_->layout()->addWidget(makeLabel("heading", "Recent"));
    for (const QString& path : paths) {
        const QString text =
            fontMetrics().elidedText(QDir::toNativeSeparators(path), Qt::ElideLeft, 2 * cardWidth - cardGap);
        QToolButton* link = makeButton("link", "recentModel", withoutMnemonic(text), {});
        connect(link, &QToolButton::clicked, this, [this, path] { emit modelChosen(path); });
        recent_->layout()->addWidget(link);
    }
}

QWidget* WelcomePage::makeSampleCard(const Sample& sample) {
    auto* card = new QPushButton;
    card->setObjectName("sample_" + QFileInfo(sample.modelPath).completeBaseName());
    card->setAccessibleName(toQt(sample.query.title));
    card->setProperty("look", "sample");
    card->setCursor(Qt::PointingHandCursor);
    QLabel* description = makeLabel("muted", toQt(sample.query.description));
    description->setWordWrap(true);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(14, 12, 14, 12);
    layout->addWidget(makeLabel("summary", toQt(sample.query.title)));
    layout->addWidget(description, 1, Qt::AlignTop);
    card->setFixedWidth(cardWidth);
    card->setMinimumHeight(layout->heightForWidth(cardWidth));
    card->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Minimum);
    connect(card, &QPushButton::clicked, this, [this, sample] { emit sampleChosen(sample); });
    return card;
}

} // namespace opscope
