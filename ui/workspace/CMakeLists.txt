opscope_library(workspace PUBLIC Qt6::Core PRIVATE opscope::platform)
