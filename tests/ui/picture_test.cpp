#include "tests/runner/runner.h"
#include "tests/support/files.h"
#include "tests/support/model_writer.h"
#include "tests/support/queries.h"
#include "tests/ui/scenes.h"
#include "ui/figures/picture_formats.h"
#include "ui/render/typography.h"

#include <QApplication>
#include <QPainter>
#include <QSvgRenderer>
#include <QXmlStreamReader>

namespace picture_test {

using namespace opscope;
using namespace opscope::testing;

namespace {

Picture pictureOf(const ModelPtr& model) {
    return {layOutScene(std::make_shared<const Revision>(model))};
}

/// Empty if the SVG is not well-formed.
QStringList textsOf(const Picture& picture) {
    QXmlStreamReader xml(encode({{picture}}, PictureFormat::Svg).value());
    QStringList texts;
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == QString("text"))
            texts << xml.readElementText();
    }
    return xml.hasError() ? QStringList() : texts;
}

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void namesStayTextInSvgAndDot() {
        const Picture picture = pictureOf(mustLoad(modelPath("awkward/odd_names_and_bytes")));
        // A name comes in pieces where its letters are from several fonts.
        const QString texts = textsOf(picture).join("");
        for (const char* name : {"激活层/一", "a<b>&\"c\"@scale", "bad_\\xfe\\xff"})
            QVERIFY2(texts.contains(name), name);
        QVERIFY(encode({{picture}}, PictureFormat::Dot)
                    .value()
                    .contains("label=\"Neg\\na<b>&amp;\\\"c\\\"@scale\""));

        ModelWriter writer;
        writer.input("x").node("Relu", {"x"}, {"y"}, "bell\a]]>");
        QVERIFY(textsOf(pictureOf(writer.load())).contains("bell\\x07]]>"));
    }

    void aNameIsElidedAndATypeNever() {
        const std::string type(120, 'T');
        ModelWriter writer;
        writer.input("x").node(type, {"x"}, {"y"},
                               "/a/very/long/way/down/through/the/modules/of/a/model/leaf");
        const Picture picture = pictureOf(writer.load());
        const QStringList texts = textsOf(picture);
        QVERIFY(texts.contains(QString::fromStdString(type)));
        QCOMPARE(texts.filter(QRegularExpression("^…/.*model/leaf$")).size(), 1);
        QVERIFY(picture.scene->cardRect(0).width() >
                Typography().width(TextStyle::Title, QString::fromStdString(type)));
    }

    void showsWeightsShapesAndRoles() {
        const ModelPtr model = mustLoad(modelPath("resnet50"));
        Picture picture = pictureOf(model);
        QVERIFY(textsOf(picture).contains("64×3×7×7") && textsOf(picture).contains("1×64×112×112"));
        QCOMPARE(textsOf(picture).count("start"), 0);
        picture.overlay =
            overlayOf(*picture.scene, mustWalk(*model, "from Conv through BatchNormalization to Add"));
        QCOMPARE(textsOf(picture).count("start"), 20);
        QCOMPARE(textsOf(picture).count("relay"), 20);
        QCOMPARE(textsOf(picture).count("end"), 16);
    }

    void anAreaLeavesTheRestOut() {
        Picture picture = pictureOf(mustLoad(modelPath("resnet50")));
        picture.area = picture.scene->cardRect(picture.scene->boxOf(NodeId(174)));
        QVERIFY(textsOf(picture).contains("Gemm") && !textsOf(picture).contains("Conv"));
        QCOMPARE(toImage({{picture}}, 3).value().size(), 3 * picture.extent().size().toSize());
    }

    void svgAndPngShowTheSame() {
        const ModelPtr model = mustLoad(modelPath("awkward/if_outer_scope"));
        Picture picture = pictureOf(model);
        picture.overlay = overlayOf(*picture.scene, mustWalk(*model, "from Sigmoid to If"));
        const QImage png = toImage({{picture}}, 1).value();
        QImage svg(png.size(), png.format());
        svg.fill(Qt::black);
        QPainter painter(&svg);
        QSvgRenderer(encode({{picture}}, PictureFormat::Svg).value()).render(&painter);
        painter.end();
        int differing = 0;
        for (int y = 0; y < png.height(); ++y) {
            for (int x = 0; x < png.width(); ++x)
                differing += std::abs(qGray(png.pixel(x, y)) - qGray(svg.pixel(x, y))) > 60 ? 1 : 0;
        }
        // The edges of letters may differ.
        QVERIFY2(differing < png.width() * png.height() / 50, qPrintable(QString::number(differing)));
    }
};

OPSCOPE_TEST(PictureTest, QApplication)

} // namespace picture_test

#include "picture_test.moc"
