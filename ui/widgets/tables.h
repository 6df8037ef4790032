#pragma once

#include <QAbstractItemModel>

class QListWidget;
class QTableView;

/// The tables and lists of the panels.
namespace opscope {

QTableView* makeTable(const char* name, const QString& purpose, QAbstractItemModel& model);
/// What a cell that is shown shortened gives for copying.
enum TableRole : std::uint16_t { WholeTextRole = Qt::UserRole + 10 };

/// Of an entry in a list of makeEntryList(), besides its title.
enum EntryRole : std::uint16_t { DetailRole = Qt::UserRole, TallyRole, IsFaintRole };

/// Each entry has a title that wraps, a tally to the right of it and a line of detail beneath.
QListWidget* makeEntryList(const char* name, const QString& purpose);

} // namespace opscope
