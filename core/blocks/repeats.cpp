#include "core/blocks/repeats.h"

#include "core/blocks/repeat_search.h"

#include <algorithm>

namespace opscope {

Result<std::vector<Repeat>> findRepeats(const Model& model, const Control& control) {
    BareGraphMaker maker(model);
    std::vector<Repeat> repeats;
    for (const Graph& graph : model.graphs) {
        if (graph.nodes.size() > 1)
            std::ranges::move(searchRepeats(maker.make(graph), control), std::back_inserter(repeats));
        if (control.stopped())
            return cancelled();
    }
    return repeats;
}

} // namespace opscope
