#pragma once

#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QMessageBox>
#include <QTreeView>

namespace opscope::testing {

/// Working the tables, boxes and fields of dialogs and panels.

/// A check box takes no click in the empty middle of its row.
inline void toggleBox(WindowDriver& driver, const char* name) {
    driver.find<QAbstractButton>(name)->click();
    driver.settle();
}

inline void answer(WindowDriver& driver, QMessageBox::StandardButton button) {
    driver.click(driver.find<QMessageBox>(QString())->button(button));
}

/// Each row with its cells joined by "|".
inline QStringList rowsOf(WindowDriver& driver, const char* table) {
    const QAbstractItemModel& model = *driver.window.findChild<QTreeView*>(table)->model();
    QStringList rows;
    for (int row = 0; row < model.rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column)
            cells << model.index(row, column).data().toString();
        rows << cells.join('|');
    }
    return rows;
}

inline void clickCell(WindowDriver& driver, const char* table, int row, int column) {
    auto* view = driver.find<QTreeView>(table);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, column)).center());
    driver.settle();
}

inline void fillIn(WindowDriver& driver, QLineEdit* field, const QString& text) {
    field->selectAll();
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    driver.settle();
    driver.settle();
}

inline void tickRow(WindowDriver& driver, const char* table, const QString& start, bool isTicked = true) {
    QAbstractItemModel& model = *driver.find<QTreeView>(table)->model();
    const QStringList rows = rowsOf(driver, table);
    const auto row = std::ranges::find_if(rows, [&](const QString& each) { return each.startsWith(start); });
    WindowDriver::require(model.setData(model.index(static_cast<int>(row - rows.begin()), 0),
                                        isTicked ? Qt::Checked : Qt::Unchecked, Qt::CheckStateRole),
                          "no row to tick starts with " + start.toStdString());
    driver.settle();
}

} // namespace opscope::testing
