opscope_library(widgets HEADERS widgets PUBLIC Qt6::Widgets tl::expected fmt::fmt)
