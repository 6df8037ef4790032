#include "ui/results/listing_model.h"

#include "ui/render/strings.h"
#include "ui/widgets/tables.h"

#include <QPixmap>

namespace opscope {
namespace {

using ColumnKind = ResultTable::Heading::Kind;

bool isNamedByUser(const ResultTable::Heading& heading) {
    return heading.role &&
           (heading.role->kind == MatchRole::Kind::Label || heading.role->kind == MatchRole::Kind::Vertex);
}

QString titleOfColumn(const ResultTable::Heading& heading) {
    if (heading.kind == ColumnKind::Number)
        return "#";
    QString title = shown(heading.key);
    if (heading.kind != ColumnKind::Field && !isNamedByUser(heading))
        title[0] = title[0].toUpper();
    return title;
}

} // namespace

QString briefNumber(std::string_view digits) {
    constexpr std::size_t mostDigits = 6;
    return digits.size() > mostDigits ? "…" + toQt(digits).right(mostDigits - 1) : toQt(digits);
}

void ListingModel::show(std::shared_ptr<const Listing> listing) {
    if (listing == listing_)
        return;
    beginResetModel();
    listing_ = std::move(listing);
    endResetModel();
}

const ResultTable::Heading& ListingModel::headingAt(int column) const {
    return listing_->table.headings()[static_cast<std::size_t>(column)];
}

QString ListingModel::displayed(int column, const std::string& text) const {
    return headingAt(column).kind == ColumnKind::Number ? briefNumber(text) : toQt(text);
}

int ListingModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !listing_ ? 0 : static_cast<int>(listing_->rows.size());
}

int ListingModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !listing_ ? 0 : static_cast<int>(listing_->columns.size());
}

QVariant ListingModel::alignmentOf(int column) const {
    const FieldInfo* field = headingAt(column).column.field;
    const bool isNumber = field != nullptr && field->sort == Sort::Number && column + 1 < columnCount();
    return QVariant::fromValue((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

QVariant ListingModel::colourAt(std::size_t row, const ResultTable::Heading& heading) const {
    const Theme& theme = view_.theme();
    const Walk* walk = listing_->table.answer()->walk();
    // Where no structure is the rule, none is the exception.
    const bool isOdd =
        listing_->table.headings().back().kind == ColumnKind::Structure &&
        !listing_->columns.back().whole[row].empty() &&
        2 * listing_->request.gathered->groups.front().members.size() > listing_->table.answer()->count();
    switch (heading.kind) {
    case ColumnKind::Structure:
    case ColumnKind::Number: return isOdd ? theme.warning : theme.mutedText;
    case ColumnKind::Id: return theme.mutedText;
    case ColumnKind::Roles:
        return walk != nullptr ? theme.colorOf(inkOf(walk->roles(listing_->table.subjectOf(row, {}).node)))
                               : theme.mutedText;
    default: return {};
    }
}

QVariant ListingModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const std::size_t row = listing_->rows[static_cast<std::size_t>(index.row())];
    const Listing::Column& column = listing_->columns[static_cast<std::size_t>(index.column())];
    switch (role) {
    case Qt::DisplayRole: return displayed(index.column(), column.shown()[row]);
    case WholeTextRole: return toQt(column.whole[row]);
    case Qt::ToolTipRole:
        return column.whole[row].empty() ? QVariant() : plainToolTip(toQt(column.whole[row]));
    case Qt::ForegroundRole: return colourAt(row, headingAt(index.column()));
    case Qt::TextAlignmentRole: return alignmentOf(index.column());
    default: return {};
    }
}

QVariant ListingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const ResultTable::Heading& heading = headingAt(section);
    if (role == Qt::DecorationRole && isNamedByUser(heading)) {
        QPixmap swatch(8, 8);
        swatch.fill(view_.theme().colorOf(paletteInk(heading.role->place)));
        return swatch;
    }
    if (role == Qt::ToolTipRole)
        return heading.column.field != nullptr ? asSentence(heading.column.field->help)
                                               : "Right-click for more columns.";
    return role == Qt::DisplayRole ? titleOfColumn(heading) : QVariant();
}

} // namespace opscope
