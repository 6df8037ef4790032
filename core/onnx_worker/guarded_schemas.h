#pragma once

#include <onnx/defs/schema.h>

#include <map>
#include <optional>
#include <utility>

namespace opscope {

/// ONNX's schemas, wrapped so that their inference functions see only well-formed nodes, and tell why they
/// fail.
class GuardedSchemas final : public onnx::ISchemaRegistry {
public:
    const onnx::OpSchema* GetSchema(const std::string& type, int opset,
                                    const std::string& domain) const override;

    /// What an inference function has had against its node since the last call.
    std::optional<std::string> takeFailure() { return std::exchange(failure_, std::nullopt); }

private:
    onnx::OpSchema guarded(const onnx::OpSchema& schema) const;

    // ONNX calls the registry through a const pointer.
    mutable std::map<const onnx::OpSchema*, onnx::OpSchema> copies_;
    mutable std::optional<std::string> failure_;
};

} // namespace opscope
