#include "ui/results/result_pages.h"

#include "ui/render/strings.h"

#include <QScopedValueRollback>

#include <set>

namespace opscope {
namespace {

Item itemOfParticipant(const Participant& participant) {
    return participant.value ? Item(participant.value) : Item(participant.node);
}

/// Nothing if the table's paths begin after that number.
std::optional<std::size_t> entryWithNumber(const ResultTable& table, const BigCount& number) {
    if (table.rowCount() == 0 || number < table.numberOf(0))
        return std::nullopt;
    return (number - table.numberOf(0)).atMost(table.rowCount());
}

} // namespace

ResultPages::ResultPages(Document& document)
    : match_(document.match),
      view_(document.view),
      selection_(document.selection),
      gathering_(document),
      views_{new ListingView(document, ResultKind::Matches), new ListingView(document, ResultKind::Operators),
             new ListingView(document, ResultKind::Paths)} {
    document.activities.watch(pager_.jobs(), "Looking up the paths");
    for (const ResultKind kind : {ResultKind::Matches, ResultKind::Operators, ResultKind::Paths}) {
        connect(&(*this)[kind], &ListingView::rowsChosen, this, [this, kind] { takeChoice(kind); });
        connect(&(*this)[kind], &ListingView::listed, this,
                kind == ResultKind::Operators ? &ResultPages::showSelection
                                              : &ResultPages::showChosenNumbers);
    }
    connect(&match_, &MatchSession::answerChanged, this, &ResultPages::followAnswer);
    connect(&gathering_, &Gathering::finished, this, &ResultPages::relist);
    connect(&pager_, &PathPager::turned, this, &ResultPages::relist);
    connect(&match_, &MatchSession::pickChanged, this, [this] {
        if (choosing_)
            return;
        if (selectionIsOfRows_)
            selection_.clear();
        chosenNumbers_ = match_.pick() ? std::vector{match_.pick()->number} : std::vector<BigCount>();
        showChosenNumbers();
    });
    connect(&selection_, &GraphSelection::changed, this, [this] {
        if (!choosing_ && std::exchange(selectionIsOfRows_, false) && !match_.pick()) {
            chosenNumbers_.clear();
            showChosenNumbers();
        }
        showSelection();
    });
}

void ResultPages::followAnswer() {
    chosenNumbers_.clear();
    selectionIsOfRows_ = false;
    Narrowing kept = narrowing_;
    kept.group.reset();
    if (match_.answer() && std::ranges::count(matchRoles(*match_.answer()), kept.role, &MatchRole::name) == 0)
        kept.role.clear();
    narrow(kept);
}

void ResultPages::narrow(const Narrowing& narrowing) {
    if (std::exchange(narrowing_, narrowing) != narrowing)
        emit narrowingChanged();
    relist();
}

void ResultPages::relist() {
    const ResultTable::AnswerPtr answer = match_.hasMatches() ? match_.answer() : nullptr;
    const std::shared_ptr<const Gathered>& gathered = gathering_.gathered();
    (*this)[ResultKind::Operators].list(
        {ResultKind::Operators, answer, narrowing_.group ? gathered : nullptr, nullptr, narrowing_});

    if (!answer || answer->matches() == nullptr)
        (*this)[ResultKind::Matches].clear();
    else if (gathered)
        (*this)[ResultKind::Matches].list({ResultKind::Matches, answer, gathered, nullptr, narrowing_});

    ListingView& paths = (*this)[ResultKind::Paths];
    if (!answer || answer->walk() == nullptr || !gathered || !pager_.sheet())
        paths.clear();
    else
        paths.list({ResultKind::Paths, answer, gathered, narrowing_.hidesMatches() ? nullptr : pager_.sheet(),
                    narrowing_});
}

ListingView& ResultPages::steppedView() const {
    return (*this)[match_.answer() && match_.answer()->walk() != nullptr ? ResultKind::Paths
                                                                         : ResultKind::Matches];
}

void ResultPages::goTo(const BigCount& number) {
    if (match_.hasMatches() && match_.answer()->matches() != nullptr)
        match_.pickMatch(number.atMost(match_.answer()->count()));
    else
        pager_.goTo(number);
}

void ResultPages::pickRow(const Listing& listing, std::size_t row) {
    pager_.jobs().cancel();
    match_.setPick(Pick{listing.table.numberOf(row), listing.table.nodesOf(row)});
}

void ResultPages::step(bool forward) {
    const std::shared_ptr<const Listing> listing = steppedView().listing();
    const std::optional<Pick>& pick = match_.pick();
    const auto after = [forward](std::size_t place, std::size_t count) {
        if (place >= count)
            return forward ? 0 : count - 1;
        return (place + (forward ? 1 : count - 1)) % count;
    };
    if (listing && !listing->request.sheet) {
        const std::vector<std::size_t>& stops = listing->stops;
        const auto entry = pick ? entryWithNumber(listing->table, pick->number) : std::nullopt;
        const auto current = std::ranges::find_if(
            stops, [&](std::size_t row) { return listing->table.entryOf(row) == entry; });
        if (!stops.empty())
            pickRow(*listing, stops[after(static_cast<std::size_t>(current - stops.begin()), stops.size())]);
    } else if (match_.hasMatches() && match_.answer()->matches() != nullptr) {
        const std::size_t count = match_.answer()->count();
        match_.pickMatch(after(pick ? pick->number.atMost(count) : count, count));
    } else {
        pager_.step(forward);
    }
}

void ResultPages::takeChoice(ResultKind kind) {
    const QScopedValueRollback choosing(choosing_, std::optional(kind));
    const ListingView& view = (*this)[kind];
    const std::shared_ptr<const Listing> listing = view.listing();
    const std::vector<std::size_t> rows = view.selectedRows();
    if (kind != ResultKind::Operators) {
        chosenNumbers_.clear();
        for (const std::size_t row : rows)
            chosenNumbers_.push_back(listing->table.numberOf(row));
        if (rows.size() == 1)
            pickRow(*listing, rows.front());
        else if (match_.pick())
            match_.setPick(std::nullopt);
    }
    const bool selects = kind == ResultKind::Operators || rows.size() > 1 || !narrowing_.role.empty();
    if (selects && !rows.empty())
        selectOnCanvas(*listing, rows, view.leadingRow());
    else if (selects || selectionIsOfRows_)
        selection_.clear();
    selectionIsOfRows_ = selects && kind != ResultKind::Operators;
}

void ResultPages::selectOnCanvas(const Listing& listing, std::span<const std::size_t> rows,
                                 std::size_t leading) {
    std::set<Item> items;
    for (const std::size_t row : rows)
        std::ranges::transform(listing.table.participantsOf(row), std::inserter(items, items.end()),
                               itemOfParticipant);
    selection_.chooseAll({items.begin(), items.end()}, false);
    std::vector<Item> led;
    std::ranges::transform(listing.table.participantsOf(leading), std::back_inserter(led), itemOfParticipant);
    if (led.empty())
        return;
    selection_.pointAt(led.back());
    // The one match or path that is picked has been framed already.
    if (rows.size() > 1 || listing.request.kind == ResultKind::Operators)
        view_.reveal(led);
}

void ResultPages::showChosenNumbers() {
    ListingView& view = steppedView();
    const std::shared_ptr<const Listing> listing = view.listing();
    if (!listing)
        return;
    std::set<std::size_t> entries;
    for (const BigCount& number : chosenNumbers_) {
        if (const std::optional<std::size_t> entry = entryWithNumber(listing->table, number))
            entries.insert(*entry);
    }
    // One row is enough for a chain.
    view.selectWhere([&](std::size_t row) { return entries.erase(listing->table.entryOf(row)) > 0; });
}

void ResultPages::showSelection() {
    ListingView& view = (*this)[ResultKind::Operators];
    const std::shared_ptr<const Listing> listing = view.listing();
    if (!listing || choosing_ == ResultKind::Operators)
        return;
    std::vector<Item> items = selection_.selectedItems();
    std::ranges::sort(items);
    view.selectWhere([&](std::size_t row) {
        return std::ranges::binary_search(items, itemOfParticipant(listing->table.subjectOf(row, {})));
    });
}

ResultPages::Rows ResultPages::rowsToTakeAway(ResultKind kind) const {
    const std::shared_ptr<const Listing> listing = (*this)[kind].listing();
    const std::vector<std::size_t> selected = (*this)[kind].selectedRows();
    const std::vector<std::size_t>& rows = selected.empty() ? listing->rows : selected;
    const bool goesPastPage = selected.empty() && listing->request.sheet;
    const ListedPaths* paths = kind == ResultKind::Paths ? &listing->request.gathered->listed : nullptr;

    std::string description = counted(goesPastPage ? paths->paths.size() : rows.size(), "row");
    if (selected.empty() && paths != nullptr && !paths->areAll)
        description = (goesPastPage ? "only the first " : description + " from only the first ") +
                      groupedDigits(paths->paths.size()) + " of " + match_.pathIndex()->count().brief() +
                      " paths";
    else if (!listing->request.answer->complete())
        description += " of an incomplete answer";
    const auto write = [listing, rows, goesPastPage](TableFormat format, const Control& control) {
        if (!goesPastPage)
            return tableReport(listing->table.withAllNames(), rows, format, control);
        ListingRequest request = listing->request;
        request.sheet.reset();
        return makeListing(request, control).and_then([&](const Listing& all) {
            return tableReport(all.table.withAllNames(), all.rows, format, control);
        });
    };
    return {write, toQt(description)};
}

} // namespace opscope
