#include "kernels/buffer.hpp"
#include "kernels/fire/gpu_kernels.hpp"
#include "kernels/fire/period_kernels.hpp"
#include "solvers/fire/period_engine.hpp"

namespace burnscape {
namespace {

/// The places of the lists' counts.
enum Count { queued, fresh, kept, needed, embers, outgrown, counts };

/// Every fire has a window of its own on the device, and as many as fit go through the period together.
class GpuPeriodEngine final : public PeriodEngine {
 public:
  GpuPeriodEngine(Gpu& gpu, std::size_t gpu_bytes, LandTiles& land, bool with_blazes)
      : gpu_(gpu),
        gpu_bytes_(gpu_bytes),
        land_tiles_(land),
        with_blazes_(with_blazes),
        cpu_(make_cpu_period_engine(land, with_blazes)) {}

  void begin(const FireModel& model, const PeriodTerms& terms) override {
    model_ = &model;
    terms_ = terms;
    has_paces_ = on_cpu_ = false;
  }

  std::size_t advance(std::span<GrowingFire> fires) override {
    std::size_t done = 0;
    try {
      while (!on_cpu_ && done < fires.size()) {
        const std::span part = fires.subspan(done, std::min(fires.size() - done, fires_at_once()));
        if (!std::exchange(has_paces_, true)) find_paces();
        const std::vector<unsigned> found = attempt(part);
        if (found[outgrown] != 0) return done;
        const unsigned longest = std::ranges::max(found);
        if (longest <= room_) done += part.size();
        room_ = std::max<std::size_t>(room_, longest > room_ ? 2 * std::size_t{longest} : 0);
        // With lists this long, fewer fires must share the device.
        if (room_ * bytes_per_item > gpu_bytes_ / 2) shrink(part.size());
      }
    } catch (const std::bad_alloc&) {
      on_cpu_ = used_cpu_ = true;
      cpu_->begin(*model_, terms_);
    }
    return done + cpu_->advance(fires.subspan(done));
  }

  [[nodiscard]] std::size_t bytes_for(std::int64_t cells) const override { return cpu_->bytes_for(cells); }
  bool used_cpu_instead() override { return std::exchange(used_cpu_, false); }

 private:
  /// In all the lists together.
  static constexpr std::size_t bytes_per_item = 128;

  void shrink(std::size_t fires) {
    room_ = gpu_bytes_ / 2 / bytes_per_item;
    if (fires == 1) throw std::bad_alloc();
    most_fires_ = fires / 2;
  }

  [[nodiscard]] std::size_t fires_at_once() const {
    const std::size_t cells = terms_.window.area();
    const std::size_t shared = cells * (sizeof(LandCell) + sizeof(Pace) + sizeof(Blaze));
    const std::size_t each = cells * (sizeof(unsigned) + (terms_.with_flames ? sizeof(FlameKeys) : 0));
    if (shared + each > gpu_bytes_ / 2) throw std::bad_alloc();
    return std::min(most_fires_, (gpu_bytes_ / 2 - shared) / each);
  }

  void find_paces() {
    const Box window = terms_.window;
    if (window != held_window_) {
      held_window_ = {};
      Raster<LandCell> land(window);
      for_each_cell(link_tiling.tiles_over(intersection(window, terms_.grid)),
                    [&](Cell tile) { land.paste(*land_tiles_.get(tile)); });
      land_ = {&gpu_, land.values()};
      paces_ = {&gpu_, land.values().size()};
      if (with_blazes_) blazes_ = {&gpu_, land.values().size()};
      offsets_ = {&gpu_, link_offsets(window)};
      held_window_ = window;
    }
    if (model_->local) {
      PaceStore on_host(*model_, 0, with_blazes_);
      paces_.write(on_host.read(window).values());
      if (with_blazes_) blazes_.write(on_host.read_blazes(window, 0).values());
      return;
    }
    const SurfaceWind wind = model_->wind(window);
    FireEnvironment environment = model_->environment(wind);
    const Buffer<Fuel> fuels(&gpu_, *model_->fuels);
    const Buffer<Vec2f> mesh(&gpu_,
                             std::span(environment.wind.mesh.values, environment.wind.mesh.box.area()));
    environment.fuels = fuels.data();
    if (mesh.size() > 0) environment.wind.mesh.values = mesh.data();
    gpu_.launch(FindPaces{environment,
                          {land_.data(), window},
                          model_->cell_per_tick_ms,
                          {paces_.data(), window},
                          {blazes_.data(), window},
                          model_->spots(),
                          model_->landscape->grid().cell_m},
                {window});
    gpu_.wait(Stream::main);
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

  /// Returns the counts. The fires change only if every list had room, and none outgrew the window.
  std::vector<unsigned> attempt(std::span<GrowingFire> fires) {
    std::vector<std::uint32_t> keys(fires.size());
    std::ranges::transform(fires, keys.begin(), &GrowingFire::ember_key);
    const Buffer<std::uint32_t> ember_keys(&gpu_, keys);
    Buffer<Owned<BurnedCell>> burned = upload<BurnedCell>(fires, &GrowingFire::burned);
    const Buffer<Owned<Crossing>> crossings = upload<Crossing>(fires, &GrowingFire::crossings);
    const Buffer<Owned<Spark>> sparks = upload<Spark>(fires, &GrowingFire::due);
    Buffer<unsigned> arrivals(&gpu_, fires.size() * terms_.window.area());
    Buffer<FlameKeys> flames(&gpu_, terms_.with_flames ? arrivals.size() : 0);
    Buffer<unsigned> lengths(&gpu_, counts);
    Buffer<Owned<QueuedCell>> queue(&gpu_, room_);
    Buffer<Owned<BurnedCell>> settled(&gpu_, room_);
    Buffer<Owned<LateCrossing>> carried(&gpu_, room_);
    Buffer<Owned<Crossing>> sifted(&gpu_, room_);
    Buffer<Owned<Spark>> thrown(&gpu_, room_);
    const auto room = static_cast<unsigned>(room_);
    SpreadStep step{.terms = terms_,
                    .paces = paces_.data(),
                    .blazes = blazes_.data(),
                    .arrivals = arrivals.data(),
                    .flames = flames.data(),
                    .ember_keys = ember_keys.data(),
                    .burned = burned.data(),
                    .crossings = crossings.data(),
                    .sparks = sparks.data(),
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
    run(SpreadStep::go_on, crossings.size());
    run(SpreadStep::set_out, burned.size());
    run(SpreadStep::light, sparks.size());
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
    append(fires, &GrowingFire::sparks, thrown, found[embers]);
    return found;
  }

  Gpu& gpu_;
  std::size_t gpu_bytes_;
  LandTiles& land_tiles_;
  bool with_blazes_;
  std::unique_ptr<PeriodEngine> cpu_;
  Buffer<Stencil> stencils_{&gpu_, stencil_table().stencils};
  Buffer<LinkShape> shapes_{&gpu_, stencil_table().shapes};
  Buffer<LinkPiece> pieces_{&gpu_, stencil_table().pieces};
  std::size_t room_ = 4096;  ///< Of each list.
  std::size_t most_fires_ = SIZE_MAX;

  const FireModel* model_ = nullptr;
  PeriodTerms terms_;
  bool has_paces_ = false;
  bool on_cpu_ = false;  ///< For the rest of the period.
  bool used_cpu_ = false;
  Box held_window_;
  Buffer<LandCell> land_;
  Buffer<Pace> paces_;
  Buffer<Blaze> blazes_;
  Buffer<int> offsets_;
};

}  // namespace

std::unique_ptr<PeriodEngine> make_gpu_period_engine(Gpu& gpu, std::size_t gpu_bytes, LandTiles& land,
                                                     bool with_blazes) {
  return std::make_unique<GpuPeriodEngine>(gpu, gpu_bytes, land, with_blazes);
}

}  // namespace burnscape
