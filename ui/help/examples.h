#pragma once

#include "ui/files/welcome_page.h"
#include "ui/jobs/job_runner.h"

namespace opscope {

class Shell;

/// An example's link is this, and then its query in percent-encoding.
constexpr const char* exampleScheme = "example:";

/// Makes a link of each query that stands as code in the first column of a table.
QString withExamplesLinked(const QString& markdown);
QString queryOfExample(const QString& link);

/// Of the samples in which the query has a match, the one with the fewest nodes, with that query for its own.
/// Blocks.
std::optional<Sample> sampleMatching(const QString& query, const Control& control = {});

/// Puts an example into the editor. If no model is open, it opens a sample to go with it.
class ExampleLoader : public QObject {
public:
    explicit ExampleLoader(Shell& shell);

    void load(const QString& query);

private:
    Shell& shell_;
    JobRunner* jobs_;
};

} // namespace opscope
