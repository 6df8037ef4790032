#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <vector>

namespace opscope {

/// A `.part` file: which backend gets which nodes. docs/transform.md describes it.
struct PartFile {
    enum class Table : std::uint8_t { Opcode, Opname, Query };

    /// What becomes of the shape arithmetic.
    enum class Shapes : std::uint8_t { ByRules, WithReaders, Folded };

    struct Rule {
        Table table = Table::Opcode;
        /// An operator type, a node's name or a query; in the first two tables "_" stands for all other
        /// nodes.
        std::string subject;
        std::string backend;
        /// From 1; 0 for a rule that no file gave.
        std::size_t line = 0;

        bool operator==(const Rule& other) const {
            return table == other.table && subject == other.subject && backend == other.backend;
        }
    };

    std::vector<std::string> backends;
    std::string defaultBackend;
    /// Which table applies: the one by operator type or the one by node name.
    Table comply = Table::Opcode;
    /// Queries go before the table, and later rules before earlier ones.
    std::vector<Rule> rules;
    Shapes shapes = Shapes::ByRules;

    /// Sets the backend of the nodes that no rule names, in place of any rule for "_".
    void setDefault(const std::string& backend);
    bool operator==(const PartFile&) const = default;
};

/// Checks the form only; whether the backends fit together is for assignBackends, after any overriding.
Result<PartFile> decodePartFile(std::string_view bytes);
std::string encodePartFile(const PartFile& file);

/// An error's message starts with the path.
Result<PartFile> readPartFile(const std::filesystem::path& path);

/// "rules", "readers" or "fold", in any letter case.
Result<PartFile::Shapes> shapesSettingNamed(std::string_view word);

/// "cpu, npu"
std::vector<std::string> splitBackends(std::string_view list);

/// A backend's name becomes part of a file's name, so it must not be able to name another folder.
Result<void> checkBackendName(std::string_view name);

} // namespace opscope
