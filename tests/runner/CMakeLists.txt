opscope_library(test_runner PUBLIC Qt6::Test)
