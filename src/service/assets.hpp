#pragma once

#include <map>
#include <string_view>

namespace burnscape {

/// Returns the files that are embedded in the program, by name: the web page, the example and openapi.json.
const std::map<std::string_view, std::string_view>& assets();

}  // namespace burnscape
