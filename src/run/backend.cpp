#include "run/backend.hpp"

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "plan/ignition_lattice.hpp"
#include "run/spread_setup.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/level_set/level_set_engine.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/gpu_lanes_engine.hpp"
#include "solvers/spread/gpu_period_engine.hpp"
#include "solvers/spread/mixed_engine.hpp"

namespace burnscape {
namespace {

/// The rest of a GPU's memory is left for the driver and for small buffers.
constexpr double usable_share_of_memory = 0.85;
/// Waiting batches have been taken from the round, so a longer queue would delay a stop or a checkpoint.
constexpr std::size_t waiting_batches_per_thread = 8;

LandCell trial_cell(Cell cell) {
  constexpr std::array fuels{102, 122, 145, 165, 188, 4, 10, 99};
  CounterRng draw = CounterRng().add(Cell{cell.column / 3, cell.row / 3});
  const int fuel = fuels[draw.value() % fuels.size()];
  return {Ground::mapped, fuel, 0, narrow(0.4 * math::toward(360 * draw.add(0).fraction())),
          fuel > 160 ? Canopy{0.5F, 15, 1, 0.2F} : Canopy{}};
}

/// Burns one batch, with embers and flames in crowning forest on slopes, on the device and on the CPU, and
/// compares them.
bool agrees_with_cpu(Gpu& gpu, std::size_t bytes) {
  const ComputedLandscape landscape({48, 24, 30, {}, ""}, trial_cell);
  const Case settings{.weather = {.moisture = {{0, {0.04, 0.05, 0.06, 0.5, 0.8}}}, .duration_s = units::hour},
                      .fire = {.crown = CrownMethod::finney, .spot_probability = 1.0 / 16}};
  const SpreadProblem problem =
      make_spread_problem(settings, landscape, [](Box, const Conditions&) { return SurfaceWind({7, 3}); });
  const BurnOptions options{.products = {{.weight = 0, .flames = 1, .count = 3}, {1, {120}}}};
  const Box grid = landscape.grid().box();
  const IgnitionLattice ignitions(grid, IgnitionsEvery{6});
  const Tally expected = burn_all(*make_cpu_engine(problem, options), ignitions);
  const Tally found = burn_all(*make_gpu_lanes_engine(gpu, {bytes, {}}, problem, options), ignitions);
  if (found.batches_left_to_cpu > 0) throw std::bad_alloc();
  const auto same_layer = [&](const auto& layer) {
    return found.layers.at(layer.first).read(grid) == layer.second.read(grid);
  };
  return found.fires == expected.fires && found.counts.read(grid) == expected.counts.read(grid) &&
         std::ranges::all_of(expected.layers, same_layer);
}

/// A GpuWork is a kind of scenario that needs its own engine on a GPU.
enum class GpuWork { narrow_lanes, wide_lanes, periods };

GpuWork gpu_work_of(const SpreadProblem& problem) {
  if (problem.changes) return GpuWork::periods;
  return problem.fits_narrow_lanes() ? GpuWork::narrow_lanes : GpuWork::wide_lanes;
}

std::unique_ptr<SpreadEngine> make_gpu_engine(Gpu& gpu, std::size_t gpu_bytes, const SpreadProblems& problems,
                                              BurnOptions options, Observer& observer) {
  std::vector<GpuWork> kinds;
  for (int scenario = 0; scenario < problems.size(); ++scenario) {
    const GpuWork kind = gpu_work_of(problems[scenario]);
    if (std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
  }
  if (options.keep_arrivals && kinds != std::vector{GpuWork::periods}) {
    observer.note("the fires burn on the CPU: those few that keep arrival times would not fill a GPU");
    return make_cpu_engine(problems, options);
  }
  // The engines split the caches and the tallies. Only one at a time holds windows.
  gpu_bytes /= kinds.size();
  options.cache_bytes /= kinds.size();
  options.tally_bytes /= kinds.size();
  std::vector<std::unique_ptr<SpreadEngine>> engines;
  for (const GpuWork kind : kinds) {
    const double duration_s = kind == GpuWork::narrow_lanes ? problems.shortest_s() : problems.longest_s();
    engines.push_back(kind == GpuWork::periods
                          ? make_gpu_period_engine(gpu, gpu_bytes, problems, options)
                          : make_gpu_lanes_engine(gpu, {gpu_bytes, {}}, problems, options, duration_s));
  }
  if (engines.size() == 1) return std::move(engines.front());
  const auto engine_of = [kinds, problems](const FireBatch& batch) -> std::size_t {
    return std::ranges::find(kinds, gpu_work_of(problems.of(batch))) - kinds.begin();
  };
  return make_mixed_engine(std::move(engines), engine_of, waiting_batches_per_thread * options.threads);
}

}  // namespace

Backend::Backend(Communicator& comm, int rank_on_node, BackendChoice choice, int threads, Observer& observer)
    : threads_(threads) {
  if (choice == BackendChoice::cpu) return;
  std::string why_none;
  agree_on_errors(comm, [&] { why_none = open_device(rank_on_node, choice); });
  // Under SLURM's --gpus-per-task every rank calls its own GPU device 0, so only UUIDs tell who shares one.
  const std::vector<GpuId> ids = all_gather(comm, gpu_ ? std::vector{gpu_->id()} : std::vector<GpuId>());
  if (gpu_) gpu_bytes_ /= std::ranges::count(ids, gpu_->id());
  agree_on_errors(comm, [&] {
    if (!gpu_) return;
    why_none = try_device(choice, [&] {
      if (!agrees_with_cpu(*gpu_, gpu_bytes_))
        throw std::runtime_error("its answer for a trial cluster differs from the CPU's");
    });
  });
  const std::vector<int> has_gpu = all_gather_one(comm, gpu_ ? 1 : 0);
  const auto with_gpu = std::ranges::count(has_gpu, 1);
  if (with_gpu == comm.size()) {
    name_ = "cuda";
    observer.note(concat("using ", gpu_->name(), ", with ", format_size(static_cast<double>(gpu_bytes_)),
                         " of its memory"));
    return;
  }
  why_none = broadcast(comm, why_none, static_cast<int>(std::ranges::find(has_gpu, 0) - has_gpu.begin()));
  if (with_gpu > 0) name_ = "mixed";
  observer.note(concat("using the CPU", with_gpu > 0 ? " on " + counted(comm.size() - with_gpu, "rank") : "",
                       ": ", why_none));
}

std::string Backend::open_device(int rank_on_node, BackendChoice choice) {
  const GpuCensus census = find_gpus();
  if (census.devices == 0) {
    if (choice == BackendChoice::cuda)
      throw InputError("--backend cuda finds no GPU (" + census.why_none + "); use --backend cpu or auto");
    return census.why_none;
  }
  device_ = rank_on_node % census.devices;
  return try_device(choice, [&] {
    gpu_ = open_gpu(device_);
    gpu_bytes_ = static_cast<std::size_t>(usable_share_of_memory * static_cast<double>(gpu_->free_bytes()));
  });
}

std::string Backend::try_device(BackendChoice choice, const std::function<void()>& work) {
  std::string fault;
  try {
    work();
    return "";
  } catch (const std::bad_alloc&) {
    fault = "it has too little free memory";
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  gpu_.reset();
  fault = concat("GPU ", device_, " cannot be used, because ", fault);
  if (choice == BackendChoice::cuda) throw RunError(fault + "; use --backend cpu");
  return fault;
}

Executor Backend::executor_for(Communicator& comm, std::size_t bytes, const std::string& work,
                               Observer& observer) const {
  const bool too_large = gpu_ && bytes > gpu_bytes_;
  if (const int ranks = sum_over_ranks(comm, too_large ? 1 : 0); ranks > 0) {
    observer.warn(concat(work, " does not fit the GPU's memory on ", counted(ranks, "rank"),
                         ", and runs on the CPU there"));
  }
  return Executor(threads_, too_large ? nullptr : gpu_.get());
}

std::unique_ptr<SpreadEngine> Backend::make_engine(const SpreadProblems& problems, BurnOptions options,
                                                   Observer& observer) const {
  if (problems.front().method == FireMethod::automaton)
    return make_automaton_engine(gpu_.get(), gpu_bytes_, problems, options);
  if (problems.front().method == FireMethod::level_set) {
    if (gpu_) observer.note("the fires burn on the CPU: the level set has no GPU kernels");
    return make_level_set_engine(problems, std::move(options));
  }
  if (!gpu_) return make_cpu_engine(problems, options);
  if (options.products.has_effects()) {
    observer.note("the fires burn on the CPU: values, areas, perimeters and comparisons have no GPU kernels");
    return make_cpu_engine(problems, options);
  }
  if (problems.front().varies()) {
    observer.note("the fires burn on the CPU: a GPU's engines need fires that share their weather");
    return make_cpu_engine(problems, options);
  }
  return make_gpu_engine(*gpu_, gpu_bytes_, problems, std::move(options), observer);
}

}  // namespace burnscape
