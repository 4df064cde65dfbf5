#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

namespace burnscape {

using Json = nlohmann::ordered_json;

void write_json(const std::filesystem::path& path, const Json& content);

/// An empty object when the file is missing or holds no JSON object.
Json read_json(const std::filesystem::path& path);

/// Returns a record with a digest of its content added, under the key "seal".
Json sealed(Json record);
/// Whether a record has a seal, and is no longer what was sealed.
bool is_altered(Json record);

}  // namespace burnscape
