#pragma once

#include "core/blocks/repeats.h"
#include "core/match/answer.h"
#include "core/measure/totals.h"

/// What `costs` and `blocks` tell of a model.
namespace opscope {

/// "type", "scope" or "node".
Result<RowsBy> rowsByNamed(std::string_view word);

/// Of the nodes of `among`, or if that is null of the whole model. With times, if they have been measured.
Result<Breakdown> addUpCosts(const Analyses& analyses, const Answer* among, RowsBy by,
                             const Control& control = {});

struct TitledRepeats {
    std::vector<Repeat> repeats;
    std::vector<std::string> titles;
};

TitledRepeats findTitledRepeats(const Model& model, const Control& control = {});

} // namespace opscope
