#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace opscope {

struct Polynomial;

/// A whole number, an expression over symbols, or unknown. Expressions are kept in one simplified form, so
/// that most equal ones compare equal. Arithmetic has Python's meaning. Its result is unknown if an operand
/// is, if it overflows 64 bits, or if it passes a fixed length.
class Size {
public:
    /// Unknown.
    Size() = default;
    // NOLINTNEXTLINE(google-explicit-constructor): numbers stand in formulas as they are.
    Size(std::int64_t number) : number_(number), isKnown_(true) {}
    explicit Size(std::shared_ptr<const Polynomial> expression)
        : expression_(std::move(expression)), isKnown_(true) {}

    /// Symbols of one name must have one index.
    static Size symbol(std::string name, std::uint32_t index, std::int64_t least);

    bool known() const { return isKnown_; }
    bool isNumber() const { return isKnown_ && !expression_; }
    bool isExpression() const { return expression_ != nullptr; }
    std::optional<std::int64_t> number() const { return isNumber() ? std::optional(number_) : std::nullopt; }
    /// Null for a number and for what is unknown.
    const Polynomial* expression() const { return expression_.get(); }

    /// The symbol's index, if it is nothing but a symbol.
    std::optional<std::uint32_t> asSymbol() const;
    /// Their indices, rising.
    std::vector<std::uint32_t> symbols() const;
    bool hasSymbolFrom(std::uint32_t firstIndex) const;
    /// About that of its text.
    std::size_t length() const;
    std::size_t hash() const;

    /// The same size, with bounds that the caller knows to hold though its form does not show them.
    Size atLeast(std::int64_t least) const;
    Size atMost(std::int64_t most) const;

    /// Marks, one to a bit, that arithmetic hands on from its operands to its result. They tell what a size
    /// was made from, and play no part in comparisons.
    std::uint64_t sources() const { return sources_; }
    Size withSources(std::uint64_t sources) const;
    Size alsoFrom(const Size& other) const { return withSources(sources_ | other.sources_); }

    /// Two unknown sizes are equal too.
    friend bool operator==(const Size& left, const Size& right);

private:
    std::shared_ptr<const Polynomial> expression_;
    std::int64_t number_ = 0;
    std::uint64_t sources_ = 0;
    bool isKnown_ = false;
};

using Sizes = std::vector<Size>;

Size operator+(const Size& left, const Size& right);
Size operator-(const Size& left, const Size& right);
Size operator-(const Size& size);
Size operator*(const Size& left, const Size& right);

/// These take an expression that divides to be other than zero. Division by the number 0 is unknown.
Size floorDiv(const Size& dividend, const Size& divisor);
Size ceilDiv(const Size& dividend, const Size& divisor);
Size modulo(const Size& dividend, const Size& divisor);
/// The quotient, if the division leaves nothing over whatever the symbols are.
std::optional<Size> exactQuotient(const Size& dividend, const Size& divisor);

Size minimum(const Size& left, const Size& right);
Size maximum(const Size& left, const Size& right);

/// The maximum of any number of sizes, at least one. It drops fewer of those that cannot win, and most if the
/// likely winners come first.
Size maximumOf(std::span<const Size> sizes);

Size sumOf(std::span<const Size> sizes);
Size productOf(std::span<const Size> sizes);

/// Whether it can be shown that `left >= right` whatever the symbols are. False proves nothing.
bool isAtLeast(const Size& left, const Size& right);

/// With each symbol replaced by what `valueOf` gives for its index.
Size evaluate(const Size& size, const std::function<Size(std::uint32_t)>& valueOf);

/// `expression == number`, where the expression rises with each of its parts.
struct Equation {
    Size expression;
    std::int64_t number = 0;
};

/// What `left == right` comes to without the factors that both sides share, if it has that simple form.
std::optional<Equation> simplifyEquation(const Size& left, const Size& right);

} // namespace opscope
