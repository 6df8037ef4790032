#pragma once

#include <onnx/defs/schema.h>

#include <map>

namespace opscope {

/// ONNX's schemas, wrapped so that one bad node spoils no other. A node that makes ONNX crash is beyond them.
class GuardedSchemas final : public onnx::ISchemaRegistry {
public:
    /// Is told each node's operator before its inference. Returning false passes the node over.
    using Gate = std::function<bool(const std::string& type)>;

    struct Failure {
        std::string type;
        std::string reason;
    };

    explicit GuardedSchemas(Gate gate = {}) : gate_(std::move(gate)) {}

    const onnx::OpSchema* GetSchema(const std::string& type, int opset,
                                    const std::string& domain) const override;

    /// The nodes whose inference function refused them, and what it said of the first.
    std::size_t failureCount() const { return failureCount_; }
    const Failure& firstFailure() const { return firstFailure_; }
    void forgetFailures() { failureCount_ = 0; }

    /// Whether ONNX may have dropped a type that it inferred, for a stored one that contradicts it. It does
    /// so in silence, and then leaves out the node's data propagation, which has to be on.
    bool mayHaveDroppedType() const { return inferredCount_ > propagatedCount_; }

private:
    onnx::OpSchema guarded(const onnx::OpSchema& schema) const;

    Gate gate_;
    // ONNX calls the registry through a const pointer.
    mutable std::map<const onnx::OpSchema*, onnx::OpSchema> copies_;
    mutable std::size_t inferredCount_ = 0;
    mutable std::size_t propagatedCount_ = 0;
    mutable std::size_t failureCount_ = 0;
    mutable Failure firstFailure_;
};

} // namespace opscope
