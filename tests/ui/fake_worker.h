#pragma once

#include "tests/support/files.h"

#include <QCoreApplication>

namespace opscope::testing {

/// A shell script in place of the layout worker. In `body`, $real is the real one and $notes a file of its
/// own.
inline std::filesystem::path fakeWorker(const std::string& name, const std::string& body) {
    const std::filesystem::path script = scratchFile(name);
    writeFile(script, "#!/bin/sh\nreal='" + QCoreApplication::applicationDirPath().toStdString() +
                          "/opscope-layout'\nnotes=\"$0.notes\"\n" + body + "\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return script;
}

} // namespace opscope::testing
