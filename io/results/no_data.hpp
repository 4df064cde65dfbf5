#pragma once

#include <limits>

#include "model/fires.hpp"

namespace burnscape {

/// In every file that we write.
template <class Value>
inline constexpr Value no_data = std::numeric_limits<Value>::max();
template <>
inline constexpr float no_data<float> = no_data_value;

}  // namespace burnscape
