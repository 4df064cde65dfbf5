#include <filesystem>
#include <set>

#include "api/burnscape.hpp"
#include "io/case/run_file_import.hpp"
#include "io/landscape/band_names.hpp"
#include "io/landscape/fuel_map.hpp"
#include "io/landscape/working_grid.hpp"
#include "io/tables/fuel_file.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// Returns the codes, in a sample of the fuel band, that are not standard fuel models.
std::set<int> unusual_fuels(const InputBand& band) {
  constexpr int max_sampled = 2000;
  const Box pixels{0, 0, band.gdal().GetXSize(), band.gdal().GetYSize()};
  std::set<int> unusual;
  for (int row = 0; row < pixels.south; row += 1 + pixels.south / max_sampled) {
    const Raster<double> codes = band.read({0, row, pixels.east, row + 1});
    for (int column = 0; column < pixels.east; column += 1 + pixels.east / max_sampled) {
      const double code = codes[{column, row}];
      if (code >= 0 && code <= 2e9 && !is_void_mark(code)) unusual.insert(static_cast<int>(code));
    }
  }
  const std::map<int, std::string> names = class_names_of(band);
  std::erase_if(unusual, [&](int code) {
    return is_non_burnable(code) || find_fuel_model(code, FireConventions::flammap) != nullptr ||
           (names.contains(code) && fuel_model_named(names.at(code)));
  });
  return unusual;
}

/// Returns the path of an .fmd file beside the landscape that defines all the codes, or an empty string.
std::string fuel_file_for(const std::set<int>& codes, const fs::path& landscape) {
  std::set<fs::path> beside;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(landscape).parent_path()))
    beside.insert(entry.path());
  for (const fs::path& path : beside) {
    try {
      const std::vector<FuelModel> models =
          extension_of({path}) == ".fmd" ? read_fuel_file({path}) : std::vector<FuelModel>();
      if (std::ranges::all_of(
              codes, [&](int code) { return std::ranges::count(models, code, &FuelModel::number) > 0; }))
        return path;
    } catch (const ExpectedError&) {
      continue;
    }
  }
  return "";
}

void describe_landscape(const InputFile& file, CaseDraft& draft, std::vector<std::string>& to_do) {
  const std::vector<InputBand> stack = all_bands_of(file);
  Observer quiet;
  const PerLayer<const InputBand*> bands = assign_bands(stack, {}, quiet);
  const Grid grid = working_grid(RasterFrame(stack.front().dataset(), file), file, {});
  draft.set_file("landscape.file", file.path,
                 fmt::format("{} x {} cells of {:g} m, {}", grid.columns, grid.rows, grid.cell_m,
                             counted(std::ssize(stack), "band")));
  if (grid.crs_wkt.empty() && !draft.has("north")) draft.set("north", "grid", "the landscape states no CRS");
  if (bands(Layer::elevation) == nullptr) {
    draft.set("landscape.elevation", "0", "a stand-in: flat ground; name a raster of elevations");
    to_do.emplace_back("elevation (the file has none)");
  }
  if (bands(Layer::fuel) == nullptr) {
    draft.set("landscape.fuel", "102", "a stand-in: grass everywhere; name a raster of fuel models");
    to_do.emplace_back("fuel (the file has none)");
  } else if (const std::set<int> codes = unusual_fuels(*bands(Layer::fuel));
             !codes.empty() && !draft.has("landscape.custom_fuels")) {
    const std::string fuels = fuel_file_for(codes, file.path);
    if (!fuels.empty()) draft.set_file("landscape.custom_fuels", fuels, "found beside the landscape");
    if (fuels.empty())
      to_do.push_back(fmt::format(
          "fuel code {} (it is no standard model; add landscape.custom_fuels or fuel_map)", *codes.begin()));
  }
  for (const char* key : {"fire.crown", "fire.spotting"}) {
    if (bands(Layer::bulk_density) != nullptr || !draft.has(key)) continue;
    draft.set(key, "");
    to_do.push_back(fmt::format("{} (the landscape has no canopy layers)", key));
  }
  for (const char* key : {"weather.conditioning", "wind.diurnal"}) {
    if (!grid.crs_wkt.empty() || stated_latitude_deg(stack.front()) || !draft.has(key)) continue;
    draft.set(key, "");
    draft.set("weather.cloud_cover", "");
    to_do.push_back(fmt::format("{} (the landscape states no CRS and no latitude)", key));
  }
  if (!draft.has("ignitions.random") && !draft.has("ignitions.file") && !draft.has("ignitions.grid")) {
    draft.set("ignitions.every",
              fmt::format("{:.0f}", std::ceil(std::sqrt(static_cast<double>(grid.box().area())) / 100)),
              "cells between fires; or `random: 100000`, or `file: starts.csv`");
  }
}

void fill_in_the_rest(CaseDraft& draft) {
  const auto stand_in = [&](const char* key, const char* value, const std::string& meaning) {
    if (!draft.has(key)) draft.set(key, value, "a stand-in: " + meaning);
  };
  if (!draft.has("weather.stream") && !draft.has("wind.grids")) {
    stand_in("weather.wind_speed", "30 km/h", "at 20 ft above the vegetation");
    stand_in("weather.wind_from", "270", "degrees, or a compass point");
  }
  stand_in("weather.moisture", "{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}",
           "percent, or FILE.fms");
  stand_in("weather.duration", "6 h", "of each fire");
  // An imported run keeps the other program's wind, so that the two can be compared.
  if (!draft.has("wind.model"))
    draft.set("wind.lee", "true", "less wind behind steep ground; it needs the terrain model");
  draft.suggest("landscape.resolution", "90 m", "coarser cells, for a quick look");
  draft.suggest("landscape.barriers", "roads.shp", "ground that cannot burn");
  draft.suggest("weather.scenarios", "scenarios.csv", "many weathers, with weights");
  draft.suggest("wind.model", "uniform", "the same wind everywhere, in place of one solved over the terrain");
  draft.suggest("output.flame_length", "true", "maps of flame length");
}

}  // namespace

std::string draft_case(const std::string& path, Observer& observer) {
  const InputFile file{path, ""};
  require_file(file);
  prepare_gdal();
  // GDAL would take some run files for grids of text.
  const bool is_run_file = extension_of(file) == ".input" ||
                           !GDALDatasetUniquePtr(GDALDataset::Open(file.path.c_str(), GDAL_OF_RASTER));
  CaseDraft draft;
  draft.remark("A case for " + fs::path(file.path).filename().string() +
               ". Save it, look it over, and then use `burnscape check` and `burnscape run`.");
  ImportedRun run{file.path};
  if (is_run_file && extension_of(file) != ".lcp" && extension_of(file) != ".zip" &&
      !extension_of(file).starts_with(".tif"))
    run = import_run_file(file, draft);
  if (run.landscape.empty()) {
    draft.set("landscape.file", "landscape.lcp", "a stand-in: name the landscape");
    run.left_behind.emplace_back("the landscape (none was found; name it under landscape.file)");
  } else {
    describe_landscape({run.landscape, ""}, draft, run.left_behind);
  }
  fill_in_the_rest(draft);
  if (!run.left_behind.empty()) draft.remark("Not carried over:");
  for (const std::string& setting : run.left_behind) {
    draft.remark("- " + setting);
    observer.warn("not carried over: " + setting);
  }
  return draft.text();
}

}  // namespace burnscape
