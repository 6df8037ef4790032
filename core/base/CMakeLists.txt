opscope_library(base PUBLIC tl::expected fmt::fmt Threads::Threads PRIVATE opscope::boost)
