opscope_library(operations PUBLIC opscope::compose opscope::edit opscope::explain opscope::readout PRIVATE opscope::imports)
