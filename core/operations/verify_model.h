#pragma once

#include "core/edit/correspondence.h"
#include "core/run/verification.h"
#include "core/transform/partition.h"

namespace opscope {

/// Whether what is about to be written computes what its source does. An error means that this is not known.

/// `given` are sizes for the source's inputs.
Result<Verification> verifyEdits(const Correspondence& edits, const Given& given = {},
                                 const VerifyOptions& options = {}, const Control& control = {});
Result<Verification> verifyExtraction(const Submodel& cut, const VerifyOptions& options = {},
                                      const Control& control = {});
/// `folded` leads from the model that the user has to the partition's source, if that is another.
Result<Verification> verifyPartition(const Partition& partition,
                                     const std::optional<Correspondence>& folded = {},
                                     const VerifyOptions& options = {}, const Control& control = {});

/// An error unless the outputs are shown to agree.
Result<void> requireAgreement(const Result<Verification>& verification);

/// Runs the source for the inputs and outputs of a cut.
Result<RealValues> realValuesOf(const Submodel& cut, const RunOptions& options = {},
                                const Control& control = {});

} // namespace opscope
