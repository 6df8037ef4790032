#pragma once

#include "ui/files/model_writer.h"
#include "ui/transform/controls.h"
#include "ui/transform/rewrite_preview.h"
#include "ui/workspace/library.h"

#include <QDialog>

class QCheckBox;
class QToolButton;

namespace opscope {

class PictureView;

/// The query as a rule: each match before and after, and the buttons that apply it.
class RewriteDialog : public QDialog {
    Q_OBJECT

public:
    RewriteDialog(Document& document, const Library& library, QWidget* parent);

    void present();

private:
    QLayout* buildHeader();
    QLayout* buildPictures();
    QLayout* buildButtons();
    /// `only` is the root of the one match to replace, if not all are.
    ApplyRule editFor(NodeId only) const;
    void search();
    void preview(std::size_t match);
    void showPreview(const Result<RewritePreview>& made);
    void showNothing(const QString& why);
    void apply(const Edit& edit);
    /// For the rule, if the model's is older.
    std::optional<std::int64_t> neededOpset() const;
    void undoRewrite();
    void refreshButtons();

    Document& document_;
    const Library& library_;
    JobRunner previewJobs_;
    PictureView* before_;
    PictureView* after_;
    QLabel* position_;
    QLabel* notice_;
    QLabel* remarks_;
    QLabel* outcome_;
    QPushButton* convert_;
    QCheckBox* freezes_ = nullptr;
    QToolButton* previous_ = nullptr;
    QToolButton* next_ = nullptr;
    QCheckBox* repeats_ = nullptr;
    QPushButton* applyOne_ = nullptr;
    QPushButton* applyAll_ = nullptr;
    QPushButton* undo_ = nullptr;
    QPushButton* redo_ = nullptr;
    QPushButton* save_ = nullptr;

    /// Of the rule in the open model; null until they are known.
    std::shared_ptr<const Matches> matches_;
    std::size_t current_ = 0;
    /// Where the undo stack stood when the dialog came up.
    int undoIndexAtOpening_ = 0;
    std::optional<PreparedEdit> withCurrentReplaced_;
    std::vector<Item> placeOfCurrent_;
};

} // namespace opscope
