#include "ui/shell/shell.h"
#include "ui/showcase/showcase.h"

namespace opscope {

void installShowcase(Shell& shell) {
    shell.forEachDocument(
        [&shell](Document& document) { document.add(new Showcase(document, shell.workspace().library)); });
}

} // namespace opscope
