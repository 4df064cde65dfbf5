#pragma once

#include <memory>
#include <optional>

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Numbers are parsed as doubles, which hold every whole number up to this one.
inline constexpr std::int64_t max_whole_number = (std::int64_t{1} << 53) - 1;

/// The file that a tree of settings came from.
struct SettingSource {
  std::string path;
  std::vector<std::string> overridden;  ///< The dotted keys given by --set.
};

/// The words that a key may have, and the value of each.
template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// One value in a YAML file. Each accessor returns a valid value, or throws an InputError with the place and
/// the fix.
class Setting {
 public:
  Setting(std::shared_ptr<const SettingSource> source, const YAML::Node& node, std::string key, int line)
      : source_(std::move(source)), node_(node), key_(std::move(key)), line_(line) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  /// Returns the place and the key, to begin a message: "case.yaml:14: weather.wind_speed".
  [[nodiscard]] std::string where() const;
  [[noreturn]] void reject(const std::string& fix) const;

  [[nodiscard]] bool is_section() const { return node_.IsMap(); }
  /// Refuses anything but a section whose keys are among `keys`, or no value at all.
  void allow_only(const std::vector<std::string>& keys) const;
  /// Returns nothing for a key of this section that is absent or has no value.
  [[nodiscard]] std::optional<Setting> find(const std::string& key) const;
  /// Returns an empty section for such a key.
  Setting operator[](const std::string& key) const { return find(key).value_or(child({}, key, 0)); }
  /// Refuses such a key, and suggests `example` as its value.
  [[nodiscard]] Setting require(const std::string& key, std::string_view example) const;

  [[nodiscard]] bool is_list() const { return node_.IsSequence(); }
  [[nodiscard]] std::vector<Setting> items() const;
  /// Returns each key and its value, in a section whose keys the user names.
  [[nodiscard]] std::vector<std::pair<Setting, Setting>> pairs(std::string_view example) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] InputFile file() const;
  /// Reads a raster or a vector file: a path, or `{file: PATH, layer: NAME}`.
  [[nodiscard]] InputFile dataset() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double lowest, double highest) const;
  [[nodiscard]] std::int64_t whole_number(std::int64_t lowest, std::int64_t highest) const;
  /// Returns a fraction. The limits are in percent, and the value may end in "%".
  [[nodiscard]] double percentage(double lowest, double highest) const;
  /// Returns the value in SI units. The limits are quantities too, such as "1 m".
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
    reject(fmt::format("use one of {}", fmt::join(names, ", ")));
  }

  /// Returns the standard spelling of a key or a choice: lower case, with "_" for each "-" and blank.
  static std::string as_key(std::string_view text);

 private:
  [[nodiscard]] Setting child(const YAML::Node& node, const std::string& key, int line) const;

  std::shared_ptr<const SettingSource> source_;
  YAML::Node node_;
  std::string key_;
  int line_;
};

}  // namespace burnscape
