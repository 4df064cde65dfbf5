#include "io/case/setting.hpp"

#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/ranges.h>

#include "base/calendar.hpp"

namespace burnscape {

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
    if (key_ == key || key_.starts_with(key + ".")) return source_->path + ", --set " + key_;
  }
  return source_->path + (line_ > 0 ? fmt::format(":{}: ", line_) : ": ") +
         (key_.empty() ? "the case" : key_);
}

void Setting::reject(const std::string& fix) const {
  constexpr std::size_t max_shown = 80;
  const char* kind = node_.IsMap() ? "a section" : "a list";
  throw InputError(fmt::format("{} is {}; {}", where(),
                               node_.IsScalar() ? node_.Scalar().substr(0, max_shown) : kind, fix));
}

void Setting::allow_only(const std::vector<std::string>& keys) const {
  if (node_.IsNull()) return;
  if (!node_.IsMap())
    reject(fmt::format("write `key: value` lines under it, with keys from {}", fmt::join(keys, ", ")));
  std::set<std::string> seen;
  for (const auto& entry : node_) {
    const std::string key = as_key(entry.first.IsScalar() ? entry.first.Scalar() : "?");
    const Setting value = child(entry.second, key, entry.first.Mark().line + 1);
    if (std::ranges::count(keys, key) == 0) {
      throw InputError(fmt::format("{} is an unknown key; did you mean {}? The keys here are {}",
                                   value.where(), nearest_word(key, keys), fmt::join(keys, ", ")));
    }
    if (!seen.insert(key).second) throw InputError(value.where() + " is given twice; keep one");
  }
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  for (const YAML::Node& item : node_)
    items.emplace_back(source_, item, key_, item.IsMap() ? item.Mark().line + 1 : line_);
  return items;
}

std::vector<std::pair<Setting, Setting>> Setting::pairs(std::string_view example) const {
  if (!node_.IsMap()) reject(fmt::format("write it as in {}", example));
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

InputFile Setting::dataset() const {
  if (!is_section()) return file();
  allow_only({"file", "layer"});
  InputFile named = require("file", "layer.tif").dataset();
  if (const std::optional<Setting> layer = find("layer")) named.layer = layer->text();
  return named;
}

bool Setting::flag() const {
  return choice<bool>(
      {{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

double Setting::number(double lowest, double highest) const {
  const std::optional<double> value = parse_number(text());
  if (!value || *value < lowest || *value > highest)
    reject(fmt::format("use a number from {:.10g} to {:.10g}", lowest, highest));
  return *value;
}

std::int64_t Setting::whole_number(std::int64_t lowest, std::int64_t highest) const {
  const std::optional<double> value = parse_number(text());
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(lowest) ||
      *value > static_cast<double>(highest)) {
    reject(fmt::format("use a whole number from {} to {}", lowest, highest));
  }
  return static_cast<std::int64_t>(*value);
}

double Setting::percentage(double lowest, double highest) const {
  std::string digits = text();
  if (digits.ends_with('%')) digits.pop_back();
  const std::optional<double> value = parse_number(digits);
  if (!value || *value < lowest || *value > highest)
    reject(fmt::format("use a percentage from {:.10g} to {:.10g}", lowest, highest));
  return *value * units::percent;
}

double Setting::quantity(Dimension dimension, std::string_view lowest, std::string_view highest) const {
  const std::optional<double> value = parse_quantity(text(), dimension);
  if (!value) {
    const char* fix =
        parse_number(text()) ? "add a unit" : "write a number, with a decimal point if any, and a unit";
    reject(fmt::format("{}: one of {}", fix, usual_units(dimension)));
  }
  if (value < parse_quantity(lowest, dimension)) reject(fmt::format("use {} or more", lowest));
  if (value > parse_quantity(highest, dimension)) reject(fmt::format("use {} or less", highest));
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

std::optional<Setting> Setting::find(const std::string& key) const {
  if (!node_.IsMap()) return std::nullopt;
  for (const auto& entry : node_) {
    if (as_key(entry.first.Scalar()) == key && !entry.second.IsNull())
      return child(entry.second, key, entry.first.Mark().line + 1);
  }
  return std::nullopt;
}

Setting Setting::require(const std::string& key, std::string_view example) const {
  if (const std::optional<Setting> found = find(key)) return *found;
  throw InputError(
      fmt::format("{} is missing; add it, as in `{}: {}`", child({}, key, line_).where(), key, example));
}

}  // namespace burnscape
