#pragma once

#include <map>
#include <string_view>

namespace burnscape {

/// The files that are built into the program: the page, the example, and the description of the API. By name.
const std::map<std::string_view, std::string_view>& assets();

}  // namespace burnscape
