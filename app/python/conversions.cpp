#include "app/python/conversions.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/imports/tensor_files.h"
#include "core/measure/npy.h"

#include <fmt/format.h>

namespace opscope::python {

void raiseTypeError(std::string_view wanted, nb::handle given) {
    throw nb::type_error(fmt::format("{}, not {}", wanted, Py_TYPE(given.ptr())->tp_name).c_str());
}

nb::str textOf(std::string_view bytes) {
    const std::string valid = validUtf8(bytes);
    return nb::str(valid.data(), valid.size());
}

std::string spelled(nb::handle object) {
    std::string text;
    if (!nb::try_cast(call(imported("builtins", "str"), object), text))
        throw nb::type_error("a text holds a lone surrogate, which is no character");
    return text;
}

Texts textsOf(std::span<const std::string> texts) {
    nb::list list;
    for (const std::string& text : texts)
        list.append(textOf(text));
    return nb::object(list);
}

std::optional<std::filesystem::path> pathIn(nb::handle object) {
    std::filesystem::path path;
    if (nb::isinstance<nb::bytes>(object) || !nb::try_cast(object, path))
        return std::nullopt;
    return path;
}

// Python's int refuses to be read from, or written as, more than 4,300 digits. Decimal has no such limit.
nb::int_ integerOf(const BigCount& count) {
    return nb::int_(call(imported("decimal", "Decimal"), count.digits()));
}

BigCount countOf(nb::handle integer) {
    return BigCount::parse(spelled(call(imported("decimal", "Decimal"), integer))).value();
}

nb::object placesAt(nb::handle index, const BigCount& count) {
    const nb::object all = call(imported("builtins", "range"), integerOf(count));
    if (PyObject* picked = enterPython([&] { return PyObject_GetItem(all.ptr(), index.ptr()); }))
        return nb::steal(picked);
    const nb::python_error fault;
    if (!fault.matches(PyExc_IndexError))
        raiseTypeError("an index is a whole number, or a slice of such with a step other than 0", index);
    throw nb::index_error(("the index is out of range: there are " + count.brief()).c_str());
}

Array arrayOf(const Tensor& tensor) {
    const auto encoded = [&] {
        const std::string npy = await([&](const Control& control) { return encodeNpy(tensor, control); });
        return nb::bytes(npy.data(), npy.size());
    };
    const nb::object file = call(imported("io", "BytesIO"), encoded());
    return call(imported("opscope._arrays", "read"), file);
}

std::shared_ptr<const Tensor> tensorOf(nb::handle array) {
    const auto encoded = nb::borrow<nb::bytes>(call(imported("opscope._arrays", "encode"), array));
    const std::string_view bytes(encoded.c_str(), encoded.size());
    return std::make_shared<const Tensor>(
        await([&](const Control& control) { return decodeTensor(bytes, control); }));
}

DimensionSizes sizesIn(const Sizes& sizes, const nb::kwargs& more) {
    DimensionSizes all;
    if (!nb::try_cast(more, all))
        throw nb::type_error("a size is a whole number");
    all.merge(sizes.value_or(DimensionSizes()));
    return all;
}

StatedTypes statedTypesOf(const TypeTexts& texts) {
    StatedTypes types;
    for (const auto& [name, text] : texts.value_or(TypeTexts::value_type()))
        types[name] = valueOrRaise(prefixed("for '" + printable(name) + "', ", parseValueType(text)));
    return types;
}

Facts factsOf(std::string_view json) {
    return call(imported("json", "loads"), nb::str(json.data(), json.size()));
}

Table tableOf(const nb::object& facts, const char* rows) {
    const nb::object list = call(facts.attr("pop"), rows);
    return call(imported("opscope._tables", "Table"), list, facts);
}

Table tableOf(const nb::object& rows) {
    return call(imported("opscope._tables", "Table"), rows);
}

} // namespace opscope::python
