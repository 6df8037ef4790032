#include "ui/widgets/question.h"

namespace opscope {

void askQuestion(QWidget* parent, const char* name, const QString& text, QMessageBox::StandardButtons buttons,
                 const std::function<void(int)>& answered) {
    auto* question = new QMessageBox(QMessageBox::Question, "Opscope", text, buttons, parent);
    question->setObjectName(name);
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(buttons.testFlag(QMessageBox::Save) ? QMessageBox::Save : QMessageBox::Cancel);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question, &QDialog::finished, parent, answered);
    question->open();
}

void askToSave(QWidget* parent, const char* name, const QString& text, const std::function<void()>& save,
               const std::function<void()>& proceed) {
    askQuestion(parent, name, text, QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                [save, proceed](int button) {
                    if (button == QMessageBox::Save)
                        save();
                    else if (button == QMessageBox::Discard)
                        proceed();
                });
}

} // namespace opscope
