#pragma once

#include "core/operations/plan_extraction.h"
#include "ui/render/theme.h"
#include "ui/transform/rows_model.h"

namespace opscope {

/// The inputs and outputs of a cut, with what the user has changed about them.
class PortTable : public RowsModel {
    Q_OBJECT

public:
    explicit PortTable(QObject* parent);

    QTreeView* makePortView();

    /// Adds the user's changes.
    ExtractionPlanOptions applyTo(ExtractionPlanOptions options) const;
    bool hasChanges() const;
    /// For other nodes, which have other ports. The types of open ports stay, since they are facts.
    void forgetChanges();
    void forgetAll();

    /// `unlisted` are outputs that the user is not offered.
    void showPlan(const ExtractionPlan& plan, const std::set<std::string>& unlisted, const Theme& theme);

signals:
    void changed();
    void refused(const QString& why);

private:
    struct Listed {
        std::string ownName;
        bool isOpen = false;
    };

    void take(int row, int column, const QString& text);
    Result<void> retype(const Listed& port, const QString& text);

    std::vector<Listed> listed_;
    /// By own name, as the nodes have them.
    std::map<std::string, ValueType> ownTypes_;
    ExtractOptions changes_;
    StatedTypes typesIfOpen_;
};

} // namespace opscope
