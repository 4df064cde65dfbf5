#include "io/case/case_draft.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

namespace burnscape {
namespace {

std::string as_comment(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "# " + text;
}

std::string absolute_path(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

}  // namespace

void CaseDraft::set(const std::string& key, const std::string& value, const std::string& comment) {
  const auto known = std::ranges::find(lines_, key, &Line::key);
  (known != lines_.end() ? *known : lines_.emplace_back()) = {key, value, comment};
}

void CaseDraft::set_file(const std::string& key, const std::string& path, const std::string& comment) {
  if (!path.empty()) set(key, YAML::Dump(YAML::Node(absolute_path(path))), comment);
}

std::string CaseDraft::quoted_path(const std::string& path) {
  YAML::Emitter text;
  text << YAML::DoubleQuoted << absolute_path(path);
  return text.c_str();
}

void CaseDraft::suggest(const std::string& key, const std::string& value, const std::string& comment) {
  if (!has(key)) lines_.push_back({key, value, comment, false});
}

bool CaseDraft::has(const std::string& key) const {
  return std::ranges::any_of(lines_, [&](const Line& line) { return line.key == key && line.is_set; });
}

std::string CaseDraft::text() const {
  std::string text;
  for (const std::string& remark : remarks_) text += as_comment(remark) + "\n";
  for (const std::string section :
       {"landscape.", "", "weather.", "wind.", "ignitions.", "fire.", "output."}) {
    std::string body;
    for (const Line& line : lines_) {
      if (line.value.empty() || line.key.substr(0, line.key.find('.') + 1) != section) continue;
      body += fmt::format("{}{}{}: {}{}\n", section.empty() ? "" : "  ", line.is_set ? "" : "# ",
                          line.key.substr(section.size()), line.value,
                          line.comment.empty() ? "" : "   " + as_comment(line.comment));
    }
    if (!body.empty())
      text += "\n" + (section.empty() ? "" : section.substr(0, section.size() - 1) + ":\n") + body;
  }
  return text;
}

}  // namespace burnscape
