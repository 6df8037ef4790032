opscope_library(measure PUBLIC opscope::elements opscope::io opscope::infer PRIVATE opscope::platform)
