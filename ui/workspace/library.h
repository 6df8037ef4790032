#pragma once

#include "core/query/library.h"
#include "ui/jobs/job_runner.h"

namespace opscope {

/// The pattern library: the bundled patterns and the user's own.
class Library : public QObject {
    Q_OBJECT

public:
    /// By title, the user's own first. They are read in the background.
    const std::vector<LibraryPattern>& patterns() const { return patterns_; }
    /// Reads the folders again.
    void refresh();

    static bool isOwn(const LibraryPattern& pattern);
    /// Its title, or else its name.
    static QString titleOf(const LibraryPattern& pattern);
    /// Where save() would put a pattern of this title; empty if the title makes no name.
    static std::filesystem::path pathFor(const QString& title);

    Result<void> save(const QueryFile& file);
    /// Moves one of the user's own to the trash.
    Result<void> remove(const std::filesystem::path& path);

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    std::vector<LibraryPattern> patterns_;
    JobRunner jobs_;
};

} // namespace opscope
