#pragma once

#include "core/match/census.h"
#include "ui/session/model_session.h"

namespace opscope {

/// The pattern library, and how often each pattern occurs in the open model.
class LibrarySession : public QObject {
    Q_OBJECT

public:
    struct Entry {
        LibraryPattern pattern;
        bool isOwn = false;
        /// Nothing until it is counted.
        std::optional<Result<Tally>> tally;
    };

    explicit LibrarySession(const ModelSession& model);

    /// By title, the user's own first.
    const std::vector<Entry>& entries() const { return entries_; }
    /// Reads and counts only while someone looks, so that it never competes with a first picture.
    void setWanted(bool wanted);

    /// Where save() would put a pattern of this title; empty if the title makes no name.
    static std::filesystem::path pathFor(const QString& title);
    Result<void> save(const QueryFile& file);
    /// Moves one of the user's own to the trash.
    Result<void> remove(const std::filesystem::path& path);

    JobRunner& jobs() { return jobs_; }

signals:
    void listChanged();
    void tallied(std::size_t place);

private:
    void refresh();

    const ModelSession& model_;
    std::vector<Entry> entries_;
    bool isWanted_ = false;
    JobRunner jobs_;
};

} // namespace opscope
