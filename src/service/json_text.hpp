#pragma once

#include <nlohmann/json.hpp>

namespace burnscape {

/// Bytes that are not UTF-8 are replaced.
inline std::string json_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace burnscape
