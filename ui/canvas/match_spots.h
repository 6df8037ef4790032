#pragma once

#include "core/match/answer.h"
#include "ui/render/scene.h"

#include <array>

namespace opscope {

/// Where in a scene each match of an answer is; for a walk or a search, each node. A match in a closed group
/// is at that group's box, and one in a function at its calls. Those that have no box are left out.
class MatchSpots {
public:
    enum class Way : std::uint8_t { Up, Down, Left, Right };
    static constexpr std::array allWays{Way::Up, Way::Down, Way::Left, Way::Right};

    /// What the user sees of the scene, in its coordinates.
    struct Sight {
        QRectF area;
        /// What hides parts of it. They stand at its lower edge.
        std::vector<QRectF> covers;
    };

    struct Beyond {
        std::size_t count = 0;
        /// Of the spots, if there are any.
        std::size_t nearest = 0;
    };

    struct Count {
        std::size_t inView = 0;
        std::array<Beyond, allWays.size()> beyond;

        const Beyond& operator[](Way way) const { return beyond[static_cast<std::size_t>(way)]; }
    };

    MatchSpots(ScenePtr scene, std::shared_ptr<const Answer> answer);

    const ScenePtr& scene() const { return scene_; }
    const std::shared_ptr<const Answer>& answer() const { return answer_; }
    bool isEmpty() const { return bounds_.empty(); }

    /// A match is in view if any of its boxes is.
    Count count(const Sight& sight) const;
    /// All of a spot if that fits into `area`, else its box that is nearest to it. Spots are in the answer's
    /// order.
    QRectF partToShow(std::size_t spot, const QRectF& area) const;

private:
    QRectF nearestBox(std::size_t spot, const QRectF& area) const;

    ScenePtr scene_;
    std::shared_ptr<const Answer> answer_;
    /// By spot.
    Adjacency<std::uint32_t> boxes_;
    std::vector<QRectF> bounds_;
};

} // namespace opscope
