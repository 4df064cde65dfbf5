#pragma once

#include <yaml-cpp/yaml.h>

#include <map>
#include <memory>
#include <optional>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Where a tree of settings came from.
struct SettingSource {
  std::string path;
  std::vector<std::string> overridden;  ///< The dotted keys given by --set.
};

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

class Section;

/// One value in a case file. Each accessor returns a valid value, or refuses with the place and the fix.
class Setting {
 public:
  Setting(std::shared_ptr<const SettingSource> source, const YAML::Node& node, std::string key, int line);

  /// "case.yaml:14: weather.wind_speed"
  [[nodiscard]] std::string where() const;
  [[noreturn]] void reject(const std::string& fix) const;

  [[nodiscard]] bool is_section() const { return node_.IsMap(); }
  /// Refuses a key that is not among `keys`.
  [[nodiscard]] Section section(const std::vector<std::string>& keys) const;

  [[nodiscard]] bool is_list() const { return node_.IsSequence(); }
  [[nodiscard]] std::vector<Setting> items() const;
  /// Of a section whose keys are the user's own: each key, and its value.
  [[nodiscard]] std::vector<std::pair<Setting, Setting>> pairs(std::string_view example) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] InputFile file() const;
  /// A raster or a vector file: a path, or `{file: PATH, layer: NAME}`.
  [[nodiscard]] InputFile dataset() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double lowest, double highest) const;
  [[nodiscard]] std::int64_t whole_number(std::int64_t lowest, std::int64_t highest) const;
  /// As a fraction. A "%" sign is allowed.
  [[nodiscard]] double percentage(double lowest, double highest) const;
  /// In SI. The limits are quantities too, such as "1 m".
  [[nodiscard]] double quantity(Dimension dimension, std::string_view lowest, std::string_view highest) const;
  [[nodiscard]] double direction_deg() const;
  [[nodiscard]] Timestamp timestamp() const;

  template <class Value>
  [[nodiscard]] Value choice(const Choices<Value>& choices) const {
    std::vector<std::string> names;
    for (const auto& [name, value] : choices) {
      if (as_key(name) == as_key(text())) return value;
      names.push_back(name);
    }
    reject("use one of " + joined(names));
  }

  /// Letter case, and the choice among "_", "-" and a blank, mean nothing in keys and choices.
  static std::string as_key(std::string_view text);

 private:
  friend class Section;
  [[nodiscard]] Setting child(const YAML::Node& node, const std::string& key, int line) const;

  std::shared_ptr<const SettingSource> source_;
  YAML::Node node_;
  std::string key_;
  int line_;
};

class Section {
 public:
  /// Nothing for a key that is absent or has no value.
  [[nodiscard]] std::optional<Setting> find(const std::string& key) const;
  /// `example` is a value to suggest when the key is missing.
  [[nodiscard]] Setting require(const std::string& key, std::string_view example) const;
  /// The raster or vector file that the keys `file` and `layer` name.
  [[nodiscard]] InputFile dataset() const;
  /// An absent section is an empty one.
  [[nodiscard]] Section section(const std::string& key, const std::vector<std::string>& keys) const;
  [[nodiscard]] std::string where() const { return self_.where(); }

 private:
  friend class Setting;
  explicit Section(const Setting& self) : self_(self) {}

  Setting self_;
  std::map<std::string, Setting> entries_;
};

}  // namespace burnscape
