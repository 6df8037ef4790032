#include "tests/support/queries.h"

#include "core/base/text.h"
#include "core/query/parser.h"
#include "core/query/query_file.h"
#include "tests/support/files.h"

#include <QStringList>

namespace opscope::testing {

Query mustParse(std::string_view text) {
    Result<Query> query = parseQuery(text);
    if (!query)
        throw std::runtime_error(describe(query.error(), text));
    return std::move(*query);
}

Walk mustWalk(const Model& model, std::string_view query) {
    Result<Walk> walk = Walk::run(model, rulesOf(model, mustParse(query).walk()));
    if (!walk)
        throw std::runtime_error(walk.error().message);
    return std::move(*walk);
}

std::string libraryText(const std::string& name) {
    return readQueryFile(sourceFile("resources/patterns/" + name + ".opq")).value().query;
}

QString idsOf(const Model& model, std::span<const NodeId> nodes) {
    QStringList ids;
    for (const NodeId node : nodes)
        ids.push_back(QString::fromStdString(model.idText(node)));
    return ids.join(' ');
}

void seedProperties(int casesEach) {
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=20261 max_success=" + QByteArray::number(casesEach));
}

} // namespace opscope::testing
