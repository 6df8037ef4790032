#include "tests/fuzz/targets.h"
#include "tests/runner/runner.h"
#include "tests/support/files.h"

namespace replay_test {

using namespace opscope::testing;

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    /// A broken promise throws, and in a sanitizer's build a fault ends the program.
    void seedsAndFindingsKeepEveryPromise() {
        for (const FuzzTarget& target : fuzzTargets()) {
            int accepted = 0;
            for (const std::filesystem::path& seed : target.seeds()) {
                try {
                    accepted += target.run(readFile(seed)) ? 1 : 0;
                } catch (const std::exception& error) {
                    QFAIL((seed.string() + ": " + error.what()).c_str());
                }
            }
            QVERIFY2(accepted > 0, std::string(target.name).c_str());
        }
    }
};

OPSCOPE_TEST(ReplayTest, QCoreApplication)

} // namespace replay_test

#include "replay_test.moc"
