#pragma once

#include "core/query/syntax.h"

#include <filesystem>

/// The ways in which a user can give a query.
namespace opscope {

struct QueryAsText {
    std::string text;
};

/// An `.opq` file.
struct QueryInFile {
    std::filesystem::path path;
};

struct QueryInLibrary {
    std::string name;
    std::vector<std::filesystem::path> folders;
    /// What ends the error for an unknown name, such as how to list the names.
    std::string advice;
};

/// A walk as PPQ takes it, one predicate at a time.
struct QueryAsPredicates {
    struct Argument {
        /// What the user knows it as, for errors.
        std::string name;
        std::optional<std::string> text;
    };

    Argument start;
    Argument relay;
    /// The text "None" means that there is no end.
    Argument end;
    Direction direction = Direction::Down;
};

using QuerySource = std::variant<QueryAsText, QueryInFile, QueryInLibrary, QueryAsPredicates>;

/// No query is a single word, so one is the name of a pattern in `library`, whose own name is not read.
QuerySource queryOrPattern(const std::string& text, QueryInLibrary library);

struct GivenQuery {
    Query query;
    /// The text that the ranges in `query` point into.
    std::string source;
    /// That of its file, if it has both.
    std::string title;
    /// Its name in the library, if it is from there.
    std::string pattern;
};

/// An error's message is complete, with line, column and caret.
Result<GivenQuery> resolveQuery(const QuerySource& source);

} // namespace opscope
