#pragma once

#include <set>

#include "io/case/bindings.hpp"
#include "io/case/case_reader.hpp"

namespace burnscape {

/// A KeyContext is what declarations may refer to. The case and the observer must outlive the bindings.
struct KeyContext {
  Case& settings;
  Purpose purpose;
  Observer& observer;
};

/// Returns the binding of a whole case file.
Binding bind_case(KeyContext context);

/// Each of these declares the keys of one section, in a source file of the same name.
void landscape_keys(KeyList& key, KeyContext context);
void weather_keys(KeyList& key, KeyContext context);
void timeline_keys(KeyList& key, KeyContext context);      ///< The part of `weather` that places it in time.
void conditioning_keys(KeyList& key, KeyContext context);  ///< The part of `weather` that dries its fuels.
void wind_keys(KeyList& key, KeyContext context);
void ignitions_keys(KeyList& key, KeyContext context);
void fire_keys(KeyList& key, KeyContext context);
void output_keys(KeyList& key, KeyContext context);
void history_keys(KeyList& key, KeyContext context);
void risk_keys(KeyList& key, KeyContext context);  ///< The part of `output` that says what fires harm.
Binding bind_treatments(LandscapeSettings& landscape);

/// These declare the keys of the Canadian system in `weather`, `fire`, `output` and `history`.
void fire_code_keys(KeyList& key, KeyContext context);
void fbp_stand_key(KeyList& key, Case& settings);
void intensity_key(KeyList& key, Case& settings);
void spread_day_keys(KeyList& key, KeyContext context);
/// Under the Canadian system, refuses some of a section's keys, and leaves them out of the resolved case.
void refuse_under_fbp(KeyList& keys, const Case& settings, std::initializer_list<std::string_view> names);
/// The part of `fire` that acts under `history`. It is declared with that section.
void containment_keys(KeyList& key, Containment& containment);

/// Reads the times of the user's winds, gives every scenario its start, and refuses a scenario that the
/// weather's files do not cover.
void place_scenarios(const Setting& section, const WindSettings& wind, Weather& weather, Observer& observer);

/// Refuses conditioning that lacks what it needs, and takes the station's elevation from its file.
void complete_conditioning(const Setting& section, Weather& weather, Observer& observer);

/// Only the terrain model has a wind profile. The others take 20 ft and 10 m, whose ratio is conventional.
bool suits_wind_model(double height_m, WindModel model);
Binding bind_wind_height(double& height_m, WindModel model);

/// Returns the breaks of 2, 4, 6, 8 and 12 ft. Refuses the setting if some fuel has no flame length.
std::vector<double> usual_flame_breaks(const Setting& setting, const FireSettings& fire);

/// Returns the words in a case's formulas, in lower case. The names that the formulas use are among them.
std::set<std::string> words_in_formulas(const FireSettings& fire);

inline const Choices<North> north_choices{{"geographic", North::geographic}, {"grid", North::grid}};

}  // namespace burnscape
