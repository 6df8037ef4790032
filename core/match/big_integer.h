#pragma once

#include "core/match/big_count.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace opscope {

using BigInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct BigCount::Integer {
    BigInteger value;
};

} // namespace opscope
