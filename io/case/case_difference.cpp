#include "io/case/case_difference.hpp"

#include <filesystem>
#include <fstream>

#include "io/case/case_keys.hpp"

namespace burnscape {
namespace {

bool have_same_bytes(const std::string& one, const std::string& other) {
  std::error_code absent;
  if (one == other || std::filesystem::equivalent(one, other, absent)) return true;
  if (!std::filesystem::is_regular_file(one) || !std::filesystem::is_regular_file(other)) return false;
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  using Letters = std::istreambuf_iterator<char>;
  return std::equal(Letters(first), Letters(), Letters(second), Letters());
}

bool are_same(const Binding& one, const Binding& other) {
  if (one.value.index() != other.value.index()) return false;
  if (const auto* file = std::get_if<InputFile>(&one.value))
    return file->layer == std::get<InputFile>(other.value).layer &&
           have_same_bytes(file->path, std::get<InputFile>(other.value).path);
  if (const auto* text = std::get_if<std::string>(&one.value))
    return *text == std::get<std::string>(other.value);
  if (const auto* list = std::get_if<std::vector<std::string>>(&one.value))
    return *list == std::get<std::vector<std::string>>(other.value);
  return std::ranges::equal(KeyList(one), KeyList(other), [](const Key& first, const Key& second) {
    return first.name == second.name && first.is_printed == second.is_printed &&
           (!first.is_printed || are_same(first.binding, second.binding));
  });
}

}  // namespace

std::vector<std::string> differing_keys(Case one, Case other,
                                        const std::function<bool(const std::string&)>& is_wanted) {
  Observer quiet;
  std::vector<std::string> names;
  const auto compare = [&](const std::string& name, const Key& first, const Key& second) {
    if (is_wanted(name) && (first.is_printed != second.is_printed ||
                            (first.is_printed && !are_same(first.binding, second.binding))))
      names.push_back(name);
  };
  const KeyList first(bind_case({one, Purpose::run, quiet}));
  const KeyList second(bind_case({other, Purpose::run, quiet}));
  for (std::size_t section = 0; section < first.size(); ++section) {
    const KeyList own(first[section].binding);
    const KeyList others(second[section].binding);
    if (own.empty() || own.size() != others.size() || !first[section].is_printed ||
        !second[section].is_printed) {
      compare(first[section].name, first[section], second[section]);
      continue;
    }
    for (std::size_t key = 0; key < own.size(); ++key)
      compare(first[section].name + "." + own[key].name, own[key], others[key]);
  }
  return names;
}

}  // namespace burnscape
