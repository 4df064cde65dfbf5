#include "api/observed_score.hpp"

#include "api/map_furniture.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/observed_file.hpp"
#include "io/report/close_up.hpp"

namespace burnscape {

void open_observed(Context& context, Inputs& inputs) {
  const Case& settings = inputs.settings;
  if (!settings.output.observed || inputs.purpose != Purpose::run) return;
  const InputFile& file = *settings.output.observed;
  if (inputs.fires.count != 1 && !settings.weather.ensemble)
    throw InputError(
        fmt::format("{} scores one fire, and this case has {}; give one ignition and one weather, and set "
                    "`ignitions.together: true` if the ignition has several features",
                    file.setting, with_thousands(inputs.fires.count)));
  Digest digest;
  on_root(context.comm, [&] {
    const double duration_s = inputs.scenarios[0].duration_s;
    const double interval_s =
        settings.isochrone_s() > 0 ? settings.isochrone_s() : round_interval_s(duration_s, usual_isochrones);
    inputs.observed = read_observed_fire(
        file, inputs.grid(), {inputs.scenarios[0].start_s, duration_s, settings.weather.clock}, interval_s,
        static_cast<std::int64_t>(inputs.memory.room() / 4 / sizeof(float)), context.observer);
    const Box box = inputs.observed.minutes.box();
    digest.add(Cell{box.west, box.north})
        .add(box.width())
        .add_bytes(std::as_bytes(inputs.observed.minutes.values()));
    digest.add_bytes(std::as_bytes(std::span(inputs.observed.times_s)));
  });
  inputs.raster_digest += broadcast_one(context.comm, digest.value());
  hold_memory(inputs.memory, broadcast_one(context.comm, inputs.observed.minutes.values().size_bytes()),
              file.path, "a smaller fire");
}

Json summary_of(const Inputs& inputs, std::span<const Agreement> scores) {
  const auto figures_of = [&](const Agreement& one) {
    const auto hectares = [&](std::int64_t cells) {
      return static_cast<double>(cells) * inputs.grid().cell_area_ha();
    };
    Json figures{{"overlap", one.overlap()},
                 {"area_ratio", one.area_ratio()},
                 {"missed_ha", hectares(one.missed)},
                 {"false_ha", hectares(one.spurious)},
                 {"observed_ha", hectares(one.both + one.missed)},
                 {"simulated_ha", hectares(one.both + one.spurious)},
                 {"minutes", one.time_s / units::minute}};
    if (const std::optional<double> start_s = inputs.scenarios[0].start_s)
      figures["time"] = format_timestamp(*start_s + one.time_s);
    return figures;
  };
  Json summary = figures_of(scores.back());
  if (!inputs.observed.times_s.empty())
    std::ranges::transform(scores, std::back_inserter(summary["by_time"]), figures_of);
  return summary;
}

void draw_agreement(const Inputs& inputs, const Raster<float>& minutes, const Agreement& agreement,
                    const std::filesystem::path& path) {
  const CloseUp ground(*inputs.landscape, inputs.scan.hillshade,
                       hull(minutes.box(), inputs.observed.minutes.box()));
  Raster<std::uint8_t> classes(ground.hillshade().shades().box());
  for_each_cell(ground.cells(), [&](Cell cell) {
    classes[ground.pixel_of(cell)] |= (has_burned(inputs.observed.minutes, cell, agreement.time_s) ? 1 : 0) |
                                      (has_burned(minutes, cell, agreement.time_s) ? 2 : 0);
  });
  const MapFurniture furniture = furniture_of(inputs);
  const auto label = [&](const std::string& name, std::int64_t cells) {
    return name + ", " + furniture.units.area()(static_cast<double>(cells) * inputs.grid().cell_area_ha());
  };
  const std::optional<double> start_s = inputs.scenarios[0].start_s;
  const std::string caption =
      fmt::format("overlap {:.2f} and area ratio {:.2f}, {}{}", agreement.overlap(), agreement.area_ratio(),
                  start_s ? "at " + format_timestamp(*start_s + agreement.time_s)
                          : "after " + format_duration(agreement.time_s),
                  inputs.settings.weather.ensemble ? ", for the ensemble's median" : "");
  ground.picture(furniture)
      .draw(classes, {"Simulated and observed fire", caption},
            {{label("Only observed", agreement.missed), {40, 110, 200}},
             {label("Only simulated", agreement.spurious), {240, 140, 30}},
             {label("Both", agreement.both), {120, 60, 120}}})
      .save_png(path);
}

}  // namespace burnscape
