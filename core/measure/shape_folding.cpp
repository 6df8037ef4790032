#include "core/measure/shape_folding.h"

#include "core/graph/encoding.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

namespace opscope {
namespace {

using Numbers = std::vector<double>;
using Folded = std::optional<Numbers>;
using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr double mostElements = 64;

template <typename Operation>
double asNumber(double one, double other) {
    return static_cast<double>(Operation()(one, other));
}

double least(double one, double other) {
    return std::min(one, other);
}

double greatest(double one, double other) {
    return std::max(one, other);
}

const std::map<std::string_view, Unary> unaries{
    {"Abs", [](double x) { return std::abs(x); }},         {"Ceil", [](double x) { return std::ceil(x); }},
    {"Floor", [](double x) { return std::floor(x); }},     {"Neg", [](double x) { return -x; }},
    {"Not", [](double x) { return x == 0 ? 1.0 : 0.0; }},  {"Reciprocal", [](double x) { return 1 / x; }},
    {"Round", [](double x) { return std::nearbyint(x); }}, {"Sqrt", [](double x) { return std::sqrt(x); }}};

const std::map<std::string_view, Binary> binaries{
    {"Add", asNumber<std::plus<>>},
    {"Sub", asNumber<std::minus<>>},
    {"Mul", asNumber<std::multiplies<>>},
    {"Div", asNumber<std::divides<>>},
    {"Equal", asNumber<std::equal_to<>>},
    {"Less", asNumber<std::less<>>},
    {"LessOrEqual", asNumber<std::less_equal<>>},
    {"Greater", asNumber<std::greater<>>},
    {"GreaterOrEqual", asNumber<std::greater_equal<>>},
    {"And", least},
    {"Or", greatest},
    {"Min", least},
    {"Max", greatest},
    {"Pow", [](double x, double y) { return std::pow(x, y); }},
    {"Mod", [](double x, double y) { return x - std::floor(x / y) * y; }}};

const std::map<std::string_view, Binary> reductions{{"ReduceMin", least},
                                                    {"ReduceMax", greatest},
                                                    {"ReduceSum", asNumber<std::plus<>>},
                                                    {"ReduceProd", asNumber<std::multiplies<>>}};

const std::set<std::string_view> copies{"Cast",    "CastLike", "Flatten",  "Identity",
                                        "Reshape", "Squeeze",  "Unsqueeze"};

std::int64_t fromEnd(std::int64_t place, std::int64_t size) {
    return place < 0 ? place + size : place;
}

/// Reading out of range throws, since nothing here has been checked.
class Folder {
public:
    Folder(const Application& application, Sizes sizes)
        : in_(application), sizes_(std::move(sizes)), rank_(std::ssize(sizes_)) {}

    Folded fold() const {
        const std::string& type = in_.node.type();
        if (type == "Shape" || type == "Size")
            return measure();
        for (std::size_t slot = 0; slot < in_.inputs.size(); ++slot) {
            if (in_.has(slot) && in_.elements(slot) == nullptr && (type != "CastLike" || slot != 1))
                return std::nullopt;
        }
        if (copies.contains(type))
            return input(0);
        if (const auto unary = unaries.find(type); unary != unaries.end())
            return each([&](const Sizes& at) { return unary->second(element(0, at)); });
        if (const auto binary = binaries.find(type); binary != binaries.end())
            return combine(in_.integer("fmod") != 0 ? +[](double x, double y) { return std::fmod(x, y); }
                                                    : binary->second);
        if (const auto reduction = reductions.find(type); reduction != reductions.end()) {
            const double first = input(0).at(0);
            return Numbers{std::accumulate(input(0).begin() + 1, input(0).end(), first, reduction->second)};
        }
        if (type == "Where")
            return each([&](const Sizes& at) { return element(element(0, at) != 0 ? 1 : 2, at); });
        if (type == "Expand")
            return each([&](const Sizes& at) { return element(0, at); });
        if (type == "Range")
            return each([&](const Sizes& at) {
                return input(0).at(0) + static_cast<double>(at.at(0)) * input(2).at(0);
            });
        if (type == "ConstantOfShape")
            return fill();
        if (type == "Gather" || type == "Concat")
            return type == "Gather" ? gather() : concatenate();
        if (type == "Slice" || type == "Transpose")
            return type == "Slice" ? slice() : transpose();
        return std::nullopt;
    }

private:
    const Numbers& input(std::size_t slot) const {
        if (in_.elements(slot) == nullptr)
            throw std::out_of_range("input");
        return *in_.elements(slot);
    }

    /// With broadcasting.
    double element(std::size_t slot, const Sizes& at) const {
        const Sizes sizes = in_.sizes(slot).value();
        std::int64_t place = 0;
        for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
            const std::int64_t index = sizes[axis] == 1 ? 0 : at.at(at.size() - sizes.size() + axis);
            if (index < 0 || index >= sizes[axis])
                throw std::out_of_range("index");
            place = place * sizes[axis] + index;
        }
        return input(slot).at(place);
    }

    Numbers each(const std::function<double(Sizes)>& valueAt) const {
        Numbers numbers(static_cast<std::size_t>(productOf(sizes_)));
        Sizes at(sizes_.size());
        for (double& number : numbers) {
            number = valueAt(at);
            for (std::size_t axis = at.size(); axis-- > 0;) {
                if (++at[axis] < sizes_[axis])
                    break;
                at[axis] = 0;
            }
        }
        return numbers;
    }

    Folded measure() const {
        const Sizes sizes = in_.sizes(0).value();
        if (in_.node.type() == "Size")
            return Numbers{productOf(sizes)};
        const std::int64_t start =
            std::max<std::int64_t>(fromEnd(in_.integer("start"), std::ssize(sizes)), 0);
        return each([&](const Sizes& at) { return static_cast<double>(sizes.at(start + at.at(0))); });
    }

    Folded combine(Binary operation) const {
        return each([&](const Sizes& at) {
            double number = element(0, at);
            for (std::size_t slot = 1; slot < in_.inputs.size(); ++slot)
                number = operation(number, element(slot, at));
            return number;
        });
    }

    Folded fill() const {
        Value filler;
        if (const Attribute* value = in_.attribute("value")) {
            filler.tensor = std::get<Attribute::Tensors>(value->data).at(0);
            filler.type.element = filler.tensor->element;
        }
        const double number = filler.tensor ? knownOf(filler).elements.value().at(0) : 0;
        return each([&](const Sizes&) { return number; });
    }

    Folded gather() const {
        const Sizes data = in_.sizes(0).value();
        const std::int64_t axis = fromEnd(in_.integer("axis"), std::ssize(data));
        const std::int64_t size = data.at(axis);
        const std::int64_t depth = std::ssize(in_.sizes(1).value());
        if (axis + depth > rank_)
            return std::nullopt;
        return each([&](Sizes at) {
            const double index = element(1, Sizes(at.begin() + axis, at.begin() + axis + depth));
            at.insert(at.erase(at.begin() + axis, at.begin() + axis + depth),
                      fromEnd(toInteger(index), size));
            return element(0, at);
        });
    }

    Folded concatenate() const {
        const std::int64_t axis = fromEnd(in_.integer("axis"), rank_);
        return each([&](Sizes at) {
            std::size_t slot = 0;
            for (; at.at(axis) >= in_.sizes(slot).value().at(axis); ++slot)
                at[axis] -= in_.sizes(slot)->at(axis);
            return element(slot, at);
        });
    }

    /// An input since opset 10, and an attribute before.
    Sizes argument(std::size_t slot, std::string_view name) const {
        Sizes list = in_.integers(name);
        if (in_.has(slot))
            std::ranges::transform(input(slot), std::back_inserter(list), toInteger);
        return list;
    }

    Folded slice() const {
        const Sizes data = in_.sizes(0).value();
        const Sizes starts = argument(1, "starts");
        const Sizes axes = argument(3, "axes");
        const Sizes steps = argument(4, "steps");
        return each([&](Sizes at) {
            for (std::int64_t place = 0; place < std::ssize(starts); ++place) {
                const std::int64_t axis = axes.empty() ? place : fromEnd(axes.at(place), rank_);
                const std::int64_t last = std::max<std::int64_t>(data.at(axis) - 1, 0);
                // A longer step leaves the data all the same, and could overflow.
                const std::int64_t step =
                    steps.empty() ? 1 : std::clamp(steps.at(place), -last - 1, last + 1);
                at.at(axis) = std::clamp<std::int64_t>(fromEnd(starts[place], data[axis]), 0, last) +
                              at.at(axis) * step;
            }
            return element(0, at);
        });
    }

    Folded transpose() const {
        const Sizes order = in_.integers("perm");
        return each([&](const Sizes& at) {
            Sizes from(at.size());
            for (std::int64_t axis = 0; axis < rank_; ++axis)
                from.at(order.empty() ? rank_ - 1 - axis : order.at(axis)) = at[axis];
            return element(0, from);
        });
    }

    const Application& in_;
    Sizes sizes_;
    std::int64_t rank_;
};

} // namespace

std::optional<std::vector<double>> foldOutput(const Application& applied, const ValueType& output) {
    const std::optional<Sizes> sizes = sizesOf(output);
    if (!sizes || productOf(*sizes) > mostElements || !applied.node.domain().empty() ||
        elementBits(output.element) == 0)
        return std::nullopt;
    Folded numbers;
    try {
        numbers = Folder(applied, *sizes).fold();
    } catch (const std::exception&) {
        // The node is malformed, or one of its sizes is unknown.
        return std::nullopt;
    }
    if (!numbers || static_cast<double>(numbers->size()) != productOf(*sizes))
        return std::nullopt;
    for (double& number : *numbers) {
        if (!std::isfinite(number))
            return std::nullopt;
        if (output.element == ElementType::Bool)
            number = number != 0 ? 1 : 0;
        else if (output.element == ElementType::Float32)
            number = static_cast<float>(number);
        else if (!isFloating(output.element))
            number = std::trunc(number);
    }
    return numbers;
}

} // namespace opscope
