#include "ui/inspector/edit_page.h"

#include "core/edit/attributes.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "ui/render/strings.h"
#include "ui/shell/tab_page.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QScrollBar>

namespace opscope {
namespace {

/// Nothing for the main graph, which is where a name is looked for first.
std::optional<std::string> graphOf(const Model& model, GraphId graph) {
    return graph == mainGraphId ? std::nullopt : std::optional(model[graph].idPrefix);
}

std::optional<std::int64_t> wholeNumberIn(const std::string& text) {
    bool isNumber = false;
    const qlonglong number = toQt(text).toLongLong(&isNumber);
    return isNumber && number >= 0 ? std::optional<std::int64_t>(number) : std::nullopt;
}

} // namespace

void askForWeight(Document& document, ValueId constant) {
    const Model& model = *document.revisions.model();
    const Value& value = model[definitionOf(model, constant)];
    askForFile(dialogParentOf(document),
               {FileChoice::Kind::Open,
                "Replace by a Tensor of " + toQt(spellValueType(value.type)),
                {"Tensors (*.npy *.pb)", "All files (*)"},
                {}},
               [&document, name = value.name, graph = graphOf(model, value.graph)](const QString& path) {
                   document.editor.apply({ReplaceWeight{name, toPath(path), graph}});
               });
}

EditPage::EditPage(Document& document) : document_(document) {
    setObjectName("editPage");
    setAccessibleName("Edit names, attributes and sizes");
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&document.match, &MatchSession::answerChanged, this, &EditPage::followMatches);
}

bool EditPage::isAbout(const Item& item) {
    return !std::holds_alternative<GroupId>(item) || item == Item(Outline::rootOf(mainGraphId));
}

void EditPage::showItem(const Item& item) {
    const bool isSameRevision = revision_.lock() == document_.revisions.current();
    if (isSameRevision && item == item_)
        return;
    const QString focused =
        isAncestorOf(QApplication::focusWidget()) ? QApplication::focusWidget()->objectName() : QString();
    const int scrolled = isSameRevision ? 0 : verticalScrollBar()->value();
    if (widget() != nullptr)
        discard(takeWidget());
    revision_ = document_.revisions.current();
    item_ = item;
    forAll_.clear();

    auto* page = new QWidget;
    form_ = new QFormLayout(page);
    form_->setContentsMargins(12, 4, 12, 8);
    form_->setVerticalSpacing(5);
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    const Model& model = *document_.revisions.model();
    if (const auto* node = std::get_if<NodeId>(&item))
        addNode(model[*node]);
    else if (const auto* value = std::get_if<ValueId>(&item))
        addValue(model[definitionOf(model, *value)]);
    else
        addModel();
    setWidget(page);
    followMatches();
    verticalScrollBar()->setValue(scrolled);
    if (auto* same = focused.isEmpty() ? nullptr : page->findChild<QWidget*>(focused))
        same->setFocus();
}

void EditPage::focusOn(const QString& field) {
    for (QWidget* each : widget()->findChildren<QWidget*>()) {
        if (!each->objectName().startsWith("edit-" + field))
            continue;
        each->setFocus();
        if (auto* line = qobject_cast<QLineEdit*>(each))
            line->selectAll();
        ensureWidgetVisible(each);
        return;
    }
}

void EditPage::setForAllMatches(bool isForAll) {
    isForAll_ = isForAll;
    followMatches();
}

void EditPage::followMatches() {
    if (forAll_.isNull() || revision_.lock() != document_.revisions.current())
        return;
    const bool isMatched = document_.editor.canEditMatches() && document_.match.answer()->count() > 1 &&
                           std::ranges::count(document_.match.answer()->nodes(), std::get<NodeId>(item_)) > 0;
    const QSignalBlocker quiet(forAll_);
    forAll_->setVisible(isMatched);
    forAll_->setChecked(isMatched && isForAll_);
    if (isMatched)
        forAll_->setText(toQt("Set on all " + groupedDigits(document_.match.answer()->count()) + " matches"));
}

void EditPage::addHeading(const QString& text) {
    QLabel* heading = makeLabel("heading", text);
    heading->setContentsMargins(0, form_->rowCount() > 0 ? 8 : 0, 0, 0);
    heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    form_->addRow(heading);
}

QWidget* EditPage::addField(const QString& id, const QString& label, const std::string& text,
                            const QString& placeholder, Commit commit,
                            const std::vector<std::string>& choices) {
    QLabel* error = makeLabel("error");
    error->setObjectName("editError");
    error->setWordWrap(true);
    error->setTextInteractionFlags(Qt::TextSelectableByMouse);
    error->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const auto submit = [this, revision = revision_, error = QPointer(error),
                         commit = std::move(commit)](const QString& typed) {
        if (revision.lock() != document_.revisions.current())
            return;
        commit(typed.toStdString(), [&notices = document_.notices, error](const QString& message) {
            if (error && error->parentWidget()->isVisible()) {
                error->setText(message);
                error->setVisible(!message.isEmpty());
            } else if (!message.isEmpty()) {
                emit notices.failed(message + " Nothing has changed.");
            }
        });
    };
    QWidget* field = nullptr;
    if (choices.empty()) {
        auto* line = new QLineEdit(shown(text));
        line->setProperty("look", "value");
        line->setPlaceholderText(placeholder);
        line->setCursorPosition(0);
        connect(line, &QLineEdit::editingFinished, this, [line, submit] {
            const bool isTyped = line->isModified();
            line->setModified(false);
            if (isTyped)
                submit(line->text());
        });
        field = line;
    } else {
        auto* list = new QComboBox;
        list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        list->addItem(placeholder);
        for (const std::string& choice : choices)
            list->addItem(toQt(choice), toQt(choice));
        list->setCurrentIndex(std::max(list->findData(toQt(text)), 0));
        connect(list, &QComboBox::activated, this, [list, submit, text] {
            if (list->currentData().toString() != toQt(text))
                submit(list->currentData().toString());
        });
        field = list;
    }
    field->setObjectName("edit-" + id);
    field->setAccessibleName(label);
    constexpr int widestLabel = 130;
    QLabel* name = makeLabel("muted", fontMetrics().elidedText(label, Qt::ElideMiddle, widestLabel));
    name->setToolTip(plainToolTip(label));
    form_->addRow(name, field);
    form_->addRow(error);
    error->hide();
    return field;
}

void EditPage::addNode(const Node& node) {
    const Model& model = *document_.revisions.model();
    const auto bearers = std::ranges::count(model[node.graph].nodes, node.name,
                                            [&](NodeId id) -> const std::string& { return model[id].name; });
    addHeading(shown(node.type()));
    addField(
        "name", "Name", node.name, "none",
        [this, from = node.name.empty() || bearers > 1 ? "#" + model.idText(node.id) : node.name,
         graph = model[node.graph].idPrefix](const std::string& name, const EditSession::WhenDone& whenDone) {
            document_.editor.apply({Rename{from, name, Rename::Subject::Node, graph}}, whenDone);
        });
    const std::vector<SettableAttribute> attributes = settableAttributes(model, node.id);
    if (attributes.empty())
        return;
    addHeading("Attributes");
    forAll_ = new QCheckBox;
    forAll_->setObjectName("editAllMatches");
    form_->addRow(forAll_);
    connect(forAll_, &QCheckBox::toggled, this, [this](bool isTicked) { isForAll_ = isTicked; });
    for (const SettableAttribute& attribute : attributes) {
        const auto commit = [this, id = node.id, name = attribute.name](
                                const std::string& text, const EditSession::WhenDone& whenDone) {
            const auto edit = [name, value = trimmed(text).empty() ? "None"
                                                                   : text](const std::string& query) -> Edit {
                return SetAttribute{query, name, value};
            };
            if (forAll_ && forAll_->isChecked())
                document_.editor.applyToMatches(edit, whenDone);
            else
                document_.editor.applyTo({id}, edit, whenDone);
        };
        addField("attribute-" + shown(attribute.name), shown(attribute.name), attribute.value,
                 attribute.byDefault.empty() ? "not set" : shown(attribute.byDefault) + " (default)", commit,
                 attribute.choices)
            ->setToolTip(asSentence(attribute.kind) +
                         (attribute.choices.empty() ? " Empty it to remove the attribute." : ""));
    }
}

void EditPage::addInputType(const Value& input, const QString& id, const QString& label) {
    ValueType type = input.type;
    for (Dimension& dimension : type.shape ? std::span(*type.shape) : std::span<Dimension>())
        dimension = dimension.isUnnamed ? Dimension() : dimension;
    addField(id, label, spellValueType(type), "float32[batch,3,224,224]",
             [this, name = input.name](const std::string& text, const EditSession::WhenDone& whenDone) {
                 if (const Result<ValueType> typed = parseValueType(text))
                     document_.editor.apply({SetSizes{.inputs = {{name, *typed}}}}, whenDone);
                 else
                     whenDone(asSentence(typed.error().message));
             })
        ->setToolTip("A number fixes a size, and a name frees it.");
}

void EditPage::addValue(const Value& value) {
    const Model& model = *document_.revisions.model();
    addHeading(value.isGraphInput ? "Input" : (value.tensor ? "Constant" : "Value"));
    addField("name", "Name", value.name, {},
             [this, from = value.name, graph = graphOf(model, value.graph)](
                 const std::string& name, const EditSession::WhenDone& whenDone) {
                 document_.editor.apply({Rename{from, name, Rename::Subject::Value, graph}}, whenDone);
             });
    if (value.isGraphInput && value.graph == mainGraphId)
        addInputType(value, "type", "Type");
    if (value.graph == mainGraphId) {
        auto* isOutput = new QCheckBox("Is an output of the model");
        isOutput->setObjectName("edit-output");
        isOutput->setChecked(value.isGraphOutput);
        form_->addRow(isOutput);
        // The box follows the model, and not the click.
        connect(isOutput, &QCheckBox::clicked, this, [this, isOutput, name = value.name](bool isTicked) {
            isOutput->setChecked(!isTicked);
            document_.editor.apply(
                {SetOutputs{{name}, isTicked ? SetOutputs::Way::Add : SetOutputs::Way::Remove}});
        });
    }
    if (value.tensor) {
        QToolButton* replace = makeButton("link", "edit-weight", "Replace from a File…",
                                          "Replace the elements by those of a .npy file");
        form_->addRow(replace);
        connect(replace, &QToolButton::clicked, this, [this, id = value.id] { askForWeight(document_, id); });
    }
}

void EditPage::addModel() {
    constexpr std::size_t mostRows = 40;
    const Model& model = *document_.revisions.model();
    const auto takingNumber = [this](const std::function<Edit(std::int64_t)>& edit) {
        return [this, edit](const std::string& text, const EditSession::WhenDone& whenDone) {
            if (const std::optional<std::int64_t> number = wholeNumberIn(text))
                document_.editor.apply({edit(*number)}, whenDone);
            else
                whenDone(trimmed(text).empty() ? "" : "This takes a whole number.");
        };
    };
    addHeading("Model");
    const std::optional<std::int64_t> opset = opsetIn(model, mainGraphId, "");
    addField("opset", "Opset", opset ? std::to_string(*opset) : "", "none",
             takingNumber([](std::int64_t version) { return ConvertOpset{version}; }))
        ->setToolTip("Another number converts the model.");
    const std::vector<std::string>& free = model.inference->freeSizes;
    if (!free.empty())
        addHeading("Free sizes");
    for (const std::string& symbol : std::span(free).first(std::min(free.size(), mostRows)))
        addField("size-" + shown(symbol), shown(symbol), {}, "a number fixes it",
                 takingNumber([symbol](std::int64_t size) { return SetSizes{{{symbol, size}}}; }));
    const std::vector<ValueId>& inputs = model.mainGraph().inputs;
    if (!inputs.empty())
        addHeading(inputs.size() > mostRows ? toQt("The first " + counted(mostRows, "input")) : "Inputs");
    for (const ValueId input : std::span(inputs).first(std::min(inputs.size(), mostRows)))
        addInputType(model[input], "type-" + shown(model[input].name), shown(model[input].name));
}

} // namespace opscope
