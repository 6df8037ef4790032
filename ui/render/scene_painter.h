#pragma once

#include "ui/render/overlay.h"
#include "ui/render/theme.h"
#include "ui/render/typography.h"

class QPainter;

namespace opscope {

/// The one painter, for the screen and for every picture format. The QPainter it is given is set to scene
/// coordinates.
class ScenePainter {
public:
    /// `zoom` chooses the level of detail on a screen. Without it everything is drawn, as for a file.
    ScenePainter(QPainter& painter, const Scene& scene, const Theme& theme, const Typography& fonts,
                 std::optional<double> zoom = {});

    void paint(const Overlay& overlay, const QRectF& area);
    /// Marks items as selected or hovered over: a ring around each, and their wires.
    void paintMarks(std::span<const Item> items, const QColor& color, const Overlay& overlay,
                    const QRectF& area);

private:
    struct Text {
        TextStyle style;
        QRgb color;
        QPointF baseline;
        QString text;
    };

    static constexpr double litWireWidth = 2.4;
    static constexpr double badgeHeight = 13;

    static QRectF grown(const QRectF& rect, double by) { return rect.adjusted(-by, -by, by, by); }
    QColor faded(const QColor& color, Emphasis emphasis) const;
    QColor wireColor(const Overlay::Mark& mark) const;
    QPen pen(const QColor& color, double width) const;
    void roundRect(const QRectF& rect, double radius, const QColor& fill, const QColor& border = {});
    void addText(TextStyle style, const QColor& color, const QRectF& line, Qt::Alignment alignment,
                 const QString& text);
    void flushTexts();

    void paintFrame(std::uint32_t frame);
    void paintWires(std::span<const std::uint32_t> wires, const QColor& color, double width,
                    const QRectF& area);
    void paintStub(std::uint32_t stub, const Overlay::Mark& mark);
    void paintBlocks(const std::vector<std::uint32_t>& boxes, const Overlay& overlay);
    void paintShape(std::uint32_t box, const Overlay::Mark& mark);

    // In scene_cards.cpp.
    void paintGroupTitle(const QRectF& rect, const Card& card, bool isOpen, Emphasis emphasis,
                         const QColor& ink = {});
    void paintOperator(std::uint32_t box, const Overlay& overlay);
    void paintGroup(std::uint32_t box, Emphasis emphasis, const QColor& shade);
    void paintValue(std::uint32_t box, Emphasis emphasis);

    // In scene_marks.cpp.
    void paintHalos(const Overlay& overlay, std::span<const std::uint32_t> boxes,
                    std::span<const std::uint32_t> wires, const QRectF& area);
    void paintBadges(std::uint32_t box, const Overlay& overlay);
    void paintSelectionRing(const Item& item, bool hasWires, const QColor& color, const Overlay& overlay);
    void paintPins(const QRectF& rect, unsigned pins);

    QPainter& painter_;
    const Scene& scene_;
    const Theme& theme_;
    const Typography& fonts_;
    std::optional<double> zoom_;
    bool showsCards_;
    bool showsDetails_;
    /// Drawn last and grouped by font and colour: each change of those is slow, and a further element in an
    /// SVG.
    std::vector<Text> texts_;
};

} // namespace opscope
