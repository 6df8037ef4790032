#pragma once

#include "core/query/syntax.h"

#include <map>

namespace opscope {

/// The names that are known at one place in a text.
class Scope {
public:
    /// What a `let`, an assignment or a `def` gives a name to.
    struct Meaning {
        std::size_t parameterCount = 0;
        /// Gives what it stands for with these arguments, and may throw a SyntaxError.
        std::function<Expr(std::vector<Expr> arguments)> expand;
        /// The name under which it is printed; if empty, it is written out.
        std::string printedName;
    };

    /// A parameter, a local variable or the variable of a generator.
    struct Local {
        std::string name;
        Expr value;
    };

    Scope() = default;
    // The meanings point to it.
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    void define(const std::string& name, Meaning meaning);
    void define(const Let& let);
    /// Each is null if there is none.
    const Meaning* find(std::string_view name) const;
    const Local* findLocal(std::string_view name) const;
    /// Whether a bare `word` means neither a type nor a field here.
    bool hides(std::string_view word) const { return find(word) != nullptr || findLocal(word) != nullptr; }
    /// The same of the printed query, which has other variables and fewer names.
    bool isTakenInPrint(std::string_view word) const;

    /// Counts what a use of a name adds to the query, and throws past the limit.
    void charge(const Expr& expansion, TextRange use);

    /// Keeps the names that are given while it lasts, and then puts back those from before.
    class Frame {
    public:
        /// A function's body does not see the locals of its caller.
        enum class Kind : std::uint8_t { Nested, Function };

        explicit Frame(Scope& scope, Kind kind = Kind::Nested);
        Frame(const Frame&) = delete;
        Frame& operator=(const Frame&) = delete;
        ~Frame();

        void bind(std::string_view name, Expr value) const;
        void bindParameter(const std::string& name) const;
        /// Binds `name` to a new variable, and gives the name that prints without a clash.
        std::string bindVariable(std::string_view name, Sort sort) const;

    private:
        Scope& scope_;
        std::size_t localCount_;
        std::size_t variableCount_;
        std::size_t firstVisible_;
    };

    /// Forgets a name, at the end of the inner query that gave it.
    void forget(const std::string& name) { meanings_.erase(name); }

private:
    using Replacements = std::map<std::string, Expr, std::less<>>;

    Expr substituted(const Expr& expr, const Replacements& replacements, const Expr* subject);

    std::map<std::string, Meaning, std::less<>> meanings_;
    std::vector<Local> locals_;
    std::size_t firstVisible_ = 0;
    /// As they are printed; those of callers too.
    std::vector<std::string> variables_;
    std::size_t definedCount_ = 0;
    std::size_t charged_ = 0;
};

} // namespace opscope
