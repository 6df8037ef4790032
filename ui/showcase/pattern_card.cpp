#include "ui/showcase/pattern_card.h"

#include "ui/render/strings.h"
#include "ui/showcase/match_view.h"
#include "ui/widgets/looks.h"
#include "ui/workspace/library.h"

#include <QVBoxLayout>

namespace opscope {
namespace {

/// The picked match or path, or else the first. Blocks.
Result<MatchDrawing> drawPick(const Revision& revision, const Answer& answer, const std::optional<Pick>& pick,
                              LayoutEngine& engine, const Control& control) {
    if (pick)
        return drawingOfMatch(revision, answer, pick->number.atMost(answer.count()), pick->nodes, engine,
                              control);
    return answer.pick(1, control).and_then([&](const Path& nodes) {
        // A pattern without an operator still has a root to show.
        return drawingOfMatch(revision, answer, 0,
                              nodes.empty() ? Path{answer.matches()->list.front().root} : nodes, engine,
                              control);
    });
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
      picture_(new MatchView(document.view)) {
    setObjectName("patternCard");
    title_->setObjectName("cardTitle");
    description_->setObjectName("cardDescription");
    caption_->setObjectName("cardCaption");
    picture_->setObjectName("cardPicture");
    picture_->setAccessibleName("A drawing of one match");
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
    connect(picture_, &MatchView::clicked, this, [&document](const Item& item) {
        document.selection.choose(item);
        document.view.reveal({item});
    });
    connect(edit, &QToolButton::clicked, this, &PatternCard::editRequested);
    connect(&document.match, &MatchSession::answerChanged, this, &PatternCard::showMatch);
    connect(&document.match, &MatchSession::pickChanged, this, &PatternCard::showMatch);
    connect(&document.match.jobs(), &JobRunner::busyChanged, this, [this] {
        if (!document_.match.isCurrent())
            showMatch();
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
    showMatch();
}

void PatternCard::say(const QString& message) {
    jobs_.cancel();
    caption_->clear();
    picture_->setMessage(message);
}

void PatternCard::showMatch() {
    MatchSession& match = document_.match;
    if (!hasPattern_ || !document_.revisions.current()) {
        say({});
    } else if (match.isStale()) {
        say("The search for a match was cancelled.");
    } else if (!match.isCurrent()) {
        say(match.jobs().busy() ? "Looking for a match…" : match.whyNothing());
    } else if (!match.hasMatches()) {
        say(match.answer()->complete()
                ? "This model has no match to draw."
                : "No match was found. " + asSentence(match.answer()->whyIncomplete()));
    } else {
        jobs_.start([this, revision = document_.revisions.current(), answer = match.answer(),
                     pick = match.pick(), engine = document_.view.engine()](const Job& job) {
            job.post([this, drawing = drawPick(*revision, *answer, pick, *engine, job.control),
                      caption = captionOf(*answer, pick)] {
                caption_->setText(caption);
                if (drawing)
                    picture_->setDrawing(*drawing);
                else
                    picture_->setMessage(asSentence(drawing.error().message));
            });
        });
    }
}

} // namespace opscope
