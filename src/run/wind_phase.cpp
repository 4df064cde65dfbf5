#include "run/wind_phase.hpp"

#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"
#include "solvers/wind/station_wind.hpp"

namespace burnscape {
namespace {

constexpr double max_columns_in_patch = 25e6;
constexpr std::int64_t max_patches = 1'000'000;

std::size_t solve_bytes(Box mesh, WindModel model, int ranks) {
  return model == WindModel::terrain ? wind_solve_bytes(mesh, ranks) : wind_surface_bytes(mesh);
}

/// A FieldMisfit is a station that one of a wind's fields does not match.
struct FieldMisfit {
  int field = 0;
  StationMisfit misfit;
};

/// Collective. Lists the stations that the solves could not match, from the worst.
void report_misfits(Communicator& comm, const PatchedWindJob& job, const std::vector<FieldMisfit>& own,
                    const WindStatistics& statistics, Observer& observer) {
  constexpr std::size_t max_listed = 20;
  std::vector<FieldMisfit> all = all_gather(comm, own);
  if (statistics.station_misfit_ms.value_or(0) <= matched_ms) return;
  std::ranges::sort(all, {}, [](const FieldMisfit& one) {
    return std::tuple(-one.misfit.misfit_ms, one.field, one.misfit.station);
  });
  const auto speed = [](double ms) { return concat(std::round(100 * ms) / 100, " m/s"); };
  std::vector<std::string> origins;
  std::string list;
  for (const auto& [field, misfit] : all) {
    const std::string& origin = job.stations[field][misfit.station].origin;
    if (origins.size() == max_listed || std::ranges::count(origins, origin) > 0) continue;
    origins.push_back(origin);
    list += concat(list.empty() ? ": " : ", ", origin, " by ", speed(misfit.misfit_ms));
  }
  observer.warn(
      concat("the stations cannot all be met, and the wind comes as near as it can, with misfits of up to ",
             speed(statistics.station_misfit_ms.value_or(0)), list,
             ". A smaller wind.mesh may resolve what shelters a station"));
}

/// Collective over `group`. Solves all the fields of one patch. Only the group's root returns statistics and
/// adds to `misfits`.
WindStatistics solve_patch(Communicator& group, const Executor& executor, const PatchedWindJob& job,
                           Cell patch, std::vector<FieldMisfit>& misfits, Observer& observer) {
  std::optional<WindStatistics> kept;
  on_root(group, [&] {
    for (int number = 0; number < std::ssize(job.fields) && (number == 0 || kept); ++number) {
      const std::optional<WindField> field = job.store.find(patch, number);
      kept = field ? std::optional(field->statistics) : std::nullopt;
    }
  });
  if (broadcast_one(group, kept ? 1 : 0) != 0) return kept.value_or(WindStatistics{});

  const WindJob& whole = job.whole;
  WindInputs inputs{whole.inputs.mesh.part(job.store.layout().columns_of(patch))};
  std::optional<ElevationRange> surroundings;
  if (job.store.layout().patches().area() > 1)
    surroundings = ground_around(inputs.mesh, whole.landscape.grid(), *job.tile_elevations);
  const bool shares_solver = !job.sample_given && job.stations.empty();

  WindStatistics statistics;
  WindStatistics so_far;
  int number = 0;
  const auto keep = [&](WindField field) {
    on_root(group, [&] {
      field.statistics.add(so_far);
      job.before_store();
      job.store.store(patch, number, field);
      for (const StationMisfit misfit : field.unmatched) misfits.push_back({number, misfit});
      statistics = field.statistics;
    });
    ++number;
  };
  // Open winds share one solver. Each of the user's grids, and each set of stations, is a first guess of its
  // own.
  while (number < std::ssize(job.fields)) {
    if (job.sample_given)
      agree_on_errors(group, [&] { inputs.given = job.sample_given(inputs.mesh, number); });
    if (!job.stations.empty()) inputs.stations = job.stations[number];
    so_far = statistics;
    find_winds(group, RowPartition(split_rows(inputs.mesh.rows, group.size())), executor,
               {whole.landscape, whole.weather, whole.settings, inputs, whole.output_height_m, whole.choice,
                whole.cache, surroundings, [&] { job.stop_condition.throw_if_met(); }},
               std::span(job.fields).subspan(number, shares_solver ? std::dynamic_extent : 1), keep,
               observer);
  }
  return statistics;
}

}  // namespace

WindSource uniform_wind(const Weather& weather, double height_m) {
  return [ratio = speed_ratio(weather.wind_height_m, height_m)](Box /*cells*/, const Conditions& now) {
    return SurfaceWind(ratio * open_wind_ms(now));
  };
}

PatchLayout lay_out_patches(const Grid& mesh, const WindSettings& settings, double relief_m) {
  // The error from a patch's open side falls by a factor of e in 0.64 depths of the air. The margin is capped
  // because no single patch has the relief of a whole continent.
  const double air_depth_m = relief_m + std::max(1000.0, relief_m);
  const double margin_m = std::min(1.5 * air_depth_m, std::max(settings.patch_m / 5, 10e3));
  const int margin = settings.model == WindModel::terrain
                         ? std::max(8, static_cast<int>(std::ceil(margin_m / mesh.cell_m)))
                         : 4;
  const bool in_one = settings.conventions == WindConventions::windninja;
  const double widest = in_one ? 1e9 : std::min(1e9, std::ceil(settings.patch_m / mesh.cell_m));
  PatchLayout layout(mesh.box(), static_cast<int>(widest), margin);
  if (static_cast<double>(layout.widest().area()) > max_columns_in_patch) {
    throw InputError(concat(settings.setting, ".mesh of ", mesh.cell_m, " m makes a solve of ",
                            with_thousands(layout.widest().area()), " columns, and the limit is ",
                            with_thousands(std::llround(max_columns_in_patch)), "; use a larger one",
                            in_one ? "" : ", or a smaller wind.patch"));
  }
  if (layout.patches().area() > max_patches) {
    throw InputError(concat(settings.setting, ".patch makes ", with_thousands(layout.patches().area()),
                            " patches, and the limit is ", with_thousands(max_patches),
                            "; use a larger one"));
  }
  return layout;
}

ElevationRange ground_around(const Grid& patch, const Grid& landscape,
                             const Raster<ElevationRange>& tile_elevations) {
  constexpr double full_reach_m = 50e3;
  constexpr double fading = 0.005;
  const Box own = cells_meeting(patch, landscape);
  ElevationRange range;
  for_each_cell(tile_elevations.box(), [&](Cell tile) {
    const Box box = storage_tiling.cells_of(tile);
    const Vec2 gap{1.0 * std::max({0, box.west - own.east, own.west - box.east}),
                   1.0 * std::max({0, box.north - own.south, own.north - box.south})};
    const auto faded_m =
        static_cast<float>(fading * std::max(0.0, length(gap) * landscape.cell_m - full_reach_m));
    range.include({tile_elevations[tile].lowest_m + faded_m, tile_elevations[tile].highest_m - faded_m});
  });
  return range;
}

bool has_land(const PatchLayout& layout, Cell patch, const Grid& mesh, const Grid& landscape,
              const DataMask& data_mask) {
  return data_mask.any_mapped(
      cells_meeting(mesh.part(layout.weighted_columns_of(patch).grown(2)), landscape));
}

Raster<PatchState> wanted_patches(const PatchLayout& layout, const WindJob& whole, const DataMask& data_mask,
                                  std::optional<int> reach) {
  const Grid& mesh = whole.inputs.mesh;
  const Grid& landscape = whole.landscape.grid();
  return tabulate(layout.patches(), [&](Cell patch) {
    if (!has_land(layout, patch, mesh, landscape, data_mask)) return PatchState::no_land;
    const bool near_fire =
        !reach || data_mask.any_ignited(
                      cells_meeting(mesh.part(layout.weighted_columns_of(patch)), landscape).grown(*reach));
    return near_fire ? PatchState::solved : PatchState::unsolved;
  });
}

int ranks_for_patch(const PatchLayout& layout, WindModel model, const MemoryPlan& memory, int ranks) {
  const Box patch = layout.widest();
  memory.require(&MemoryPlan::room, solve_bytes(patch, model, ranks),
                 concat("a wind patch of ", patch.width(), " x ", patch.height(), " columns on ",
                        counted(ranks, "rank")),
                 "more ranks, a larger wind.mesh, or a smaller wind.patch");
  int fewest = 1;
  while (solve_bytes(patch, model, fewest) > memory.room()) ++fewest;
  return fewest;
}

MeshWind solve_patches(Communicator& comm, const Backend& backend, const PatchedWindJob& job,
                       std::optional<int> reach, Observer& observer) {
  Raster<PatchState> states = wanted_patches(job.store.layout(), job.whole, job.data_mask, reach);
  std::vector<Cell> wanted;
  for (std::int64_t index = 0; index < states.box().area(); ++index) {
    const Cell patch = cell_along_curve(states.box(), index);
    if (states[patch] == PatchState::solved) wanted.push_back(patch);
  }

  // Ranks solve in the smallest groups that fit a patch, as those wait least for each other. PETSc needs all
  // the ranks.
  const WindModel model = job.whole.settings.model;
  const int fewest = ranks_for_patch(job.store.layout(), model, job.memory, comm.size());
  const bool with_petsc = job.whole.choice.cross_check || job.whole.choice.solver == WindSolver::petsc;
  const int groups =
      with_petsc ? 1
                 : static_cast<int>(std::clamp<std::int64_t>(std::ssize(wanted), 1, comm.size() / fewest));
  int own = 0;
  while (!share_of(comm.size(), own, groups).contains(comm.rank())) ++own;
  const std::unique_ptr<Communicator> some = comm.split(own);
  Communicator& group = groups == 1 ? comm : *some;
  const Box widest = job.store.layout().widest();
  const auto solves =
      static_cast<double>(model == WindModel::terrain ? wanted.size() * job.fields.size() : 0);
  const Executor executor =
      backend.executor_for_wind(comm, solve_bytes(widest, model, group.size()),
                                solves * static_cast<double>(widest.area()), solves, observer);

  WindStatistics own_sum;
  std::vector<FieldMisfit> misfits;
  Observer quiet;
  for (std::size_t first = 0; first < wanted.size(); first += groups) {
    agree_on_errors(comm, [&] { job.stop_condition.throw_if_met(); });
    agree_on_errors(comm, [&] {
      if (first + own >= wanted.size()) return;
      own_sum.add(solve_patch(group, executor, job, wanted[first + own], misfits,
                              wanted.size() * job.fields.size() == 1 ? observer : quiet));
    });
    observer.advance(static_cast<double>(first + groups) / static_cast<double>(wanted.size()));
  }
  MeshWind wind = blend_of(job.whole.inputs.mesh, static_cast<int>(job.fields.size()), job.store,
                           std::move(states), job.cached_patches);
  for (const WindStatistics& statistics : all_gather_one(comm, own_sum)) wind.statistics.add(statistics);
  report_misfits(comm, job, misfits, wind.statistics, observer);
  return wind;
}

}  // namespace burnscape
