#pragma once

#include <QFrame>

#include <optional>

class QLabel;
class QVBoxLayout;

namespace opscope {

/// A card of queries to choose from, each with what it would find.
class ChoiceStrip : public QFrame {
    Q_OBJECT

public:
    struct Choice {
        QString summary;
        QString effect;
        QString query;
    };

    /// `name` is for tests. The button that reads `dismissal` emits dismissed().
    ChoiceStrip(const char* name, const QString& dismissal, const QString& purpose);

    /// The choice whose query is `current` is shown as taken. `remark` stands under the title.
    void present(const QString& title, const QString& remark, const std::vector<Choice>& choices,
                 const QString& current = {});

signals:
    void chosen(const QString& query);
    /// The place of the choice under the mouse or with the focus, if any.
    void pointedAt(std::optional<std::size_t> place);
    void dismissed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLabel* title_;
    QLabel* remark_;
    QVBoxLayout* column_;
    std::vector<QWidget*> rows_;
};

} // namespace opscope
