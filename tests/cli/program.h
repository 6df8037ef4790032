#pragma once

#include "tests/support/files.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace opscope::testing {

struct Outcome {
    int status = -1;
    QString output;
    QString errors;

    QJsonObject json(int line = 0) const {
        return QJsonDocument::fromJson(output.section('\n', line, line).toUtf8()).object();
    }
};

inline QString programPath() {
    return QCoreApplication::applicationDirPath() + "/opscope";
}

/// Runs a program in the scratch folder, with no display and nothing else of the environment.
inline Outcome runProgram(const QString& program, const QStringList& arguments) {
    QProcessEnvironment environment;
    environment.insert("HOME", scratchName(""));
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ":/usr/bin:/bin");
    environment.insert("LANG", "C.UTF-8");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(scratchName(""));
    process.start(program, arguments);
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

inline Outcome run(const QStringList& arguments) {
    return runProgram(programPath(), arguments);
}

/// `opscope` is on the path.
inline Outcome runInShell(const QString& script) {
    return runProgram("bash", {"-c", script});
}

} // namespace opscope::testing
