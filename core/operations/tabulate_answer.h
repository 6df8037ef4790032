#pragma once

#include "core/report/result_table.h"

namespace opscope {

/// Without those that a table of operators has anyway, and each once.
Result<std::vector<FieldColumn>> columnsNamed(const std::vector<std::string>& names);

/// A row for each operator, or for each who plays the role.
Result<ResultTable> tabulateAnswer(const ResultTable::AnswerPtr& answer,
                                   const std::optional<std::string>& roleName,
                                   const std::vector<FieldColumn>& columns, const Control& control = {});

} // namespace opscope
