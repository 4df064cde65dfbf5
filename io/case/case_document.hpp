#pragma once

#include "io/case/setting.hpp"

namespace burnscape {

/// Refuses a text that is not one document.
YAML::Node parse_yaml(const std::string& path, const std::string& text);

/// Parses a case's YAML and applies overrides of the form "dotted.key=value". An empty value removes a key.
Setting load_case_document(const std::string& path, const std::string& text,
                           const std::vector<std::string>& overrides);

}  // namespace burnscape
