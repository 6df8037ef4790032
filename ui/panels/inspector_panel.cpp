#include "ui/panels/inspector_panel.h"

#include "ui/panels/inspector_page.h"

namespace opscope {

InspectorPanel::InspectorPanel(Session& session, GraphSelection& selection) {
    setObjectName("inspector");
    setAccessibleName("Inspector");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(10);

    const auto refresh = [this, &session, &selection] {
        if (const DocumentPtr& shown = selection.graph().document())
            setHtml(inspectorPage(*shown, selection.currentItem(), session.view.theme()));
    };
    connect(&selection, &GraphSelection::changed, this, refresh);
    connect(&session.view, &ViewSession::themeChanged, this, refresh);
    connect(this, &QTextBrowser::anchorClicked, this, [&session, &selection](const QUrl& link) {
        const Item target = linkTarget(link);
        selection.choose(target);
        session.view.reveal({target});
    });
}

} // namespace opscope
