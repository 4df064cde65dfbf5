#include "io/results/fire_list.hpp"

#include <sstream>

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/tables/table.hpp"
#include "io/tables/text_file.hpp"
#include "io/tables/text_output.hpp"
#include "model/fire_course.hpp"

namespace burnscape {

namespace {

std::string fires_header(const ListContents& contents) {
  return fmt::format("fire,x,y,scenario,duration_min,cells,area_ha,reached_edge,id{}{}{}{}{}{}{}{}",
                     contents.weights ? ",weight" : "", contents.season_of ? ",season" : "",
                     contents.spot_fires ? ",spot_fires" : "", contents.assets ? ",assets_hit" : "",
                     contents.draws_of ? ",wind_speed_factor,wind_turn_deg,moisture_factor" : "",
                     contents.zones ? ",zone" : "",
                     contents.fire_seasons ? ",fire_season,burn_days"
                     : contents.courses    ? ",start_day,burn_days,ended_by"
                                           : "",
                     contents.values ? ",value_change" : "");
}

}  // namespace

FireLists::FireLists(Communicator& comm, const std::filesystem::path& folder, const Grid& grid,
                     const ScenarioTable& scenarios, ListContents contents)
    : comm_(comm),
      grid_(grid),
      scenarios_(scenarios),
      contents_(std::move(contents)),
      has_files_(!folder.empty()) {
  const auto open = [&](List& list, const char* name, std::string_view header) {
    list.path = folder / name;
    if (!has_files_) kept_[name] = fmt::format("{}\n", header);
    if (!has_files_ || !comm.is_root()) return;
    list.file.open(list.path);
    list.file << header << '\n';
  };
  if (contents_.fires) open(fires_, "fires.csv", fires_header(contents_));
  if (contents_.assets) open(hits_, "asset_hits.csv", "fire,asset");
  if (contents_.embers)
    open(embers_, "embers.csv", "fire,from_x,from_y,launch_min,x,y,landing_min,distance_m");
  if (contents_.seasons) open(seasons_, "seasons.csv", "season,fires,area_ha");
  if (contents_.perimeters && has_files_)
    perimeters_.emplace(comm, folder / "perimeters.gpkg", grid, static_cast<bool>(contents_.season_of));
}

void FireLists::add_row(std::int64_t number, const FireRecord& fire, const Records& records) {
  const CourseRecord* course =
      contents_.courses ? records_of(records.courses, fire.ignition).data() : nullptr;
  const Vec2 place = grid_.centre_of(fire.origin);
  std::string& rows = fires_.rows;
  const double duration_s = course != nullptr ? course->burn_s : scenarios_[fire.scenario()].duration_s;
  rows +=
      fmt::format("{},{:.2f},{:.2f},{},{:.10g},{},{:.4f},{},{}", number, place.x, place.y, fire.scenario(),
                  duration_s / units::minute, fire.cells,
                  static_cast<double>(fire.cells) * grid_.cell_area_ha(), fire.reached_edge, fire.ignition);
  if (contents_.weights)
    rows += fmt::format(",{:.6g}", static_cast<double>(scenarios_.weight(fire.scenario())) / whole_weight);
  if (contents_.season_of) rows += fmt::format(",{}", contents_.season_of(fire.ignition));
  if (contents_.spot_fires) rows += fmt::format(",{}", fire.spot_fires);
  if (contents_.assets) rows += fmt::format(",{}", records_of(records.hits, fire.ignition).size());
  if (contents_.draws_of) {
    const Perturbation drawn = contents_.draws_of(fire.ignition);
    rows += fmt::format(",{:.7g},{:.7g},{:.7g}", drawn.speed_factor, drawn.turn_deg + 0.0,
                        drawn.dead_moisture_factor);
  }
  if (course != nullptr && contents_.zones) rows += fmt::format(",{}", course->zone);
  if (course != nullptr && contents_.fire_seasons) {
    const std::vector<std::string>& names = *contents_.fire_seasons;
    rows += fmt::format(",{},{}", names.empty() ? "all" : as_text_cell(names[course->start_day]),
                        course->burn_days);
  } else if (course != nullptr) {
    rows +=
        fmt::format(",{},{},{}", course->start_day + 1, course->burn_days, ending_names.at(course->ending));
  }
  if (contents_.values) rows += fmt::format(",{:.10g}", value_change_of(records, fire.ignition));
  rows += '\n';
}

void FireLists::add(const Records& records, std::span<const SeasonTotal> seasons) {
  const std::vector<std::int64_t> counts = all_gather_one(comm_, std::ssize(records.fires));
  std::int64_t number = std::accumulate(counts.begin(), counts.begin() + comm_.rank(), written_);
  written_ = std::accumulate(counts.begin(), counts.end(), written_);
  for (const FireRecord& fire : records.fires) {
    if (contents_.fires) add_row(number, fire, records);
    if (perimeters_)
      perimeters_->outline(
          {number, fire.ignition, contents_.season_of ? contents_.season_of(fire.ignition) : 0, fire.cells},
          records_of(records.footprints, fire.ignition));
    for (const AssetHit& hit : records_of(records.hits, fire.ignition))
      hits_.rows += fmt::format("{},{}\n", number, hit.asset);
    for (const EmberRecord& ember : records_of(records.embers, fire.ignition)) {
      const Vec2 from = grid_.centre_of(ember.from);
      const Vec2 to = grid_.centre_of(ember.to);
      embers_.rows += fmt::format("{},{:.2f},{:.2f},{:.2f},{:.2f},{:.2f},{:.2f},{:.0f}\n", number, from.x,
                                  from.y, ember.launch_min, to.x, to.y, ember.landing_min, length(to - from));
    }
    ++number;
  }
  if (perimeters_) perimeters_->flush();
  for (const SeasonTotal& season : seasons)
    seasons_.rows += fmt::format("{},{},{:.4f}\n", season.season, season.fires,
                                 static_cast<double>(season.cells) * grid_.cell_area_ha());
  for (List* list : {&fires_, &hits_, &embers_, &seasons_}) {
    const std::string rows = std::exchange(list->rows, {});
    if (list->path.empty()) continue;
    if (!has_files_) {
      kept_[list->path] += rows;
      continue;
    }
    pass_to_root(comm_, std::as_bytes(std::span(rows)), [&](std::span<const std::byte> bytes) {
      // Closing throws the error of a failed write, so a full disk is reported at once.
      if (!list->file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)))
        finish_writing(list->file, list->path);
    });
  }
}

TextFiles FireLists::close() {
  if (!has_files_) return std::move(kept_);
  if (perimeters_) perimeters_->close();
  on_root(comm_, [&] {
    for (List* list : {&fires_, &hits_, &embers_, &seasons_}) {
      if (!list->path.empty()) finish_writing(list->file, list->path);
    }
  });
  return {};
}

std::string asset_list(std::span<const Asset> assets, const Grid& grid, const Estimator& estimator) {
  std::ostringstream file;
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
  return std::move(file).str();
}

FireRecord find_listed_fire(const std::filesystem::path& path, std::int64_t fire) {
  const InputFile file{path.string(), ""};
  require_file(file);
  // The list may be too long to hold, so only the header and the rows that begin with the number are kept.
  std::ifstream lines(path);
  std::string text;
  const std::string start = std::to_string(fire);
  for (std::string line; std::getline(lines, line);) {
    if (text.empty() ||
        (line.starts_with(start) && std::isdigit(static_cast<unsigned char>(line[start.size()])) == 0))
      text += std::string(trimmed(line)) + '\n';
  }
  Table table(
      file, text, [](const Header& header) { return header.find({"fire"}) && header.find({"id"}); },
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
