#include "ui/panels/query_highlighter.h"

#include "core/query/lexer.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

QTextCharFormat formatOf(const Token& token, bool afterDot, const Theme& theme) {
    QTextCharFormat format;
    const auto shade = [&](Family family) {
        return mixed(theme.colorOf(family), theme.text, theme.isDark ? 0.55 : 1);
    };
    const bool isName = afterDot || token.is("x") || token.is("y") ||
                        findField(Sort::Node, token.text) != nullptr ||
                        findFunction(token.text, false) != nullptr;
    if (token.kind == Token::Kind::Comment) {
        format.setForeground(theme.mutedText);
        format.setFontItalic(true);
    } else if (token.kind == Token::Kind::String || token.kind == Token::Kind::Number) {
        format.setForeground(
            shade(token.kind == Token::Kind::String ? Family::Activation : Family::Quantization));
    } else if (token.kind == Token::Kind::Word && !afterDot && isKeyword(token.text)) {
        format.setFontWeight(QFont::Bold);
        format.setForeground(
            token.is("from")
                ? theme.start
                : (token.is("through") ? theme.relay : (token.is("to") ? theme.end : theme.mutedText)));
    } else if (token.kind == Token::Kind::Type || (token.kind == Token::Kind::Word && !isName)) {
        format.setForeground(theme.accent);
    }
    return format;
}

} // namespace

QueryHighlighter::QueryHighlighter(QTextDocument* document, const ViewSession& view)
    : QSyntaxHighlighter(document), view_(view) {
    connect(&view, &ViewSession::themeChanged, this, &QSyntaxHighlighter::rehighlight);
}

// No token runs over a line break, so each line can be read by itself.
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
        setFormat(begin, advanceTo(token.range.end) - begin, formatOf(token, afterDot, view_.theme()));
        afterDot = token.is(".");
    }
}

} // namespace opscope
