#include "ui/shell/main_window.h"
#include "ui/shell/menus.h"
#include "ui/transform/transforms.h"

#include <QDockWidget>

namespace opscope {

void Menus::buildTransformMenu(QMenu& menu) {
    Transforms* transforms = window_.transforms_;
    add(menu,
        {"extract", "&Extract…", QKeySequence("Ctrl+Shift+X"),
         "Save the matches or the selection as a model that runs", Need::Model},
        [transforms] { transforms->extract(); });
    add(menu,
        {"partition", "&Partition", QKeySequence("Ctrl+Shift+P"), "Split the model between backends",
         Need::Model},
        [dock = window_.partitionDock_] {
            dock->show();
            dock->raise();
        });
    add(menu, {"rewrite", "&Rewrite…", QKeySequence("Ctrl+R"), "Replace what a pattern matches", Need::Model},
        [transforms] { transforms->rewrite(); });
}

void Menus::addSaveModel(QMenu& menu) {
    add(menu,
        {"save-model-as", "Save Mode&l As…", QKeySequence("Ctrl+Alt+S"),
         "Write the model, with its rewrites, to a new file", Need::Model},
        [this] { window_.transforms_->saveModelAs(&window_); });
}

} // namespace opscope
