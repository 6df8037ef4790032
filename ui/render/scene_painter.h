#pragma once

#include "ui/render/overlay.h"
#include "ui/render/raster.h"
#include "ui/render/scene_marks.h"
#include "ui/render/theme.h"
#include "ui/render/typography.h"

class QPainter;

namespace opscope {

/// What a reader of a picture would take for one thing.
struct SceneElement {
    enum class Kind : std::uint8_t { Frame, Halos, Link, Box, Note };

    Kind kind = Kind::Box;
    std::uint32_t index = 0;
};

/// The one painter, for the screen and for every picture format. The QPainter it is given is set to scene
/// coordinates.
class ScenePainter {
public:
    /// Below this zoom only the types of operators are written, and groups are left to the canvas to name.
    static constexpr double detailZoom = 0.56;
    /// From afar, a closed group of so many pixels or more is a plate that its name can be written on.
    static constexpr double lowestPlate = 11;

    /// `zoom` chooses the level of detail on a screen. Without it it draws for print: everything but the
    /// signs that open and close groups.
    ScenePainter(QPainter& painter, const Scene& scene, const Theme& theme, const Typography& fonts,
                 std::optional<double> zoom = {});

    void paint(const Overlay& overlay, const QRectF& area);
    /// As paint(), but one element after the other. `enclose` has to call the function that paints it.
    void paintElements(const Overlay& overlay, const QRectF& area,
                       const std::function<void(SceneElement, const std::function<void()>&)>& enclose);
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

    static constexpr double wireWidth = 1.15;
    static constexpr double litWireWidth = 2.4;

    static QRectF grown(const QRectF& rect, double by) { return rect.adjusted(-by, -by, by, by); }
    /// Those whose badges or rings may reach into it too.
    std::vector<std::uint32_t> boxesNear(const QRectF& area) const;
    QColor faded(const QColor& color, Emphasis emphasis) const;
    QColor wireColor(const Overlay::Mark& mark) const;
    QPen pen(const QColor& color, double width) const;
    /// Null where the QPainter has to do the work.
    Raster* raster() { return raster_ && raster_->isInStepWith(painter_) ? &*raster_ : nullptr; }
    /// How wide a line is on the raster.
    double pixelsOf(double width) const;
    void roundRect(const QRectF& rect, double radius, const QColor& fill, const QColor& border = {});
    void addText(TextStyle style, const QColor& color, const QRectF& line, Qt::Alignment alignment,
                 const QString& text);
    void flushTexts();

    void paintFrame(std::uint32_t frame);
    void paintWires(std::span<const std::uint32_t> wires, const QColor& color, double width,
                    const QRectF& area);
    void paintArrowheads(std::span<const std::uint32_t> wires, const QColor& color, double width,
                         const QRectF& area);
    void paintInletLabels(std::uint32_t box, const Overlay& overlay);
    void paintBox(std::uint32_t box, const Overlay& overlay);
    void paintStub(std::uint32_t stub, const Overlay::Mark& mark);
    void paintBlocks(const std::vector<std::uint32_t>& boxes, const Overlay& overlay);
    void paintShape(std::uint32_t box, const Overlay::Mark& mark);

    // In scene_elements.cpp.
    void paintLink(std::span<const std::uint32_t> wires, std::span<const std::uint32_t> stubs,
                   const Overlay& overlay, const QRectF& area);

    // In scene_cards.cpp.
    /// The room left of a group's title.
    double titleIndent() const { return zoom_ ? card::toggleWidth : card::padding; }
    void paintNote(const Note& note);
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
    std::optional<Raster> raster_;
    bool showsCards_;
    bool showsDetails_;
    /// Drawn last and grouped by font and colour: each change of those is slow, and a further element in an
    /// SVG.
    std::vector<Text> texts_;
};

} // namespace opscope
