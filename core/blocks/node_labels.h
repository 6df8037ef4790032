#pragma once

#include "core/graph/model.h"

#include <unordered_map>

namespace opscope {

/// Gives each node one number for all that is particular to it, its wiring aside: its operator, its slots,
/// its attributes and the structure of its bodies. Of a tensor attribute only the type and shape count, as it
/// is a weight. Nodes have the same label exactly if all this agrees.
class NodeLabels {
public:
    explicit NodeLabels(const Model& model);

    /// Labels count up from 0, in the order in which they are first asked for.
    std::uint32_t of(const Node& node);
    /// A hash of what a label stands for, which does not depend on the order of the file.
    std::uint64_t digest(std::uint32_t label) const { return descriptions_[label].digest; }

private:
    /// Each list in it is preceded by its length, so equal numbers mean equal things.
    struct Description {
        std::vector<std::uint64_t> numbers;
        std::uint64_t digest = 0;

        /// For a number that depends on the order of the file, and a hash that does not.
        void add(std::uint64_t number, std::uint64_t hash);
        void add(std::uint64_t number) { add(number, number); }
        void addText(std::string_view text);
        void addScalar(const Scalar& scalar);
    };
    class BodyOrder;

    void describe(Description& description, const Node& node);
    void addAttribute(Description& description, const Node& node, const Attribute& attribute);
    void addBody(Description& description, const Node& owner, const Graph& body);
    std::uint32_t labelOf(const Description& description);

    const Model& model_;
    std::vector<std::uint64_t> operatorDigests_;
    /// By node index.
    std::vector<std::uint32_t> labels_;
    /// By label.
    std::vector<Description> descriptions_;
    std::unordered_multimap<std::uint64_t, std::uint32_t> labelsByDigest_;
    Description scratch_;
};

} // namespace opscope
