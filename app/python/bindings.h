#pragma once

#include "app/python/model_handle.h"

/// Each of these adds one file's classes to the module, and its methods to the class Model.
namespace opscope::python {

using ModelClass = nb::class_<ModelHandle>;

void bindFields(nb::module_& module);
void bindModel(nb::module_& module, ModelClass& model);
void bindAnswers(nb::module_& module, ModelClass& model);
void bindSearchableGraph(nb::module_& module, ModelClass& model);
void bindReports(nb::module_& module, ModelClass& model);
void bindRuns(nb::module_& module, ModelClass& model);
void bindEdits(ModelClass& model);
void bindCuts(nb::module_& module, ModelClass& model);
void bindPictures(nb::module_& module, ModelClass& model);

} // namespace opscope::python
