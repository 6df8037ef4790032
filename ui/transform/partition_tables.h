#pragma once

#include "ui/render/theme.h"
#include "ui/transform/partition_session.h"
#include "ui/transform/rows_model.h"

/// A partition as the window shows it.
namespace opscope {

/// Without a plan the counts are left out.
std::vector<RowsModel::Row> ruleRows(const PartFile& rules, const PartitionSession::Plan* plan);
std::vector<RowsModel::Row> partRows(const PartitionSession::Plan& plan, const Theme& theme);
std::vector<RowsModel::Row> crossingRows(const PartitionSession::Plan& plan, const Theme& theme);

/// "3 parts · 4 tensors cross · 1.2 MB"
QString summaryOf(const Partition& partition);

/// Each part in its own colour or its backend's, with a badge on the nodes where it begins.
Layer layerOf(const PartitionSession::Plan& plan);

} // namespace opscope
