#pragma once

#include <string>
#include <vector>

namespace burnscape {

/// A CaseDraft collects the keys of the commented case file that `burnscape init` writes.
class CaseDraft {
 public:
  /// Sets a dotted key, of at most one section. The value is YAML, and an empty one leaves the key out.
  void set(const std::string& key, const std::string& value, const std::string& comment = "");
  /// Sets a key to a file. An empty path changes nothing.
  void set_file(const std::string& key, const std::string& path, const std::string& comment = "");
  /// Returns a path as YAML that may stand within braces.
  static std::string quoted_path(const std::string& path);
  /// Adds a key as a comment, unless the key is set already.
  void suggest(const std::string& key, const std::string& value, const std::string& comment);
  [[nodiscard]] bool has(const std::string& key) const;
  /// Adds a comment to the head of the file.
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
