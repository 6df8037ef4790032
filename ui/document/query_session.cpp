#include "ui/document/query_session.h"

#include "core/compose/draft.h"
#include "core/compose/type_warnings.h"
#include "core/io/staged_files.h"
#include "core/query/lexer.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "ui/render/strings.h"

#include <QDeadlineTimer>

#include <algorithm>

namespace opscope {
namespace {

/// A type that is still being typed, such as the "Con" of Conv, would blank the picture with each letter.
const Diagnostic* unfinishedType(const std::vector<Diagnostic>& warnings, std::string_view text,
                                 const Vocabulary& vocabulary) {
    const auto found = std::ranges::find_if(warnings, [&](const Diagnostic& warning) {
        const TextRange range = warning.range.value_or(TextRange());
        const std::string typed = asciiLower(text.substr(range.begin, range.end - range.begin));
        return std::ranges::any_of(
                   vocabulary.types,
                   [&](const auto& type) { return asciiLower(type.spelling).starts_with(typed); }) ||
               std::ranges::any_of(fieldTable(),
                                   [&](const FieldInfo& field) { return field.name.starts_with(typed); });
    });
    return found == warnings.end() ? nullptr : &*found;
}

/// Whether `word` stands in the text as a name, and not behind a dot; with `after`, only behind that word.
bool hasName(const std::vector<Token>& tokens, std::string_view word, std::string_view after = {}) {
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        const auto follows = [&](std::string_view other) { return place > 0 && tokens[place - 1].is(other); };
        if (tokens[place].is(word) && (after.empty() ? !follows(".") : follows(after)))
            return true;
    }
    return false;
}

bool endsTooSoon(const Diagnostic& error, std::string_view text) {
    if (!error.range)
        return false;
    const std::string_view rest = text.substr(error.range->begin);
    return isBlankQuery(rest) ||
           (error.range->end == text.size() && tokenize(rest).front().kind == Token::Kind::Invalid &&
            (rest.starts_with('\'') || rest.starts_with('"')));
}

} // namespace

class QuerySession::TextEdit : public QUndoCommand {
public:
    TextEdit(QuerySession& session, QString after, const QObject* typist)
        : QUndoCommand("query edit"),
          session_(session),
          before_(session.text_),
          after_(std::move(after)),
          typist_(typist) {}

    /// Undoing it must not leave the earlier text to be saved over this file.
    TextEdit(QuerySession& session, const QueryFile& file, const QString& path)
        : TextEdit(session, toText(file), nullptr) {
        otherFile_ = {file, path};
    }

    void undo() override {
        swapFiles();
        session_.setText(before_, false);
    }

    void redo() override {
        swapFiles();
        session_.setText(after_, typist_ != nullptr && !std::exchange(done_, true));
    }

    int id() const override { return 1; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto& next = *static_cast<const TextEdit*>(other);
        if (typist_ == nullptr || next.typist_ != typist_ || pause_.hasExpired())
            return false;
        after_ = next.after_;
        pause_ = next.pause_;
        return true;
    }

private:
    void swapFiles() {
        if (!otherFile_)
            return;
        std::swap(session_.file_, otherFile_->first);
        std::swap(session_.filePath_, otherFile_->second);
    }

    QuerySession& session_;
    std::optional<std::pair<QueryFile, QString>> otherFile_;
    QString before_;
    QString after_;
    const QObject* typist_;
    bool done_ = false;
    QDeadlineTimer pause_{std::chrono::seconds(1)};
};

void QuerySession::edit(const QString& text, const QObject* typist) {
    if (text != text_)
        undoStack_.push(new TextEdit(*this, withPinsDefined(text), typist));
}

QString QuerySession::withPinsDefined(const QString& text) const {
    if (namedPins_.empty())
        return text;
    const std::string before = text_.toStdString();
    const std::string after = text.toStdString();
    if (looksLikePython(after) && parsePpqCall(after))
        return text;
    const std::vector<Token> old = tokenize(before);
    const std::vector<Token> tokens = tokenize(after);
    std::string definitions;
    for (const Let& pin : namedPins_) {
        const bool isGivenHere =
            std::ranges::any_of(std::array{"let", "lambda", "for", "graph"},
                                [&](const char* word) { return hasName(tokens, pin.name, word); });
        if (hasName(tokens, pin.name) && !isGivenHere && !hasName(old, pin.name))
            definitions += printLet(pin) + '\n';
    }
    return toQt(definitions) + text;
}

void QuerySession::setPasteNote(const QString& note) {
    pasteNote_ = note;
    emit noteChanged();
}

bool QuerySession::adoptCall(const QString& python) {
    const std::optional<Result<PpqCall>> call = parsePpqCall(python.toStdString());
    if (!call || !*call)
        return false;
    edit(toQt(printQuery((*call)->query)));
    setPasteNote(toQt((*call)->assumed));
    return true;
}

void QuerySession::setText(const QString& text, bool isBeingTyped) {
    text_ = text;
    const std::string source = text.toStdString();
    std::optional<Query> next;
    error_.reset();
    warnings_.clear();
    if (Result<Query> parsed = parseQuery(source))
        next = std::move(*parsed);
    else if (!isBlankQuery(source))
        error_ = parsed.error();
    isUnfinished_ = error_ && endsTooSoon(*error_, source);
    const std::optional<Result<PpqCall>> call =
        next && next->isWithoutConstants() ? parsePpqCall(source) : std::nullopt;
    setPasteNote(call && *call ? toQt((*call)->assumed) : QString());

    if (const RevisionPtr& revision = revisions_.current(); next && revision) {
        warnings_ = unknownTypeWarnings(*revision->model, *next);
        if (const Diagnostic* unfinished =
                isBeingTyped ? unfinishedType(warnings_, source, revision->vocabulary) : nullptr) {
            error_ = *unfinished;
            isUnfinished_ = true;
        }
    }
    const bool meansOther =
        !error_ && (next.has_value() != query_.has_value() || (next && query_ && next->form != query_->form));
    if (!error_)
        query_ = std::move(next);
    if (meansOther)
        emit queryChanged();
    emit textChanged();
}

void QuerySession::use(NodeId node, Clause clause, bool wholeType) {
    const Model& model = *revisions_.model();
    Condition condition = conditionFor(model, model[node], wholeType);
    WalkDraft draft = query_ && query_->kind() == QueryKind::Walk ? draftOf(*query_) : WalkDraft();
    if (clause != Clause::Relay) {
        (clause == Clause::Start ? draft.start
                                 : (clause == Clause::End ? draft.end : draft.via)) = {condition};
    } else if (draft.relay.size() == 1 && wholeType && !draft.relay[0].types.empty() &&
               !draft.relay[0].negated && !draft.relay[0].aboutOrigin) {
        if (std::ranges::count(draft.relay[0].types, condition.types[0]) == 0)
            draft.relay[0].types.push_back(condition.types[0]);
    } else {
        if (draft.relay.size() == 1 && (draft.relay[0].kind == Condition::Kind::Anything ||
                                        draft.relay[0].kind == Condition::Kind::Nothing))
            draft.relay.clear();
        condition.isAlternative = true;
        draft.relay.push_back(condition);
    }
    edit(toQt(queryText(draft)));
}

QString QuerySession::title() const {
    return text_ == toText(file_) ? toQt(file_.title) : QString();
}

QString QuerySession::toText(const QueryFile& file) {
    return toQt(file.query);
}

void QuerySession::adopt(const QueryFile& file, const QString& path) {
    if (toText(file) != text_) {
        undoStack_.push(new TextEdit(*this, file, path));
        return;
    }
    file_ = file;
    filePath_ = path;
    emit textChanged();
}

Result<void> QuerySession::open(const QString& path) {
    return readQueryFile(toPath(path)).map([&](const QueryFile& file) { adopt(file, path); });
}

Result<void> QuerySession::save(const QString& path) {
    QueryFile file = file_;
    file.query = text_.toStdString();
    return saveFile(toPath(path), encodeQueryFile(file)).map([&] { adopt(file, path); });
}

} // namespace opscope
