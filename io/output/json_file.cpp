#include "io/output/json_file.hpp"

#include "io/output/text_output.hpp"

namespace burnscape {

void write_json(const std::filesystem::path& path, const Json& content) {
  std::ofstream file(path);
  file << content.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  finish_writing(file, path);
}

Json read_json(const std::filesystem::path& path) {
  std::ifstream file(path);
  Json content = Json::parse(file, nullptr, false);
  return content.is_object() ? content : Json::object();
}

}  // namespace burnscape
