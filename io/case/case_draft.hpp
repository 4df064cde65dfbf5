#pragma once

#include <string>
#include <vector>

namespace burnscape {

/// A case that is being put together for a newcomer to edit.
class CaseDraft {
 public:
  /// The key is dotted, with one section at most. The value is YAML; if it is empty, the key is left out.
  void set(const std::string& key, const std::string& value, const std::string& comment = "");
  void set_file(const std::string& key, const std::string& path, const std::string& comment = "");
  /// Commented out, unless the key is set.
  void suggest(const std::string& key, const std::string& value, const std::string& comment);
  [[nodiscard]] bool has(const std::string& key) const;
  /// For the head of the file.
  void remark(const std::string& line) { remarks_.push_back(line); }

  [[nodiscard]] std::string text() const;

 private:
  struct Line {
    std::string key;
    std::string value;
    std::string comment;
    bool is_set = true;
  };

  std::vector<std::string> remarks_;
  std::vector<Line> lines_;
};

}  // namespace burnscape
