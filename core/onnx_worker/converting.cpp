#include "core/onnx_worker/converting.h"

#include "core/onnx/messages.h"
#include "core/onnx_worker/one_line.h"
#include "core/worker/protocol.h"

#include <onnx/version_converter/convert.h>

namespace opscope {

Result<std::string> convertModel(std::string_view request) {
    const std::vector<std::string_view> parts = splitParts(request);
    onnx::ModelProto model;
    if (parts.size() != 2 || !parseStructure(parts[0], model))
        return failure("its types or attributes are nested too deeply");
    try {
        return onnx::version_conversion::ConvertVersion(model, std::stoi(std::string(parts[1])))
            .SerializeAsString();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        // Its assertions begin with their place in ONNX's source.
        const std::string message = error.what();
        constexpr std::string_view mark = "failed: ";
        const std::size_t start = message.find(mark);
        return failure(oneLine(start == std::string::npos ? message : message.substr(start + mark.size())));
    }
}

} // namespace opscope
