#include "io/results/fire_list.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include "io/landscape/gdal_access.hpp"
#include "io/tables/table.hpp"
#include "io/tables/text_file.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

/// Quotes text for CSV. An apostrophe goes before text that a spreadsheet would run as a formula.
std::string as_text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  return take_string(CPLEscapeString(text.data(), static_cast<int>(text.size()), CPLES_CSV));
}

}  // namespace

FireLists::FireLists(const std::filesystem::path& folder, const Grid& grid, const ScenarioTable& scenarios,
                     ListContents contents)
    : grid_(grid), scenarios_(scenarios), contents_(std::move(contents)) {
  const auto open = [&](List& list, const char* name, std::string_view header) {
    list.file.open(list.path = folder / name);
    list.file << header << '\n';
  };
  open(fires_, "fires.csv",
       fmt::format("fire,x,y,scenario,duration_min,cells,area_ha,reached_edge,id{}{}{}{}{}",
                   contents_.weights ? ",weight" : "", contents_.season_of ? ",season" : "",
                   contents_.spot_fires ? ",spot_fires" : "", contents_.assets ? ",assets_hit" : "",
                   contents_.draws_of ? ",wind_speed_factor,wind_turn_deg,moisture_factor" : ""));
  if (contents_.assets) open(hits_, "asset_hits.csv", "fire,asset");
  if (contents_.embers)
    open(embers_, "embers.csv", "fire,from_x,from_y,launch_min,x,y,landing_min,distance_m");
}

void FireLists::write_row(const FireRecord& fire, std::ptrdiff_t assets_hit) {
  const Vec2 place = grid_.centre_of(fire.origin);
  std::string row =
      fmt::format("{},{:.2f},{:.2f},{},{:.10g},{},{:.4f},{},{}", written_, place.x, place.y, fire.scenario(),
                  scenarios_[fire.scenario()].duration_s / units::minute, fire.cells,
                  static_cast<double>(fire.cells) * grid_.cell_area_ha(), fire.reached_edge, fire.ignition);
  if (contents_.weights)
    row += fmt::format(",{:.6g}", static_cast<double>(scenarios_.weight(fire.scenario())) / whole_weight);
  if (contents_.season_of) row += fmt::format(",{}", contents_.season_of(fire.ignition));
  if (contents_.spot_fires) row += fmt::format(",{}", fire.spot_fires);
  if (contents_.assets) row += fmt::format(",{}", assets_hit);
  if (contents_.draws_of) {
    const Perturbation drawn = contents_.draws_of(fire.ignition);
    row += fmt::format(",{:.7g},{:.7g},{:.7g}", drawn.speed_factor, drawn.turn_deg + 0.0,
                       drawn.dead_moisture_factor);
  }
  fires_.file << row << '\n';
}

void FireLists::add(const Records& records) {
  for (const FireRecord& fire : records.fires) {
    const auto hits = std::ranges::equal_range(records.hits, fire.ignition, {}, &AssetHit::ignition);
    write_row(fire, std::ssize(hits));
    for (const AssetHit& hit : hits) hits_.file << fmt::format("{},{}\n", written_, hit.asset);
    for (const EmberRecord& ember :
         std::ranges::equal_range(records.embers, fire.ignition, {}, &EmberRecord::ignition)) {
      const Vec2 from = grid_.centre_of(ember.from);
      const Vec2 to = grid_.centre_of(ember.to);
      embers_.file << fmt::format("{},{:.2f},{:.2f},{:.2f},{:.2f},{:.2f},{:.2f},{:.0f}\n", written_, from.x,
                                  from.y, ember.launch_min, to.x, to.y, ember.landing_min, length(to - from));
    }
    ++written_;
  }
  // Closing throws the error of a failed write, so a full disk is reported at once.
  if (!fires_.file || !hits_.file || !embers_.file) close();
}

void FireLists::close() {
  for (List* list : {&fires_, &hits_, &embers_}) {
    if (!list->path.empty()) finish_writing(list->file, list->path);
  }
}

void write_asset_list(const std::filesystem::path& path, std::span<const Asset> assets, const Grid& grid,
                      const Estimator& estimator) {
  std::ofstream file(path);
  file << "asset,name,x,y,burn_count,burn_probability,probability\n";
  for (std::size_t number = 0; const Asset& asset : assets) {
    file << number++ << ',' << as_text_cell(asset.name);
    if (asset.place) {
      const Vec2 place = grid.centre_of(*asset.place);
      file << fmt::format(",{:.2f},{:.2f},{},{:.7g},{}\n", place.x, place.y, asset.fires,
                          estimator.probability(static_cast<double>(asset.weight)), estimator.kind());
    } else {
      file << ",,,,,\n";
    }
  }
  finish_writing(file, path);
}

FireRecord find_listed_fire(const std::filesystem::path& path, std::int64_t fire) {
  const InputFile file{path.string(), ""};
  Table table(
      file, [](const Header& header) { return header.find({"fire"}) && header.find({"id"}); },
      "the columns fire and id");
  const auto whole = [&](const char* column) {
    return std::llround(table.number(table.column(column), 0, 1e16));
  };
  while (table.next_row()) {
    if (whole("fire") == fire) return {whole("id"), whole("cells")};
  }
  throw FileError(file, " has no fire {}; give --replay a number from its first column", fire);
}

}  // namespace burnscape
