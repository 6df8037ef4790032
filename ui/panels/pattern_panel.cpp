#include "ui/panels/pattern_panel.h"

#include "ui/panels/looks.h"
#include "ui/panels/query_editor.h"
#include "ui/panels/walk_form.h"
#include "ui/render/strings.h"

#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

namespace opscope {

PatternPanel::PatternPanel(Session& session)
    : session_(session), editor_(new QueryEditor(session)), fault_(makeLabel("error")) {
    auto* form = new QScrollArea;
    form->setWidget(new WalkForm(session));
    form->setWidgetResizable(true);
    form->setFrameShape(QFrame::NoFrame);
    form->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    form->setMinimumWidth(320);

    fault_->setObjectName("queryFault");
    fault_->setWordWrap(true);
    fault_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* text = new QWidget;
    auto* textLayout = new QVBoxLayout(text);
    textLayout->setContentsMargins(10, 4, 10, 10);
    textLayout->addWidget(makeLabel("heading", "As text"));
    textLayout->addWidget(editor_, 1);
    textLayout->addWidget(fault_);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(form);
    splitter->addWidget(text);
    splitter->setSizes({7000, 3000});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);

    connect(&session.query, &QuerySession::textChanged, this, &PatternPanel::showFault);
    showFault();
}

void PatternPanel::focusText() {
    editor_->setFocus();
}

void PatternPanel::showFault() {
    const std::optional<Diagnostic>& error = session_.query.error();
    const std::vector<Diagnostic>& warnings = session_.query.warnings();
    fault_->setVisible(error || !warnings.empty());
    setLook(fault_, error && warnings.empty() ? "error" : "warning");
    if (error || !warnings.empty())
        fault_->setText(asSentence(error ? error->message : warnings.front().message));
}

} // namespace opscope
