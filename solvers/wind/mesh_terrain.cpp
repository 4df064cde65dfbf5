#include "solvers/wind/mesh_terrain.hpp"

#include <limits>

#include "base/errors.hpp"
#include "base/gap_filling.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "model/fbp_fuels.hpp"

namespace burnscape {
namespace {

constexpr double usual_mesh_m = 120;
constexpr double max_columns_a_side = 1e8;

/// Returns the vegetation's height by WindNinja's rule: the canopy, a fixed height or the fuel bed's depth.
double vegetation_height_m(const LandCell& land, std::span<const FuelModel> custom_fuels) {
  if (land.canopy.cover >= 0.05F && land.canopy.height_m > 0) return land.canopy.height_m;
  if (land.fuel >= first_fbp_fuel) return fbp_height_m(land.fuel);
  if (land.fuel == 90) return 0.00230769;  // Bare.
  if (land.fuel == 91) return 5;           // Urban.
  if (land.fuel == 92) return 0.00076923;  // Snow.
  if (land.fuel == 93) return 1;           // Crops.
  if (land.fuel == 98) return 0.00153846;  // Water.
  if (const FuelModel* model = find_fuel_model(land.fuel, FireConventions::behave, custom_fuels))
    return model->depth_ft * units::foot;
  return land.canopy.height_m > 0 ? land.canopy.height_m : 0.384615;
}

/// Returns WindNinja's roughness for a class of vegetation or, from a cell's own, d = 0.75 h and z0 = 0.1 h.
Roughness roughness_of(const LandCell& land, Vegetation vegetation, std::span<const FuelModel> custom_fuels) {
  if (vegetation != Vegetation::from_landscape) return typical_roughness(vegetation);
  const auto height_m = static_cast<float>(vegetation_height_m(land, custom_fuels));
  return {height_m, 0.75F * height_m, 0.1F * height_m};
}

/// Accumulates a weighted mean of the ground, skipping places without data.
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

/// Averages the square of landscape that a column stands for; WindNinja's conventions take one cell instead.
/// The square is at least a cell wide, so a mesh finer than the landscape is interpolated bilinearly.
class ColumnSampler {
 public:
  ColumnSampler(const Grid& landscape, const Grid& mesh, WindConventions conventions)
      : grid_(landscape.box()),
        mesh_(mesh.box()),
        cells_per_column_(mesh.cell_m / landscape.cell_m),
        half_(std::max(cells_per_column_, 1.0) / 2),
        corner_(landscape.place_of(mesh.north_west)),
        windninja_(conventions == WindConventions::windninja) {}

  [[nodiscard]] int columns_per_read() const {
    return std::max(1, static_cast<int>(storage_tiling.side / (2 * half_)));
  }

  /// Returns the cells under some columns, and the strips beyond WindNinja's mesh, which its lid must clear.
  [[nodiscard]] Box cells_to_read(Box columns) const {
    const Box under = cells_under(columns);
    if (!windninja_) return under;
    return {under.west, columns.north == 0 ? 0 : under.north,
            columns.east == mesh_.east ? grid_.east : under.east, under.south};
  }

  [[nodiscard]] MeshGround under(Cell column, const Raster<MeshGround>& cells) const {
    const Vec2 centre = middle(column);
    if (windninja_ && cells_per_column_ >= 1) {
      // A node on a border takes the cell to its north or east.
      const Cell cell{static_cast<int>(std::floor(centre.x + 1e-6)),
                      static_cast<int>(std::floor(centre.y - 1e-6))};
      return cells.box().contains(cell) ? cells[cell] : MeshGround{};
    }
    const auto overlap = [&](double at, int cell) {
      return std::min<double>(at + half_, cell + 1) - std::max<double>(at - half_, cell);
    };
    GroundMean mean;
    for_each_cell(cells_under(Box::of(column)), [&](Cell cell) {
      mean.add(cells[cell], overlap(centre.x, cell.column) * overlap(centre.y, cell.row));
    });
    return mean.result();
  }

 private:
  [[nodiscard]] Vec2 middle(Cell column) const {
    return corner_ + cells_per_column_ * Vec2{column.column + 0.5, column.row + 0.5};
  }

  [[nodiscard]] Box cells_under(Box columns) const {
    const Vec2 first = middle({columns.west, columns.north});
    const Vec2 last = middle({columns.east - 1, columns.south - 1});
    const auto low = [&](double at) { return static_cast<int>(std::floor(at - half_)); };
    const auto high = [&](double at) { return static_cast<int>(std::ceil(at + half_)); };
    return intersection({low(first.x), low(first.y), high(last.x), high(last.y)}, grid_);
  }

  Box grid_;
  Box mesh_;
  double cells_per_column_;
  double half_;
  Vec2 corner_;
  bool windninja_;
};

/// Extends the ground smoothly into columns without data, so that the air meets no cliff there.
void fill_unmapped(Raster<MeshGround>& ground) {
  const auto mean_over = [&](Box box) {
    GroundMean mean;
    for_each_cell(box, [&](Cell cell) { mean.add(ground[cell], 1); });
    return mean.result();
  };
  for (const Cell gap : fill_gaps(ground, [](const MeshGround& column) { return column.mapped; }, mean_over))
    ground[gap].mapped = false;
}

}  // namespace

Roughness typical_roughness(Vegetation vegetation) {
  if (vegetation == Vegetation::grass) return {0, 0, 0.01F};
  return vegetation == Vegetation::trees ? Roughness{15.4F, 12, 1} : Roughness{2.3F, 1.8F, 0.43F};
}

Grid wind_mesh_for(const Grid& landscape, const WindSettings& settings) {
  const double spacing_m = settings.mesh_m.value_or(std::max(usual_mesh_m, landscape.cell_m));
  const bool windninja = settings.conventions == WindConventions::windninja;
  const auto count = [&](int cells) {
    const double exact = cells * landscape.cell_m / spacing_m;
    // Three columns a side are the fewest that leave an unknown inside the boundary.
    return std::max(3.0, windninja ? std::floor(exact + 1e-9) : std::ceil(exact - 1e-9));
  };
  if (std::max(count(landscape.columns), count(landscape.rows)) > max_columns_a_side) {
    throw InputError(concat(settings.setting, ".mesh of ", spacing_m, " m makes more than the limit of ",
                            with_thousands(std::llround(max_columns_a_side)),
                            " columns a side; use a larger one"));
  }
  const Vec2 corner = windninja
                          ? landscape.point_at(0, landscape.rows) + Vec2{0, count(landscape.rows) * spacing_m}
                          : landscape.north_west;
  return {static_cast<int>(count(landscape.columns)), static_cast<int>(count(landscape.rows)), spacing_m,
          corner, landscape.crs_wkt};
}

MeshTerrain sample_terrain(Communicator& comm, const RowPartition& partition,
                           const LandscapeSource& landscape, const Grid& mesh, const WindSettings& settings,
                           int threads) {
  const ColumnSampler sampler(landscape.grid(), mesh, settings.conventions);
  Raster<MeshGround> own({0, partition.first_row(comm.rank()), mesh.columns, partition.end_row(comm.rank())});
  const Tiling reads{sampler.columns_per_read()};
  const Box blocks = reads.tiles_over(own.box());
  std::vector<float> summits_m(blocks.area(), std::numeric_limits<float>::lowest());
  std::vector<float> tallest_m(blocks.area());
  const auto sample_block = [&](std::int64_t index) {
    const Box columns = intersection(reads.cells_of(blocks.cell_at(index)), own.box());
    const Raster<LandCell> land = landscape.read(sampler.cells_to_read(columns));
    const Raster<MeshGround> cells = tabulate(land.box(), [&](Cell cell) {
      const LandCell& here = land[cell];
      if (here.ground == Ground::no_data) return MeshGround{};
      const Roughness roughness = roughness_of(here, settings.vegetation, landscape.custom_fuels());
      summits_m[index] = std::max(summits_m[index], here.elevation_m);
      tallest_m[index] = std::max(tallest_m[index], roughness.height_m);
      return MeshGround{here.elevation_m, roughness, here.north, true};
    });
    for_each_cell(columns, [&](Cell column) { own[column] = sampler.under(column, cells); });
  };
  agree_on_errors(comm, [&] { parallel_for(threads, blocks.area(), sample_block); });

  MeshTerrain terrain{Raster<MeshGround>(mesh.box()), std::ranges::max(all_gather(comm, summits_m)),
                      std::ranges::max(all_gather(comm, tallest_m))};
  std::ranges::copy(all_gather(comm, own.values()), terrain.ground.values().begin());
  fill_unmapped(terrain.ground);
  return terrain;
}

}  // namespace burnscape
