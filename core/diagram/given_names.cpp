#include "core/diagram/given_names.h"

namespace opscope {
namespace {

/// "x" if there is one, else "x1", "x2" and so on, past the names that are taken.
void nameBoundary(const Diagram& diagram, Diagram::Box::Kind kind, const std::string& stem,
                  std::map<Item, std::string>& names) {
    std::set<std::string> taken;
    for (const auto& [item, name] : names)
        taken.insert(name);
    std::vector<ValueId> nameless;
    for (const Diagram::Box& box : diagram.boxes) {
        if (box.kind == kind && names.try_emplace(box.value).second)
            nameless.push_back(box.value);
    }
    for (int number = taken.contains(stem) ? 1 : 0; const ValueId value : nameless) {
        std::string name = nameless.size() == 1 ? stem : stem + std::to_string(++number);
        while (taken.contains(name))
            name = stem + std::to_string(++number);
        names[value] = name;
    }
}

} // namespace

std::map<Item, std::string> givenNamesIn(const Diagram& diagram, const Outline& outline,
                                         const RetouchesPtr& retouches, const Style& style) {
    std::map<Item, std::string> names;
    if (retouches)
        names = textsByItem(outline, retouches->names);
    if (style.isClean) {
        nameBoundary(diagram, Diagram::Box::Kind::Input, "x", names);
        nameBoundary(diagram, Diagram::Box::Kind::Output, "y", names);
    }
    return names;
}

} // namespace opscope
