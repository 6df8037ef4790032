#include "ui/query/similar_strip.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QGridLayout>

namespace opscope {

SimilarStrip::SimilarStrip(QuerySession& query, SimilarSession& similar) {
    setObjectName("similarStrip");
    setProperty("look", "card");
    QLabel* title = makeLabel("muted");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(9, 6, 5, 7);
    layout->addWidget(title, 0, 0, 1, 3);
    int column = 0;
    for (const auto& [name, flag] : {std::pair("Attributes", &Likeness::attributes),
                                     {"Constants", &Likeness::constants},
                                     {"Shapes", &Likeness::shapes}}) {
        auto* box = new QCheckBox(name);
        box->setObjectName(QString("same") + name);
        layout->addWidget(box, 1, column++);
        connect(box, &QCheckBox::clicked, this, [&similar, member = flag](bool isWanted) {
            Likeness likeness = similar.likeness();
            likeness.*member = isWanted;
            similar.setLikeness(likeness);
        });
    }
    const auto refresh = [this, &similar, title] {
        title->setText("Like the " + toQt(counted(similar.nodeCount(), "selected node")) + ", with the same");
        setVisible(similar.nodeCount() > 0);
    };
    connect(&query, &QuerySession::textChanged, this, refresh);
    connect(&similar, &SimilarSession::written, this, refresh);
    hide();
}

} // namespace opscope
