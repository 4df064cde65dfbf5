#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

namespace burnscape {

using Json = nlohmann::ordered_json;

void write_json(const std::filesystem::path& path, const Json& content);

/// Returns a file's JSON object, or an empty object if the file is missing or holds none.
Json read_json(const std::filesystem::path& path);

/// Returns a record with a digest of its content added, under the key "seal".
Json sealed(Json record);
/// Returns whether a record has a seal that does not match its content.
bool is_altered(Json record);

}  // namespace burnscape
