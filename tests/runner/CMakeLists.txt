opscope_library(test_runner HEADERS widgets PUBLIC Qt6::Test)
