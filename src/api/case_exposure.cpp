#include "api/case_exposure.hpp"

#include <filesystem>
#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/district_file.hpp"
#include "io/landscape/resampled_layer.hpp"
#include "io/landscape/value_files.hpp"
#include "model/flame_breaks.hpp"
#include "run/tile_survey.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_reaches = 4;
/// A burned cell visits every site within reach, so the time grows as the square of this.
constexpr double max_reach_cells = 64;

ValueLayer open_value(Context& context, Inputs& inputs, const ValueSettings& value) {
  ValueLayer layer{value.name};
  const auto add_response = [&](const Response& response) {
    const OutputSettings& output = inputs.settings.output;
    std::vector<double>& changes = layer.changes.emplace_back(1, response.weight * response.percent.front());
    for (const int break_cm : tallied_breaks_cm(output)) {
      const auto passed = std::ranges::upper_bound(output.flame_breaks_m, break_cm, {}, flame_break_cm) -
                          output.flame_breaks_m.begin();
      changes.push_back(response.weight * response.percent[passed]);
    }
  };
  if (value.response_by_code.empty()) add_response(value.response);
  for (const auto& [code, response] : value.response_by_code) add_response(response);
  bool is_raster = true;
  std::vector<CellAmount> amounts;
  on_root(context.comm, [&] {
    is_raster = !has_features(value);
    if (!is_raster) amounts = read_feature_amounts(value, inputs.grid(), context.observer);
  });
  if (broadcast_one(context.comm, is_raster)) {
    hold_memory(inputs.memory, (value.response_by_code.empty() ? 1 : 2) * ResampledLayer::bytes,
                value.file.path, "fewer values");
    agree_on_errors(context.comm, [&] { layer.stakes = stakes_of_raster(value, inputs.grid()); });
    return layer;
  }
  hold_memory(inputs.memory, sizeof(CellAmount) * broadcast_one(context.comm, amounts.size()),
              value.file.path, "a raster of amounts");
  layer.stakes = stakes_of_features(broadcast(context.comm, std::move(amounts)));
  return layer;
}

int number_of_reach(const ValueSettings& value, const Grid& grid, std::vector<double>& reaches) {
  if (value.reach_m == 0) return -1;
  const double cells = reach_in_cells(value.reach_m, value.file, grid);
  if (std::ranges::count(reaches, cells) == 0) reaches.push_back(cells);
  if (reaches.size() > max_reaches)
    throw FileError(value.file, " has a reach of its own, and values may have only {} different ones",
                    max_reaches);
  return static_cast<int>(std::ranges::find(reaches, cells) - reaches.begin());
}

/// ValueFindings are the sums of one value over some cells.
struct ValueFindings {
  double amount = 0;
  double beyond_fire = 0;  ///< The amount on ground that cannot burn.
  double most_change = 0;  ///< No fire can change it by more.
};

ValueFindings survey_value(const ValueLayer& value, const Raster<LandCell>& land) {
  std::vector<double> largest;
  largest.reserve(value.changes.size());
  for (const std::vector<double>& changes : value.changes)
    largest.push_back(std::max(std::ranges::max(changes), -std::ranges::min(changes)));
  const Raster<Stake> stakes = value.stakes(land.box());
  ValueFindings found;
  for_each_cell(land.box(), [&](Cell cell) {
    const Stake stake = stakes[cell];
    // An ExposureTile converts the stakes of unmapped cells too, so they must fit its integers.
    found.most_change += stake.amount * largest[stake.response];
    if (land[cell].ground == Ground::no_data) return;
    found.amount += stake.amount;
    if (is_non_burnable(land[cell].fuel)) found.beyond_fire += stake.amount;
  });
  return found;
}

/// Reads every cell of the values once, to check them, to fingerprint them and to choose their unit.
void survey_values(Context& context, const Inputs& inputs, CaseExposure& exposure) {
  const OutputSettings& output = inputs.settings.output;
  struct Findings {
    ValueFindings of_value;
    std::uint64_t digest = 0;  ///< The first of a tile's findings has the digest of them all.
  };
  const auto survey = [&](Box tile) {
    const Raster<LandCell> land = inputs.landscape->read(tile);
    std::vector<Findings> found;
    found.reserve(exposure.values.size());
    for (const ValueLayer& value : exposure.values) found.push_back({survey_value(value, land)});
    const Raster<std::uint64_t> signatures = exposure.signatures(tile, output.flame_breaks_m);
    for_each_cell(tile, [&](Cell cell) {
      if (signatures[cell] != 0) found.front().digest += Digest().add(signatures[cell]).add(cell).value();
    });
    return found;
  };
  std::vector<ValueFindings> sums(exposure.values.size());
  for (const auto& [tile, place, found] : survey_tiles(
           context.comm, inputs.scan.data_mask, context.resources.backend.threads(), context.stop, survey)) {
    const ValueFindings& more = found.of_value;
    sums[place] = {sums[place].amount + more.amount, sums[place].beyond_fire + more.beyond_fire,
                   sums[place].most_change + more.most_change};
    exposure.tile_digests[tile] += found.digest;
  }
  double most_change = 0;
  for (std::size_t index = 0; const ValueSettings& value : output.values) {
    const ValueFindings& sum = sums[index++];
    if (sum.amount == 0)
      throw FileError(value.file, " has no amount on the landscape; check its coordinates and its CRS");
    if (value.reach_m == 0 && sum.beyond_fire > 0.05 * sum.amount)
      context.observer.warn(
          fmt::format("{:.3g}% of {} stands on ground that cannot burn, where no fire harms it; give it a "
                      "`reach` to count the "
                      "fires that come near",
                      100 * sum.beyond_fire / sum.amount, value.name));
    exposure.amounts.push_back(sum.amount);
    most_change += sum.most_change;
  }
  if (!(most_change < 1e30))
    throw InputError(output.setting + ".values are too large to add up; scale their amounts or weights down");
  exposure.unit = std::ldexp(1, std::ilogb(std::max(most_change, 1e-200)) - 60);
}

/// Returns the fingerprint of the districts' cells and names.
std::uint64_t open_districts(Context& context, Inputs& inputs, const InputFile& file,
                             CaseExposure& exposure) {
  std::shared_ptr<const DistrictFile> districts;
  agree_on_errors(context.comm,
                  [&] { districts = std::make_shared<DistrictFile>(file, inputs.grid(), context.observer); });
  hold_memory(inputs.memory, 2 * districts->bytes(), file.path, "simpler polygons");
  exposure.district_names = districts->names();
  exposure.districts = [districts](Box box) { return districts->over(box); };
  return districts->fingerprint();
}

}  // namespace

double reach_in_cells(double reach_m, const InputFile& file, const Grid& grid) {
  const double cells = reach_m / grid.cell_m;
  if (cells < 1 - 1e-6 || cells > max_reach_cells)
    throw FileError(
        file, " has a reach of {:g} m, which is measured between the centres of cells; use {:g} m to {:g} m",
        reach_m, grid.cell_m, max_reach_cells * grid.cell_m);
  return cells + 1e-6;
}

void open_exposure(Context& context, Inputs& inputs) {
  const OutputSettings& output = inputs.settings.output;
  Products& products = inputs.fires.products;
  if (output.perimeters)
    products.min_footprint_cells = static_cast<std::int64_t>(
        std::ceil(output.min_perimeter_m2 / units::hectare / inputs.grid().cell_area_ha() - 1e-9));
  if (output.values.empty() && !output.districts) return;
  inputs.exposure = std::make_unique<CaseExposure>();
  CaseExposure& exposure = *inputs.exposure;
  exposure.landscape = inputs.landscape.get();
  exposure.classes = products.breaks.count + 1;
  exposure.tile_digests = Raster<std::uint64_t>(inputs.scan.data_mask.tiles().box());
  for (const ValueSettings& value : output.values) {
    const int reach = number_of_reach(value, inputs.grid(), exposure.reaches);
    exposure.values.emplace_back(open_value(context, inputs, value)).reach = reach;
  }
  if (!output.values.empty()) survey_values(context, inputs, exposure);
  Digest digest = Digest().add(inputs.fires.digest).add_bytes(std::as_bytes(exposure.tile_digests.values()));
  if (output.districts) digest.add(open_districts(context, inputs, *output.districts, exposure));
  inputs.fires.digest = digest.value();

  SumLayers& layers = products.layers;
  if (!exposure.reaches.empty())
    layers.reaches = std::exchange(
        layers.count, layers.count + exposure.classes * static_cast<int>(exposure.reaches.size()));
  // Each value has two maps, which are held as doubles and as floats while a tile is written.
  const std::size_t writing_bytes = 30 * exposure.values.size() * storage_tiling.cells_of(Cell{}).area();
  const std::size_t tile_bytes = ExposureTile::bytes_for(exposure);
  const std::size_t tiles = std::min<std::size_t>(
      exposure.tile_digests.box().area(),
      std::max<std::size_t>(4 * static_cast<std::size_t>(context.resources.backend.threads()),
                            inputs.memory.tallies() / tile_bytes));
  hold_memory(inputs.memory, max_over_ranks(context.comm, tiles) * tile_bytes + writing_bytes,
              "these values and areas", "fewer --threads");
  exposure.tiles = std::make_unique<ExposureTiles>(exposure, tiles);
  products.exposure = exposure.tiles.get();
}

void measure_treatments(Context& context, Inputs& inputs) {
  const std::vector<Treatment>& treatments = inputs.settings.landscape.treatments;
  if (treatments.empty()) return;
  const auto survey = [&](Box tile) {
    std::vector<std::int64_t> changed(treatments.size());
    inputs.landscape->count_treated(tile, changed);
    return changed;
  };
  inputs.treated_cells.resize(treatments.size());
  for (const auto& found : survey_tiles(context.comm, inputs.scan.data_mask,
                                        context.resources.backend.threads(), context.stop, survey))
    inputs.treated_cells[found.place] += found.value;
  for (std::size_t index = 0; const Treatment& treatment : treatments) {
    const std::int64_t cells = inputs.treated_cells[index++];
    const std::string name = fmt::format("treatment {} ({})", index, describe(treatment));
    if (cells == 0) {
      context.observer.warn(name +
                            " changed no cell: its shapes hold no cell's centre, or the ground there is "
                            "already as it asks or has none of its fuels");
    } else {
      context.observer.note(fmt::format("{} changed {:.1f} ha, in {}", name,
                                        static_cast<double>(cells) * inputs.grid().cell_area_ha(),
                                        counted(cells, "cell")));
    }
  }
}

std::string describe(const Treatment& treatment) {
  return std::filesystem::path(treatment.file.path).filename().string() +
         (treatment.file.layer.empty() ? "" : ", layer " + treatment.file.layer) +
         (treatment.where.empty() ? "" : ", where " + treatment.where);
}

}  // namespace burnscape
