#include "core/rules/folding.h"

#include "core/graph/encoding.h"

#include <algorithm>

namespace opscope {

std::optional<ElementGrid> ElementGrid::of(Application& in, std::size_t slot, bool mayBeBlank) {
    Fact& fact = in.input(slot);
    std::optional<Integers> sizes = fact.shape ? numbersOf(*fact.shape) : std::nullopt;
    if (!sizes || (fact.readElements() == nullptr && !mayBeBlank))
        return std::nullopt;
    ElementGrid grid;
    grid.sizes_ = std::move(*sizes);
    grid.elements_ = fact.elements.get();
    return grid;
}

Element ElementGrid::at(std::span<const std::int64_t> index) const {
    if (elements_ == nullptr || index.size() < sizes_.size())
        return {};
    std::size_t place = 0;
    for (std::size_t axis = 0; axis < sizes_.size(); ++axis) {
        const std::int64_t step = sizes_[axis] == 1 ? 0 : index.last(sizes_.size())[axis];
        if (step < 0 || step >= sizes_[axis])
            return {};
        place = place * static_cast<std::size_t>(sizes_[axis]) + static_cast<std::size_t>(step);
    }
    return place < elements_->size() ? (*elements_)[place] : Element();
}

bool isSmall(const Fact& fact) {
    const auto isFew = [&](const Size& size) { return size.number() >= 0 && size.number() <= 256; };
    if (!fact.shape || !std::ranges::all_of(*fact.shape, isFew))
        return false;
    const Size count = productOf(*fact.shape);
    return isFew(count) && (count.number() <= 16 || !isFloating(fact.element));
}

bool hasElements(const Fact& fact) {
    return fact.elements || fact.constant != nullptr;
}

void forEachIndex(const Integers& sizes, const std::function<void(const Integers&)>& visit) {
    if (std::ranges::count(sizes, 0) > 0)
        return;
    for (Integers index(sizes.size());;) {
        visit(index);
        std::size_t axis = sizes.size();
        for (; axis > 0 && ++index[axis - 1] == sizes[axis - 1]; --axis)
            index[axis - 1] = 0;
        if (axis == 0)
            return;
    }
}

void fold(Application& in, Fact& output, const std::function<Element(const Integers&)>& elementAt) {
    if (!isSmall(output))
        return;
    const auto count = static_cast<std::size_t>(*productOf(*output.shape).number());
    if (!in.ledger.affords(count))
        return;
    Elements elements;
    elements.reserve(count);
    forEachIndex(*numbersOf(*output.shape),
                 [&](const Integers& index) { elements.push_back(elementAt(index)); });
    // An expression takes the time and memory of many numbers.
    std::size_t length = 0;
    for (const Element& element : elements)
        length += element.whole.length();
    if (count > Ledger::fewElements && !in.ledger.affords(length))
        return;
    output.elements = std::make_shared<const Elements>(std::move(elements));
}

void foldByMoving(Application& in, const std::function<void(Integers&)>& toSource) {
    const auto grid =
        hasElements(in.input(0)) && isSmall(in.output()) ? ElementGrid::of(in, 0) : std::nullopt;
    if (!grid)
        return;
    fold(in, in.output(), [&](Integers index) {
        toSource(index);
        return grid->at(index);
    });
}

} // namespace opscope
