#include "ui/query/piece_editor.h"

#include "core/query/numbers.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "ui/query/clause_card.h"
#include "ui/query/condition_row.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QComboBox>
#include <QStandardItemModel>
#include <QVBoxLayout>

namespace opscope {
namespace {

using Kind = Pattern::Kind;

QComboBox* makeChoice(const char* name, const QString& purpose, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(purpose);
    box->setAccessibleName(purpose);
    box->addItems(items);
    return box;
}

void offer(QComboBox& box, Kind kind, bool isPossible) {
    qobject_cast<QStandardItemModel*>(box.model())->item(static_cast<int>(kind))->setEnabled(isPossible);
}

/// The pattern that `text` spells, if it is one of this kind.
std::optional<Pattern> patternOf(const std::string& text, Kind kind) {
    const Result<Query> query = parseQuery("find op(" + text + ")");
    const FindQuery* find = query ? query->as<FindQuery>() : nullptr;
    if (find == nullptr || find->pattern.operands.size() != 1 || find->pattern.operands[0].kind != kind)
        return std::nullopt;
    return find->pattern.operands[0];
}

} // namespace

PieceEditor::PieceEditor(const Revisions& revisions)
    : revisions_(revisions),
      kind_(makeChoice("pieceKind", "What stands here",
                       {"Any value", "Operator", "Constant", "Graph input", "Number", "One of",
                        "Anything but", "Named part", "More inputs"})),
      count_(makeChoice("pieceCount", "How often it stands in front of its input",
                        {"once", "optional", "any number"})),
      name_(makeChoice("pieceName", "Which named part", {})),
      number_(new QLineEdit),
      label_(makeNameInput("pieceLabel", "A label: wherever it stands, the value must be the same")),
      typesPlace_(new QVBoxLayout),
      guard_(new ClauseCard({"Guard", "What the value, or the node that makes it, must satisfy", {}},
                            Arity::Guard, revisions)),
      fault_(makeLabel("error")) {
    number_->setObjectName("pieceNumber");
    number_->setAccessibleName("The constant's value");
    number_->setProperty("look", "value");
    label_->setPlaceholderText("label");
    fault_->setObjectName("pieceFault");
    fault_->setWordWrap(true);

    auto* row = new QHBoxLayout;
    for (QWidget* input : std::initializer_list<QWidget*>{kind_, count_, name_, number_})
        row->addWidget(input);
    row->addStretch();
    row->addWidget(label_);
    auto* card = new QFrame;
    card->setProperty("look", "card");
    auto* inCard = new QVBoxLayout(card);
    inCard->setContentsMargins(9, 7, 7, 7);
    inCard->addLayout(row);
    inCard->addLayout(typesPlace_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(card);
    layout->addWidget(guard_);
    layout->addWidget(fault_);
    connectInputs();
}

void PieceEditor::connectInputs() {
    connect(kind_, &QComboBox::activated, this, [this](int kind) {
        changeKind(piece_, static_cast<Kind>(kind), name_->itemText(0).toStdString());
        showPiece();
        emit edited(nullptr);
    });
    connect(count_, &QComboBox::activated, this, [this](int count) {
        changeCount(piece_, static_cast<Pattern::Count>(count));
        emit edited(nullptr);
    });
    connect(name_, &QComboBox::textActivated, this, [this](const QString& name) {
        piece_.name = name.toStdString();
        emit edited(nullptr);
    });
    connect(label_, &QLineEdit::textEdited, this, [this](const QString& label) {
        piece_.label = label.toStdString();
        emit edited(label_);
    });
    connect(number_, &QLineEdit::textEdited, this, &PieceEditor::readNumber);
    connect(guard_, &ClauseCard::edited, this, &PieceEditor::readGuard);
}

void PieceEditor::present(Query& query, const PiecePath& path) {
    piece_ = *pieceAt(query, path);
    values_ = {"v"};
    for (const std::string& label : labelsOf(query))
        values_.push_back("$" + label);
    name_->clear();
    for (const Definition& definition : definitionsOf(query))
        name_->addItem(toQt(definition.name));
    offer(*kind_, Kind::Named, name_->count() > 0);
    offer(*kind_, Kind::Rest, isOperatorInput(query, path));
    showPiece();
}

void PieceEditor::showPiece() {
    kind_->setCurrentIndex(static_cast<int>(piece_.kind));
    count_->setCurrentIndex(static_cast<int>(piece_.count));
    count_->setVisible(piece_.kind == Kind::Operator);
    name_->setCurrentText(toQt(piece_.name));
    name_->setVisible(piece_.kind == Kind::Named);
    number_->setText(piece_.kind == Kind::Number ? toQt(printNumber(piece_)) : "");
    number_->setVisible(piece_.kind == Kind::Number);
    label_->setText(toQt(piece_.label));
    label_->setVisible(piece_.kind != Kind::Rest);
    guard_->setConditions(rowsOf(piece_.guard, Arity::Guard), false);
    guard_->setVisible(piece_.kind != Kind::Rest);
    showTypes();
    showFault({});
}

void PieceEditor::showTypes() {
    std::vector<std::string> spellings;
    for (const TypeName& type : piece_.types)
        spellings.push_back(printType(type));
    guard_->setContext({spellings, values_});
    if (types_ != nullptr)
        discard(std::exchange(types_, nullptr));
    if (piece_.kind != Kind::Operator)
        return;
    types_ = new ConditionRow({.types = spellings}, Arity::Node, revisions_);
    types_->setObjectName("pieceTypes");
    types_->showTypesAlone("Any operator, or pick types");
    typesPlace_->addWidget(types_);
    connect(types_, &ConditionRow::edited, this, [this] {
        piece_.types.clear();
        for (const std::string& spelling : types_->condition().types) {
            if (const std::optional<Pattern> one = patternOf("{" + spelling + "}", Kind::Operator))
                piece_.types.insert(piece_.types.end(), one->types.begin(), one->types.end());
        }
        guard_->setContext({types_->condition().types, values_});
        emit edited(nullptr);
    });
}

void PieceEditor::readNumber() {
    const std::optional<Pattern> read = patternOf(number_->text().toStdString(), Kind::Number);
    showFault(read ? "" : "Type a number, such as 0.5 or 1e-5.");
    if (read) {
        piece_.number = read->number;
        piece_.digits = read->digits;
        emit edited(number_);
    }
}

void PieceEditor::readGuard(const QObject* typist) {
    const Result<std::optional<Expr>> guard = guard_->predicate();
    showFault(guard ? "" : asSentence(guard.error().message));
    if (guard) {
        piece_.guard = *guard;
        emit edited(typist);
    }
}

void PieceEditor::showFault(const QString& text) {
    fault_->setText(text);
    fault_->setHidden(text.isEmpty());
}

} // namespace opscope
