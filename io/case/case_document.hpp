#pragma once

#include "io/case/setting.hpp"

namespace burnscape {

/// Parses a YAML text, and refuses one that is invalid or holds several documents.
YAML::Node parse_yaml(const std::string& path, const std::string& text);

/// Parses a case's YAML and applies overrides of the form "dotted.key=value". An empty value removes a key.
Setting load_case_document(const std::string& path, const std::string& text,
                           const std::vector<std::string>& overrides);

}  // namespace burnscape
