#include "io/results/perimeter_file.hpp"

#include "comm/collectives.hpp"
#include "io/results/cell_outline.hpp"

namespace burnscape {

PerimeterFile::PerimeterFile(Communicator& comm, const std::filesystem::path& path, const Grid& grid,
                             bool has_seasons)
    : comm_(comm), grid_(grid), has_seasons_(has_seasons) {
  std::vector<std::pair<const char*, OGRFieldType>> fields{
      {"fire", OFTInteger64}, {"id", OFTInteger64}, {"area_ha", OFTReal}};
  if (has_seasons) fields.emplace_back("season", OFTInteger64);
  on_root(comm, [&] { file_ = std::make_unique<PolygonFile>(path, grid, fields); });
}

void PerimeterFile::outline(Fire fire, std::span<const FootprintRecord> footprint) {
  if (footprint.empty()) return;
  const std::unique_ptr<OGRGeometry> shape = cell_outline(footprint, grid_);
  fire.shape_bytes = shape->WkbSize();
  const std::size_t start = outlines_.size();
  outlines_.resize(start + sizeof fire + fire.shape_bytes);
  std::memcpy(&outlines_[start], &fire, sizeof fire);
  shape->exportToWkb(wkbNDR, reinterpret_cast<unsigned char*>(&outlines_[start + sizeof fire]));
}

void PerimeterFile::append(std::span<const std::byte> outlines) {
  while (!outlines.empty()) {
    const Fire fire = from_bytes<Fire>(outlines.first(sizeof(Fire))).front();
    OGRGeometry* shape = nullptr;
    OGRGeometryFactory::createFromWkb(&outlines[sizeof fire], nullptr, &shape, fire.shape_bytes);
    file_->add(std::unique_ptr<OGRGeometry>(shape), [&](OGRFeature& feature) {
      feature.SetField("fire", GIntBig{fire.number});
      feature.SetField("id", GIntBig{fire.id});
      feature.SetField("area_ha", static_cast<double>(fire.cells) * grid_.cell_area_ha());
      if (has_seasons_) feature.SetField("season", GIntBig{fire.season});
    });
    outlines = outlines.subspan(sizeof fire + fire.shape_bytes);
  }
}

void PerimeterFile::flush() {
  pass_to_root(comm_, std::exchange(outlines_, {}), [&](std::span<const std::byte> bytes) { append(bytes); });
}

void PerimeterFile::close() {
  on_root(comm_, [&] { file_->close(); });
}

}  // namespace burnscape
