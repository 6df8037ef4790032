#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <iosfwd>

namespace opscope {

/// Skimming refuses early what is plainly past a limit; the exact check comes once the model is built.
tl::unexpected<Error> tooManyNodes();
tl::unexpected<Error> nestedTooDeeply();

/// The serialized ModelProto in a file, less the data of its large tensors. Protobuf's own parser would copy
/// that data, and stops at 2 GB. A tensor that is stored in several chunks is kept whole, for Protobuf to
/// join.
Result<std::string> skimModel(std::istream& file, const Control& control);

} // namespace opscope
