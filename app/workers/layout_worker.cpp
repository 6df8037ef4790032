// opscope-layout, the only user of Graphviz. It answers each DotRequest with a DotReply.

#include "core/layout/dot_request.h"
#include "core/worker/serving.h"

#include <gvc.h>

#include <array>
#include <sstream>

extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library; // NOLINT(readability-identifier-naming)

namespace {

using opscope::DotReply;
using opscope::DotRequest;

// Older Graphviz takes char* where it means const char*.
Agsym_t* declare(Agraph_t* graph, int kind, std::string name, std::string value) {
    return agattr(graph, kind, name.data(), value.data());
}

std::optional<DotReply> arrange(GVC_t* context, const DotRequest& request) {
    constexpr double pointsPerInch = 72;
    std::string name = "slice";
    Agraph_t* graph = agopen(name.data(), Agdirected, nullptr);
    declare(graph, AGRAPH, "splines", "none");
    declare(graph, AGRAPH, "nodesep", "0.03");
    declare(graph, AGNODE, "shape", "box");
    declare(graph, AGNODE, "label", "");
    declare(graph, AGNODE, "fixedsize", "true");
    Agsym_t* width = declare(graph, AGNODE, "width", "1");
    Agsym_t* weight = declare(graph, AGEDGE, "weight", "1");

    std::vector<Agnode_t*> nodes;
    for (const int points : request.widths) {
        nodes.push_back(agnode(graph, nullptr, 1));
        agxset(nodes.back(), width, std::to_string(points / pointsPerInch).data());
    }
    for (const DotRequest::Edge& edge : request.edges) {
        Agedge_t* made = agedge(graph, nodes[static_cast<std::size_t>(edge.from)],
                                nodes[static_cast<std::size_t>(edge.to)], nullptr, 1);
        agxset(made, weight, std::to_string(edge.weight).data());
    }
    if (gvLayout(context, graph, "dot") != 0)
        return std::nullopt;

    DotReply reply;
    for (Agnode_t* node : nodes)
        reply.push_back(ND_coord(node).x);
    gvFreeLayout(context, graph);
    agclose(graph);
    return reply;
}

} // namespace

int main() {
    const std::array<lt_symlist_t, 2> plugins{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {nullptr, nullptr}}};
    GVC_t* context = gvContextPlugins(plugins.data(), 0);
    const auto answer = [&](std::uint32_t, std::string_view bytes) -> opscope::Result<std::string> {
        std::istringstream line{std::string(bytes)};
        const std::optional<DotRequest> request = opscope::readRequest(line);
        const std::optional<DotReply> reply = request ? arrange(context, *request) : std::nullopt;
        if (!reply)
            return opscope::failure("Graphviz could not lay out a part of the graph");
        return opscope::encode(*reply);
    };
    return opscope::serveRequests({opscope::layoutWorkerName, {}, {}}, answer);
}
