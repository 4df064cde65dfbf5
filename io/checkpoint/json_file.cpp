#include "io/checkpoint/json_file.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {

void write_json(const std::filesystem::path& path, const Json& content) {
  write_text(path, content.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

Json read_json(const std::filesystem::path& path) {
  std::ifstream file(path);
  Json content = Json::parse(file, nullptr, false);
  return content.is_object() ? content : Json::object();
}

Json sealed(Json record) {
  record.erase("seal");
  const std::uint64_t digest = Digest().add_text(record.dump()).value();
  record["seal"] = fmt::format("{:016x}", digest);
  return record;
}

bool is_altered(Json record) { return record.contains("seal") && sealed(record)["seal"] != record["seal"]; }

}  // namespace burnscape
