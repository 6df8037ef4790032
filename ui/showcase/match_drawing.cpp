#include "ui/showcase/match_drawing.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <map>
#include <set>

namespace opscope {
namespace {

using Segment = MatchDrawing::Chip::Segment;

class ChipMaker {
public:
    ChipMaker(const Revision& revision, const Answer& answer, std::size_t number)
        : model_(*revision.model),
          outline_(revision.outline),
          matches_(answer.matches()),
          match_(matches_ != nullptr ? &matches_->list[number] : nullptr),
          namesNodes_(answer.kind() == QueryKind::Graph) {}

    void addOperators(std::span<const NodeId> nodes) {
        for (const NodeId id : nodes) {
            const Node& node = model_[id];
            chipOf_[id] = nextIndex(chips);
            chips.push_back({id, toQt(model_.mention(id)), familyOf(*node.op)});
            addSegment(Segment::Kind::Type, shown(node.type()));
            if (const QString numbers = numbersReadBy(node); !numbers.isEmpty())
                addSegment(Segment::Kind::Note, numbers);
            if (namesNodes_)
                addLabel({}, static_cast<std::size_t>(std::ranges::find(match_->nodes, id) -
                                                      match_->nodes.begin()));
            for (const ValueId output : node.outputs)
                addLabelOf(output);
        }
        std::set<std::pair<std::uint32_t, std::uint32_t>> links;
        for (const NodeId id : nodes) {
            for (const ValueId input : model_[id].inputs) {
                if (const std::uint32_t from = sourceOf(input);
                    from != noIndex && links.emplace(from, chipOf_[id]).second)
                    sketch.links.push_back({from, chipOf_[id]});
            }
        }
        for (const MatchDrawing::Chip& chip : chips) {
            double width = 0;
            for (const Segment& segment : chip.segments)
                width += segment.width;
            sketch.boxes.push_back({.size = {width, MatchDrawing::chipHeight}, .inletRoom = width / 2});
        }
    }

    std::vector<MatchDrawing::Chip> chips;
    Sketch sketch;

private:
    void addSegment(Segment::Kind kind, const QString& text, Ink ink = Ink::None) {
        constexpr double widest = 150;
        constexpr double padding = 12;
        const TextStyle style = kind == Segment::Kind::Type ? TextStyle::Title : TextStyle::Detail;
        const QString kept = fonts_.head(style, text, widest);
        chips.back().segments.push_back({kind, kept, fonts_.width(style, kept) + padding, ink});
    }

    void addLabel(const QString& sign, std::size_t place) {
        addSegment(Segment::Kind::Label, sign + shown(matches_->labels[place]), paletteInk(place));
    }

    /// The place of the first label that is bound to a value, if there is one.
    std::optional<std::size_t> labelOf(ValueId value) const {
        if (match_ == nullptr || !value)
            return std::nullopt;
        const auto found = std::ranges::find(match_->bindings, value);
        if (found == match_->bindings.end())
            return std::nullopt;
        return static_cast<std::size_t>(found - match_->bindings.begin()) % matches_->labels.size();
    }

    void addLabelOf(ValueId value) {
        if (const std::optional<std::size_t> label = labelOf(value))
            addLabel("$", *label);
    }

    /// The single floats among its constants. Integers are mostly axes and bounds.
    QString numbersReadBy(const Node& node) const {
        QStringList numbers;
        for (const ValueId input : node.inputs) {
            const Value* value = input ? &model_[input] : nullptr;
            if (value == nullptr || !value->tensor || labelOf(input) ||
                value->type.dtype().find("float") == std::string::npos)
                continue;
            if (const std::optional<std::string> text = elementsText(*value->tensor, 1))
                numbers << toQt(*text);
        }
        return numbers.join(", ");
    }

    /// The chip that a value comes from; noIndex for what is left out, which is constants and sizes without a
    /// label.
    std::uint32_t sourceOf(ValueId id) {
        if (!id)
            return noIndex;
        const Value& value = model_[id];
        if (const auto inside = chipOf_.find(value.producer); inside != chipOf_.end())
            return inside->second;
        const bool isLabelled = labelOf(id).has_value();
        if (!isLabelled &&
            (value.isConstant || (value.producer && outline_.traits.isShapeArithmetic[value.producer.index])))
            return noIndex;
        const auto [entry, isNew] = chipOf_.try_emplace(id, nextIndex(chips));
        if (isNew) {
            chips.push_back({id, shown(value.name)});
            if (isLabelled)
                addLabelOf(id);
            else
                addSegment(Segment::Kind::Note, "…");
        }
        return entry->second;
    }

    const Model& model_;
    const Outline& outline_;
    /// Both are null for a walk or a search.
    const Matches* matches_;
    const Match* match_;
    bool namesNodes_;
    Typography fonts_;
    std::map<Item, std::uint32_t> chipOf_;
};

} // namespace

Result<MatchDrawing> drawingOfMatch(const Revision& revision, const Answer& answer, std::size_t number,
                                    std::span<const NodeId> nodes, LayoutEngine& engine,
                                    const Control& control) {
    // More could not be read.
    constexpr std::size_t mostNodes = 40;
    if (nodes.size() > mostNodes)
        return failure("this match has " + counted(nodes.size(), "node") + ", too many to draw here");
    ChipMaker maker(revision, answer, number);
    maker.addOperators(nodes);
    return engine.layOut(maker.sketch, control).map([&](Geometry geometry) {
        return MatchDrawing{std::move(maker.chips), std::move(geometry)};
    });
}

} // namespace opscope
