#pragma once

#include "io/case/key.hpp"

/// These functions bind a key to a member of the Case. To print a key is to write it into the resolved case,
/// from which the fingerprint is made. A std::optional member stays empty and unprinted unless the case gives
/// its key.
namespace burnscape::as {

/// The type of a member, without its std::optional.
template <class Member>
using Held = decltype(std::optional(std::declval<Member>()))::value_type;

/// Binds a member through its own `read` and `print`. `range` is only for the docs; `read` must enforce it.
template <class Member>
Binding custom(Member& member, auto read, auto print, const std::vector<std::string>& range,
               Binding::Type type = Binding::Type::scalar) {
  const std::optional<Held<Member>> held = member;
  return {type, range, held ? Binding::Value(print(*held)) : Binding::Value(),
          [&member, read](const Setting& setting) { member = std::invoke(read, setting); }};
}

/// Prints a number to ten digits, which are all that the fingerprint holds of it.
inline std::string digits(double value) { return fmt::format("{:.10g}", value); }
inline Binding::Value unless_empty(const std::string& text) { return text.empty() ? Binding::Value() : text; }

/// A Unit prints a value that is held in SI units.
struct Unit {
  double size;
  const char* suffix;
  Dimension dimension;
  std::string operator()(double value) const { return digits(value / size) + suffix; }
};
inline constexpr Unit metres{1, " m", Dimension::length};
inline constexpr Unit kilometres{1000, " km", Dimension::length};
inline constexpr Unit hectares{units::hectare, " ha", Dimension::area};
inline constexpr Unit km_per_hour{units::km_per_hour, " km/h", Dimension::speed};
inline constexpr Unit minutes{units::minute, " min", Dimension::time};
inline constexpr Unit percent{units::percent, "%"};

/// Returns a function that prints a list of numbers, or nothing for an empty list.
inline auto list_printer(Unit unit) {
  return [unit](const std::vector<double>& values) {
    std::vector<std::string> items(values.size());
    std::ranges::transform(values, items.begin(), unit);
    return items.empty() ? Binding::Value() : Binding::Value(items);
  };
}

/// Reads any unit of the same dimension as `unit`.
Binding quantity(auto& member, Unit unit, const char* lowest, const char* highest) {
  const auto read = [=](const Setting& setting) { return setting.quantity(unit.dimension, lowest, highest); };
  return custom(member, read, unit, {lowest, highest}, Binding::Type::quantity);
}

Binding number(auto& member, double lowest, double highest) {
  const auto read = [=](const Setting& setting) { return setting.number(lowest, highest); };
  return custom(member, read, digits, {digits(lowest), digits(highest)}, Binding::Type::number);
}

template <class Member>
Binding whole_number(Member& member, std::int64_t lowest, std::int64_t highest = max_whole_number) {
  const auto read = [=](const Setting& setting) {
    return Held<Member>(setting.whole_number(lowest, highest));
  };
  const auto print = [](auto value) { return std::to_string(value); };
  return custom(member, read, print, {print(lowest), print(highest)}, Binding::Type::whole_number);
}

/// The member holds a fraction. The limits are in percent.
inline Binding percentage(double& member, double lowest, double highest) {
  const auto read = [=](const Setting& setting) { return setting.percentage(lowest, highest); };
  return custom(member, read, Unit{units::percent, ""}, {digits(lowest), digits(highest) + " percent"});
}

inline Binding flag(bool& member) {
  return custom(member, &Setting::flag, fmt::to_string<bool>, {"`true`, `false`"}, Binding::Type::flag);
}

/// A value that has no word among the choices prints nothing.
template <class Member>
Binding choice(Member& member, const Choices<Held<Member>>& choices) {
  Binding binding{.type = Binding::Type::choice};
  binding.read = [&member, choices](const Setting& setting) { member = setting.choice(choices); };
  for (const auto& [word, value] : choices) {
    binding.range.push_back(word);
    if (member == value) binding.value = word;
  }
  return binding;
}

Binding file(auto& member) {
  return custom(member, &Setting::file, std::identity(), {"file"}, Binding::Type::file);
}

/// A raster or a vector file, of which the case may name one layer.
Binding dataset(auto& member) {
  return custom(member, &Setting::dataset, std::identity(), {"dataset"}, Binding::Type::dataset);
}

/// These two bind a dataset whose layer is named by a key of its own, beside `file`.
inline Binding path_of(InputFile& member) {
  return custom(
      member, &Setting::dataset, [](const InputFile& named) { return InputFile{named.path}; }, {"file"},
      Binding::Type::file);
}
inline Binding layer_of(InputFile& member) {
  return custom(member.layer, &Setting::text, unless_empty, {"name or number"});
}

/// Binds a group of keys. Its shorthand is one value that a case may write in place of the group, such as a
/// file name for `weather.moisture`. The shorthand is printed if it has a value, and otherwise the keys are.
inline Binding section(Declarer declare, Binding shorthand = {}) {
  shorthand.declare = std::move(declare);
  return shorthand;
}

/// A section whose keys the user names, such as fuel codes. `read` takes one key and its value, and `list`
/// declares the entries that have been read, so that they can be printed.
Binding entries(const char* example, const Binding& entry, auto read, const Declarer& list) {
  const auto read_all = [example, read](const Setting& setting) {
    for (const auto& [key, value] : setting.pairs(example)) read(key, value);
  };
  return {{}, {fmt::format("as in `{}`", example)}, {}, read_all, list, std::make_shared<Binding>(entry)};
}

/// A list of 1 to `most` sections, each with the keys that `declare(key, item)` lists.
template <class Item>
Binding list_of(std::vector<Item>& items, auto declare, std::size_t most, const char* example) {
  const auto bind = [declare](Item& item) {
    return section([declare, &item](KeyList& key) { declare(key, item); });
  };
  const auto read = [&items, bind, most, example](const Setting& list) {
    if (!list.is_list() || list.items().empty() || list.items().size() > most)
      list.reject(fmt::format("list 1 to {} of them, as in {}", most, example));
    items.clear();
    GivenKeys ignored;
    for (const Setting& item : list.items()) read_value(bind(items.emplace_back()), item, ignored);
  };
  const auto print = [&items, bind](KeyList& key) {
    for (Item& item : items) key("", bind(item)).printed_on_one_line();
  };
  const Binding any = section([declare](KeyList& key) { declare(key, key.spare<Item>()); });
  return {{}, {"list"}, {}, read, print, std::make_shared<Binding>(any), true};
}

/// Gives an optional section its defaults if it is empty, so that keys can be bound to its members.
auto& filled(auto& member) { return member ? *member : member.emplace(); }

}  // namespace burnscape::as
