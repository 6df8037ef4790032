#pragma once

#include <QCompleter>

class QStandardItemModel;

namespace opscope {

/// A list of suggestions under a text field, each with a note on the right. The field's owner chooses them.
class Suggester : public QCompleter {
    Q_OBJECT

public:
    struct Entry {
        QString text;
        QString note;
    };

    explicit Suggester(QWidget* field);

    /// Opens under `rect` of the field, or closes if there are no entries. With `preselect`, Enter takes the
    /// first.
    void offer(const std::vector<Entry>& entries, const QRect& rect, bool preselect);
    void dismiss();
    bool isOpen() const;

signals:
    void picked(int row, const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QStandardItemModel* entries_;
};

} // namespace opscope
