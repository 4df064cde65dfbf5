#include "run/backend.hpp"

#include "base/text.hpp"
#include "comm/collectives.hpp"
#include "run/gpu_access.hpp"
#include "solvers/automaton/automaton_engine.hpp"
#include "solvers/level_set/level_set_engine.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/gpu_engine.hpp"

namespace burnscape {
namespace {

/// A fire of a synthetic season is taken to spread for this long in all.
constexpr double course_burning_s = 10 * units::hour;

std::vector<Trial> trials_for(const SpreadProblems& problems, const BurnOptions& options) {
  const SpreadProblem& first = problems.front();
  if (first.method == FireMethod::automaton) return {Trial::automaton};
  std::vector<Trial> trials;
  if (first.sources->has_device_model)
    trials.push_back(first.sources->is_canadian ? Trial::canadian_fronts : Trial::fronts);
  if (!can_use_lanes(first, options)) return trials;
  if (first.is_narrow(problems.shortest_s())) trials.push_back(Trial::narrow_lanes);
  if (!first.is_narrow(problems.longest_s())) trials.push_back(Trial::wide_lanes);
  return trials;
}

}  // namespace

FireLoad fire_load_of(const SpreadProblems& problems, const BurnOptions& options, std::int64_t fires) {
  const SpreadProblem& first = problems.front();
  double burning_s = first.has_courses ? course_burning_s : 0;
  for (const Period& period : first.has_courses ? std::vector<Period>() : first.periods_to_end(0))
    burning_s += period.end_s - period.begin_s;
  const auto land_cells = static_cast<double>(first.landscape->grid().box().area());
  FireLoad load{
      .fires = static_cast<double>(fires),
      .cells_per_fire = std::min(guess_cells_per_fire(burning_s), land_cells),
      .land_cells = land_cells,
      .link_sets = first.changes || first.varies() ? 0 : problems.size(),
      .changes = first.changes,
      .is_recorded_on_host = options.keep_arrivals || options.products.has_effects() || first.has_courses,
      .is_automaton = first.method == FireMethod::automaton};
  if (first.method == FireMethod::level_set) {
    load.why_cpu_only = "the level set has no GPU kernels";
  } else if (!load.is_automaton && !first.sources->has_device_model &&
             (first.changes || !can_use_lanes(first, options))) {
    load.why_cpu_only =
        "under formulas, rasters of moisture or fuel, or conditioning, a GPU burns only steady weather for "
        "maps";
  }
  return load;
}

std::unique_ptr<SpreadEngine> make_engine(const SpreadProblems& problems, BurnOptions options, Gpu* gpu) {
  const std::size_t gpu_bytes = gpu != nullptr ? gpu->budget_bytes() : 0;
  if (problems.front().method == FireMethod::automaton)
    return make_automaton_engine(gpu, gpu_bytes, problems, options);
  if (problems.front().method == FireMethod::level_set)
    return make_level_set_engine(problems, std::move(options));
  return gpu != nullptr ? make_gpu_engine(*gpu, {gpu_bytes}, problems, options)
                        : make_cpu_engine(problems, options);
}

Backend::Backend(Communicator& comm, int rank_on_node, BackendChoice choice, int threads, Observer& observer)
    : threads_(threads) {
  if (choice == BackendChoice::cpu) return;
  access_ = std::make_shared<GpuAccess>(comm, rank_on_node, choice, threads);
  if (const std::optional<std::string> why_none = access_->why_none()) {
    observer.note("using the CPU: " + *why_none);
    access_.reset();
  }
}

std::string Backend::name() const { return access_ ? access_->backend_name() : "cpu"; }

Executor Backend::executor_for_wind(Communicator& comm, std::size_t bytes, double columns, double solves,
                                    Observer& observer) const {
  if (!access_ || solves == 0) return Executor(threads_);
  if (!access_->is_forced()) {
    const double devices = access_->devices();
    const DeviceChoice choice =
        choose_for_wind(columns / devices, solves / devices, access_->cores_per_device(),
                        max_over_ranks(comm, access_->is_open() ? 1 : 0) != 0);
    observer.note(concat("the wind is for ", choice.takes_gpu ? "a GPU: " : "the CPU: ", choice.reason));
    if (!choice.takes_gpu) return Executor(threads_);
  }
  Gpu* gpu = access_->acquire(comm, {Trial::wind}, observer);
  const bool too_large = gpu != nullptr && bytes > gpu->budget_bytes();
  if (const int ranks = sum_over_ranks(comm, too_large ? 1 : 0); ranks > 0)
    observer.warn(concat("the wind does not fit the GPU's memory on ", counted(ranks, "rank"),
                         ", and runs on the CPU there"));
  return Executor(threads_, too_large ? nullptr : gpu);
}

Gpu* Backend::gpu_for_fires(Communicator& comm, const SpreadProblems& problems, const BurnOptions& options,
                            FireLoad load, Observer& observer) const {
  if (!access_) return nullptr;
  if (!access_->is_forced() || !load.why_cpu_only.empty()) {
    load.fires /= access_->devices();
    const DeviceChoice choice = choose_for_fires(load, access_->cores_per_device(),
                                                 max_over_ranks(comm, access_->is_open() ? 1 : 0) != 0);
    observer.note(concat("the fires burn on ", choice.takes_gpu ? "a GPU: " : "the CPU: ", choice.reason));
    if (!choice.takes_gpu) return nullptr;
  }
  return access_->acquire(comm, trials_for(problems, options), observer);
}

}  // namespace burnscape
