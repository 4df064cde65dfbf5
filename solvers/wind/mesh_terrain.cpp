#include "solvers/wind/mesh_terrain.hpp"

#include "comm/collectives.hpp"
#include "core/errors.hpp"
#include "kernels/threads.hpp"

namespace burnscape {
namespace {

constexpr double usual_mesh_m = 120;
constexpr std::int64_t most_mesh_columns = 25'000'000;

/// WindNinja's rule.
double vegetation_height_m(const LandCell& land) {
  if (land.canopy.cover >= 0.05F && land.canopy.height_m > 0) return land.canopy.height_m;
  switch (land.fuel) {
    case 90:
      return 0.00230769;  // Bare.
    case 91:
      return 5;  // Urban.
    case 92:
      return 0.00076923;  // Snow.
    case 93:
      return 1;  // Crops.
    case 98:
      return 0.00153846;  // Water.
    default:
      break;
  }
  if (const FuelModel* model = find_fuel_model(land.fuel, FireConventions::behave))
    return model->depth_ft * units::foot;
  return land.canopy.height_m > 0 ? land.canopy.height_m : 0.384615;
}

/// A weighted mean of grounds.
class GroundMean {
 public:
  void add(const MeshGround& ground, double weight) {
    if (!ground.mapped) return;
    weights_ += weight;
    elevation_ += weight * ground.elevation_m;
    height_ += weight * ground.roughness.height_m;
    displacement_ += weight * ground.roughness.displacement_m;
    length_ += weight * ground.roughness.length_m;
    north_ = north_ + weight * widen(ground.north);
  }

  [[nodiscard]] MeshGround result() const {
    if (weights_ <= 0) return {};
    const auto mean = [&](double sum) { return static_cast<float>(sum / weights_); };
    return {
        mean(elevation_), {mean(height_), mean(displacement_), mean(length_)}, narrow(unit(north_)), true};
  }

 private:
  double weights_ = 0;
  double elevation_ = 0;
  double height_ = 0;
  double displacement_ = 0;
  double length_ = 0;
  Vec2 north_;
};

/// The square of landscape that a column stands for. It is at least a cell wide, which on a mesh finer than
/// the landscape makes the mean a bilinear interpolation.
class Footprints {
 public:
  Footprints(const Grid& landscape, const Grid& mesh)
      : grid_(landscape.box()),
        cells_per_column_(mesh.cell_m / landscape.cell_m),
        half_(std::max(cells_per_column_, 1.0) / 2) {}

  [[nodiscard]] int columns_per_read() const {
    return std::max(1, static_cast<int>(storage_tiling.side / std::max(cells_per_column_, 1.0)));
  }

  [[nodiscard]] Box cells_under(Box columns) const {
    const auto low = [&](int index) { return static_cast<int>(std::floor(middle(index) - half_)); };
    const auto high = [&](int index) { return static_cast<int>(std::ceil(middle(index - 1) + half_)); };
    return intersection({low(columns.west), low(columns.north), high(columns.east), high(columns.south)},
                        grid_);
  }

  [[nodiscard]] MeshGround mean_under(Cell column, const Raster<MeshGround>& cells) const {
    GroundMean mean;
    for_each_cell(cells_under(Box::of(column)), [&](Cell cell) {
      mean.add(cells[cell], overlap(column.column, cell.column) * overlap(column.row, cell.row));
    });
    return mean.result();
  }

 private:
  [[nodiscard]] double middle(int index) const { return (index + 0.5) * cells_per_column_; }
  [[nodiscard]] double overlap(int index, int cell) const {
    return std::min<double>(middle(index) + half_, cell + 1) - std::max<double>(middle(index) - half_, cell);
  }

  Box grid_;
  double cells_per_column_;
  double half_;
};

/// Grows the mapped ground into the gaps, a ring at a time, each column taking the mean of its known
/// neighbours. The air then meets no cliff where data ends.
void fill_gaps(Raster<MeshGround>& ground) {
  Raster<std::uint8_t> queued =
      tabulate(ground.box(), [&](Cell cell) -> std::uint8_t { return ground[cell].mapped ? 1 : 0; });
  const auto around = [&](Cell cell) { return intersection(Box::of(cell).grown(1), ground.box()); };
  std::vector<Cell> gaps;
  const auto queue_neighbours = [&](Cell known) {
    for_each_cell(around(known), [&](Cell cell) {
      if (std::exchange(queued[cell], 1) == 0) gaps.push_back(cell);
    });
  };
  for_each_cell(ground.box(), [&](Cell cell) {
    if (ground[cell].mapped) queue_neighbours(cell);
  });
  for (std::size_t ring = 0; ring < gaps.size();) {
    std::vector<MeshGround> filled;
    for (const Cell gap : std::span(gaps).subspan(ring)) {
      GroundMean mean;
      for_each_cell(around(gap), [&](Cell cell) { mean.add(ground[cell], 1); });
      filled.push_back(mean.result());
    }
    for (const MeshGround& value : filled) {
      const Cell gap = gaps[ring++];
      ground[gap] = value;
      queue_neighbours(gap);
    }
  }
  for (const Cell gap : gaps) ground[gap].mapped = false;
}

}  // namespace

Grid wind_mesh_for(const Grid& landscape, const WindSettings& settings) {
  const double spacing_m = settings.mesh_m.value_or(std::max(usual_mesh_m, landscape.cell_m));
  // Three a side leave one column of unknowns.
  const auto count = [&](int cells) {
    return std::max(3.0, std::ceil(cells * landscape.cell_m / spacing_m - 1e-9));
  };
  const double total = count(landscape.columns) * count(landscape.rows);
  if (total > most_mesh_columns) {
    refuse(settings.setting, ".mesh of ", spacing_m, " m makes ", with_thousands(std::llround(total)),
           " columns, and the limit is ", with_thousands(most_mesh_columns), "; use ",
           std::ceil(1.01 * spacing_m * std::sqrt(total / most_mesh_columns)), " m or more");
  }
  return {static_cast<int>(count(landscape.columns)), static_cast<int>(count(landscape.rows)), spacing_m,
          landscape.north_west, landscape.crs_wkt};
}

Roughness roughness_of(const LandCell& land, Vegetation vegetation) {
  switch (vegetation) {
    case Vegetation::grass:
      return {0, 0, 0.01F};
    case Vegetation::brush:
      return {2.3F, 1.8F, 0.43F};
    case Vegetation::trees:
      return {15.4F, 12, 1};
    case Vegetation::from_landscape:
      break;
  }
  const auto height_m = static_cast<float>(vegetation_height_m(land));
  return {height_m, 0.75F * height_m, 0.1F * height_m};
}

Raster<MeshGround> sample_terrain(Communicator& comm, const RowPartition& partition,
                                  const LandscapeSource& landscape, const Grid& mesh,
                                  const WindSettings& settings, int threads) {
  const Footprints footprints(landscape.grid(), mesh);
  Raster<MeshGround> own({0, partition.first_row(comm.rank()), mesh.columns, partition.end_row(comm.rank())});
  const Tiling reads{footprints.columns_per_read()};
  const Box blocks = reads.tiles_over(own.box());
  const auto sample_block = [&](std::int64_t index) {
    const Box columns = intersection(reads.cells_of(blocks.cell_at(index)), own.box());
    const Box under = footprints.cells_under(columns);
    if (under.empty()) return;
    const Raster<LandCell> land = landscape.read(under);
    const Raster<MeshGround> cells = tabulate(under, [&](Cell cell) {
      const LandCell& here = land[cell];
      return MeshGround{here.elevation_m, roughness_of(here, settings.vegetation), here.north,
                        here.ground != Ground::no_data};
    });
    for_each_cell(columns, [&](Cell column) { own[column] = footprints.mean_under(column, cells); });
  };
  agree_on_errors(comm, [&] { parallel_for(threads, blocks.area(), sample_block); });

  Raster<MeshGround> ground(mesh.box());
  std::ranges::copy(all_gather(comm, own.values()), ground.values().begin());
  fill_gaps(ground);
  return ground;
}

}  // namespace burnscape
