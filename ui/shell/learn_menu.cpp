#include "ui/panels/learn_panel.h"
#include "ui/shell/appearance.h"
#include "ui/shell/main_window.h"
#include "ui/shell/menus.h"
#include "ui/shell/presentation.h"
#include "ui/shell/step_bar.h"

#include <QMenu>

namespace opscope {

void Menus::buildLearnMenu(QMenu& menu) {
    add(menu, {"lessons", "&Lessons", QKeySequence("Ctrl+Shift+L"), "Learn to write queries, with exercises"},
        [this] { window_.showLessons(); });
    QAction* present = add(menu,
                           {"present", "&Presentation Mode", QKeySequence("F11"),
                            "Enlarge the text and hide the panels", Need::Model},
                           [this] { window_.presentation_->toggle(); });
    present->setCheckable(true);
    connect(window_.presentation_, &Presentation::toggled, present, &QAction::setChecked);
    menu.addSeparator();

    TraceSession* trace = &session_.trace;
    QAction* steps = add(menu,
                         {"step-through", "&Step Through the Search", QKeySequence("F6"),
                          "Watch the search, one step at a time", Need::Model},
                         [trace] { trace->isOpen() ? trace->close() : trace->open(); });
    steps->setCheckable(true);
    add(menu,
        {"step-from", "Start at the Selected &Node", QKeySequence("Shift+F6"),
         "Watch the search from that node alone", Need::Node},
        [this, trace] {
            const Item item = window_.selection_.currentItem();
            trace->open(std::holds_alternative<NodeId>(item) ? std::get<NodeId>(item)
                                                             : session_.view.settings().focus);
        });
    const auto addControl = [&](const Command& command, const std::function<void()>& run) {
        QAction* action = add(menu, command, run);
        window_.stepBar_->addButton(action);
        return action;
    };
    addControl({"step-back", "Step &Back", QKeySequence("Ctrl+,"), "One step back", Need::Steps},
               [trace] { trace->step(false); });
    QAction* play = addControl({"play", "Pl&ay or Pause", QKeySequence("F9"), "Play or pause", Need::Steps},
                               [trace] { trace->setPlaying(!trace->isPlaying()); });
    addControl({"step-forward", "Step &Forward", QKeySequence("Ctrl+."), "One step forward", Need::Steps},
               [trace] { trace->step(true); });
    addControl(
        {"step-to-match", "To the Next &Match", QKeySequence("F7"), "Go on to the next match", Need::Steps},
        [trace] { trace->goToNextMatch(); });
    connect(trace, &TraceSession::changed, this, [this, trace, steps, play] {
        steps->setChecked(trace->isOpen());
        play->setIcon(themedIcon(trace->isPlaying() ? "pause" : "play", session_.view.theme()));
        refresh();
    });

    connect(window_.learn_, &LearnPanel::actionRequested, this, [this](const QString& name) {
        // A link asks for a state, where the menu toggles it.
        if (QAction* action = actions_.at(name.toStdString()).first; !action->isChecked())
            action->trigger();
    });
}

} // namespace opscope
