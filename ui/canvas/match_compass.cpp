#include "ui/canvas/match_compass.h"

#include "ui/document/head_start.h"

#include <QEvent>

namespace opscope {

MatchCompass::MatchCompass(Document& document, QWidget* canvas, std::vector<QWidget*> covers)
    : QObject(canvas), document_(document), canvas_(canvas), covers_(std::move(covers)) {
    for (const MatchSpots::Way way : MatchSpots::allWays) {
        connect(arrows_.emplace_back(new EdgeArrow(way, document.view, canvas)), &QAbstractButton::clicked,
                this, [this, way] {
                    if (count_[way].count > 0)
                        goTo(count_[way].nearest);
                });
    }
    canvas->installEventFilter(this);
    for (QWidget* cover : covers_)
        cover->installEventFilter(this);
    connect(&document.match, &MatchSession::answerChanged, this, &MatchCompass::findSpots);
    connect(&document.view, &ViewSession::sceneChanged, this, &MatchCompass::findSpots);
    connect(&document.navigator, &Navigator::moved, this, &MatchCompass::recount);
    connect(&document.view, &ViewSession::overlayChanged, this, [this] {
        // A new answer is counted once its spots are found.
        if (spots_ && spots_->answer() == document_.match.answer())
            recount();
    });
    followQuery();
}

void MatchCompass::followQuery() {
    rest_.setObjectName("typingRest");
    rest_.setSingleShot(true);
    rest_.setInterval(std::chrono::milliseconds(450));
    connect(&rest_, &QTimer::timeout, this, &MatchCompass::goToFirst);
    connect(&document_.query, &QuerySession::queryChanged, this, [this] { mayLead_ = true; });
    connect(&document_.query, &QuerySession::textChanged, this, [this] {
        rest_.stop();
        if (shouldLead())
            rest_.start();
    });
    connect(&document_.navigator, &Navigator::steered, this, &MatchCompass::stopLeading);
    connect(&document_.view, &ViewSession::revealRequested, this, &MatchCompass::stopLeading);
    // A reload or an edit keeps the user's place.
    connect(&document_.revisions, &Revisions::changed, this, [this] {
        if (std::exchange(hasHadModel_, true))
            stopLeading();
    });
}

bool MatchCompass::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (watched == canvas_
            ? type == QEvent::Show
            : type == QEvent::ShowToParent || type == QEvent::HideToParent || type == QEvent::Move)
        recount();
    return false;
}

void MatchCompass::findSpots() {
    const ScenePtr& scene = document_.view.scene();
    const bool hasAny = scene && document_.match.hasMatches();
    if (spots_ && (!hasAny || spots_->scene() != scene)) {
        spots_.reset();
        recount();
    }
    if (!hasAny) {
        jobs_.cancel();
        return;
    }
    jobs_.start([this, scene, answer = document_.match.answer()](const Job& job) {
        if (!giveHighlightsAHeadStart(job.control))
            return;
        job.post([this, spots = std::make_shared<const MatchSpots>(scene, answer)] {
            spots_ = spots;
            recount();
        });
    });
}

bool MatchCompass::showsAnswer() const {
    return !document_.trace.isOpen() && !document_.view.colouring().hidesAnswer();
}

std::vector<QRect> MatchCompass::coveredRects() const {
    std::vector<QRect> rects;
    for (const QWidget* cover : covers_) {
        if (!cover->isHidden())
            rects.push_back(cover->geometry());
    }
    return rects;
}

MatchSpots::Sight MatchCompass::sight() const {
    // A sliver of a box at the edge is not seen.
    constexpr int sliver = 10;
    const QTransform toScene = document_.navigator.camera().transform().inverted();
    MatchSpots::Sight sight{
        toScene.mapRect(QRectF(canvas_->rect().adjusted(sliver, sliver, -sliver, -sliver)))};
    for (const QRect& cover : coveredRects())
        sight.covers.push_back(toScene.mapRect(QRectF(cover.adjusted(-sliver, -sliver, sliver, sliver))));
    return sight;
}

void MatchCompass::recount() {
    const bool counts = spots_ && spots_->scene() == document_.view.scene() && showsAnswer();
    count_ = counts ? spots_->count(sight()) : MatchSpots::Count();
    const std::vector<QRect> covers = coveredRects();
    for (std::size_t way = 0; way < arrows_.size(); ++way)
        arrows_[way]->showCount(count_.beyond[way].count, counts && spots_->answer()->matches() != nullptr,
                                covers);
    if (shouldLead() && !rest_.isActive())
        rest_.start();
}

bool MatchCompass::shouldLead() {
    const ViewSession& view = document_.view;
    if (!mayLead_ || !spots_ || !canvas_->isVisible() || !document_.match.isCurrent() ||
        spots_->answer() != document_.match.answer() || spots_->scene() != view.scene() ||
        !view.sceneIsCurrent() || !view.scene()->geometry().complete)
        return false;
    if (count_.inView > 0 || !showsAnswer())
        stopLeading();
    return mayLead_;
}

void MatchCompass::stopLeading() {
    mayLead_ = false;
    rest_.stop();
}

void MatchCompass::goToFirst() {
    if (!shouldLead())
        return;
    stopLeading();
    if (!spots_->isEmpty()) {
        goTo(0);
        return;
    }
    // All of them are in another graph, or hidden on purpose.
    const Answer& answer = *spots_->answer();
    const NodeId first =
        answer.matches() != nullptr ? answer.matches()->list.front().root : answer.nodes().front();
    const View shown = document_.view.view();
    if (!shown.only && answer.model()[first].graph != shown.graph)
        document_.view.reveal({first});
}

void MatchCompass::goTo(std::size_t spot) {
    document_.navigator.jumpTo(spots_->partToShow(spot, sight().area).center());
}

} // namespace opscope
