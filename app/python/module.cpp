#include "app/python/bindings.h"

NB_MODULE(_core, module) {
    using namespace opscope::python;

    // What a daemon thread still holds at the end is no leak that a user could mend.
    nb::set_leak_warnings(false);
    watchForkAndExit();
    module.attr("version") = OPSCOPE_VERSION;
    ModelClass model(module, "Model",
                     "An ONNX model, as load() gives it. It never changes: each edit gives a new one.",
                     nb::dynamic_attr(), nb::is_weak_referenceable());
    bindFields(module);
    bindModel(module, model);
    bindAnswers(module, model);
    bindSearchableGraph(module, model);
    bindReports(module, model);
    bindRuns(module, model);
    bindEdits(model);
    bindCuts(module, model);
    bindPictures(module, model);

    // Nothing here changes, so each object is its own copy.
    for (const char* name : {"Model", "Node", "Value", "Answer", "Match", "Paths", "SearchableGraph", "Run",
                             "Diff", "Partition"}) {
        const nb::object type = module.attr(name);
        nb::cpp_function_def([](nb::object self) { return self; }, nb::scope(type), nb::name("__copy__"),
                             nb::is_method());
        nb::cpp_function_def([](nb::object self, nb::handle /*memo*/) { return self; }, nb::scope(type),
                             nb::name("__deepcopy__"), nb::is_method());
    }
    for (const char* name : {"Answer", "Match", "Paths", "Partition"})
        imported("collections.abc", "Sequence").attr("register")(module.attr(name));
}
