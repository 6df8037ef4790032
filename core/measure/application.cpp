#include "core/measure/application.h"

#include "core/graph/attribute_binding.h"

#include <algorithm>

namespace opscope {
namespace {

template <typename Element>
std::vector<Element> listOf(const Attribute* attribute) {
    std::vector<Element> list;
    const auto* scalars = attribute != nullptr ? std::get_if<std::vector<Scalar>>(&attribute->data) : nullptr;
    if (scalars == nullptr)
        return list;
    for (const Scalar& scalar : *scalars) {
        if (const auto* element = std::get_if<Element>(&scalar))
            list.push_back(*element);
    }
    return list;
}

} // namespace

std::optional<Sizes> sizesOf(const ValueType& type) {
    if (!type.shape)
        return std::nullopt;
    Sizes sizes;
    for (const Dimension& dimension : *type.shape) {
        if (dimension.size < 0)
            return std::nullopt;
        sizes.push_back(dimension.size);
    }
    return sizes;
}

double productOf(std::span<const std::int64_t> sizes) {
    // The other sizes could multiply to infinity, and that times zero is no number.
    if (std::ranges::count(sizes, 0) > 0)
        return 0;
    double product = 1;
    for (const std::int64_t size : sizes)
        product *= static_cast<double>(size);
    return product;
}

std::optional<Sizes> Application::sizes(std::size_t slot) const {
    return has(slot) ? sizesOf(inputs[slot]->type) : std::nullopt;
}

const std::vector<double>* Application::elements(std::size_t slot) const {
    return has(slot) && inputs[slot]->elements ? &*inputs[slot]->elements : nullptr;
}

const Attribute* Application::attribute(std::string_view name) const {
    const Attribute* found = node.attribute(name);
    return found != nullptr ? bindAttribute(model, node.id, *found, calls).attribute : nullptr;
}

Sizes Application::integers(std::string_view name) const {
    return listOf<std::int64_t>(attribute(name));
}

std::int64_t Application::integer(std::string_view name, std::int64_t otherwise) const {
    const Sizes list = integers(name);
    return list.empty() ? otherwise : list.front();
}

std::string Application::text(std::string_view name) const {
    const std::vector<std::string> list = listOf<std::string>(attribute(name));
    return list.empty() ? std::string() : list.front();
}

} // namespace opscope
