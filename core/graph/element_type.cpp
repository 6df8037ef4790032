#include "core/graph/element_type.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

struct Layout {
    std::string_view name;
    unsigned bits;
};

constexpr auto layouts = std::to_array<Layout>({
    {"", 0},
    {"float32", 32},
    {"uint8", 8},
    {"int8", 8},
    {"uint16", 16},
    {"int16", 16},
    {"int32", 32},
    {"int64", 64},
    {"string", 0},
    {"bool", 8},
    {"float16", 16},
    {"float64", 64},
    {"uint32", 32},
    {"uint64", 64},
    {"complex64", 64},
    {"complex128", 128},
    {"bfloat16", 16},
    {"float8_e4m3fn", 8},
    {"float8_e4m3fnuz", 8},
    {"float8_e5m2", 8},
    {"float8_e5m2fnuz", 8},
    {"uint4", 4},
    {"int4", 4},
    {"float4_e2m1fn", 4},
    {"float8_e8m0fnu", 8},
    {"uint2", 2},
    {"int2", 2},
});

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

/// Which bit patterns of a small float are not finite numbers.
enum class Specials : std::uint8_t { Ieee, AllOnesIsNan, NegativeZeroIsNan, None };

double decodeSmallFloat(std::uint64_t bits, unsigned exponentBits, unsigned mantissaBits, Specials specials) {
    const std::uint64_t mantissaMask = (std::uint64_t{1} << mantissaBits) - 1;
    const std::uint64_t exponentMask = (std::uint64_t{1} << exponentBits) - 1;
    const std::uint64_t mantissa = bits & mantissaMask;
    const std::uint64_t exponent = (bits >> mantissaBits) & exponentMask;
    const double sign = (bits >> (mantissaBits + exponentBits)) != 0 ? -1 : 1;

    if (specials == Specials::Ieee && exponent == exponentMask)
        return mantissa == 0 ? sign * std::numeric_limits<double>::infinity() : notANumber;
    if (specials == Specials::AllOnesIsNan && exponent == exponentMask && mantissa == mantissaMask)
        return notANumber;
    if (specials == Specials::NegativeZeroIsNan && sign < 0 && exponent == 0 && mantissa == 0)
        return notANumber;

    const int bias = static_cast<int>(exponentMask / 2) + (specials == Specials::NegativeZeroIsNan ? 1 : 0);
    const std::uint64_t significand = exponent == 0 ? mantissa : mantissa + mantissaMask + 1;
    const int power =
        (exponent == 0 ? 1 : static_cast<int>(exponent)) - bias - static_cast<int>(mantissaBits);
    return sign * std::ldexp(static_cast<double>(significand), power);
}

} // namespace

ElementType elementTypeFromOnnx(int number) {
    return number > 0 && number < std::ssize(layouts) ? static_cast<ElementType>(number)
                                                      : ElementType::Unknown;
}

std::string_view elementTypeName(ElementType type) {
    return layouts[static_cast<std::size_t>(type)].name;
}

unsigned elementBits(ElementType type) {
    return layouts[static_cast<std::size_t>(type)].bits;
}

Scalar decodeElement(ElementType type, std::uint64_t bits) {
    using enum ElementType;
    switch (type) {
    case Float32: return double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
    case Float64: return std::bit_cast<double>(bits);
    case Float16: return decodeSmallFloat(bits, 5, 10, Specials::Ieee);
    case BFloat16: return decodeSmallFloat(bits, 8, 7, Specials::Ieee);
    case Float8E4M3FN: return decodeSmallFloat(bits, 4, 3, Specials::AllOnesIsNan);
    case Float8E4M3FNUZ: return decodeSmallFloat(bits, 4, 3, Specials::NegativeZeroIsNan);
    case Float8E5M2: return decodeSmallFloat(bits, 5, 2, Specials::Ieee);
    case Float8E5M2FNUZ: return decodeSmallFloat(bits, 5, 2, Specials::NegativeZeroIsNan);
    case Float4E2M1: return decodeSmallFloat(bits, 2, 1, Specials::None);
    case Float8E8M0: return bits == 0xff ? notANumber : std::ldexp(1.0, static_cast<int>(bits) - 127);
    case Int2:
    case Int4:
    case Int8:
    case Int16:
    case Int32:
    case Int64: {
        const unsigned unused = 64 - elementBits(type);
        return static_cast<std::int64_t>(bits << unused) >> unused;
    }
    default:
        if (bits > std::uint64_t{std::numeric_limits<std::int64_t>::max()})
            return static_cast<double>(bits);
        return static_cast<std::int64_t>(bits);
    }
}

} // namespace opscope
