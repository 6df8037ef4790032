#include "ui/export/figure_preview.h"

#include "ui/retouch/retouch_commands.h"

#include <QContextMenuEvent>
#include <QMenu>

namespace opscope {

FigurePreview::FigurePreview(Document& document) : document_(document) {
    setObjectName("exportPreview");
    setAccessibleName("Preview");
    setProperty("look", "muted");
    setTextFormat(Qt::PlainText);
    setAlignment(Qt::AlignCenter);
    // Ctrl+Z would otherwise stay with the field that was last typed in.
    setFocusPolicy(Qt::ClickFocus);
    connect(&document.revisions, &Revisions::aboutToChange, this, [this] { say({}); });
}

void FigurePreview::present(Page page, const QImage& image) {
    page_ = std::move(page);
    setPixmap(QPixmap::fromImage(image));
}

void FigurePreview::say(const QString& text) {
    page_.reset();
    clear();
    setText(text);
}

std::pair<std::size_t, Hit> FigurePreview::pictureAndHitAt(const QPoint& point) const {
    if (!page_)
        return {};
    QRectF drawn({}, pixmap().deviceIndependentSize());
    drawn.moveCenter(QRectF(rect()).center());
    return page_->hitAt((point - drawn.topLeft()) * page_->size().width() / drawn.width());
}

std::optional<Referent> FigurePreview::referentAt(const QPoint& point) const {
    const auto [picture, hit] = pictureAndHitAt(point);
    return page_ ? referentOf(page_->pictures[picture].scene->outline(), hit.item) : std::nullopt;
}

void FigurePreview::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::optional<Referent> referent = referentAt(event->pos()))
        (hitAt(event->pos()).part == Hit::Part::Note ? askForNote : askForName)(document_, *referent,
                                                                                window());
}

void FigurePreview::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&document_.revisions, &Revisions::aboutToChange, menu, &QWidget::close);
    if (const std::optional<Referent> referent = referentAt(event->pos())) {
        for (const Command& command : retouchCommands(document_, *referent, window()))
            menu->addAction(command.text, this, [this, run = command.run] { run(document_); });
        menu->addSeparator();
    }
    menu->addAction("Set the Title…", this, [this] { askForTitle(document_, window()); });
    if (!document_.retouches.saved().hidden.empty())
        menu->addAction("Show Hidden Nodes", &document_.retouches, &RetouchSession::showHidden);
    menu->addSeparator();
    menu->addActions({document_.undo.createUndoAction(menu), document_.undo.createRedoAction(menu)});
    menu->popup(event->globalPos());
}

} // namespace opscope
