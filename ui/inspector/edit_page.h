#pragma once

#include "ui/document/document.h"

#include <QScrollArea>

class QCheckBox;
class QFormLayout;
class QLabel;

namespace opscope {

/// The Inspector's form for the names, attributes and sizes of one item. Each changed field is an edit.
class EditPage : public QScrollArea {
    Q_OBJECT

public:
    explicit EditPage(Document& document);

    /// A node, a value, or the model.
    static bool isAbout(const Item& item);

    /// Of the current revision.
    void showItem(const Item& item);
    /// "name", "type", "opset", or "attribute" for the first of those.
    void focusOn(const QString& field);
    void setForAllMatches(bool isForAll);

private:
    using Commit = std::function<void(const std::string& text, const EditSession::WhenDone& whenDone)>;

    void addHeading(const QString& text);
    /// With `choices` it is a list to choose from, whose first entry is the empty text.
    QWidget* addField(const QString& id, const QString& label, const std::string& text,
                      const QString& placeholder, Commit commit,
                      const std::vector<std::string>& choices = {});
    void addNode(const Node& node);
    void addValue(const Value& value);
    void addInputType(const Value& input, const QString& id, const QString& label);
    void addModel();
    void followMatches();

    Document& document_;
    /// What the form is of. A field that loses the focus later is about ids of this revision.
    std::weak_ptr<const Revision> revision_;
    Item item_;
    QFormLayout* form_ = nullptr;
    QPointer<QCheckBox> forAll_;
    bool isForAll_ = false;
};

/// Asks for the file, and replaces the constant by it.
void askForWeight(Document& document, ValueId constant);

} // namespace opscope
