#include "ui/query/search_form.h"

#include "ui/query/clause_card.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace opscope {

SearchForm::SearchForm(QuerySession& query, const Revisions& revisions)
    : QueryForm(query, revisions), kind_(new QComboBox) {
    kind_->setObjectName("searchReach");
    kind_->setAccessibleName("Where the search goes");
    kind_->addItems({"Linked: what it depends on", "Used: also its bodies and functions",
                     "Scoped: also the rest of its graph", "Users: what it feeds"});
    column().addWidget(kind_);
    connect(kind_, &QComboBox::currentIndexChanged, this, [this] { commit(nullptr); });

    const std::array<ClauseCard::Wording, 4> wordings{{
        {"From", "Where the search begins", "Click to pick an operator type"},
        {"Stop", "Nodes that are reported, but not passed", "Report these, and go no further"},
        {"Exclude", "Nodes that are neither reported nor passed", "Neither report nor pass these"},
        {"Hide", "Nodes that are passed, but not reported", "Pass these without reporting them"},
    }};
    for (std::size_t place = 0; place < cards_.size(); ++place) {
        cards_[place] = new ClauseCard(wordings[place], Arity::Node, revisions);
        column().addWidget(cards_[place]);
        connect(cards_[place], &ClauseCard::edited, this, &SearchForm::commit);
    }
}

std::string SearchForm::text() const {
    const std::array keywords{" from ", " stop ", " exclude ", " hide "};
    std::string limits;
    for (std::size_t place = 1; place < cards_.size(); ++place) {
        if (const std::string predicate = cards_[place]->text(); !predicate.empty())
            limits += keywords[place] + predicate;
    }
    const std::string from = cards_.front()->text();
    if (from.empty() && limits.empty())
        return tidyQuery(preamble(), {});
    const std::string kind(spelling(static_cast<SearchKind>(kind_->currentIndex())));
    return tidyQuery(preamble(),
                     "search " + kind + keywords.front() + (from.empty() ? "any" : from) + limits);
}

void SearchForm::present(const Query* query, bool afresh) {
    std::array<std::optional<Expr>, 4> predicates;
    if (query != nullptr) {
        const auto& search = std::get<SearchQuery>(query->form);
        kind_->setCurrentIndex(static_cast<int>(search.kind));
        predicates = {search.from, search.stop, search.exclude, search.hide};
    }
    for (std::size_t place = 0; place < cards_.size(); ++place)
        cards_[place]->setConditions(rowsOf(predicates[place], Arity::Node), afresh);
}

} // namespace opscope
