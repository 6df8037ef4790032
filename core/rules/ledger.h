#pragma once

#include "core/algebra/size.h"
#include "core/graph/model.h"

#include <map>
#include <set>

namespace opscope {

/// A name for the size of one axis of one value.
struct Symbol {
    std::string name;
    ValueId value;
    std::size_t axis = 0;
    /// It stands for an input's axis to which the file gives no name.
    bool isUnnamed = false;
    /// Itself, as an expression.
    Size size;
};

/// Something wrong with a model's shapes.
struct ShapeFault {
    enum class Kind : std::uint8_t {
        /// A node cannot work on what it is given.
        Misfit,
        /// Likewise, in a body that does not run. A runtime may still refuse to load it.
        IdleMisfit,
        /// A node works only at some sizes of the inputs.
        Restriction,
        /// A stored type cannot be true.
        WrongType,
        /// A stored size is true only at other sizes of the inputs, or only at some.
        StaleSize,
        /// A type that the user stated cannot be true.
        WrongStatement,
    };

    Kind kind = Kind::Misfit;
    NodeId node;
    ValueId value;
    std::string message;
};

/// What one pass through a model notes beside the facts about its values.
class Ledger {
public:
    /// What is worth noting where the pass is.
    enum class Reach : std::uint8_t {
        Certain,
        /// In a branch that may not be taken, and so restricts nothing.
        Possible,
        /// In a branch that is not taken, or on a trial pass through a loop.
        Never,
    };

    /// As many as a shape has, which are always followed.
    static constexpr std::size_t fewElements = 8;

    /// The name is `wanted`, or that with a number if it is taken. An input's symbols come first.
    Size addInputSymbol(const std::string& wanted, ValueId input, std::size_t axis, bool isUnnamed = false);
    /// For a size that data decides.
    Size addSymbol(const Model& model, const Node& maker, ValueId value, std::size_t axis);
    /// Drops the symbols from this index on. No size may still hold one.
    void dropSymbolsFrom(std::uint32_t index);
    std::uint32_t symbolCount() const { return nextIndex(symbols); }
    bool isOfInputsAlone(const Size& size) const { return !size.hasSymbolFrom(inputSymbolCount_); }

    /// Whether an assumption about `subject` is yet to be listed. It counts as listed from now on.
    bool isNewAssumption(const std::string& subject);
    void assume(const std::string& sentence);
    void note(ShapeFault fault);
    /// Whether so many more elements may be worked out, which bounds the memory and time that a pass takes.
    bool affords(std::size_t elements);

    std::vector<Symbol> symbols;
    std::vector<std::string> assumptions;
    std::vector<ShapeFault> faults;
    /// Symbols of unnamed axes that have met in a broadcast.
    std::set<std::pair<std::uint32_t, std::uint32_t>> meetings;
    Reach reach = Reach::Certain;
    std::int64_t leastInputSize = 1;

private:
    Size add(Symbol symbol, std::int64_t least, bool isNumbered);

    std::uint32_t inputSymbolCount_ = 0;
    std::set<std::string> names_;
    /// For each stem, the numbers below this one are taken.
    std::map<std::string, std::uint32_t> nextNumbers_;
    std::set<std::string> subjects_;
    std::set<std::tuple<ShapeFault::Kind, NodeId, ValueId>> places_;
    std::size_t elementsLeft_ = std::size_t{1} << 22U;
};

/// Whether an expression may hold it as a name.
bool isIdentifier(std::string_view name);

/// A name for an axis of a value: "mask_1" if the value's name is short and plain, and else empty.
std::string nameForAxis(const Value& value, std::size_t axis);

} // namespace opscope
