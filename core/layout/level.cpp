#include "core/layout/level.h"

#include "core/layout/ranking.h"
#include "core/layout/stubbing.h"

#include <array>
#include <map>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

/// The most stubs that lead into one item. The last stands for all the rest.
constexpr std::uint32_t mostTargetStubs = 4;

/// How a link reaches a level at one of its ends.
enum class End : std::uint8_t { Inside, Port, Stub };

/// The part of a link that one level has to draw or hand down.
struct Stretch {
    std::uint32_t link = 0;
    End from = End::Inside;
    End to = End::Inside;
};

/// Works from the top down, since a link that the top stubs needs no way through the frames below.
class LevelBuilder {
public:
    explicit LevelBuilder(const Sketch& sketch)
        : sketch_(sketch),
          levels_(sketch.frames.size() + 1),
          stretches_(levels_.size()),
          spineSources_(levels_.size()),
          itemOfBox_(sketch.boxes.size()),
          itemOfFrame_(sketch.frames.size(), noIndex) {}

    std::vector<Level> build() {
        for (std::uint32_t box = 0; box < sketch_.boxes.size(); ++box)
            addBox(box);
        for (std::uint32_t link = 0; link < sketch_.links.size(); ++link)
            stretches_.front().push_back({link});
        for (current_ = 0; current_ < levels_.size(); ++current_)
            buildLevel();
        return std::move(levels_);
    }

private:
    /// The top level is 0, which is what noIndex, for no frame, wraps around to.
    static std::uint32_t levelOf(std::uint32_t frame) { return frame + 1; }
    Level& level() { return levels_[current_]; }

    void addBox(std::uint32_t box) {
        const Sketch::Box& sketched = sketch_.boxes[box];
        std::vector<Level::Item>& items = levels_[levelOf(sketched.frame)].items;
        itemOfBox_[box] = nextIndex(items);
        items.push_back({Kind::Box, box, sketched.weight});
        for (std::uint32_t frame = sketched.frame; frame != noIndex; frame = sketch_.frames[frame].parent) {
            std::vector<Level::Item>& around = levels_[levelOf(sketch_.frames[frame].parent)].items;
            if (itemOfFrame_[frame] == noIndex) {
                itemOfFrame_[frame] = nextIndex(around);
                around.push_back({Kind::Frame, frame});
            }
            around[itemOfFrame_[frame]].weight += sketched.weight;
        }
    }

    /// The item of this level that is the box or holds it.
    std::uint32_t itemWith(std::uint32_t box) const {
        std::uint32_t item = itemOfBox_[box];
        for (std::uint32_t frame = sketch_.boxes[box].frame; levelOf(frame) != current_;
             frame = sketch_.frames[frame].parent)
            item = itemOfFrame_[frame];
        return item;
    }

    std::uint32_t extraItem(Kind kind, std::uint32_t source, std::uint32_t neighbour = noIndex) {
        const auto [found, isNew] = extraItems_.try_emplace(
            {static_cast<std::uint32_t>(kind), source, neighbour}, nextIndex(level().items));
        if (isNew) {
            // The spine of a frame has to meet the spine around it.
            constexpr double decisive = 1e9;
            const auto [entering, leaving] = spineSources_[current_];
            const bool meetsSpine =
                (kind == Kind::Entry && source == entering) || (kind == Kind::Exit && source == leaving);
            level().items.push_back({kind, source, meetsSpine ? decisive : 0});
        }
        return found->second;
    }

    std::uint32_t originOf(const Stretch& stretch) {
        const std::uint32_t source = sketch_.links[stretch.link].from;
        return stretch.from == End::Port ? extraItem(Kind::Entry, source) : itemWith(source);
    }

    std::uint32_t targetOf(const Stretch& stretch) {
        const Sketch::Link& link = sketch_.links[stretch.link];
        return stretch.to == End::Port ? extraItem(Kind::Exit, link.from) : itemWith(link.to);
    }

    std::uint32_t targetStub(std::uint32_t source, std::uint32_t target) {
        auto& [count, last] = targetStubs_[target];
        if (count < mostTargetStubs) {
            const std::uint32_t fresh = nextIndex(level().items);
            const std::uint32_t stub = extraItem(Kind::TargetStub, source, target);
            if (stub == fresh) {
                ++count;
                last = stub;
            }
            return stub;
        }
        if (const auto own = extraItems_.find({static_cast<std::uint32_t>(Kind::TargetStub), source, target});
            own != extraItems_.end())
            return own->second;
        level().items[last].hasManySources = true;
        return last;
    }

    /// Each link gets an arrow of its own into a box; elsewhere those from one box share an arc, as do all
    /// from a stub with many sources.
    std::uint32_t arcFor(std::uint32_t link, std::uint32_t from, std::uint32_t to) {
        const bool isFromStub = level().items[from].kind == Kind::TargetStub;
        const std::uint32_t source = isFromStub ? level().items[from].subject : sketch_.links[link].from;
        std::uint32_t arc = nextIndex(level().arcs);
        if (isFromStub || level().items[to].kind != Kind::Box) {
            const std::uint32_t shared = sharedArcs_.try_emplace({from, to, source}, arc).first->second;
            if (level().items[from].hasManySources || level().items[to].kind != Kind::Box)
                arc = shared;
        }
        if (arc == level().arcs.size())
            level().arcs.push_back({from, to, source});
        level().arcs[arc].isAside = level().arcs[arc].isAside && sketch_.links[link].isAside;
        return arc;
    }

    bool handDown(std::uint32_t item, const Stretch& stretch) {
        const Level::Item& holder = level().items[item];
        if (holder.kind == Kind::Frame)
            stretches_[levelOf(holder.subject)].push_back(stretch);
        return holder.kind == Kind::Frame;
    }

    void addStubs(const Stretch& stretch) {
        const std::uint32_t link = stretch.link;
        const std::uint32_t source = sketch_.links[link].from;
        if (stretch.from != End::Stub) {
            const std::uint32_t origin = originOf(stretch);
            if (!handDown(origin, {link, End::Inside, End::Stub}))
                level().linkArcs.emplace_back(link,
                                              arcFor(link, origin, extraItem(Kind::SourceStub, source)));
        }
        if (stretch.to != End::Stub) {
            const std::uint32_t target = targetOf(stretch);
            if (!handDown(target, {link, End::Stub, End::Inside}))
                level().linkArcs.emplace_back(link, arcFor(link, targetStub(source, target), target));
        }
    }

    void buildLevel() {
        level().isFramed = current_ > 0;
        extraItems_.clear();
        sharedArcs_.clear();
        targetStubs_.clear();
        std::vector<std::pair<Stretch, std::uint32_t>> routed;
        for (const Stretch& stretch : std::exchange(stretches_[current_], {})) {
            if (stretch.from == End::Stub || stretch.to == End::Stub) {
                addStubs(stretch);
                continue;
            }
            const std::uint32_t origin = originOf(stretch);
            const std::uint32_t target = targetOf(stretch);
            if (origin != target || !handDown(origin, stretch))
                routed.emplace_back(stretch, arcFor(stretch.link, origin, target));
        }
        assignRanks(level());
        stubOrGatherArcs(level());

        const std::size_t itemsRanked = level().items.size();
        for (const auto& [stretch, index] : routed) {
            const Level::Arc arc = level().arcs[index];
            if (arc.stubbed) {
                addStubs(stretch);
                continue;
            }
            level().linkArcs.emplace_back(stretch.link, index);
            handDown(arc.from, {stretch.link, End::Inside, End::Port});
            handDown(arc.to, {stretch.link, End::Port, End::Inside});
        }
        if (level().items.size() > itemsRanked)
            assignRanks(level());
        if (!level().isFramed)
            wrapIntoRows(level());
        markSpine(level());
        handDownSpine();
    }

    void handDownSpine() {
        for (const Level::Arc& arc : level().arcs) {
            if (arc.onSpine && level().items[arc.to].kind == Kind::Frame)
                spineSources_[levelOf(level().items[arc.to].subject)].entering = arc.source;
            if (arc.onSpine && level().items[arc.from].kind == Kind::Frame)
                spineSources_[levelOf(level().items[arc.from].subject)].leaving = arc.source;
        }
    }

    struct SpineSources {
        std::uint32_t entering = noIndex;
        std::uint32_t leaving = noIndex;
    };

    struct TargetStubs {
        std::uint32_t count = 0;
        std::uint32_t last = noIndex;
    };

    const Sketch& sketch_;
    std::vector<Level> levels_;
    std::vector<std::vector<Stretch>> stretches_;
    std::vector<SpineSources> spineSources_;
    std::vector<std::uint32_t> itemOfBox_;
    std::vector<std::uint32_t> itemOfFrame_;
    std::uint32_t current_ = 0;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> extraItems_;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> sharedArcs_;
    /// By the item that they lead into.
    std::map<std::uint32_t, TargetStubs> targetStubs_;
};

} // namespace

std::vector<Level> levelsOf(const Sketch& sketch) {
    return LevelBuilder(sketch).build();
}

} // namespace opscope
