opscope_library(base PUBLIC tl::expected fmt::fmt Threads::Threads PRIVATE $<BUILD_INTERFACE:opscope::boost>)
