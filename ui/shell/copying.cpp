#include "ui/shell/copying.h"

#include "core/graph/display.h"
#include "ui/document/document.h"
#include "ui/render/strings.h"
#include "ui/widgets/tables.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTextDocumentFragment>
#include <QTextEdit>

namespace opscope {
namespace {

/// Cells are separated by tabs, as spreadsheets take them.
QString selectedRowsOf(const QAbstractItemView& view) {
    QModelIndexList cells = view.selectionModel()->selectedIndexes();
    std::ranges::sort(cells, {},
                      [](const QModelIndex& cell) { return std::pair(cell.row(), cell.column()); });
    const auto* table = qobject_cast<const QTableView*>(&view);
    QString text;
    for (int row = -1; const QModelIndex& cell : cells) {
        if (table != nullptr && table->isColumnHidden(cell.column()))
            continue;
        if (row >= 0)
            text += row == cell.row() ? '\t' : '\n';
        row = cell.row();
        text += cell.data(cell.data(WholeTextRole).isValid() ? int{WholeTextRole} : int{Qt::DisplayRole})
                    .toString();
    }
    return text;
}

QString selectedTextOf(const QWidget* widget, const Document& document) {
    if (const auto* line = qobject_cast<const QLineEdit*>(widget))
        return line->selectedText();
    // toPlainText() would turn a no-break space in a node's name into an ordinary one.
    if (const auto* editor = qobject_cast<const QPlainTextEdit*>(widget))
        return editor->textCursor().selectedText().replace(QChar::ParagraphSeparator, '\n');
    if (const auto* page = qobject_cast<const QTextEdit*>(widget))
        return page->textCursor().selection().toPlainText();
    if (const auto* label = qobject_cast<const QLabel*>(widget))
        return label->selectedText();
    const auto* view = qobject_cast<const QAbstractItemView*>(widget);
    return view != nullptr && view->selectionModel() != &document.selection ? selectedRowsOf(*view)
                                                                            : QString();
}

std::string nameOf(const GraphModel& graph, const Item& item) {
    const Model& model = *graph.revision()->model;
    if (const auto* node = std::get_if<NodeId>(&item))
        return model[*node].name.empty() ? nodeLabel(model, *node) : model[*node].name;
    if (const auto* value = std::get_if<ValueId>(&item))
        return model[*value].name;
    const auto* group = std::get_if<GroupId>(&item);
    if (group == nullptr)
        return {};
    const Outline& outline = graph.outlineOf(*group);
    return outline[*group].parent ? outline.pathOf(*group) : graphLabel(model, outline[*group].graph);
}

} // namespace

void copySelected(const QWidget* focused, Document& document) {
    if (const QString text = selectedTextOf(focused, document); !text.isEmpty()) {
        QGuiApplication::clipboard()->setText(text);
        return;
    }
    std::vector<Item> items = document.selection.selectedItems();
    std::ranges::sort(items);
    QStringList names;
    for (const Item& item : items)
        names << toQt(validUtf8(nameOf(document.graph, item)));
    if (!names.isEmpty())
        QGuiApplication::clipboard()->setText(names.join('\n'));
    emit document.notices.mentioned(names.isEmpty() ? "Nothing is selected"
                                                    : "Copied " + toQt(counted(items.size(), "name")));
}

} // namespace opscope
