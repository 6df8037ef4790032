#include "ui/query/query_highlighter.h"

#include "core/query/lexer.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

/// These are keywords only in their places, but hardly stand anywhere else.
bool isClauseWord(const Token& token) {
    return std::ranges::any_of(std::array{"if", "else", "for", "without", "constants", "def", "return"},
                               [&](const char* word) { return token.is(word); });
}

QTextCharFormat formatOf(const Token& token, bool afterDot, const Theme& theme) {
    QTextCharFormat format;

    const bool isName = afterDot || token.is("x") || token.is("y") || token.is("v") || token.is("_") ||
                        findField(Sort::Node, token.text) != nullptr ||
                        firstFieldIn(Sort::Node, token.text) != nullptr ||
                        findFunction(token.text, false) != nullptr;
    if (token.kind == Token::Kind::Comment) {
        format.setForeground(theme.mutedText);
        format.setFontItalic(true);
    } else if (token.kind == Token::Kind::String || token.kind == Token::Kind::Number) {
        format.setForeground(mixed(theme.colorOf(Family::Activation), theme.text, theme.isDark ? 0.55 : 1));
    } else if (token.kind == Token::Kind::Word && !afterDot &&
               (isKeyword(token.text) || isClauseWord(token))) {
        format.setFontWeight(QFont::Bold);
        format.setForeground(
            token.is("from")
                ? theme.start
                : (token.is("through") ? theme.relay : (token.is("to") ? theme.end : theme.mutedText)));
    } else if (token.kind == Token::Kind::Reference) {
        format.setFontItalic(true);
    } else if (token.kind == Token::Kind::Type || (token.kind == Token::Kind::Word && !isName)) {
        format.setForeground(theme.accent);
    }
    return format;
}

} // namespace

QueryHighlighter::QueryHighlighter(QTextDocument* document, const ViewSession& view,
                                   const QuerySession& query)
    : QSyntaxHighlighter(document), view_(view) {
    connect(&view, &ViewSession::themeChanged, this, &QSyntaxHighlighter::rehighlight);
    const auto followLabels = [this, &query] {
        const std::optional<Query>& now = query.query();
        std::vector<std::string> labels = now ? labelsOf(*now) : std::vector<std::string>();
        const bool areWords = now && now->kind() == QueryKind::Graph;
        if (labels == labels_ && areWords == labelsAreWords_)
            return;
        labels_ = std::move(labels);
        labelsAreWords_ = areWords;
        rehighlight();
    };
    followLabels();
    // Queued, because the text may be in the middle of a change.
    connect(&query, &QuerySession::queryChanged, this, followLabels, Qt::QueuedConnection);
}

// Only a docstring runs over a line break, so each line is read by itself.
void QueryHighlighter::highlightBlock(const QString& text) {
    const std::string bytes = text.toStdString();
    std::size_t byte = 0;
    int position = 0;
    const auto advanceTo = [&](std::size_t offset) {
        position += static_cast<int>(toQt(std::string_view(bytes).substr(byte, offset - byte)).size());
        byte = offset;
        return position;
    };
    bool afterDot = false;
    for (const Token& token : tokenize(bytes)) {
        const int begin = advanceTo(token.range.begin);
        QTextCharFormat format = formatOf(token, afterDot, view_.theme());
        const bool mayBeLabel =
            !afterDot && token.kind == (labelsAreWords_ ? Token::Kind::Word : Token::Kind::Label);
        const auto label =
            std::ranges::find(labels_, labelsAreWords_ ? token.text : std::string_view(token.content));
        if (mayBeLabel && label != labels_.end()) {
            format.setForeground(
                view_.theme().colorOf(paletteInk(static_cast<std::size_t>(label - labels_.begin()))));
            format.setFontWeight(QFont::Bold);
        }
        setFormat(begin, advanceTo(token.range.end) - begin, format);
        afterDot = token.is(".");
    }
}

} // namespace opscope
