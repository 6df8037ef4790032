#pragma once

#include "core/graph/model.h"

#include <map>

/// What ONNX's schemas say about nodes that are yet to be made, and about types that inference did not reach.
namespace opscope {

enum class AttributeKind : std::uint8_t { Int, Float, String, Ints, Floats, Strings, Tensor, Other };

struct Signature {
    struct Slot {
        std::string name;
        /// Slots of one group have one type. Empty for a list whose entries may differ.
        std::string group;
        /// As ValueType::dtype spells them.
        std::vector<std::string> types;
        bool isVariadic = false;

        bool allows(std::string_view dtype) const;
    };

    std::vector<Slot> inputs;
    std::vector<Slot> outputs;
    std::size_t fewestOutputs = 1;
    std::size_t mostOutputs = 1;
    std::map<std::string, AttributeKind> attributes;

    /// Null past the last.
    const Slot* input(std::size_t slot) const;
    const Slot* output(std::size_t slot) const;
    /// Why inputs of these dtypes break the constraints on types, if they do. An empty one is not judged.
    std::optional<std::string> inputTypeFault(std::span<const std::string_view> dtypes) const;
};

std::optional<Signature> signatureOf(const std::string& domain, const std::string& type, std::int64_t opset);

struct StandardOperator {
    std::string domain;
    std::string type;
    /// The first opset that has it.
    int since = 0;
};

/// The operator of that name in any letter case, and without `domain` in any domain of the linked ONNX.
std::optional<StandardOperator> findStandardOperator(const std::optional<std::string>& domain,
                                                     std::string_view type);

/// Their distinct names, sorted.
const std::vector<std::string>& standardOperatorTypes();

/// Whether some operator of ONNX has it, in some opset.
bool isStandardAttribute(const std::string& name);

/// Builds ONNX's registry of schemas, which is slow, unless that has been done. Safe on any thread.
void buildSchemaRegistry();

/// The newest opset of `domain` that the linked ONNX has schemas for; 0 for a domain that it does not know.
int newestKnownOpset(const std::string& domain);

} // namespace opscope
