#pragma once

#include "app/python/conversions.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace opscope::python {

/// The most entries that are put in one list.
constexpr std::size_t mostListed = 1'000'000;

/// Makes a sequence of a class whose entries are worked out when they are asked for, and may be too many for
/// any machine word. It has `BigCount size()`, `bool isEmpty()` and `nb::list entries(first, most)`.
template <Spelling Entry, Spelling List, Spelling Iterator, typename Lazy>
void defineSequence(nb::class_<Lazy>& type) {
    type.def("__bool__", [](const Lazy& self) { return !self.isEmpty(); })
        .def("__len__",
             [](const Lazy& self) {
                 const BigCount size = self.size();
                 if (size > PY_SSIZE_T_MAX)
                     raiseError(fmt::format("there are {} paths, too many for len() or a list; path_count "
                                            "has their number",
                                            size.brief()));
                 return size.atMost(PY_SSIZE_T_MAX);
             })
        .def("__getitem__",
             [](const Lazy& self, const nb::slice& slice) -> Typed<List> {
                 const nb::object chosen = placesAt(slice, self.size());
                 const nb::object beyond = chosen[nb::slice(nb::int_(mostListed), nb::none(), nb::none())];
                 if (nb::bool_(beyond))
                     raiseError("a slice takes at most " + groupedDigits(mostListed) + " entries");
                 if (chosen.attr("step").equal(nb::int_(1)) && nb::bool_(chosen))
                     return nb::object(self.entries(countOf(chosen.attr("start")), nb::len(chosen)));
                 nb::list list;
                 for (const nb::handle place : chosen)
                     list.extend(self.entries(countOf(place), 1));
                 return nb::object(list);
             })
        .def("__getitem__",
             [](const Lazy& self, const Typed<"typing.SupportsIndex">& index) -> Typed<Entry> {
                 return nb::object(self.entries(countOf(placesAt(index, self.size())), 1)[0]);
             })
        .def("__iter__", [](const Lazy& self) -> Typed<Iterator> {
            const auto nextBatch = [self, first = std::make_shared<BigCount>()] {
                constexpr std::size_t batch = 64;
                const BigCount from = std::exchange(*first, *first + batch);
                return from < self.size() ? self.entries(from, batch) : nb::list();
            };
            return call(imported("opscope._containers", "flattened"), nb::cpp_function(nextBatch));
        });
}

} // namespace opscope::python
