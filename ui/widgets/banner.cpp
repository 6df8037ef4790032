#include "ui/widgets/banner.h"

#include "ui/widgets/looks.h"

#include <QHBoxLayout>

namespace opscope {
namespace {

void nameButton(QToolButton& button, const QString& name) {
    button.setText(name);
    button.setToolTip(name);
    button.setAccessibleName(name);
}

} // namespace

Banner::Banner()
    : text_(makeLabel("plain")), retryButton_(makeButton("link", "retry", "Try Again", "Try again")) {
    setObjectName("banner");
    text_->setObjectName("bannerText");
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* dismiss = makeButton("quiet", "dismiss", "×", "Dismiss");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(text_, 1);
    layout->addWidget(retryButton_);
    layout->addWidget(dismiss);

    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(retryButton_, &QToolButton::clicked, this, [this] {
        hide();
        std::exchange(retry_, {})();
    });
    hide();
}

void Banner::showError(const QString& message, std::function<void()> retry) {
    present("error", message, std::move(retry));
}

void Banner::addError(const QString& message) {
    constexpr qsizetype mostShown = 5;
    QStringList lines = isHidden() ? QStringList() : text_->text().split('\n');
    if (lines.size() < mostShown)
        lines << message;
    else
        lines = lines.first(mostShown) << "More files could not be opened.";
    showError(lines.join('\n'));
}

void Banner::showWarning(const QString& message, std::function<void()> retry) {
    present("warning", message, std::move(retry));
}

void Banner::showOffer(const QString& message, const QString& action, std::function<void()> accept) {
    present("warning", message, std::move(accept));
    nameButton(*retryButton_, action);
    isOffer_ = true;
}

void Banner::addButton(QToolButton* button) {
    static_cast<QHBoxLayout*>(layout())->insertWidget(layout()->count() - 1, button);
}

void Banner::withdrawRetry() {
    if (!isOffer_ && std::exchange(retry_, {}))
        hide();
}

void Banner::present(const char* look, const QString& message, std::function<void()> retry) {
    retry_ = std::move(retry);
    isOffer_ = false;
    nameButton(*retryButton_, "Try Again");
    retryButton_->setVisible(retry_ != nullptr);
    text_->setText(message);
    setLook(this, look);
    show();
}

} // namespace opscope
