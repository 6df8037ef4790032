#pragma once

#include "ui/tour/tour_session.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QPushButton;

namespace opscope {

/// Where a tour is put together. It stays open beside the window, in which each step's view is arranged.
class TourDialog : public QDialog {
    Q_OBJECT

public:
    TourDialog(Document& document, QWidget* parent);

    void present();

signals:
    /// It is saved.
    void playRequested();
    void openRequested();

private:
    QLayout* buildStepButtons();
    QLayout* buildTourButtons();
    QPushButton* makePushButton(const char* name, const QString& text, const QString& purpose,
                                const std::function<void()>& run);
    void editStep(const std::function<void(TourStep&)>& change);
    void moveStep(int by);
    void showTour();
    void showCurrentStep();

    TourSession& session_;
    QLineEdit* title_;
    QListWidget* steps_;
    QWidget* stepFields_;
    QLineEdit* stepTitle_;
    QPlainTextEdit* stepText_;
    QCheckBox* isExercise_;
    QLabel* state_;
    std::vector<QPushButton*> needStep_;
    bool isShowing_ = false;
};

} // namespace opscope
