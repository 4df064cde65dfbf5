#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

namespace burnscape {

using Json = nlohmann::ordered_json;

void write_json(const std::filesystem::path& path, const Json& content);

/// An empty object when the file is missing or holds no JSON object.
Json read_json(const std::filesystem::path& path);

}  // namespace burnscape
