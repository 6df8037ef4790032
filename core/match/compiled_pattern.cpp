#include "core/match/compiled_pattern.h"

#include "core/graph/encoding.h"
#include "core/graph/operator_classes.h"
#include "core/query/name_checks.h"
#include "core/query/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace opscope {
namespace {

using Kind = Pattern::Kind;

/// From the weights that its operands have so far.
std::uint32_t weightOf(const PatternPart& part) {
    constexpr std::uint32_t heaviest = 1U << 20U;
    const Kind kind = part.syntax->kind;
    if (kind == Kind::Any || kind == Kind::Rest)
        return 0;
    if (part.syntax->isPlainOperator()) {
        std::uint32_t sum = PatternPart::operatorWeight;
        for (const PatternPart* operand : part.operands)
            sum = std::min(heaviest, sum + operand->weight);
        return sum;
    }
    if (kind == Kind::Not || part.operands.empty())
        return PatternPart::leafWeight;
    return (*std::ranges::min_element(part.operands, {}, &PatternPart::weight))->weight;
}

double realOf(const Literal& number) {
    const auto* whole = std::get_if<std::int64_t>(&number);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(number);
}

/// Whether `element` is what a constant of that type makes of `number`, short of losing it altogether.
bool isRoundedFrom(double element, ElementType type, double number) {
    const std::array<Scalar, 1> wanted{number};
    const auto rounded =
        encodeTensor(type, {}, wanted).and_then([](const Tensor& one) { return one.read(0, 1); });
    return element != 0 && rounded && rounded->front() == Scalar(element);
}

} // namespace

Result<std::unique_ptr<const CompiledPattern>>
CompiledPattern::compile(const Model& model, Query query, const Reading& reading, const Control& control) {
    try {
        checkDefinitions(query);
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
    auto compiled = std::make_unique<CompiledPattern>();
    compiled->model_ = &model;
    compiled->query_ = std::move(query);
    compiled->reading_ = reading.about(model, compiled->query_.isWithoutConstants());
    if (const Result<void> prepared = prepareFields(compiled->query_, *compiled->reading_.analyses, control);
        !prepared)
        return errorOf(prepared);
    compiled->labels_ = labelsOf(compiled->query_);
    for (const auto& op : model.operators)
        compiled->commutes_.push_back(isCommutative(*op));

    const auto* find = compiled->query_.as<FindQuery>();
    const auto* repeat = compiled->query_.as<RepeatQuery>();
    const std::span<const Definition> definitions = find != nullptr ? find->definitions : repeat->definitions;
    compiled->parts_.resize(definitions.size());
    for (std::size_t place = 0; place < definitions.size(); ++place) {
        compiled->fill(compiled->parts_[place], definitions[place].pattern, definitions);
        findRecursion(compiled->parts_[place], &compiled->parts_[place]);
    }
    compiled->root_ = compiled->cell_ =
        compiled->add(find != nullptr ? find->pattern : repeat->cell, definitions);
    if (repeat != nullptr && repeat->first)
        compiled->root_ = compiled->add(*repeat->first, definitions);
    for (PatternPart& part : compiled->parts_)
        compiled->findStarts(part);
    compiled->findOpenPartsAndWeights();
    return compiled;
}

std::uint32_t CompiledPattern::labelIndex(std::string_view label) const {
    const auto found = label.empty() ? labels_.end() : std::ranges::find(labels_, label);
    return found == labels_.end() ? noIndex : static_cast<std::uint32_t>(found - labels_.begin());
}

const PatternPart* CompiledPattern::add(const Pattern& pattern, std::span<const Definition> definitions) {
    PatternPart& part = parts_.emplace_back();
    fill(part, pattern, definitions);
    return &part;
}

void CompiledPattern::fill(PatternPart& part, const Pattern& pattern,
                           std::span<const Definition> definitions) {
    part.syntax = &pattern;
    part.label = labelIndex(pattern.label);
    if (pattern.guard) {
        part.guard.emplace(*model_, *pattern.guard, labels_, reading_);
        part.guardReadsLabels = readsLabels(*pattern.guard);
    }
    if (pattern.kind == Kind::Operator) {
        for (const auto& op : model_->operators)
            part.takes.push_back(
                !(op->isConstant && reading_.withoutConstants) &&
                (pattern.types.empty() || hasType(*model_, *op, pattern.types, reading_.strictness)));
    }
    if (pattern.kind == Kind::Number)
        part.tolerance = toleranceOf(pattern);
    if (pattern.kind == Kind::Named) {
        const auto found = std::ranges::find(definitions, pattern.name, &Definition::name);
        part.operands.push_back(&parts_[static_cast<std::size_t>(found - definitions.begin())]);
    }
    for (const Pattern& operand : pattern.operands) {
        if (operand.kind == Kind::Rest)
            part.lastRest = nextIndex(part.operands);
        else
            ++part.fixedInputs;
        part.operands.push_back(add(operand, definitions));
    }
}

// checkDefinitions has bounded how deep this goes.
void CompiledPattern::findStarts(PatternPart& part) {
    if (!part.mayStart.empty())
        return;
    const Pattern& pattern = *part.syntax;
    const std::size_t operatorCount = model_->operators.size();
    std::vector<bool> starts = part.takes;
    starts.resize(operatorCount + 1, pattern.kind == Kind::Any || pattern.kind == Kind::Not);
    bool takesEmpty = pattern.kind == Kind::Any;
    if (pattern.kind == Kind::Constant || pattern.kind == Kind::Number || pattern.kind == Kind::Input) {
        for (const auto& op : model_->operators)
            starts[op->index] = op->isConstant;
        starts.back() = true;
    } else if (pattern.kind != Kind::Not && !pattern.isPlainOperator()) {
        for (const PatternPart* operand : part.operands) {
            findStarts(const_cast<PatternPart&>(*operand));
            takesEmpty = takesEmpty || operand->takesEmptySlot;
            for (std::size_t index = 0; index <= operatorCount; ++index)
                starts[index] = starts[index] || operand->mayStart[index];
        }
    }
    part.takesEmptySlot = takesEmpty && part.label == noIndex && !pattern.guard && !pattern.test;
    part.mayStart = std::move(starts);
}

bool CompiledPattern::findRecursion(PatternPart& part, const PatternPart* definition) {
    if (part.syntax->kind == Kind::Named)
        return part.operands.front() == definition;
    for (const PatternPart* operand : part.operands)
        part.recurs = findRecursion(const_cast<PatternPart&>(*operand), definition) || part.recurs;
    return part.recurs;
}

// Operands follow their part, so one pass from the back settles all but what goes through a name.
void CompiledPattern::findOpenPartsAndWeights() {
    constexpr int weighedPasses = 4;
    const auto isOpen = [](const PatternPart* operand) {
        return !operand->isClosed || operand->label != noIndex;
    };
    bool changed = true;
    for (int pass = 0; changed || pass < weighedPasses; ++pass) {
        changed = false;
        for (PatternPart& part : std::views::reverse(parts_)) {
            if (pass < weighedPasses)
                part.weight = weightOf(part);
            if (part.isClosed && (part.guardReadsLabels || std::ranges::any_of(part.operands, isOpen))) {
                part.isClosed = false;
                changed = true;
            }
        }
    }
}

std::span<const ValueId> countedInputs(const Node& node) {
    std::span<const ValueId> inputs = node.inputs;
    while (!inputs.empty() && !inputs.back())
        inputs = inputs.first(inputs.size() - 1);
    return inputs;
}

bool CompiledPattern::matchesNumber(const PatternPart& part, ValueId value) const {
    const Tensor* tensor = elementsOf(*model_, value, reading_.strictness);
    if (tensor == nullptr || tensor->elementCount() != 1)
        return false;
    const Result<std::vector<Scalar>> elements = tensor->read(0, 1);
    if (!elements) {
        if (reading_.gaps)
            reading_.gaps->note("a constant could not be read: " + elements.error().message);
        return false;
    }
    const auto* real = std::get_if<double>(&elements->front());
    if (real == nullptr || !reading_.strictness.numbers)
        return isNear(elements->front(), part.syntax->number);
    const double wanted = realOf(part.syntax->number);
    return std::abs(*real - wanted) <= part.tolerance || isRoundedFrom(*real, tensor->element, wanted);
}

Strictness strictnessOf(const FindQuery& query) {
    return query.replacement ? Strictness::ofRule() : Strictness();
}

bool isNear(const Scalar& element, const Literal& number) {
    const double wanted = realOf(number);
    if (const auto* integer = std::get_if<std::int64_t>(&element)) {
        const auto* whole = std::get_if<std::int64_t>(&number);
        return whole != nullptr ? *integer == *whole : static_cast<double>(*integer) == wanted;
    }
    constexpr double tolerance = 1e-3;
    const auto* real = std::get_if<double>(&element);
    return real != nullptr && std::isfinite(*real) &&
           std::abs(*real - wanted) <= tolerance * std::max(std::abs(*real), std::abs(wanted));
}

} // namespace opscope
