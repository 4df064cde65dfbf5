#include "api/case_pairing.hpp"

#include <filesystem>

#include "api/burnscape.hpp"
#include "comm/collectives.hpp"
#include "io/case/case_difference.hpp"
#include "run/affected_fires.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_alternatives = 100;

/// Opens a case with only the products that a comparison uses.
Inputs open_compared(Context& context, LoadedCase loaded) {
  OutputSettings& output = loaded.settings.output;
  if (output.arrival_time || output.observed || output.target_error || output.isochrone_s > 0 ||
      output.perimeters)
    context.observer.warn(
        "of `output`, a comparison uses only values, assets, units and title, and draws the areas; "
        "the rest acts in `burnscape run`");
  output.arrival_time = output.perimeters = false;
  output.observed.reset();
  output.target_error.reset();
  output.isochrone_s.reset();
  output.intensity_breaks_w_m.clear();
  if (output.values.empty()) output.flame_breaks_m.clear();
  const std::optional<InputFile> districts = std::exchange(output.districts, {});
  const bool is_base = !loaded.is_alternative;
  Inputs inputs = open_inputs(context, std::move(loaded), is_base);
  inputs.require_purpose(Purpose::run);
  inputs.settings.output.districts = districts;
  return inputs;
}

void require_pairs(const Inputs& base, const Inputs& other, const std::vector<std::string>& keys) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{} cannot be compared with {}, as {}; their fires could not be paired",
                                 other.path, base.path, cause));
  };
  const Grid& own = base.grid();
  const Grid& grid = other.grid();
  if (grid.box() != own.box() || std::fabs(grid.cell_m / own.cell_m - 1) > 1e-9 ||
      length(grid.north_west - own.north_west) > 1e-3 * own.cell_m ||
      grid.crs_wkt.empty() != own.crs_wkt.empty() ||
      (!grid.crs_wkt.empty() && !shares_crs(own, crs_of(grid))))
    refuse("its landscape has another grid");
  const bool has_automaton = base.settings.fire.method == FireMethod::automaton ||
                             other.settings.fire.method == FireMethod::automaton;
  for (const std::string& key : keys) {
    if (key == "seed" || key.starts_with("ignitions") || key.starts_with("history") ||
        key == "weather.zones" || key == "fire.containment" ||
        (has_automaton && (key == "fire.method" || key == "fire.automaton")))
      refuse("they differ in " + key);
  }
  bool has_same_table = base.scenarios.size() == other.scenarios.size() &&
                        base.fires.is_weighted() == other.fires.is_weighted();
  for (int row = 0; has_same_table && row < base.scenarios.size(); ++row)
    has_same_table = base.scenarios.weight(row) == other.scenarios.weight(row) &&
                     base.scenarios[row].zone == other.scenarios[row].zone;
  if (!has_same_table) refuse("their scenarios differ in number, weight or zone");
}

/// Returns whether the cases differ only from cell to cell, so that a fire far from every change is the same.
bool differ_only_in_cells(const Inputs& base, const Inputs& other, const std::vector<std::string>& keys) {
  const auto assets_of = [](const Inputs& inputs) {
    return inputs.fires.asset_cells ? inputs.fires.asset_cells->fingerprint() : 0;
  };
  return keys.empty() && base.raster_digest == other.raster_digest && assets_of(base) == assets_of(other) &&
         base.settings.fire.method == FireMethod::travel_time;
}

std::shared_ptr<ChangedGround> changed_ground_of(const Inputs& base, const Inputs& other) {
  const auto values_in = [](const Inputs& inputs, Cell tile) {
    return inputs.exposure ? inputs.exposure->tile_digests[tile] : 0;
  };
  const auto land_differs = [&base, &other](Cell tile) {
    return base.scan.tile_digests[tile] != other.scan.tile_digests[tile];
  };
  const auto values_differ = [&base, &other, values_in](Cell tile) {
    return values_in(base, tile) != values_in(other, tile);
  };
  const auto changed_cells = [&base, &other, land_differs, values_differ](Box box) {
    Raster<std::uint8_t> changed(box);
    const auto mark = [&](auto read) {
      const auto before = read(base);
      const auto after = read(other);
      for_each_cell(box, [&](Cell cell) { changed[cell] |= before[cell] != after[cell] ? 1 : 0; });
    };
    const Cell tile = storage_tiling.tile_of({box.west, box.north});
    if (land_differs(tile)) mark([&](const Inputs& inputs) { return inputs.landscape->read(box); });
    if (values_differ(tile))
      mark([&](const Inputs& inputs) {
        return inputs.exposure ? inputs.exposure->signatures(box, inputs.settings.output.flame_breaks_m)
                               : Raster<std::uint64_t>(box);
      });
    return changed;
  };
  const auto reach_of = [](const Inputs& inputs) { return inputs.exposure ? inputs.exposure->margin() : 0; };
  return std::make_shared<ChangedGround>(
      base.grid().box(),
      tabulate(
          base.scan.tile_digests.box(),
          [&](Cell tile) { return static_cast<std::uint8_t>(land_differs(tile) || values_differ(tile)); }),
      changed_cells, std::max(reach_of(base), reach_of(other)));
}

/// Opens the cases so that each holds its memory on top of those before it, and returns the base, which is
/// last.
Inputs open_in_turn(Context& context, std::vector<LoadedCase> cases, std::deque<PairedCase>& others) {
  if (cases.size() < 2 || cases.size() > max_alternatives + 1)
    throw InputError(
        fmt::format("name a base case, and 1 to {} others to compare with it", max_alternatives));
  const auto stem_of = [](const LoadedCase& one) { return std::filesystem::path(one.path).stem().string(); };
  std::vector<std::string> stems(cases.size() - 1);
  std::transform(cases.begin() + 1, cases.end(), stems.begin(), stem_of);
  struct RestoredPlan {
    MemoryPlan& plan;
    MemoryPlan own = plan;
    ~RestoredPlan() { plan = own; }
  } const memory{context.resources.memory};
  for (std::size_t index = 1; index < cases.size(); ++index) {
    std::string name = std::ranges::count(stems, stems[index - 1]) > 1 ? cases[index].path : stems[index - 1];
    cases[index].is_alternative = true;
    others.push_back({open_compared(context, std::move(cases[index])), std::move(name)});
    memory.plan = others.back().inputs.memory;
  }
  return open_compared(context, std::move(cases.front()));
}

}  // namespace

PairedCases::PairedCases(Context& context, std::vector<LoadedCase> cases)
    : base(open_in_turn(context, std::move(cases), others)) {
  const auto is_wanted = [](const std::string& key) {
    return key == "landscape.custom_fuels" || key == "landscape.fuel_system" ||
           !(key.starts_with("landscape") || key.starts_with("output"));
  };
  agree_on_errors(context.comm, [&] {
    for (PairedCase& other : others) {
      const std::vector<std::string> keys = differing_keys(base.settings, other.inputs.settings, is_wanted);
      require_pairs(base, other.inputs, keys);
      other.has_own_weather =
          base.raster_digest != other.inputs.raster_digest ||
          std::ranges::any_of(keys, [](const std::string& key) {
            return key == "north" || key == "landscape.fuel_system" || key.starts_with("wind") ||
                   (key.starts_with("weather") && key != "weather.moisture" && key != "weather.codes");
          });
      if (differ_only_in_cells(base, other.inputs, keys)) {
        other.changed = changed_ground_of(base, other.inputs);
      } else {
        context.observer.note("every fire burns again in " + other.name +
                              (keys.empty() ? "" : ", which differs in " + joined(keys)));
      }
      base.watch.add(other.inputs.watch);
      // A tile's sums and its two maps are held for every case at once while they are written.
      const std::size_t writing_bytes = 40 * storage_tiling.cells_of(Cell{}).area();
      hold_memory(base.memory,
                  ChangedGround::bytes + AffectedFires::bytes + writing_bytes +
                      (other.has_own_weather ? other.inputs.wind.reading_bytes() : 0),
                  "comparing these cases", "fewer at a time");
    }
  });
}

}  // namespace burnscape
