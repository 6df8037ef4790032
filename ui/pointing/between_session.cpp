#include "ui/pointing/between_session.h"

#include "ui/pointing/choice_strip.h"
#include "ui/render/strings.h"

namespace opscope {

BetweenSession::BetweenSession(Document& document) : document_(document) {
    document.activities.watch(jobs_, "Finding the paths");
    connect(&document.revisions, &Revisions::aboutToChange, this, &BetweenSession::forget);
    connect(&document.query, &QuerySession::textChanged, this, [this] {
        if (!choices_.empty())
            emit changed();
    });
}

void BetweenSession::forget() {
    jobs_.cancel();
    choices_.clear();
    emit changed();
}

void BetweenSession::ask(NodeId one, NodeId other) {
    jobs_.start([this, analyses = document_.revisions.analyses(), one, other](const Job& job) {
        job.post([this, choices = pathsBetween(analyses, one, other, job.control)] {
            if (!choices) {
                emit document_.notices.failed(asSentence(choices.error().message));
                return;
            }
            choices_ = *choices;
            document_.query.edit(toQt(choices_.front().query));
            emit changed();
            emit answered();
        });
    });
}

QWidget* BetweenSession::makeStrip() {
    auto* strip = new ChoiceStrip("betweenStrip", "Done", "Keep the query, and put these choices away");
    connect(this, &BetweenSession::changed, strip, [this, strip] { showIn(*strip); });
    connect(strip, &ChoiceStrip::chosen, this, [this](const QString& query) { document_.query.edit(query); });
    connect(strip, &ChoiceStrip::dismissed, this, &BetweenSession::forget);
    return strip;
}

void BetweenSession::showIn(ChoiceStrip& strip) const {
    std::vector<ChoiceStrip::Choice> shownChoices;
    for (const WalkChoice& choice : choices_)
        shownChoices.push_back({toQt(choice.summary), toQt(effectOf(choice)), toQt(choice.query)});
    const QString& current = document_.query.text();
    if (std::ranges::count(shownChoices, current, &ChoiceStrip::Choice::query) > 0)
        strip.present("These paths, or others like them", {}, shownChoices, current);
    else
        strip.hide();
}

} // namespace opscope
