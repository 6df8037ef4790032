#include "core/match/census.h"

#include "core/base/text.h"
#include "core/match/answer.h"
#include "core/query/parser.h"

namespace opscope {

Result<Tally> tallyOf(const Model& model, const LibraryPattern& pattern, const Control& control) {
    return tallyOf(Analyses::borrowing(model), pattern, control);
}

Result<Tally> tallyOf(const AnalysesPtr& analyses, const LibraryPattern& pattern, const Control& control) {
    if (!pattern.file)
        return errorOf(pattern.file);
    const std::string source = pattern.file->source();
    const Result<Query> query = parseQuery(source);
    if (!query)
        return failure(printable(pattern.path.string()) + ", " + describe(query.error(), source));
    return Answer::run(analyses, *query, control).map([](const Answer& answer) {
        return Tally{answer.count(), answer.whyIncomplete()};
    });
}

} // namespace opscope
