#pragma once

#include "core/base/adjacency.h"

#include <QRectF>
#include <QString>

namespace opscope {

class Scene;
class Typography;

/// The arrowheads at each box of a scene, and which input each of them is.
class Inlets {
public:
    struct Inlet {
        std::uint32_t wire = 0;
        /// Into Diagram::edges. An arrowhead that carries several has an inlet for each.
        std::uint32_t edge = 0;
    };

    /// The name or number of an input, beside its arrowhead.
    struct Label {
        QRectF rect;
        QString text;
        std::uint32_t wire = 0;
    };

    explicit Inlets(const Scene& scene);

    /// From left to right, or from top to bottom.
    std::span<const Inlet> operator[](std::uint32_t box) const { return inlets_[box]; }

private:
    Adjacency<Inlet> inlets_;
};

QPointF tipOf(const Scene& scene, std::uint32_t wire);

/// None where the order of the inputs does not matter, or follows from the rows in the box. Of arrowheads
/// that stand too close, only the outermost have one.
std::vector<Inlets::Label> inletLabelsOf(const Scene& scene, std::uint32_t box, const Typography& fonts);

/// Around the arrowheads of a box and their labels; null without any.
QRectF inletAreaOf(const Scene& scene, std::uint32_t box, const Typography& fonts);

} // namespace opscope
