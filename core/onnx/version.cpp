#include "core/onnx/version.h"

#include <onnx/common/version.h>

namespace opscope {

std::string onnxVersion() {
    return onnx::LAST_RELEASE_VERSION;
}

} // namespace opscope
