#include "solvers/spread/gpu_period_stepper.hpp"

#include "kernels/spread/period_kernels.hpp"
#include "solvers/spread/gpu_metrics.hpp"

namespace burnscape {
namespace {

/// A Count indexes the array on the device that holds the length of each list.
enum Count { queued, fresh, kept, needed, embers, outgrown, counts };

/// Returns `PeriodTerms::offsets` for a window.
std::vector<int> link_offsets(Box window) {
  std::vector<int> offsets;
  for (const LinkShape shape : stencil_table().shapes)
    offsets.push_back(shape.rows * window.width() + shape.columns);
  return offsets;
}

/// A GpuPeriodStepper gives every fire its own window on the device, and takes as many as fit through the
/// period together.
class GpuPeriodStepper final : public PeriodStepper {
 public:
  GpuPeriodStepper(Gpu& gpu, std::size_t gpu_bytes, bool with_flame_params)
      : gpu_(gpu), gpu_bytes_(gpu_bytes), with_flame_params_(with_flame_params) {}

  void begin(const SpreadProblem& problem, const PeriodTerms& terms) override {
    problem_ = &problem;
    terms_ = terms;
    has_metrics_ = false;
  }

  std::size_t advance(std::span<GrowingFire> fires) override {
    std::size_t done = 0;
    while (done < fires.size()) {
      const std::span part = fires.subspan(done, std::min(fires.size() - done, fires_at_once()));
      if (!std::exchange(has_metrics_, true)) compute_metrics();
      const std::vector<unsigned> found = attempt(part);
      if (found[outgrown] != 0) return done;
      const unsigned longest = std::ranges::max(found);
      if (longest <= room_) done += part.size();
      room_ = std::max<std::size_t>(room_, longest > room_ ? 2 * std::size_t{longest} : 0);
      // With lists this long, fewer fires must share the device.
      if (room_ * bytes_per_item > gpu_bytes_ / 2) shrink(part.size());
    }
    return done;
  }

 private:
  /// The memory of one item in each of the lists.
  static constexpr std::size_t bytes_per_item = 128;

  void shrink(std::size_t fires) {
    room_ = gpu_bytes_ / 2 / bytes_per_item;
    if (fires == 1) throw std::bad_alloc();
    max_fires_ = fires / 2;
  }

  [[nodiscard]] std::size_t fires_at_once() const {
    const std::size_t cells = terms_.window.area();
    const std::size_t shared =
        cells * (sizeof(LandCell) + sizeof(TravelTimeMetric) + sizeof(FlameParameters));
    const std::size_t each = cells * (sizeof(unsigned) + (terms_.with_flames ? sizeof(FlameKeys) : 0));
    if (shared + each > gpu_bytes_ / 2) throw std::bad_alloc();
    return std::min(max_fires_, (gpu_bytes_ / 2 - shared) / each);
  }

  void compute_metrics() {
    const Box window = terms_.window;
    if (window != held_window_) {
      held_window_ = {};
      metrics_.reset();
      metrics_ = std::make_unique<GpuMetrics>(gpu_, Stream::main, window.area(), with_flame_params_);
      metrics_->load(problem_->landscape->read(window));
      offsets_ = {&gpu_, link_offsets(window)};
      held_window_ = window;
    }
    metrics_->compute(*problem_);
  }

  template <class Item, class ItemsOf>
  Buffer<Owned<Item>> upload(std::span<GrowingFire> fires, ItemsOf items_of) {
    std::vector<Owned<Item>> all;
    for (std::uint32_t fire = 0; fire < fires.size(); ++fire) {
      for (const Item& item : std::invoke(items_of, fires[fire])) all.push_back({item, fire});
    }
    return {&gpu_, all};
  }

  template <class Item>
  static void append(std::span<GrowingFire> fires, std::vector<Item> GrowingFire::* list,
                     const Buffer<Owned<Item>>& items, std::size_t count) {
    for (const Owned<Item>& one : items.read(0, count)) (fires[one.fire].*list).push_back(one.item);
  }

  /// Runs the period, and returns the lists' lengths. The fires change only if every list had room and no
  /// fire outgrew the window.
  std::vector<unsigned> attempt(std::span<GrowingFire> fires) {
    std::vector<std::uint32_t> keys(fires.size());
    std::ranges::transform(fires, keys.begin(), &GrowingFire::ember_key);
    const Buffer<std::uint32_t> ember_keys(&gpu_, keys);
    Buffer<Owned<BurnedCell>> burned = upload<BurnedCell>(fires, &GrowingFire::burned);
    const Buffer<Owned<Crossing>> crossings = upload<Crossing>(fires, &GrowingFire::crossings);
    const Buffer<Owned<PendingIgnition>> pending_ignitions =
        upload<PendingIgnition>(fires, &GrowingFire::due);
    Buffer<unsigned> arrivals(&gpu_, fires.size() * terms_.window.area());
    Buffer<FlameKeys> flames(&gpu_, terms_.with_flames ? arrivals.size() : 0);
    Buffer<unsigned> lengths(&gpu_, counts);
    Buffer<Owned<QueuedCell>> queue(&gpu_, room_);
    Buffer<Owned<BurnedCell>> settled(&gpu_, room_);
    Buffer<Owned<LateCrossing>> carried(&gpu_, room_);
    Buffer<Owned<Crossing>> sifted(&gpu_, room_);
    Buffer<Owned<PendingIgnition>> thrown(&gpu_, room_);
    const auto room = static_cast<unsigned>(room_);
    SpreadStep step{.terms = terms_,
                    .metrics = metrics_->metrics().values,
                    .cell_flames = metrics_->flames().values,
                    .arrivals = arrivals.data(),
                    .flames = flames.data(),
                    .ember_keys = ember_keys.data(),
                    .burned = burned.data(),
                    .crossings = crossings.data(),
                    .pending_ignitions = pending_ignitions.data(),
                    .queue = {queue.data(), lengths.data() + queued, room},
                    .fresh = {settled.data(), lengths.data() + fresh, room},
                    .kept = {carried.data(), lengths.data() + kept, room},
                    .needed = {sifted.data(), lengths.data() + needed, room},
                    .embers = {thrown.data(), lengths.data() + embers, room},
                    .outgrown = lengths.data() + outgrown};
    step.terms.tables = {stencils_.data(), shapes_.data(), pieces_.data()};
    step.terms.offsets = offsets_.data();
    const auto run = [&](SpreadStep::Kind kind, std::size_t end, unsigned first = 0) {
      step.kind = kind;
      step.first = first;
      step.count = static_cast<unsigned>(end) - first;
      gpu_.launch(step, {.count = step.count});
    };

    run(SpreadStep::load, burned.size());
    run(SpreadStep::resume_crossing, crossings.size());
    run(SpreadStep::start_links, burned.size());
    run(SpreadStep::ignite, pending_ignitions.size());
    std::vector<unsigned> found;
    for (unsigned expanded = 0;; expanded = found[queued]) {
      found = lengths.read();
      if (found[outgrown] != 0 || std::ranges::max(found) > room) return found;
      if (found[queued] == expanded) break;
      run(SpreadStep::expand, found[queued], expanded);
    }
    run(SpreadStep::settle, found[queued]);
    run(SpreadStep::sift, found[kept]);
    found = lengths.read();

    for (GrowingFire& fire : fires) {
      fire.burned.clear();
      fire.crossings.clear();
    }
    append(fires, &GrowingFire::burned, burned, burned.size());
    append(fires, &GrowingFire::burned, settled, found[fresh]);
    append(fires, &GrowingFire::crossings, sifted, found[needed]);
    append(fires, &GrowingFire::pending_ignitions, thrown, found[embers]);
    return found;
  }

  Gpu& gpu_;
  std::size_t gpu_bytes_;
  bool with_flame_params_;
  Buffer<Stencil> stencils_{&gpu_, stencil_table().stencils};
  Buffer<LinkShape> shapes_{&gpu_, stencil_table().shapes};
  Buffer<LinkPiece> pieces_{&gpu_, stencil_table().pieces};
  std::size_t room_ = 4096;  ///< The capacity of each list.
  std::size_t max_fires_ = SIZE_MAX;

  const SpreadProblem* problem_ = nullptr;
  PeriodTerms terms_;
  bool has_metrics_ = false;
  Box held_window_;
  std::unique_ptr<GpuMetrics> metrics_;
  Buffer<int> offsets_;
};

}  // namespace

std::unique_ptr<PeriodStepper> make_gpu_period_stepper(Gpu& gpu, std::size_t gpu_bytes,
                                                       bool with_flame_params) {
  return std::make_unique<GpuPeriodStepper>(gpu, gpu_bytes, with_flame_params);
}

}  // namespace burnscape
