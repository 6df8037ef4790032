#pragma once

#include "core/diagram/retouches.h"
#include "core/view/lineage.h"

#include <unordered_map>

/// How a saved view names the parts of a model, so that they are found in a later export of it.
namespace opscope {

struct NodeReference {
    std::string name;
    std::string type;
    std::string scope;
    /// The types of the operators before and after it: "Conv Relu > Relu".
    std::string neighbours;
    /// Among the nodes of its type with such neighbours: its place and their number, in the whole model and
    /// in its scope.
    std::uint32_t place = 0;
    std::uint32_t count = 0;
    std::uint32_t placeInScope = 0;
    std::uint32_t countInScope = 0;
    /// What Lineage gives, in hexadecimal. Without these, the name and the type alone count.
    std::string upstream;
    std::string downstream;
    std::string weights;

    bool operator==(const NodeReference&) const = default;
};

struct Reference {
    enum class Kind : std::uint8_t { Node, Value, Module, Block };

    Kind kind = Kind::Node;
    /// The node, a value's producer, or a node in a block.
    std::optional<NodeReference> node;
    /// Of a value or a block; a module's path.
    std::string name;
    /// Which output a value is; otherwise, which of several with that name.
    std::uint32_t index = 0;

    /// For messages: "Relu 'act'", "the module 'layer1'".
    std::string mention() const;
    bool operator==(const Reference&) const = default;
};

/// Makes references to one model, and follows those that were made for it or an earlier export. It finds
/// nothing where it would have to guess. It is for one thread.
class Referrer {
public:
    /// Both must outlive it.
    Referrer(const Model& model, const Outline& modules) : model_(model), modules_(modules) {}

    Reference to(const Referent& referent);
    Reference to(NodeId node) { return to(Referent{.node = node}); }
    std::optional<Referent> find(const Reference& reference);
    /// The id that names nothing if it is gone, or was no node.
    NodeId findNode(const Reference& reference);

private:
    using Nodes = std::vector<NodeId>;

    /// The nodes of one type.
    struct TypeIndex {
        std::unordered_map<std::string, Nodes> byName;
        std::unordered_map<std::string, Nodes> byNeighbours;
        std::map<std::pair<std::string, std::string>, Nodes> byNeighboursAndScope;
    };

    /// The same by their Lineage, which is worked out only where names fail.
    struct LineageIndex {
        using Hash = std::optional<std::uint64_t>;

        std::unordered_map<Hash, Nodes> byUpstream;
        std::unordered_map<Hash, Nodes> byDownstream;
        std::map<std::pair<Hash, Hash>, Nodes> byBoth;
    };

    std::string neighboursOf(NodeId node) const;
    const Nodes& nodesOf(const std::string& type);
    TypeIndex& indexOf(const std::string& type);
    LineageIndex& lineagesOf(const std::string& type);
    const std::vector<ValueId>& valuesCalled(const std::string& name);
    const std::map<std::string, std::vector<GroupId>>& modulesByPath();
    NodeReference describe(NodeId id);
    const Lineage& lineage();
    NodeId find(const NodeReference& reference);
    NodeId findByStructure(const NodeReference& reference, NodeId namesake);
    ValueId findValue(const Reference& reference);
    GroupId findModule(const Reference& reference);

    const Model& model_;
    const Outline& modules_;
    // Each is filled when it is first needed.
    std::optional<Lineage> lineage_;
    std::unordered_map<std::string, Nodes> byType_;
    std::unordered_map<std::string, TypeIndex> indexes_;
    std::unordered_map<std::string, LineageIndex> lineageIndexes_;
    std::unordered_map<std::string, std::vector<ValueId>> values_;
    std::map<std::string, std::vector<GroupId>> paths_;
};

} // namespace opscope
