#include "core/match/axis_facts.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// How many values are followed from each side, which keeps a question about a deep graph short.
constexpr std::size_t mostFollowed = 64;

bool isOneOf(const Node& node, const std::set<std::string_view>& types) {
    return node.op->isOnnx() && types.contains(node.type());
}

bool keepsFirstShape(const Node& node) {
    static const std::set<std::string_view> types{
        "Abs",     "Cast", "CastLike",   "Clip",     "Dropout",
        "Erf",     "Exp",  "Gelu",       "Identity", "LayerNormalization",
        "Log",     "Neg",  "Reciprocal", "Relu",     "Sigmoid",
        "Softmax", "Sqrt", "Tanh"};
    return isOneOf(node, types);
}

bool isReduction(const Node& node) {
    return node.op->isOnnx() && node.type().starts_with("Reduce") && node.ownInputCount > 0 && node.inputs[0];
}

/// Nothing for one that is absent, of another kind, or left to a function's call.
std::optional<std::vector<std::int64_t>> integersOf(const Attribute* attribute) {
    const auto* scalars = attribute != nullptr ? std::get_if<std::vector<Scalar>>(&attribute->data) : nullptr;
    if (scalars == nullptr)
        return std::nullopt;
    std::vector<std::int64_t> integers;
    for (const Scalar& scalar : *scalars) {
        if (!std::holds_alternative<std::int64_t>(scalar))
            return std::nullopt;
        integers.push_back(std::get<std::int64_t>(scalar));
    }
    return integers;
}

bool isSetTo(const Node& node, std::string_view name, std::int64_t number) {
    return integersOf(node.attribute(name)) == std::vector{number};
}

/// The values whose shapes, broadcast together, are that of `value`; none if its shape comes about otherwise.
/// With `throughReductions` a reduction's input counts too, though it may be wider than `value`.
std::span<const ValueId> shapeGivers(const Model& model, const Value& value, bool throughReductions) {
    if (value.outer)
        return {&value.outer, 1};
    if (!value.producer || value.outputIndex > 0)
        return {};
    const Node& node = model[value.producer];
    const auto inputs = std::span(node.inputs).first(node.ownInputCount);
    if (broadcastsItsInputs(node))
        return inputs;
    const bool followsFirst =
        keepsFirstShape(node) || (throughReductions && isReduction(node) && isSetTo(node, "keepdims", 1));
    return inputs.first(followsFirst && !inputs.empty() ? 1 : 0);
}

/// What is known to fit the shape of one value: the values that it is broadcast from, and their shapes.
class KnownToFit {
public:
    KnownToFit(const Model& model, ValueId whole) : values_{whole} {
        for (std::size_t next = 0; next < values_.size(); ++next) {
            const Value& value = model[values_[next]];
            if (value.type.shape)
                shapes_.emplace_back(*value.type.shape);
            addColumnsOfProduct(model, value);
            for (const ValueId giver : shapeGivers(model, value, false)) {
                if (giver && values_.size() < mostFollowed && std::ranges::count(values_, giver) == 0)
                    values_.push_back(giver);
            }
        }
    }

    bool holds(const Value& value) const {
        if (std::ranges::count(values_, value.id) > 0)
            return true;
        if (!value.type.shape)
            return false;
        const Shape& shape = *value.type.shape;
        for (std::size_t fromEnd = 1; fromEnd <= shape.size(); ++fromEnd) {
            const Dimension& size = shape[shape.size() - fromEnd];
            const auto hasRoom = [&](std::span<const Dimension> known) {
                return fromEnd <= known.size() && (size.size == 1 || (size.known() && !size.isUnnamed &&
                                                                      size == known[known.size() - fromEnd]));
            };
            if (std::ranges::none_of(shapes_, hasRoom))
                return false;
        }
        return true;
    }

private:
    /// A product ends in the last size of its second factor, whatever the first is.
    void addColumnsOfProduct(const Model& model, const Value& value) {
        if (!value.producer)
            return;
        const Node& node = model[value.producer];
        if (!node.op->isOnnx() || node.type() != "MatMul" || node.ownInputCount != 2 || !node.inputs[1])
            return;
        if (const std::optional<Shape>& factor = model[node.inputs[1]].type.shape;
            factor && factor->size() >= 2)
            shapes_.push_back(std::span(*factor).last(1));
    }

    std::vector<ValueId> values_;
    std::vector<std::span<const Dimension>> shapes_;
};

bool plainlyWidens(const std::optional<Shape>& part, const std::optional<Shape>& whole) {
    const auto mayFit = [](const Dimension& inner, const Dimension& outer) {
        return inner.size < 0 || outer.size < 0 || inner.size == 1 || inner.size == outer.size;
    };
    return part && whole &&
           (part->size() > whole->size() ||
            !std::equal(part->rbegin(), part->rend(), whole->rbegin(), mayFit));
}

/// A Transpose without a `perm` attribute reverses the axes.
std::optional<std::vector<std::int64_t>> permutationOf(const Node& node, std::size_t rank) {
    if (node.attribute("perm") != nullptr)
        return integersOf(node.attribute("perm"));
    std::vector<std::int64_t> reversed(rank);
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    return reversed;
}

} // namespace

bool broadcastsItsInputs(const Node& node) {
    static const std::set<std::string_view> types{
        "Add",        "And",         "BitShift", "BitwiseAnd", "BitwiseOr",
        "BitwiseXor", "Div",         "Equal",    "Greater",    "GreaterOrEqual",
        "Less",       "LessOrEqual", "Max",      "Mean",       "Min",
        "Mod",        "Mul",         "Or",       "Pow",        "Sub",
        "Sum",        "Where",       "Xor"};
    return isOneOf(node, types);
}

Truth broadcastsTo(const Model& model, ValueId part, ValueId whole) {
    if (plainlyWidens(model[part].type.shape, model[whole].type.shape))
        return Truth::False;
    const KnownToFit fitting(model, whole);
    std::vector<ValueId> toShow{part};
    for (std::size_t next = 0; next < toShow.size(); ++next) {
        if (fitting.holds(model[toShow[next]]))
            continue;
        const std::span<const ValueId> givers = shapeGivers(model, model[toShow[next]], true);
        if (givers.empty() || toShow.size() + givers.size() > mostFollowed)
            return Truth::Unknown;
        for (const ValueId giver : givers) {
            if (giver && std::ranges::count(toShow, giver) == 0)
                toShow.push_back(giver);
        }
    }
    return Truth::True;
}

Datum axesFromEnd(const Model& model, const Node& reduction, const Datum& axes, Scratch& scratch) {
    const Datum count = length(axes);
    if (!isReduction(reduction) || count.as<std::int64_t>() == nullptr)
        return {};
    const std::optional<Shape>& shape = model[reduction.inputs[0]].type.shape;
    const std::int64_t rank = shape ? std::ssize(*shape) : 0;
    if (*count.as<std::int64_t>() == 0) {
        if (isSetTo(reduction, "noop_with_empty_axes", 1))
            return axes;
        const bool takesAll = reduction.attribute("noop_with_empty_axes") == nullptr ||
                              isSetTo(reduction, "noop_with_empty_axes", 0);
        return shape && takesAll ? wholeNumbers({-rank}, {std::int64_t{0}}, scratch) : Datum();
    }
    std::set<std::int64_t> sorted;
    for (std::int64_t place = 0; place < *count.as<std::int64_t>(); ++place) {
        const Datum given = element(axes, {place}, scratch);
        const auto* axis = given.as<std::int64_t>();
        if (axis == nullptr || *axis >= rank || (shape && *axis < -rank) ||
            !sorted.insert(*axis < 0 ? *axis : *axis - rank).second)
            return {};
    }
    std::vector<Datum> items;
    for (const std::int64_t axis : sorted)
        items.push_back({axis});
    return scratch.keep(std::move(items));
}

Truth undoes(const Node& second, const Node& first) {
    static const std::set<std::string_view> transpose{"Transpose"};
    if (!isOneOf(second, transpose) || !isOneOf(first, transpose))
        return Truth::False;
    const auto rankBy = [](const Node& node) {
        return permutationOf(node, 0).value_or(std::vector<std::int64_t>()).size();
    };
    const std::size_t rank = std::max(rankBy(first), rankBy(second));
    const auto inner = permutationOf(first, rank);
    const auto outer = permutationOf(second, rank);
    if (!inner || !outer || inner->size() != outer->size())
        return Truth::Unknown;
    for (std::int64_t axis = 0; const std::int64_t taken : *outer) {
        if (taken < 0 || taken >= std::ssize(*inner))
            return Truth::Unknown;
        if ((*inner)[static_cast<std::size_t>(taken)] != axis++)
            return Truth::False;
    }
    return Truth::True;
}

} // namespace opscope
