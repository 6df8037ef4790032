#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace opscope {

/// A connected graph to arrange, in which every edge leads from one rank to the next. It holds only
/// numbers, so no text of a model ever reaches Graphviz. The answer is the centre of each vertex along its
/// rank.
struct DotRequest {
    struct Edge {
        int from = 0;
        int to = 0;
        int weight = 1;
    };

    /// In points, with the room that a vertex wants around itself.
    std::vector<int> widths;
    std::vector<Edge> edges;
};

/// The program that answers them.
constexpr const char* layoutWorkerName = "opscope-layout";

using DotReply = std::vector<double>;

/// Each travels as one line of text. A request's line is its key in the cache.
std::string encode(const DotRequest& request);
std::string encode(const DotReply& reply);
std::optional<DotRequest> readRequest(std::istream& line);
std::optional<DotReply> readReply(std::istream& line, std::size_t vertexCount);

} // namespace opscope
