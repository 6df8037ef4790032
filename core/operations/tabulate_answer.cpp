#include "core/operations/tabulate_answer.h"

#include "core/base/text.h"

namespace opscope {

Result<std::vector<FieldColumn>> columnsNamed(const std::vector<std::string>& names) {
    std::vector<FieldColumn> columns;
    for (const std::string& name : names) {
        const Result<FieldColumn> column = columnNamed(trimmed(name));
        if (!column)
            return errorOf(column);
        if (!ResultTable::operatorsAlwaysShow(*column) && std::ranges::count(columns, *column) == 0)
            columns.push_back(*column);
    }
    return columns;
}

Result<ResultTable> tabulateAnswer(const ResultTable::AnswerPtr& answer,
                                   const std::optional<std::string>& roleName,
                                   const std::vector<FieldColumn>& columns, const Control& control) {
    ResultTable::Options chosen{.columns = columns};
    if (roleName) {
        const Result<MatchRole> role = roleNamed(*answer, *roleName);
        if (!role)
            return errorOf(role);
        chosen.role = *role;
    }
    return prepareColumns(columns, *answer->analyses(), control).map([&] {
        return ResultTable::ofOperators(answer, chosen);
    });
}

} // namespace opscope
