#pragma once

#include "app/python/calls.h"
#include "core/infer/inference.h"
#include "core/match/big_count.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

/// Between Python's data and the library's.
namespace opscope::python {

using namespace nb::literals;

template <std::size_t Size>
struct Spelling {
    // NOLINTNEXTLINE(google-explicit-constructor): it is written as a literal
    constexpr Spelling(const char (&letters)[Size]) { std::copy_n(letters, Size, text); }
    char text[Size]{};
};

/// Any object, which the stubs and the docstrings give this type. Whoever takes one has to check it.
template <Spelling Type>
class Typed : public nb::object {
public:
    using nb::object::object;
    // NOLINTNEXTLINE(google-explicit-constructor): only the name differs
    Typed(nb::object object) : nb::object(std::move(object)) {}

    // NOLINTBEGIN(readability-identifier-naming): nanobind looks for these two
    static constexpr auto Name = nb::detail::const_name(Type.text);
    static bool check_(nb::handle /*any*/) { return true; }
    // NOLINTEND(readability-identifier-naming)
};

using Array = Typed<"numpy.typing.NDArray[typing.Any]">;
using Facts = Typed<"dict[str, typing.Any]">;
using Table = Typed<"opscope._tables.Table">;
using Texts = Typed<"list[str]">;
using FileOrArray = Typed<"str | os.PathLike[str] | numpy.typing.ArrayLike">;
using Sizes = std::optional<DimensionSizes>;
using TypeTexts = std::optional<std::map<std::string, std::string>>;

/// An argument that is a list, for which a single item may stand.
template <typename Each>
using OneOrMore = std::optional<std::variant<std::vector<Each>, Each>>;

template <typename Each>
std::vector<Each> listIn(const OneOrMore<Each>& given) {
    if (const auto* one = given ? std::get_if<Each>(&*given) : nullptr)
        return {*one};
    return given ? std::get<std::vector<Each>>(*given) : std::vector<Each>();
}

/// Null unless the object is of that bound class.
template <typename Bound>
const Bound* instanceIn(nb::handle object) {
    const Bound* instance = nullptr;
    return nb::try_cast(object, instance) ? instance : nullptr;
}

/// Raises TypeError: "`wanted`, not int".
[[noreturn]] void raiseTypeError(std::string_view wanted, nb::handle given);

/// A byte that is not valid UTF-8 becomes the text \xNN, as in JSON.
nb::str textOf(std::string_view bytes);
/// What str() makes of it, as UTF-8.
std::string spelled(nb::handle object);
Texts textsOf(std::span<const std::string> texts);
/// Nothing unless it is a string or a path object.
std::optional<std::filesystem::path> pathIn(nb::handle object);

nb::int_ integerOf(const BigCount& count);
/// For an integer from 0 up.
BigCount countOf(nb::handle integer);

/// What an index or a slice picks of `count` places: a number, or a range of them. Both may have any size.
nb::object placesAt(nb::handle index, const BigCount& count);

Array arrayOf(const Tensor& tensor);
std::shared_ptr<const Tensor> tensorOf(nb::handle array);

/// Those of a dict and those of keywords.
DimensionSizes sizesIn(const Sizes& sizes, const nb::kwargs& more);
StatedTypes statedTypesOf(const TypeTexts& texts);

/// What a subcommand prints with --json.
Facts factsOf(std::string_view json);
/// The list under the key `rows`, with the other keys as its attributes.
Table tableOf(const nb::object& facts, const char* rows);
Table tableOf(const nb::object& rows);

} // namespace opscope::python
