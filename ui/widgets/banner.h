#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QToolButton;

namespace opscope {

/// A message across the top of the window, which blocks nothing.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    /// With `retry`, a button offers to try again.
    void showError(const QString& message, std::function<void()> retry = {});
    /// Beneath the errors that it shows already.
    void addError(const QString& message);
    void showWarning(const QString& message, std::function<void()> retry = {});
    /// A button labelled `action` runs `accept`.
    void showOffer(const QString& message, const QString& action, std::function<void()> accept);
    /// A button that stays, whatever the message.
    void addButton(QToolButton* button);
    /// Takes away a message whose retry has become pointless.
    void withdrawRetry();

private:
    void present(const char* look, const QString& message, std::function<void()> retry);

    QLabel* text_;
    QToolButton* retryButton_;
    std::function<void()> retry_;
    bool isOffer_ = false;
};

} // namespace opscope
