#pragma once

#include "core/base/control.h"

#include <onnx/defs/schema.h>

#include <map>

namespace opscope {

/// ONNX's schemas, wrapped so that inference can be followed and stopped, and one bad node spoils no other.
class GuardedSchemas final : public onnx::ISchemaRegistry {
public:
    /// Thrown through ONNX's inference, which lets pass what is not a std::runtime_error.
    struct Stopped : std::exception {};

    GuardedSchemas(const Control& control, std::size_t nodeCount)
        : control_(control), nodeCount_(nodeCount) {}

    const onnx::OpSchema* GetSchema(const std::string& type, int opset,
                                    const std::string& domain) const override;

    /// The nodes whose inference function refused them, and what it said of the first.
    std::size_t failureCount() const { return failureCount_; }
    const std::string& firstFailure() const { return firstFailure_; }

private:
    onnx::OpSchema guarded(const onnx::OpSchema& schema) const;

    const Control& control_;
    std::size_t nodeCount_;
    // ONNX calls the registry through a const pointer.
    mutable std::map<const onnx::OpSchema*, onnx::OpSchema> copies_;
    mutable std::size_t nodesSeen_ = 0;
    mutable std::size_t failureCount_ = 0;
    mutable std::string firstFailure_;
};

} // namespace opscope
