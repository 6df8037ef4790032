#include "ui/showcase/pattern_card.h"

#include "core/graph/display.h"
#include "ui/render/figures.h"
#include "ui/render/strings.h"
#include "ui/showcase/picture_view.h"
#include "ui/widgets/looks.h"
#include "ui/workspace/library.h"

#include <QVBoxLayout>

namespace opscope {
namespace {

/// Lays out the picked match or path, or else the first. Blocks.
Result<Picture> pictureOfMatch(FigureSource source, const Control& control) {
    if (!source.pick) {
        const Result<Path> nodes = source.answer->pick(1, control);
        if (!nodes)
            return errorOf(nodes);
        source.pick = {0, nodes->empty() ? Path{source.answer->matches()->list.front().root} : *nodes};
    }
    constexpr std::size_t mostNodes = 200;
    if (source.pick->nodes.size() > mostNodes)
        return failure("this match has " + counted(source.pick->nodes.size(), "node") +
                       ", too many to draw here");
    const FigureOptions options{.scope = FigureOptions::Scope::Picked,
                                .style = {.showsNames = false, .showsShapes = false}};
    return Figures::prepare(std::move(source), options, control)
        .and_then([](Figures figures) { return figures.page(0); })
        .map([](Page page) { return std::move(page.pictures.front()); });
}

QString captionOf(const Answer& answer, const std::optional<Pick>& pick) {
    const QString number = pick ? toQt((pick->number + 1).brief()) : "1";
    if (answer.matches() == nullptr)
        return answer.walk() != nullptr ? "Path " + number + " in this model" : "In this model";
    return QString("%1 %2 of %3%4 in this model")
        .arg(answer.kind() == QueryKind::Repeat ? "Chain" : "Match", number,
             answer.complete() ? "" : "at least ", toQt(groupedDigits(answer.count())));
}

} // namespace

PatternCard::PatternCard(Document& document)
    : document_(document),
      title_(makeLabel("amount")),
      description_(makeLabel("plain")),
      caption_(makeLabel("muted")),
      picture_(new PictureView(document.view)) {
    setObjectName("patternCard");
    title_->setObjectName("cardTitle");
    description_->setObjectName("cardDescription");
    caption_->setObjectName("cardCaption");
    picture_->setObjectName("cardPicture");
    picture_->setAccessibleName("A drawing of one match");
    picture_->setToolTip("The wheel zooms, a drag moves, and a double click shows all.");
    picture_->setMinimumHeight(120);
    for (QLabel* label : {title_, description_, caption_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    title_->setWordWrap(true);
    description_->setWordWrap(true);
    QToolButton* edit = makeButton("link", "editCard", "Edit Pattern", "Show this pattern as a form");

    auto* foot = new QHBoxLayout;
    foot->addWidget(caption_, 1);
    foot->addWidget(edit);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 0);
    layout->setSpacing(4);
    layout->addWidget(title_);
    layout->addWidget(description_);
    layout->addSpacing(2);
    layout->addWidget(picture_, 1);
    layout->addLayout(foot);

    document.activities.watch(jobs_, "Drawing a match");
    connect(edit, &QToolButton::clicked, this, &PatternCard::editRequested);
    connect(&document.match, &MatchSession::answerChanged, this, &PatternCard::drawMatch);
    connect(&document.match, &MatchSession::pickChanged, this, &PatternCard::drawMatch);
    connect(&document.match.jobs(), &JobRunner::busyChanged, this, [this] {
        if (!document_.match.isCurrent())
            drawMatch();
    });
}

void PatternCard::setPattern(const LibraryPattern* pattern) {
    const QString title = pattern != nullptr ? Library::titleOf(*pattern) : QString();
    const QString description =
        pattern != nullptr ? toQt(pattern->file->description).simplified() : QString();
    if (pattern == nullptr && !hasPattern_)
        return;
    hasPattern_ = pattern != nullptr;
    title_->setText(title);
    // The drawing has to keep its room.
    constexpr qsizetype longest = 400;
    description_->setText(description.size() > longest ? description.left(longest) + "…" : description);
    description_->setToolTip(description.size() > longest ? plainToolTip(description) : QString());
    description_->setHidden(description.isEmpty());
    drawMatch();
}

void PatternCard::say(const QString& message) {
    jobs_.cancel();
    caption_->clear();
    picture_->setMessage(message);
}

void PatternCard::drawMatch() {
    MatchSession& match = document_.match;
    if (!hasPattern_ || !document_.revisions.current())
        say({});
    else if (!match.isCurrent())
        say(match.isStale() ? "The search for a match was cancelled."
                            : (match.jobs().busy() ? "Looking for a match…" : match.whyNothing()));
    else if (!match.hasMatches())
        say(match.answer()->complete()
                ? "This model has no match to draw."
                : "No match was found. " + asSentence(match.answer()->whyIncomplete()));
    else
        jobs_.start([this, source = FigureSource{.revision = document_.revisions.current(),
                                                 .engine = document_.view.engine(),
                                                 .answer = match.answer(),
                                                 .pick = match.pick(),
                                                 .sized = document_.revisions.sizedModel()}](const Job& job) {
            job.post([this, picture = pictureOfMatch(source, job.control),
                      caption = captionOf(*source.answer, source.pick)] {
                caption_->setText(caption);
                if (picture)
                    picture_->setPicture(picture->scene, picture->overlay);
                else
                    picture_->setMessage(asSentence(picture.error().message));
            });
        });
}

} // namespace opscope
