#pragma once

#include <QByteArray>
#include <QObject>

#include <vector>

class QDockWidget;
class QMainWindow;
class QWidget;

namespace opscope {

/// Where a panel stands until the user moves it. The panels of one side are tabs of each other.
enum class Side : std::uint8_t { Left, UpperRight, LowerRight };

/// The places of a window's panels. They are hidden together, and come back as they were.
class Docks : public QObject {
    Q_OBJECT

public:
    /// `arrangement` is what arrangement() gave last time, or empty.
    Docks(QMainWindow& window, QByteArray arrangement)
        : window_(window), arrangement_(std::move(arrangement)) {}

    QDockWidget& add(const QString& id, const QString& title, Side side, QWidget* content);
    QDockWidget& operator[](const QString& id) const;
    std::size_t count() const { return docks_.size(); }

    bool areShown() const { return areShown_; }
    void setShown(bool areShown);
    /// To be kept for the next run.
    QByteArray arrangement() const;

    void bringUp(const QString& id) const;
    /// Gives a panel at least that share of the height, from the panel beneath it.
    void makeRoom(const QString& id, double share) const;
    /// Lets two panels be seen together: if `other` is a tab beside `id`, it joins the panels beneath.
    void separate(const QString& id, const QString& other);
    /// Puts all panels back as they were before separate().
    void rejoin();

private:
    /// Null if there is none.
    QDockWidget* firstOn(Side side) const;
    void arrangeAsUsual();
    void updateTitles();

    QMainWindow& window_;
    std::vector<std::pair<QDockWidget*, Side>> docks_;
    /// While they are hidden.
    QByteArray arrangement_;
    /// Empty unless two panels are separated.
    QByteArray beforeSeparating_;
    bool areShown_ = false;
};

} // namespace opscope
