#include "io/landscape/district_file.hpp"

namespace burnscape {

DistrictFile::DistrictFile(const InputFile& file, Grid grid, Observer& observer) : grid_(std::move(grid)) {
  for (LayerOnGrid& layer : layers_on_grid(file, grid_, observer)) {
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      const auto district = static_cast<int>(names_.size());
      digest_.add_text(names_.emplace_back(name_of(*feature)));
      const OGRGeometry* shape = feature->GetGeometryRef();
      if (shape == nullptr || shape->IsEmpty() != 0) continue;
      if (shape->getDimension() < 2)
        throw FileError(file, ", feature {}, is a point or a line; give polygons", feature->GetFID());
      const Box cells = intersection(cells_around(*shape, grid_), grid_.box());
      if (cells.empty()) continue;
      shapes_.push_back({district, cells, std::unique_ptr<OGRGeometry>(shape->getLinearGeometry())});
      std::vector<unsigned char> binary(shapes_.back().polygon->WkbSize());
      shapes_.back().polygon->exportToWkb(wkbNDR, binary.data());
      digest_.add_bytes(std::as_bytes(std::span(binary)));
      bytes_ += binary.size();
    }
  }
  if (shapes_.empty())
    throw FileError(file, " has no polygon on the landscape; check its coordinates and its CRS");
}

DistrictCells DistrictFile::over(Box box) const {
  DistrictCells found{Raster<std::uint32_t>(box)};
  for (const Shape& shape : shapes_) {
    const Box shared = intersection(shape.cells, box);
    if (shared.empty()) continue;
    const Raster<std::uint8_t> inside =
        rasterise(std::array{shape.polygon.get()}, grid_, shared, Coverage::centres);
    // The part of each piece that lies in this district becomes a new piece.
    std::vector<std::uint32_t> part_of(found.districts_of.size());
    for_each_cell(shared, [&](Cell cell) {
      if (inside[cell] == 0) return;
      std::uint32_t& piece = found.pieces[cell];
      if (part_of[piece] == 0) {
        part_of[piece] = static_cast<std::uint32_t>(found.districts_of.size());
        std::vector<int> districts = found.districts_of[piece];
        districts.push_back(shape.district);
        found.districts_of.push_back(std::move(districts));
      }
      piece = part_of[piece];
    });
  }
  return found;
}

}  // namespace burnscape
