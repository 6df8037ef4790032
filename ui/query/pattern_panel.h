#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace opscope {

class QueryEditor;
class QueryForm;

/// The form for the query's kind, the text beneath it, and what they mean or what is wrong with them.
class PatternPanel : public QWidget {
    Q_OBJECT

public:
    explicit PatternPanel(Document& document);

    void focusText();
    /// Above the form, with which it scrolls.
    void addStrip(QWidget* strip);
    void bringStripsIntoView();

private:
    static constexpr std::size_t kindCount = 5;

    QLayout* buildKinds();
    QWidget* buildText();
    void chooseKind(QueryKind kind);
    void showForm(bool afresh);
    void showFault();

    Document& document_;
    QueryEditor* editor_;
    QLabel* fault_;
    QLabel* english_;
    QButtonGroup* kinds_;
    QScrollArea* scrolled_;
    QVBoxLayout* strips_;
    QVBoxLayout* formPlace_;
    QueryKind kind_ = QueryKind::Walk;
    /// By kind. A form is made when it is first wanted.
    std::array<QueryForm*, kindCount> forms_{};
    std::array<QString, kindCount> lastTexts_;
};

} // namespace opscope
