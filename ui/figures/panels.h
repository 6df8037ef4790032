#pragma once

#include "core/diagram/style.h"
#include "ui/render/highlight.h"

namespace opscope {

/// The first matches or paths of an answer.
struct Picks {
    std::vector<Pick> list;
    bool areAll = true;
};

Result<Picks> picksOf(const Answer& answer, std::size_t most, const Control& control);

/// "Match 3", "Path 12"
QString titleOf(const Answer& answer, const Pick& pick);

/// One picture of a contact sheet. It stands for all matches that would be drawn the same but for names.
struct ContactPanel {
    Pick pick;
    /// How many they are, and what sets them off from those of the other panels.
    QString title;
    /// Their numbers.
    QString subtitle;
};

struct ContactPanels {
    std::vector<ContactPanel> list;
    bool areAll = true;
};

Result<ContactPanels> panelsOf(const Answer& answer, const Style& style, std::size_t most,
                               const Control& control);

} // namespace opscope
