#include "api/inputs.hpp"
#include "io/tables/text_file.hpp"
#include "model/fire_weather.hpp"

namespace burnscape {
namespace {

/// Works out the codes of each row of the stream, if it has what that takes.
void run_codes_through(WeatherStream& stream, const StartingCodes& start, const Inputs& inputs,
                       Observer& observer) {
  const auto is_complete = [](const StreamRow& row) {
    return row.codes.ffmc != inherited && row.codes.bui != inherited;
  };
  if (std::ranges::all_of(stream.rows, is_complete))
    return observer.warn(inputs.settings.given_keys.at("weather.codes") +
                         " does not act: weather.stream has the codes");
  const AirState& air = stream.rows.front().air;
  if (!air.temperature_c || !air.humidity_pct)
    return observer.warn(stream.file.path +
                         " lacks temperature or humidity, so the codes stay as weather.codes has them");
  if (std::ranges::none_of(stream.rows, [](const StreamRow& row) { return row.rain_cm.has_value(); }))
    observer.warn(stream.file.path + " has no rain, so the codes run on as if none fell");
  if (start.bui)
    observer.note("the BUI stays at " + concat(*start.bui) +
                  "; give dmc and dc in its place to have it follow the stream");
  const std::optional<GlobePosition> position = inputs.landscape->position();
  // The standard lengths of day are those of 46 degrees north.
  advance_codes(stream, start, position ? position->latitude_deg : 46,
                speed_ratio(inputs.settings.weather.wind_height_m, 10));
}

void choose_foliar_moisture(Inputs& inputs, Observer& observer) {
  Case& settings = inputs.settings;
  Weather& weather = settings.weather;
  if (settings.given_keys.contains("weather.foliar_moisture")) return;
  const bool has_date =
      weather.date_s || weather.start_s ||
      (settings.history.days &&
       settings.history.days->weather.front().weather.codes.day_of_year != inherited) ||
      std::ranges::any_of(weather.scenarios, [](const Scenario& row) { return row.start_s.has_value(); });
  const GlobePosition position = inputs.landscape->position().value_or(GlobePosition{});
  const Vec2 place{position.longitude_deg.value_or(0), position.latitude_deg};
  const bool is_in_north_america = place.x < -50 && place.x > -170 && place.y > 30;
  if (has_date && is_in_north_america) {
    weather.foliage_place = place;
    return;
  }
  observer.warn(std::string("foliar moisture is taken to be 100%, as ") +
                (is_in_north_america
                     ? "the case has no date; add weather.date or weather.foliar_moisture"
                     : "its cycle is known only for North America; add weather.foliar_moisture"));
}

}  // namespace

void open_fire_codes(Inputs& inputs, Observer& observer) {
  Weather& weather = inputs.settings.weather;
  if (!inputs.settings.landscape.is_fbp || inputs.purpose == Purpose::wind) return;
  choose_foliar_moisture(inputs, observer);
  if (weather.stream && weather.codes) run_codes_through(*weather.stream, *weather.codes, inputs, observer);
  const FireCodes own = weather.codes.value_or(StartingCodes{}).codes();
  inputs.for_each_weather([&](const Conditions& now) {
    const FireCodes codes = now.codes.over(own);
    if (codes.ffmc == inherited || codes.bui == inherited)
      throw InputError(
          fmt::format("{}: weather.codes has no {}; add it, as in `codes: {{ffmc: 90, bui: 60}}`",
                      inputs.path, codes.ffmc == inherited ? "ffmc" : "bui"));
  });
}

}  // namespace burnscape
