#include "ui/help/examples.h"

#include "core/io/load_model.h"
#include "core/query/parser.h"
#include "ui/files/supplied_models.h"
#include "ui/shell/shell.h"

#include <QUrl>

namespace opscope {

QString withExamplesLinked(const QString& markdown) {
    static const QRegularExpression example(R"(^\| `((?:from|find|repeat|graph|search|let) [^`]+)` \|)");
    QStringList lines = markdown.split('\n');
    for (QString& line : lines) {
        if (const QRegularExpressionMatch found = example.match(line); found.hasMatch())
            line = "| [`" + found.captured(1) + "`](" + exampleScheme +
                   QUrl::toPercentEncoding(found.captured(1).replace("\\|", "|")) + ") |" +
                   line.mid(found.capturedEnd());
    }
    return lines.join('\n');
}

QString queryOfExample(const QString& link) {
    return QUrl::fromPercentEncoding(link.section(':', 1).toUtf8());
}

std::optional<Sample> sampleMatching(const QString& query, const Control& control) {
    const Result<Query> parsed = parseQuery(query.toStdString());
    if (!parsed)
        return std::nullopt;
    std::vector<std::pair<ModelPtr, QString>> models;
    for (const Sample& sample : bundledSamples()) {
        if (const Result<ModelPtr> model = loadModel(toPath(sample.modelPath), control))
            models.emplace_back(*model, sample.modelPath);
    }
    std::ranges::sort(models, {}, [](const auto& entry) { return entry.first->nodes.size(); });
    for (const auto& [model, path] : models) {
        if (const Result<Answer> answer = Answer::run(*model, *parsed, control);
            answer && answer->count() > 0)
            return Sample{path, {.query = query.toStdString()}};
    }
    return std::nullopt;
}

ExampleLoader::ExampleLoader(Shell& shell) : QObject(&shell), shell_(shell), jobs_(new JobRunner(this)) {}

void ExampleLoader::load(const QString& query) {
    if (!shell_.document().revisions.path().isEmpty()) {
        jobs_->cancel();
        shell_.document().query.adopt({.query = query.toStdString()}, {});
        if (shell_.docks().areShown())
            shell_.docks().bringUp("patternDock");
        return;
    }
    jobs_->start([this, query](const Job& job) {
        job.post([this, sample = sampleMatching(query, job.control)] {
            if (sample)
                openSample(shell_, *sample);
            else
                emit shell_.document().notices.failed(
                    "No sample matches this example. Open a model to try it.");
        });
    });
}

} // namespace opscope
