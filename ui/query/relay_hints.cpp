#include "ui/query/relay_hints.h"

#include "ui/render/strings.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/looks.h"

namespace opscope {

RelayHints::RelayHints(QuerySession& query, const Revisions& revisions, const MatchSession& match)
    : query_(query), revisions_(revisions), match_(match) {
    setObjectName("relayHints");
    new FlowLayout(this);
    hide();
    rest_.setSingleShot(true);
    rest_.setInterval(std::chrono::milliseconds(300));
    connect(&rest_, &QTimer::timeout, this, &RelayHints::lookForHints);
    // The old ones stay meanwhile, so that the form does not jump with each key.
    const auto outdate = [this] {
        jobs_.cancel();
        setEnabled(false);
        rest_.start();
    };
    connect(&query, &QuerySession::textChanged, this, outdate);
    connect(&match, &MatchSession::detailsChanged, this, outdate);
    outdate();
}

void RelayHints::lookForHints() {
    const std::optional<Query>& query = query_.query();
    if (!query || query->kind() != QueryKind::Walk || !match_.isCurrent()) {
        offer({});
        return;
    }
    jobs_.start([this, analyses = revisions_.analyses(), asked = *query](const Job& job) {
        constexpr std::size_t mostShown = 3;
        job.post([this, found = suggestRelays(analyses, asked, mostShown, job.control)] {
            offer(found.value_or(std::vector<RelaySuggestion>()));
        });
    });
}

void RelayHints::offer(const std::vector<RelaySuggestion>& suggestions) {
    for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        layout()->removeWidget(old);
        discard(old);
    }
    const bool hasEnd = !suggestions.empty() && query_.query() && query_.query()->walk().end;
    for (const RelaySuggestion& suggestion : suggestions) {
        QToolButton* button = makeButton("link", "relayHint", withoutMnemonic(toQt(summaryOf(suggestion))),
                                         hasEnd ? "Let these through too, for so many more paths"
                                                : "Let these through too, for so many more nodes");
        layout()->addWidget(button);
        connect(button, &QToolButton::clicked, this,
                [this, text = toQt(suggestion.query)] { query_.edit(text); });
    }
    setEnabled(true);
    setHidden(suggestions.empty());
}

} // namespace opscope
