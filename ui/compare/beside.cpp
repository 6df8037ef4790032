#include "ui/compare/beside.h"

#include "ui/canvas/canvas.h"
#include "ui/canvas/legend_card.h"
#include "ui/inspector/inspection.h"
#include "ui/render/strings.h"
#include "ui/shell/tab_page.h"
#include "ui/widgets/looks.h"

#include <QBoxLayout>

namespace opscope {

Beside::Beside(Document& document, Workspace& workspace)
    : document_(document), workspace_(workspace), titles_{makeLabel("sideTitle"), makeLabel("sideTitle")} {
    auto* strip = new QWidget;
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins({});
    row->setSpacing(1);
    for (QLabel* title : titles_) {
        title->setObjectName(title == titles_.front() ? "titleBefore" : "titleAfter");
        title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(title, 1);
    }
    document.part<TabPage>().addRow(Row::Bar, strip);
    strip->hide();
    document.activities.watch(jobs_, "Opening the other model", [this] { otherModel_.reset(); });
    connect(&document.revisions, &Revisions::aboutToChange, this, &Beside::close);
    connect(&document.revisions, &Revisions::measuredChanged, this, &Beside::follow);
}

Beside::~Beside() {
    close();
}

void Beside::close() {
    jobs_.cancel();
    otherModel_.reset();
    awaited_ = {};
    delete inStep_.data();
    if (document_.beside.isNull())
        return;
    document_.part<Canvas>().setMinimapWanted(workspace_.preferences().showsMinimap);
    document_.navigator.setFooter(0);
    titles_[0]->parentWidget()->hide();
    delete document_.beside.data();
}

void Beside::follow() {
    const Measured& measured = document_.revisions.measured();
    if (measured.comparison && measured.otherModel() == otherModel_) {
        if (!document_.beside.isNull() && document_.beside->revisions.measured().values != measured.values)
            document_.beside->revisions.setMeasured(measured.ofOtherSide());
        return;
    }
    close();
    document_.part<Inspection>().showOtherNode({});
    if (!measured.comparison)
        return;
    otherModel_ = measured.otherModel();
    jobs_.start([this, measured, own = document_.revisions.current()](const Job& job) {
        const auto other = std::make_shared<const Revision>(measured.otherModel(), job.control);
        const bool isA = measured.side == ComparedSide::A;
        job.post([this, other, there = std::make_shared<const Twins>(*measured.comparison, isA, own, other),
                  back = std::make_shared<const Twins>(*measured.comparison, !isA, other, own)] {
            open(other, there, back);
        });
    });
}

void Beside::open(const RevisionPtr& revision, const std::shared_ptr<const Twins>& there,
                  const std::shared_ptr<const Twins>& back) {
    Document& other = workspace_.addDocument();
    document_.beside = &other;
    auto& inspection =
        other.add(new Inspection(other.revisions, other.view, other.activities, other.notices));
    addCanvas(other);
    other.revisions.adopt(revision);
    other.revisions.setMeasured(document_.revisions.measured().ofOtherSide());
    const Comparison& comparison = *document_.revisions.measured().comparison;
    titles_[0]->setText("Before · " + shown(comparison.a->path.filename().string()));
    titles_[1]->setText("After · " + shown(comparison.b->path.filename().string()));
    titles_[0]->parentWidget()->show();

    auto& own = document_.part<Inspection>();
    const auto passShade = [&own, &inspection] { inspection.colourBy(own.colouredBy()); };
    const auto passQuery = [this, &other] { other.query.edit(document_.query.text(), this); };
    const auto passSizes = [this, &other] {
        if (other.revisions.given() != document_.revisions.given())
            other.revisions.give(document_.revisions.given());
    };
    connect(&own, &Inspection::choiceChanged, &other, passShade);
    connect(&document_.query, &QuerySession::textChanged, &other, passQuery);
    connect(&document_.revisions, &Revisions::sizesChanged, &other, passSizes);
    connect(&other.notices, &Notices::failed, &document_.notices, &Notices::failed);
    connect(&other, &Document::changed, &document_, &Document::changed);
    passShade();
    passQuery();
    passSizes();
    inStep_ = new InStep({document_, there}, {other, back});
    connect(inStep_, &InStep::choseOtherNode, &own, &Inspection::showOtherNode);
    if (awaited_ != Item())
        showInEarlier(std::exchange(awaited_, {}));
    emit document_.changed();
}

void Beside::addCanvas(Document& other) {
    Canvas& canvas = other.add(new Canvas(other.view, other.navigator, other.selection));
    canvas.setObjectName("otherCanvas");
    canvas.setPlaceholder("Laying out…");
    // Half of the room has none to spare for a minimap.
    canvas.setMinimapWanted(false);
    document_.part<Canvas>().setMinimapWanted(false);
    // The legend then spans most of the width, so the picture cannot pass beside it.
    constexpr double legendHeight = 96;
    other.navigator.setFooter(legendHeight);
    document_.navigator.setFooter(legendHeight);
    canvas.setWheelZooms(workspace_.preferences().wheelZooms);
    new LegendCard(other.view, other.pins, document_.query, &canvas);
    document_.part<TabPage>().addBesideCentre(
        &canvas, document_.revisions.measured().side == ComparedSide::A ? Qt::RightEdge : Qt::LeftEdge);
}

void Beside::show(const Comparison::Place& place) {
    const bool isA = document_.revisions.measured().side == ComparedSide::A;
    if (!inStep_.isNull())
        inStep_->show(isA ? place.a : place.b, isA ? place.b : place.a);
}

void Beside::showInEarlier(const Item& item) {
    if (Document* earlier =
            document_.revisions.measured().side == ComparedSide::A ? &document_ : document_.beside.data()) {
        earlier->selection.choose(item);
        earlier->view.reveal({item});
    } else {
        awaited_ = item;
    }
}

void Beside::showOtherNode(NodeId node) {
    if (!inStep_.isNull())
        inStep_->show({}, {&node, 1});
}

} // namespace opscope
