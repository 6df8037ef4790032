#pragma once

#include "core/diagram/operator_family.h"
#include "core/layout/layout_engine.h"
#include "core/match/answer.h"
#include "ui/render/ink.h"
#include "ui/render/revision.h"

#include <QString>

namespace opscope {

/// One match, told as briefly as it takes to be read in a narrow panel: types, numbers and labels.
struct MatchDrawing {
    /// An operator of the match, or a value that it reads.
    struct Chip {
        /// Each is a stretch of the chip, from left to right.
        struct Segment {
            enum class Kind : std::uint8_t { Type, Note, Label };

            Kind kind = Kind::Note;
            QString text;
            double width = 0;
            Ink ink = Ink::None;
        };

        Item item;
        QString fullName;
        Family family = Family::Math;
        std::vector<Segment> segments;
    };

    static constexpr double chipHeight = 19;

    std::vector<Chip> chips;
    /// Its boxes are the chips.
    Geometry geometry;
};

/// `nodes` are those of a path, a search, or the match with that number, counting from 0. Blocks.
Result<MatchDrawing> drawingOfMatch(const Revision& revision, const Answer& answer, std::size_t number,
                                    std::span<const NodeId> nodes, LayoutEngine& engine,
                                    const Control& control);

} // namespace opscope
