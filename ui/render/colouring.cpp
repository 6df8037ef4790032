#include "ui/render/colouring.h"

#include "ui/render/strings.h"

#include <ranges>

namespace opscope {

std::vector<std::pair<Priority, const Layer*>> Colouring::shown() const {
    std::vector<std::pair<Priority, const Layer*>> layers;
    for (const auto& [priority, layer] : layers_) {
        if (priority != Priority::Answer || !hidesAnswer())
            layers.emplace_back(priority, &layer);
    }
    return layers;
}

std::shared_ptr<const Highlight> Colouring::marks(const Model& model) const {
    std::shared_ptr<const Highlight> all;
    for (const auto& [priority, layer] : shown()) {
        if (layer->marks && all) {
            auto both = std::make_shared<Highlight>(*all);
            both->layOver(*layer->marks, layer->dimsTheRest);
            all = std::move(both);
        } else if (layer->marks) {
            all = layer->marks->isAbout(model)
                      ? layer->marks
                      : std::make_shared<const Highlight>(layer->marks->about(model));
        }
    }
    return all ? all : std::make_shared<const Highlight>(model);
}

Shader Colouring::fill() const {
    for (const auto& [priority, layer] : std::views::reverse(layers_)) {
        if (layer.fill)
            return layer.fill;
    }
    return {};
}

std::vector<LegendKey> keysOf(const Answer& answer) {
    if (answer.count() == 0)
        return {};
    if (answer.walk() != nullptr)
        return {{"start", Ink::Start}, {"relay", Ink::Relay}, {"end", Ink::End}};
    if (answer.cone() != nullptr)
        return {{"start", Ink::Start},
                {"reached, numbered in visiting order", Ink::Relay},
                {answer.cone()->goesDown ? "model output" : "model input", Ink::End}};
    std::vector<LegendKey> keys{{answer.kind() == QueryKind::Repeat ? "chain" : "match", Ink::Relay}};
    if (answer.kind() == QueryKind::Repeat)
        keys.insert(keys.end(), {{"odd cells", Ink::Start}, {"even cells", Ink::End}});
    const std::vector<std::string>& labels = answer.matches()->labels;
    for (std::size_t place = 0; place < labels.size(); ++place)
        keys.push_back(
            {(answer.kind() == QueryKind::Graph ? "" : "$") + shown(labels[place]), paletteInk(place)});
    return keys;
}

Layer layerOf(const Answer& answer, const std::optional<Pick>& pick) {
    auto marks = std::make_shared<Highlight>(answer.model());
    marks->add(answer, pick ? Emphasis::Aside : Emphasis::Lit);
    if (pick)
        marks->addPick(answer, pick->number, pick->nodes);
    return {"Answer", keysOf(answer), std::move(marks)};
}

Layer layerOf(const Model& model, const NearMiss& miss) {
    auto marks = std::make_shared<Highlight>(model);
    marks->add(miss);
    return {"Near miss", {{"fits", Ink::Relay}, {"blocks it", Ink::Fault}}, std::move(marks), true};
}

Layer layerOf(const Model& model, const SizeOrigin& origin) {
    auto marks = std::make_shared<Highlight>(model, Highlight::Tallied::LitNodes);
    const Ink sourceInk = origin.isKnown ? Ink::Start : Ink::Fault;
    marks->light(origin.nodes, Ink::Relay);
    marks->lightValue({origin.value, Ink::Relay, true});
    for (const SizeOrigin::Step& step : origin.steps) {
        constexpr qsizetype longestBadge = 18;
        const QString text = origin.isKnown ? shown(step.size) : "lost here";
        const QString badge = text.size() > longestBadge ? text.left(longestBadge - 1) + "…" : text;
        if (step.node) {
            marks->ring(step.node, step.isSource ? sourceInk : Ink::End);
            marks->badge(step.node, badge, step.isSource ? sourceInk : Ink::End);
        } else if (model[step.value].isGraphInput) {
            marks->lightValue({step.value, sourceInk});
        } else {
            // A constant is drawn as a row of the node that reads it.
            for (const Use& use : model.uses[step.value.index]) {
                if (std::ranges::count(origin.nodes, use.node) > 0 &&
                    marks->mark(use.node).ink == Ink::Relay) {
                    marks->ring(use.node, sourceInk);
                    marks->badge(use.node, badge, sourceInk);
                }
            }
        }
    }
    std::vector<LegendKey> keys{{origin.isKnown ? "makes it" : "loses it", sourceInk},
                                {"hands it on", Ink::Relay}};
    if (!std::ranges::all_of(origin.steps, &SizeOrigin::Step::isSource))
        keys.push_back({"computes with it", Ink::End});
    return {"Origin of a size", std::move(keys), std::move(marks), true};
}

} // namespace opscope
