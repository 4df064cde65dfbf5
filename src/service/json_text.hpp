#pragma once

#include <nlohmann/json.hpp>

namespace burnscape {

/// Returns JSON as compact text, in which bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace burnscape
