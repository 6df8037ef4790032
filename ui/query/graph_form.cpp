#include "ui/query/graph_form.h"

#include "ui/query/clause_card.h"
#include "ui/query/pattern_sketch.h"
#include "ui/render/strings.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// The switches grow with the square of this.
constexpr std::size_t mostVertices = 16;

} // namespace

GraphForm::GraphForm(QuerySession& query, const Revisions& revisions, const ViewSession& view)
    : QueryForm(query, revisions),
      view_(view),
      sketch_(new PatternSketch(view)),
      tooLarge_(makeLabel("muted", "This graph has too many nodes for the form. Edit it as text.")),
      cards_(new QVBoxLayout),
      add_(makeButton("link", "addNode", "+ Node", "Add a node, which the last one feeds")),
      exclusive_(new QCheckBox("Exclusive")) {
    tooLarge_->setWordWrap(true);
    exclusive_->setObjectName("exclusive");
    exclusive_->setToolTip(
        "Where the pattern has edges, a node has no other producers and no consumers outside");
    auto* last = new QHBoxLayout;
    last->addWidget(add_);
    last->addStretch();
    last->addWidget(exclusive_);
    column().addWidget(sketch_);
    column().addWidget(tooLarge_);
    column().addLayout(cards_);
    column().addLayout(last);

    connect(exclusive_, &QCheckBox::toggled, this, [this] { commit(nullptr); });
    connect(add_, &QToolButton::clicked, this, [this] {
        const auto added = static_cast<std::uint32_t>(vertices_.size());
        addVertex();
        edges_.push_back({added - 1, added});
        showSwitches();
        commit(nullptr);
    });
    connect(&view, &ViewSession::themeChanged, this, &GraphForm::showSwitches);
}

std::string GraphForm::nameOf(std::size_t vertex) const {
    return vertices_[vertex].name->text().toStdString();
}

void GraphForm::addVertex() {
    char letter = 'a';
    while (std::ranges::any_of(vertices_,
                               [&](const Vertex& other) { return other.name->text() == QChar(letter); }))
        ++letter;
    auto* card = new ClauseCard({"Node", {}, "Any node, or pick types"}, Arity::Node, revisions());
    QLineEdit* name = makeNameInput("nodeName", "The node's name in the pattern");
    name->setText(QChar(letter));
    QToolButton* remove = makeButton("quiet", "removeNode", "×", "Remove this node");
    card->setHeader(name, remove);
    cards_->addWidget(card);
    vertices_.push_back({card, name, nullptr});

    connect(card, &ClauseCard::edited, this, [this](const QObject* typist) {
        showSketch();
        commit(typist);
    });
    connect(name, &QLineEdit::textEdited, this, [this, name] {
        showSwitches();
        commit(name);
    });
    connect(remove, &QToolButton::clicked, this, [this, card] {
        removeVertex(
            static_cast<std::size_t>(std::ranges::find(vertices_, card, &Vertex::card) - vertices_.begin()));
        showSwitches();
        commit(nullptr);
    });
}

void GraphForm::removeVertex(std::size_t vertex) {
    discard(vertices_[vertex].card);
    vertices_.erase(vertices_.begin() + static_cast<std::ptrdiff_t>(vertex));
    std::erase_if(edges_,
                  [&](const GraphQuery::Edge& edge) { return edge.from == vertex || edge.to == vertex; });
    for (GraphQuery::Edge& edge : edges_) {
        edge.from -= edge.from > vertex ? 1 : 0;
        edge.to -= edge.to > vertex ? 1 : 0;
    }
}

QWidget* GraphForm::makeFeeds(std::uint32_t vertex) {
    auto* feeds = new QWidget;
    auto* flow = new FlowLayout(feeds);
    flow->addWidget(makeLabel("muted", "feeds"));
    for (std::uint32_t other = 0; other < vertices_.size(); ++other) {
        if (other == vertex)
            continue;
        const GraphQuery::Edge edge{vertex, other};
        QToolButton* button = makeButton("segment", "feeds", vertices_[other].name->text(),
                                         toQt("An edge from " + nameOf(vertex) + " to " + nameOf(other)));
        button->setCheckable(true);
        button->setChecked(std::ranges::count(edges_, edge) > 0);
        flow->addWidget(button);
        connect(button, &QToolButton::toggled, this, [this, edge](bool isWanted) {
            std::erase(edges_, edge);
            if (isWanted)
                edges_.push_back(edge);
            showSketch();
            commit(nullptr);
        });
    }
    return feeds;
}

void GraphForm::showSwitches() {
    for (std::uint32_t place = 0; place < vertices_.size(); ++place) {
        Vertex& vertex = vertices_[place];
        if (vertex.feeds != nullptr)
            discard(vertex.feeds);
        vertex.feeds = makeFeeds(place);
        vertex.card->layout()->addWidget(vertex.feeds);
        vertex.feeds->setVisible(vertices_.size() > 1);
        vertex.card->findChild<QWidget*>("removeNode")->setEnabled(vertices_.size() > 1);
        vertex.name->setStyleSheet("font-weight: 600; color: " +
                                   view_.theme().colorOf(paletteInk(place)).name());
    }
    add_->setEnabled(!vertices_.empty() && vertices_.size() < mostVertices);
    exclusive_->setEnabled(!vertices_.empty());
    showSketch();
}

void GraphForm::showSketch() {
    Drawing drawing;
    for (std::size_t place = 0; place < vertices_.size(); ++place) {
        const Conditions rows = vertices_[place].card->conditions();
        const bool isTyped = !rows[0].types.empty() && !rows[0].negated &&
                             std::ranges::none_of(rows, &Condition::isAlternative);
        drawing.boxes.push_back({.types = isTyped ? rows[0].types : std::vector<std::string>(),
                                 .text = "node",
                                 .isOperator = true,
                                 .label = nameOf(place),
                                 .ink = paletteInk(place)});
    }
    for (const GraphQuery::Edge& edge : edges_)
        drawing.edges.emplace_back(edge.from, edge.to);
    sketch_->setDrawing(std::move(drawing));
}

std::string GraphForm::text() const {
    std::string clauses;
    bool isBlank = true;
    for (std::size_t place = 0; place < vertices_.size(); ++place) {
        const std::string predicate = vertices_[place].card->text();
        isBlank = isBlank && predicate.empty();
        clauses +=
            (place == 0 ? "graph " : ", ") + nameOf(place) + ": " + (predicate.empty() ? "any" : predicate);
    }
    for (const GraphQuery::Edge& edge : edges_)
        clauses += (&edge == edges_.data() ? " edges " : ", ") + nameOf(edge.from) + " -> " + nameOf(edge.to);
    return tidyQuery(preamble(), isBlank ? "" : clauses + (exclusive_->isChecked() ? " exclusive" : ""));
}

void GraphForm::present(const Query* query, bool afresh) {
    const GraphQuery blank{.vertices = {{"a", {}}, {"b", {}}}, .edges = {{0, 1}}};
    const GraphQuery& graph = query != nullptr ? std::get<GraphQuery>(query->form) : blank;
    const bool fits = graph.vertices.size() <= mostVertices;
    const std::size_t count = fits ? graph.vertices.size() : 0;
    while (vertices_.size() > count)
        removeVertex(vertices_.size() - 1);
    while (vertices_.size() < count)
        addVertex();
    for (std::size_t place = 0; place < count; ++place) {
        vertices_[place].name->setText(toQt(graph.vertices[place].name));
        vertices_[place].card->setConditions(
            query != nullptr ? rowsOf(graph.vertices[place].predicate, Arity::Node) : Conditions(), afresh);
    }
    edges_ = fits ? graph.edges : std::vector<GraphQuery::Edge>();
    exclusive_->setChecked(graph.exclusive);
    tooLarge_->setHidden(fits);
    showSwitches();
}

} // namespace opscope
