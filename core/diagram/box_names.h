#pragma once

#include <functional>
#include <span>
#include <string>

/// Names made short enough for a box.
namespace opscope {

/// "layers.0…79" for "layers.0" and "layers.79"; "conv1 … maxpool" for names that are not alike.
std::string rangeName(std::string_view first, std::string_view last);

/// A path of modules, in which a list stays out if its entry is named after it: "body/layer1.0".
std::string joinedPath(std::string_view outer, std::string_view inner);

/// What is around a node's name in a picture.
struct NameSetting {
    /// The box's title.
    std::string_view type;
    /// The title of the frame that it is in.
    std::string_view frame;
    /// The names of the nodes that it is wired to.
    std::span<const std::string_view> neighbours;
};

/// A path that `fits`, if leaving out parts can make it. Those go first that the frame, the title or all
/// neighbours show too.
std::string nameAmong(std::string_view name, const NameSetting& setting,
                      const std::function<bool(std::string_view)>& fits);

} // namespace opscope
