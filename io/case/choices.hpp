#pragma once

#include "io/case/setting.hpp"

/// The words for each choice in a case file.
namespace burnscape {

inline Choices<North> choices_of(North /*kind*/) {
  return {{"geographic", North::geographic}, {"grid", North::grid}};
}
inline Choices<WindModel> choices_of(WindModel /*kind*/) {
  return {{"terrain", WindModel::terrain}, {"uniform", WindModel::uniform}, {"grids", WindModel::grids}};
}
inline Choices<WindConventions> choices_of(WindConventions /*kind*/) {
  return {{"default", WindConventions::standard}, {"windninja", WindConventions::windninja}};
}
inline Choices<Vegetation> choices_of(Vegetation /*kind*/) {
  return {{"grass", Vegetation::grass}, {"brush", Vegetation::brush}, {"trees", Vegetation::trees}};
}
inline Choices<FireConventions> choices_of(FireConventions /*kind*/) {
  return {{"flammap", FireConventions::flammap}, {"behave", FireConventions::behave}};
}
inline Choices<FireMethod> choices_of(FireMethod /*kind*/) {
  return {{"travel-time", FireMethod::travel_time}, {"automaton", FireMethod::automaton}};
}
inline Choices<AutomatonMapping> choices_of(AutomatonMapping /*kind*/) {
  return {
      {"grid", AutomatonMapping::grid}, {"box", AutomatonMapping::box}, {"front", AutomatonMapping::front}};
}
inline Choices<CrownMethod> choices_of(CrownMethod /*kind*/) {
  return {{"finney", CrownMethod::finney},
          {"scott-reinhardt", CrownMethod::scott_reinhardt},
          {"none", CrownMethod::none}};
}

template <class Value>
std::string word_for(Value chosen) {
  for (const auto& [word, value] : choices_of(chosen)) {
    if (value == chosen) return word;
  }
  return "";
}

/// Leaves `value` alone when the key is absent.
template <class Value>
void read_choice(const Section& section, const std::string& key, Value& value) {
  if (const std::optional<Setting> setting = section.find(key)) value = setting->choice(choices_of(value));
}

template <class Value>
void read_choice(const Section& section, const std::string& key, std::optional<Value>& value) {
  if (const std::optional<Setting> setting = section.find(key)) value = setting->choice(choices_of(Value{}));
}

}  // namespace burnscape
