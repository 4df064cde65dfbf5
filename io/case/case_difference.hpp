#pragma once

#include <functional>

#include "model/case.hpp"

namespace burnscape {

/// Returns the keys, such as "weather.wind_speed", in which two cases differ. Two files are the same if their
/// bytes are. Keys for which `is_wanted` is false are not looked at.
std::vector<std::string> differing_keys(Case one, Case other,
                                        const std::function<bool(const std::string&)>& is_wanted);

}  // namespace burnscape
