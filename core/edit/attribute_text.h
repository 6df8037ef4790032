#pragma once

#include "core/graph/new_node.h"
#include "core/onnx/signatures.h"

namespace opscope {

/// An attribute's value as a user types it. Without a kind, the text tells which it is.

/// "a list of whole numbers"
std::string kindText(std::optional<AttributeKind> kind);
/// Empty for null, and for a tensor or a body.
std::string spellAttribute(const Attribute* attribute);
std::optional<NewAttribute> parseAttribute(const std::string& name, std::string_view text,
                                           std::optional<AttributeKind> kind);

} // namespace opscope
