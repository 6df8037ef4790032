#pragma once

#include "ui/session/session.h"

#include <QWidget>

namespace opscope {

class Banner;
struct Sample;
class Transforms;

/// Opening and saving, with the dialogs that ask which file.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Session& session, Banner& banner, Transforms& transforms, QWidget* window);

    /// Models, `.opq` and `.part` files, told apart by their endings. What comes with a model waits for it.
    void open(const QStringList& paths);
    void openSample(const Sample& sample);
    void browseForModel();
    void browseForQuery();
    /// `whenSaved` runs only if it is.
    void saveQuery(bool askForName, const std::function<void()>& whenSaved = {});
    void saveNames();

private:
    void openQuery(const QString& path);
    /// Asks for a file to open, or with a `suggestedName` for one to save.
    void ask(const QString& title, const QStringList& filters, const QString& suggestedName,
             const std::function<void(const QString& path)>& chosen);

    Session& session_;
    Banner& banner_;
    Transforms& transforms_;
    QWidget* window_;
};

} // namespace opscope
