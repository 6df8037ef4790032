// The scene painter's way through a picture whose parts are to be picked one by one, as in an SVG editor.

#include "ui/render/scene_painter.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace opscope {

void ScenePainter::paintLink(std::span<const std::uint32_t> wires, std::span<const std::uint32_t> stubs,
                             const Overlay& overlay, const QRectF& area) {
    for (const std::uint32_t& wire : wires) {
        const Overlay::Mark mark = overlay.wire(wire);
        paintWires({&wire, 1}, wireColor(mark), mark.emphasis == Emphasis::Lit ? litWireWidth : wireWidth,
                   area);
    }
    for (const std::uint32_t stub : stubs) {
        const std::uint32_t wire = scene_.geometry().stubs[stub].wire;
        paintStub(stub, wire == noIndex ? Overlay::Mark() : overlay.wire(wire));
    }
}

void ScenePainter::paintElements(
    const Overlay& overlay, const QRectF& area,
    const std::function<void(SceneElement, const std::function<void()>&)>& enclose) {
    using Kind = SceneElement::Kind;
    const auto element = [&](Kind kind, std::uint32_t index, const std::function<void()>& paint) {
        enclose({kind, index}, [&] {
            paint();
            flushTexts();
        });
    };
    for (const std::uint32_t frame : scene_.framesIn(area))
        element(Kind::Frame, frame, [&] { paintFrame(frame); });

    const QRectF reach = grown(area, card::padding);
    const std::vector<std::uint32_t> wires = scene_.wiresIn(reach);
    const std::vector<std::uint32_t> boxes = boxesNear(area);
    if (std::ranges::any_of(boxes, [&](std::uint32_t box) { return overlay.box(box).isGrouped; }))
        element(Kind::Halos, 0, [&] { paintHalos(overlay, boxes, wires, reach); });

    // Links share wires. Each wire goes with the last of its links, and the lit ones come last.
    std::vector<std::uint32_t> links(scene_.diagram().links.size());
    std::iota(links.begin(), links.end(), 0);
    std::ranges::stable_sort(links, {}, [&](std::uint32_t link) {
        const Emphasis emphasis = overlay.link(link).emphasis;
        return emphasis == Emphasis::Plain ? 1 : 2 * static_cast<int>(emphasis);
    });
    std::vector<std::uint32_t> owners(scene_.geometry().wires.size(), noIndex);
    for (const std::uint32_t link : std::views::reverse(links)) {
        scene_.forEachWire(link, [&](std::uint32_t wire) {
            return owners[wire] == noIndex && (owners[wire] = link) != noIndex;
        });
    }
    std::vector<std::vector<std::uint32_t>> wiresOf(links.size());
    std::vector<std::vector<std::uint32_t>> stubsOf(links.size());
    for (const std::uint32_t stub : scene_.stubsIn(area))
        stubsOf[scene_.geometry().stubs[stub].link].push_back(stub);
    for (const std::uint32_t wire : wires) {
        if (owners[wire] != noIndex)
            wiresOf[owners[wire]].push_back(wire);
    }
    for (const std::uint32_t link : links) {
        if (!wiresOf[link].empty() || !stubsOf[link].empty())
            element(Kind::Link, link, [&] { paintLink(wiresOf[link], stubsOf[link], overlay, reach); });
    }

    for (const std::uint32_t box : boxes) {
        element(Kind::Box, box, [&] {
            paintShape(box, overlay.outlet(box));
            paintBox(box, overlay);
            paintInletLabels(box, overlay);
            paintBadges(box, overlay);
        });
    }
    for (std::uint32_t note = 0; note < scene_.notes().size(); ++note)
        element(Kind::Note, note, [&] { paintNote(scene_.notes()[note]); });
}

} // namespace opscope
