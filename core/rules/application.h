#pragma once

#include "core/rules/fact.h"
#include "core/rules/ledger.h"

#include <stdexcept>

namespace opscope {

/// Thrown by a rule whose node cannot work on its inputs. The message is a clause about "it".
struct Misfit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Thrown by a rule that lacks what it needs to go on. What it has set by then stands.
struct Undecided : std::exception {};

using Integers = std::vector<std::int64_t>;

/// A node in one call of its function, with the facts about its inputs there. A rule reads these, and sets
/// those about its outputs.
class Application {
public:
    Application(const Model& whole, const Node& applied, std::span<const NodeId> around, Ledger& notes)
        : model(whole), node(applied), calls(around), ledger(notes) {}

    bool has(std::size_t slot) const { return slot < inputs.size() && inputs[slot] != nullptr; }
    /// These throw Misfit for an input that is left out or lacks the axis, and Undecided for an unknown rank.
    Fact& input(std::size_t slot) const;
    const Sizes& shape(std::size_t slot);
    const Sizes& shape(std::size_t slot, std::size_t wantedRank);
    /// An axis below zero counts from the end.
    const Size& size(std::size_t slot, std::int64_t axis) { return shape(slot)[axisOf(axis, rank(slot))]; }
    std::size_t rank(std::size_t slot) { return shape(slot).size(); }
    static std::size_t axisOf(std::int64_t given, std::size_t rank);

    /// The elements of an input that holds sizes, some of which may be unknown. Undecided if their count is.
    Elements elements(std::size_t slot);
    Sizes list(std::size_t slot);
    Size scalar(std::size_t slot);
    /// Of an input, or else of the attribute that older opsets have in its place. Undecided unless they are
    /// numbers.
    Integers numbers(std::size_t slot, std::string_view olderAttribute = {});
    std::optional<Integers> numbersIfKnown(std::size_t slot, std::string_view olderAttribute = {});

    /// These follow references to the attributes of the calls, and ignore the linked ONNX's defaults.
    const Attribute* attribute(std::string_view name) const;
    Integers integers(std::string_view name) const;
    std::vector<double> reals(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
    /// Misfit if it is missing.
    std::int64_t integer(std::string_view name) const;
    std::int64_t positive(std::string_view name) const;
    std::string text(std::string_view name, std::string_view otherwise = {}) const;
    ElementType elementAttribute(std::string_view name, ElementType otherwise) const;

    /// The node need not have this output.
    Fact& output(std::size_t slot = 0);
    void give(Sizes sizes) { output().shape = std::move(sizes); }
    /// A new symbol for an axis of an output.
    Size decidedByData(std::size_t slot, std::size_t axis);
    /// An unknown size, with a clause that says why.
    Size unknownBecause(std::string reason);
    /// For where ONNX's specification and ONNX Runtime each have a formula.
    Size agreed(const Size& bySpecification, const Size& byRuntime);

    /// Two sizes that are equal in any run that succeeds. `what` names them, in the plural.
    Size same(const Size& one, const Size& other, std::string_view what);
    Sizes broadcast(std::span<const Size> one, std::span<const Size> other);

    const Model& model;
    const Node& node;
    /// Outermost first.
    std::span<const NodeId> calls;
    Ledger& ledger;
    /// The version of the node's domain.
    std::int64_t opset = 0;
    /// Null for an empty slot.
    std::vector<Fact*> inputs;
    std::vector<Fact> outputs;

    /// The first input whose rank, and the first whose elements, the rule wanted and could not have.
    std::optional<std::size_t> unrankedInput;
    std::optional<std::size_t> unreadInput;
    std::string whyUnknown;

private:
    Size broadcast(const Size& one, const Size& other);
    void restrict(const Size& one, const Size& other, std::string_view orElse, std::string_view what);
};

} // namespace opscope
