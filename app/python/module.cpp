#include "app/python/bindings.h"

NB_MODULE(_core, module) {
    using namespace opscope::python;

    // What a daemon thread still holds at the end is no leak that a user could mend.
    nb::set_leak_warnings(false);
    watchForkAndExit();
    module.attr("version") = OPSCOPE_VERSION;
    ModelClass model(module, "Model",
                     "An ONNX model, as load() gives it. It never changes: each edit gives a new one.");
    bindFields(module);
    bindModel(module, model);
    bindAnswers(module, model);
    bindSearchableGraph(module, model);
    bindReports(module, model);
    bindRuns(module, model);
    bindEdits(model);
    bindCuts(module, model);
    bindPictures(module, model);
}
