#include "io/case/setting.hpp"

#include <cmath>
#include <filesystem>

#include "base/calendar.hpp"
#include "base/errors.hpp"

namespace burnscape {

Setting::Setting(std::shared_ptr<const SettingSource> source, const YAML::Node& node, std::string key,
                 int line)
    : source_(std::move(source)), node_(node), key_(std::move(key)), line_(line) {}

std::string Setting::as_key(std::string_view text) {
  std::string key = lower_case(trimmed(text));
  std::ranges::replace_if(key, [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return key;
}

Setting Setting::child(const YAML::Node& node, const std::string& key, int line) const {
  return {source_, node, key_.empty() ? key : key_ + "." + key, line};
}

std::string Setting::where() const {
  for (const std::string& key : source_->overridden) {
    if (key_ == key || key_.starts_with(key + ".")) return concat(source_->path, ", --set ", key_);
  }
  return concat(source_->path, line_ > 0 ? concat(":", line_) : "", ": ", key_.empty() ? "the case" : key_);
}

void Setting::reject(const std::string& fix) const {
  constexpr std::size_t longest_shown = 80;
  const char* kind = node_.IsMap() ? "a section" : "a list";
  refuse(where(), " is ", node_.IsScalar() ? node_.Scalar().substr(0, longest_shown) : kind, "; ", fix);
}

Section Setting::section(const std::vector<std::string>& keys) const {
  Section result(*this);
  if (node_.IsNull()) return result;
  if (!node_.IsMap()) reject("write `key: value` lines under it, with keys from " + joined(keys));
  for (const auto& entry : node_) {
    const std::string key = as_key(entry.first.IsScalar() ? entry.first.Scalar() : "?");
    const Setting value = child(entry.second, key, entry.first.Mark().line + 1);
    if (std::ranges::count(keys, key) == 0) {
      refuse(value.where(), " is an unknown key; did you mean ", nearest_word(key, keys),
             "? The keys here are ", joined(keys));
    }
    if (!result.entries_.emplace(key, value).second) refuse(value.where(), " is given twice; keep one");
  }
  return result;
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  for (const YAML::Node& item : node_) items.emplace_back(source_, item, key_, line_);
  return items;
}

std::vector<std::pair<Setting, Setting>> Setting::pairs(std::string_view example) const {
  if (!node_.IsMap()) reject(concat("write it as in ", example));
  std::vector<std::pair<Setting, Setting>> pairs;
  for (const auto& entry : node_) {
    const Setting key(source_, entry.first, key_, entry.first.Mark().line + 1);
    pairs.emplace_back(key, child(entry.second, key.text(), key.line_));
  }
  return pairs;
}

std::string Setting::text() const {
  if (!node_.IsScalar()) reject("give a single value");
  return std::string(trimmed(node_.Scalar()));
}

InputFile Setting::file() const {
  std::string name = text();
  if (name.empty()) reject("name a file");
  std::ranges::replace(name, '\\', '/');
  return {(std::filesystem::path(source_->path).parent_path() / name).string(), where()};
}

InputFile Setting::dataset() const { return is_section() ? section({"file", "layer"}).dataset() : file(); }

bool Setting::flag() const {
  return choice<bool>(
      {{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

double Setting::number(double lowest, double highest) const {
  const std::optional<double> value = parse_number(text());
  if (!value || *value < lowest || *value > highest)
    reject(concat("use a number from ", lowest, " to ", highest));
  return *value;
}

std::int64_t Setting::whole_number(std::int64_t lowest, std::int64_t highest) const {
  const std::optional<double> value = parse_number(text());
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(lowest) ||
      *value > static_cast<double>(highest)) {
    reject(concat("use a whole number from ", lowest, " to ", highest));
  }
  return static_cast<std::int64_t>(*value);
}

double Setting::percentage(double lowest, double highest) const {
  std::string digits = text();
  if (digits.ends_with('%')) digits.pop_back();
  const std::optional<double> value = parse_number(digits);
  if (!value || *value < lowest || *value > highest)
    reject(concat("use a percentage from ", lowest, " to ", highest));
  return *value * units::percent;
}

double Setting::quantity(Dimension dimension, std::string_view lowest, std::string_view highest) const {
  const std::optional<double> value = parse_quantity(text(), dimension);
  if (!value) {
    reject(concat(
        parse_number(text()) ? "add a unit" : "write a number, with a decimal point if any, and a unit",
        ": one of ", usual_units(dimension)));
  }
  if (value < parse_quantity(lowest, dimension)) reject(concat("use ", lowest, " or more"));
  if (value > parse_quantity(highest, dimension)) reject(concat("use ", highest, " or less"));
  return *value;
}

double Setting::direction_deg() const {
  const std::optional<double> degrees = parse_direction(text());
  if (!degrees || *degrees < 0 || *degrees > 360) {
    reject("use degrees clockwise from north, 0 to 360, or a compass point such as NNW");
  }
  return std::fmod(*degrees, 360);
}

Timestamp Setting::timestamp() const {
  const std::optional<Timestamp> timestamp = parse_timestamp(text());
  if (!timestamp) reject(timestamp_advice(text()));
  return *timestamp;
}

std::optional<Setting> Section::find(const std::string& key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end() || found->second.node_.IsNull()) return std::nullopt;
  return found->second;
}

Setting Section::require(const std::string& key, std::string_view example) const {
  const std::optional<Setting> found = find(key);
  if (!found)
    refuse(self_.child({}, key, self_.line_).where(), " is missing; add it, as in `", key, ": ", example,
           "`");
  return *found;
}

InputFile Section::dataset() const {
  InputFile file = require("file", "layer.tif").dataset();
  if (const std::optional<Setting> layer = find("layer")) file.layer = layer->text();
  return file;
}

Section Section::section(const std::string& key, const std::vector<std::string>& keys) const {
  return find(key).value_or(self_.child({}, key, 0)).section(keys);
}

}  // namespace burnscape
