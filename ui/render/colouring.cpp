#include "ui/render/colouring.h"

#include "ui/render/strings.h"

#include <ranges>

namespace opscope {

std::vector<std::pair<Priority, const Layer*>> Colouring::shown() const {
    const bool hidesAnswer = layers_.upper_bound(Priority::Answer) != layers_.end();
    std::vector<std::pair<Priority, const Layer*>> layers;
    for (const auto& [priority, layer] : layers_) {
        if (priority != Priority::Answer || !hidesAnswer)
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
            all = layer->marks;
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
        return {{"start", Ink::Start}, {"reached, numbered in visiting order", Ink::Relay}};
    std::vector<LegendKey> keys{{answer.kind() == QueryKind::Repeat ? "chain" : "match", Ink::Relay}};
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

} // namespace opscope
