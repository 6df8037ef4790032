#include "core/layout/dot_request.h"

#include <cmath>
#include <istream>

namespace opscope {
namespace {

void append(std::string& line, std::integral auto number) {
    line += std::to_string(number);
    line += ' ';
}

} // namespace

std::string encode(const DotRequest& request) {
    std::string line;
    append(line, request.widths.size());
    append(line, request.edges.size());
    for (const int width : request.widths)
        append(line, width);
    for (const DotRequest::Edge& edge : request.edges) {
        for (const int number : {edge.from, edge.to, edge.weight})
            append(line, number);
    }
    return line + '\n';
}

std::string encode(const DotReply& reply) {
    std::string line;
    for (const double centre : reply)
        append(line, std::llround(centre));
    return line + '\n';
}

std::optional<DotRequest> readRequest(std::istream& line) {
    int vertexCount = 0;
    int edgeCount = 0;
    line >> vertexCount >> edgeCount;
    DotRequest request;
    for (int vertex = 0; vertex < vertexCount && line; ++vertex)
        line >> request.widths.emplace_back();
    for (int place = 0; place < edgeCount && line; ++place) {
        DotRequest::Edge& edge = request.edges.emplace_back();
        line >> edge.from >> edge.to >> edge.weight;
        if (edge.from < 0 || edge.from >= vertexCount || edge.to < 0 || edge.to >= vertexCount)
            return std::nullopt;
    }
    return line ? std::optional(std::move(request)) : std::nullopt;
}

std::optional<DotReply> readReply(std::istream& line, std::size_t vertexCount) {
    DotReply reply(vertexCount);
    for (double& centre : reply)
        line >> centre;
    return line ? std::optional(std::move(reply)) : std::nullopt;
}

} // namespace opscope
