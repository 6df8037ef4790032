#include "ui/session/lesson_session.h"

#include "core/io/load_model.h"
#include "ui/render/strings.h"
#include "ui/workspace/folders.h"

#include <QSettings>

namespace opscope {
namespace {

QString keyOf(const LessonFolder& folder, const char* what) {
    return "lessons/" + toQt(folder.path.filename().string()) + "/" + what;
}

} // namespace

LessonSession::LessonSession(Session& session) : session_(session) {
    connect(&session.query, &QuerySession::queryChanged, this, &LessonSession::forgetVerdict);
}

void LessonSession::refresh() {
    reading_.start([this, folders = lessonFolders()](const Job& job) {
        job.post([this, lessons = readLessons(folders)] {
            lessons_ = lessons;
            emit listChanged();
        });
    });
}

void LessonSession::open(const LessonFolder& folder) {
    open_ = folder;
    const std::string title = QSettings().value(keyOf(folder, "page")).toString().toStdString();
    const auto page = std::ranges::find(lesson().pages, title, &LessonPage::title);
    turnTo(page == lesson().pages.end() ? 0 : static_cast<std::size_t>(page - lesson().pages.begin()));
}

void LessonSession::close() {
    open_.reset();
    forgetVerdict();
    emit pageChanged();
    refresh();
}

void LessonSession::turnTo(std::size_t page) {
    page_ = page;
    QSettings().setValue(keyOf(*open_, "page"), toQt(this->page().title));
    forgetVerdict();
    emit pageChanged();
}

bool LessonSession::isSolved(const LessonFolder& folder, const LessonPage& page) {
    return QSettings().value(keyOf(folder, "solved")).toStringList().contains(toQt(page.title));
}

std::optional<std::size_t> LessonSession::shownModel() const {
    for (std::size_t place = 0; open_ && session_.model.revision() && place < lesson().models.size();
         ++place) {
        std::error_code absent;
        if (std::filesystem::equivalent(session_.model.revision()->model->path, lesson().models[place],
                                        absent) &&
            !session_.model.isRevision())
            return place;
    }
    return std::nullopt;
}

void LessonSession::forgetVerdict() {
    jobs_.cancel();
    if (const auto lit = std::exchange(lit_, nullptr); lit && session_.view.highlight() == lit)
        session_.view.showInstead(nullptr);
    if (std::exchange(verdict_, std::nullopt))
        emit verdictChanged();
}

void LessonSession::check() {
    if (const QuerySession& query = session_.query; query.error() || !query.query()) {
        verdict_ = failure(query.error() ? "the query is not finished: " + query.error()->message
                                         : "write a query first, in the form or as text");
        emit verdictChanged();
        return;
    }
    jobs_.start([this, answer = *session_.query.query(), exercise = *page().exercise,
                 paths = lesson().models](const Job& job) {
        const Result<ModelPtr> first = loadModel(paths[0], job.control);
        const Result<ModelPtr> second = first ? loadModel(paths[1], job.control) : first;
        const Result<Verdict> verdict =
            second ? judge(answer, exercise, {*first, *second}, job.control) : errorOf(second);
        job.post([this, verdict, first, second] {
            verdict_ = verdict;
            if (verdict)
                nodeCounts_ = {(*first)->nodes.size(), (*second)->nodes.size()};
            if (verdict && verdict->isRight() && !isSolved(*open_, page())) {
                QSettings settings;
                const QString key = keyOf(*open_, "solved");
                settings.setValue(key, settings.value(key).toStringList() << toQt(page().title));
            }
            showVerdict();
        });
    });
}

void LessonSession::showVerdict() {
    const std::optional<std::size_t> shown = shownModel();
    // The file may have changed since the window opened it.
    if (verdict_ && *verdict_ && shown &&
        session_.model.revision()->model->nodes.size() == nodeCounts_[*shown] &&
        !(*verdict_)->onModel[*shown].isNone()) {
        const Difference& difference = (*verdict_)->onModel[*shown];
        auto highlight = std::make_shared<Highlight>(*session_.model.revision()->model);
        highlight->light(difference.right, Ink::Relay);
        std::vector<Item> wrong;
        for (const auto& [nodes, text, ink] : {std::tuple(&difference.missing, "missing", paletteInk(4)),
                                               {&difference.extra, "extra", Ink::Fault}}) {
            highlight->light(*nodes, ink);
            for (const NodeId node : *nodes)
                highlight->badge(node, text, ink);
            wrong.insert(wrong.end(), nodes->begin(), nodes->end());
        }
        session_.trace.close();
        session_.view.showInstead(lit_ = highlight);
        session_.view.reveal(wrong);
    } else if (verdict_ && *verdict_ && session_.match.isCurrent() && session_.match.hasMatches()) {
        const std::vector<NodeId>& nodes = session_.match.answer()->nodes();
        session_.view.reveal({nodes.begin(), nodes.end()});
    }
    emit verdictChanged();
}

} // namespace opscope
