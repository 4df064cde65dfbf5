#include "io/case/case_keys.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/stream_file.hpp"

namespace burnscape {
namespace {

Binding bind_timestamp(std::optional<double>& member, CaseClock& clock) {
  const auto read = [&clock](const Setting& setting) { return clock.timestamp_of(setting.timestamp()); };
  return as::custom(member, read, format_timestamp, {"as in `2015-09-01 15:00`"});
}

Binding bind_conditioning(Weather& weather, Observer& observer) {
  Conditioning& own = weather.conditioning;
  const auto read_stream = [&weather, &observer](const Setting& setting) {
    return stream_of(read_observations(setting.file(), weather.start_s, observer), weather.clock, observer);
  };
  const auto declare = [&weather, &own, read_stream](KeyList& key) {
    key("stream",
        as::custom(own.stream, read_stream, std::mem_fn(&Timetable::file), {"file"}, Binding::Type::file),
        "The weather that conditions the fuels, which are then held.")
        .by_default("`weather.stream`");
    key("start", bind_timestamp(own.start_s, weather.clock),
        "When the fuels have the moistures of `weather.moisture`.")
        .by_default("the stream's first row");
    key("end", bind_timestamp(own.end_s, weather.clock), "The time whose moistures are held, as in FlamMap.")
        .by_default("with `stream`, `weather.start` or that stream's end");
    key.after_reading = [&weather, &own](const Setting& /*section*/) {
      own.is_on = true;
      if (own.stream && !own.end_s) own.end_s = weather.start_s.value_or(own.stream->end_s());
    };
  };
  Binding flag = as::flag(own.is_on);
  if (own.start_s || own.end_s) flag.value = {};
  return as::section(declare, flag);
}

bool has_cloud_throughout(const std::optional<WeatherStream>& stream) {
  return stream &&
         std::ranges::all_of(stream->rows, [](const StreamRow& row) { return row.cloud_cover.has_value(); });
}

void require_one_source_of_dead_moisture(const std::string& where, const Weather& weather) {
  for (std::size_t index = 0; index < 3; ++index) {
    const MoistureClass& kind = moisture_classes[index];
    const auto is_given = [&](const Scenario& row) { return row.moisture.*kind.member != inherited; };
    if (weather.moisture_rasters[index] || std::ranges::any_of(weather.scenarios, is_given))
      throw InputError(fmt::format("{} works out {}, which {} gives too; keep only one of them", where,
                                   kind.name,
                                   weather.moisture_rasters[index] ? "a raster" : "weather.scenarios"));
  }
}

}  // namespace

void conditioning_keys(KeyList& key, KeyContext context) {
  Weather& weather = context.settings.weather;
  const Conditioning& conditioning = weather.conditioning;
  key("conditioning", bind_conditioning(weather, context.observer),
      "Works out [each cell's dead fuel moistures](hindcast.md#moisture-from-the-weather) from a station's "
      "weather.")
      .printed_if(conditioning.is_on);
  const auto read_elevation = [](const Setting& setting) {
    // A quantity has no sign, and a station may lie below the sea.
    const std::string text = setting.text();
    const bool is_negative = text.starts_with('-');
    const std::optional<double> size_m = parse_quantity(text.substr(is_negative ? 1 : 0), Dimension::length);
    if (!size_m || *size_m > (is_negative ? 500 : 9000))
      setting.reject("use -500 m to 9000 m, with a unit, as in 5400 ft");
    return is_negative ? -*size_m : *size_m;
  };
  key("station_elevation",
      as::custom(weather.station_elevation_m, read_elevation, as::metres, {"-500 m", "9000 m"}),
      "The elevation of the station that measured the weather.")
      .by_default("the file's own")
      .allowed_if(conditioning.is_on, "with weather.conditioning");
  const bool is_read = (weather.has_slope_winds && !has_cloud_throughout(weather.stream)) ||
                       (conditioning.is_on &&
                        !has_cloud_throughout(conditioning.stream ? conditioning.stream : weather.stream));
  key("cloud_cover", as::percentage(weather.cloud_cover, 0, 100), "The cloud cover.")
      .allowed_if(is_read, "with weather.conditioning or wind.diurnal, where no stream gives it")
      .printed_if(weather.cloud_cover > 0);
}

void complete_conditioning(const Setting& section, Weather& weather, Observer& observer) {
  const Conditioning& conditioning = weather.conditioning;
  if (!conditioning.is_on) return;
  const std::string where = section["conditioning"].where();
  if (!conditioning.stream && !weather.stream)
    throw InputError(
        where + " needs a station's weather; add weather.stream, or write `conditioning: {stream: FILE}`");
  const WeatherStream& stream = weather.conditioning_stream();
  const AirState& air = stream.rows.front().air;
  if (!air.temperature_c || !air.humidity_pct)
    throw FileError(stream.file, " has no {}, which weather.conditioning needs; add a column {}",
                    air.temperature_c  ? "humidity"
                    : air.humidity_pct ? "temperature"
                                       : "temperature and no humidity",
                    air.temperature_c  ? "humidity_pct"
                    : air.humidity_pct ? "temperature_c (or _f)"
                                       : "temperature_c (or _f), and humidity_pct");
  if (conditioning.start_s && *conditioning.start_s < stream.timestamps_s.front())
    throw FileError(
        stream.file,
        ":{}: the weather begins at {}, too late to condition the fuels from {}; add earlier rows",
        stream.lines.front(), format_timestamp(stream.timestamps_s.front()),
        format_timestamp(*conditioning.start_s));
  if (!weather.station_elevation_m) weather.station_elevation_m = stream.elevation_m;
  if (!weather.station_elevation_m)
    throw FileError(
        stream.file,
        " does not state its station's elevation, which weather.conditioning needs; add it, as in "
        "`station_elevation: 1650 m`");
  require_one_source_of_dead_moisture(where, weather);
  const Moisture streamed = weather.stream ? weather.stream->rows.front().moisture : inherited_moisture;
  if (std::max({streamed.dead_1h, streamed.dead_10h, streamed.dead_100h}) != inherited)
    observer.warn(
        where +
        " replaces the dead moistures of weather.stream, whose first row is only where the sticks start");
}

}  // namespace burnscape
