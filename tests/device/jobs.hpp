#pragma once

#include <atomic>
#include <filesystem>

#include "model/cell_index.hpp"
#include "run/fire_phase.hpp"
#include "tests/support/fires.hpp"

/// Whole jobs of every kind that a GPU burns, on generated landscapes. They need no library.
namespace burnscape::test {

/// A JobKind describes a job. Fires start in every Nth row and column, under each scenario.
struct JobKind {
  std::string name;
  int every = 5;
  double hours = 10;
  int scenarios = 1;
  int periods = 1;            ///< With more than one, the wind turns, and there is a pause halfway.
  bool flames = false;        ///< Adds flame lengths, crown fire, embers and acceleration.
  bool terrain_wind = false;  ///< Adds a wind of several fields in several patches, with a lee and a cap.
  bool own_weather = false;   ///< Each fire draws its own.
  bool seasons = false;       ///< Each fire has a course of days, and may be held or reach a size limit.
  bool canadian = false;
  bool own_cells = false;  ///< Adds assets, sums of squares, footprints and areas through time.
};

/// A HeldLandscape is in memory, and counts the cells that are read from it.
class HeldLandscape final : public LandscapeSource {
 public:
  explicit HeldLandscape(const LandscapeSource& source)
      : grid_(source.grid()), land_(source.read(grid_.box())) {}
  /// Reads what `save` wrote on a machine of the same kind. It holds no custom fuel models.
  explicit HeldLandscape(const std::filesystem::path& dump);

  mutable std::atomic<std::int64_t> cells_read = 0;

  [[nodiscard]] const Grid& grid() const override { return grid_; }
  [[nodiscard]] Raster<LandCell> read(Box box) const override;
  void save(const std::filesystem::path& dump) const;

 private:
  Grid grid_;
  Raster<LandCell> land_;
};

/// A DeviceJob is a job of some kind, ready to burn. The landscape must outlive it.
class DeviceJob {
 public:
  DeviceJob(const JobKind& kind, const LandscapeSource& landscape);
  DeviceJob(const DeviceJob&) = delete;
  DeviceJob& operator=(const DeviceJob&) = delete;

  [[nodiscard]] const SpreadProblems& problems() const { return problems_; }
  [[nodiscard]] const BurnOptions& options() const { return options_; }
  [[nodiscard]] std::span<const FireBatch> batches() const { return batches_; }
  [[nodiscard]] Box grid() const { return problems_.front().landscape->grid().box(); }

  /// Burns the whole job, and returns its sorted tally.
  Tally burn(SpreadEngine& engine) const;

 private:
  Case settings_;
  std::unique_ptr<LandscapeSource> canadian_;
  SpreadProblems problems_;
  std::unique_ptr<CellIndex> assets_;
  BurnOptions options_;
  std::vector<FireBatch> batches_;
};

/// An Interruption stops a run of the driver when some rank has taken so many batches.
struct Interruption {
  enum class Kind { none, signal, deadline };

  Kind kind = Kind::none;
  int batches = 0;
};

/// Burns a job through the program's own driver, with threads as ranks and a checkpoint log in memory. After
/// an interruption, which must come before the end, it resumes. It returns the sum of the ranks' tallies.
Tally burn_through_driver(const DeviceJob& job, BackendChoice choice, int ranks,
                          Interruption interruption = {}, int threads = 1);

}  // namespace burnscape::test
