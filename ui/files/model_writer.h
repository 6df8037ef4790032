#pragma once

#include "core/io/save_model.h"
#include "ui/document/document.h"

namespace opscope {

/// Writes the models that are made from one document, in the background.
class ModelWriter : public QObject {
    Q_OBJECT

public:
    explicit ModelWriter(Document& document);

    /// Unless another write is under way. `whenSaved` runs only on success.
    void save(std::function<Result<Saved>(const Control&)> write, const QString& what,
              std::function<void()> whenSaved = {});
    /// Asks where to write the current revision.
    void saveModelAs(QWidget* parent, const std::function<void()>& whenSaved = {});
    /// Runs `proceed` at once if a file holds the current revision, and otherwise once it is saved or
    /// discarded.
    void unlessUnsaved(const std::function<void()>& proceed);

    /// The model's name without its ending, then `ending`.
    QString nameAfterModel(const QString& ending) const;

private:
    Document& document_;
    JobRunner jobs_;
};

} // namespace opscope
