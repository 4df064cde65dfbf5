#include "io/report/canvas.hpp"

#include "io/landscape/gdal_access.hpp"
#include "io/report/stroke_font.hpp"

namespace burnscape {

Colour mix(Colour from, Colour to, double share) {
  const auto part = static_cast<float>(share);
  return {from.red + part * (to.red - from.red), from.green + part * (to.green - from.green),
          from.blue + part * (to.blue - from.blue)};
}

void Canvas::fill(Box box, Colour colour) {
  for_each_cell(intersection(box, pixels_.box()), [&](Cell pixel) { pixels_[pixel] = colour; });
}

void Canvas::line(Vec2 from, Vec2 to, double thickness, Colour colour) {
  const auto pixel_at = [](Vec2 point) {
    return Box::of({static_cast<int>(point.x), static_cast<int>(point.y)});
  };
  const Box near = hull(pixel_at(from), pixel_at(to)).grown(static_cast<int>(thickness) + 1);
  const Vec2 span = to - from;
  for_each_cell(intersection(near, pixels_.box()), [&](Cell pixel) {
    const Vec2 offset = Vec2{pixel.column + 0.5, pixel.row + 0.5} - from;
    const double along = std::clamp(dot(offset, span) / std::max(dot(span, span), 1e-9), 0.0, 1.0);
    const double cover = std::clamp(thickness / 2 + 0.5 - length(offset - along * span), 0.0, 1.0);
    pixels_[pixel] = mix(pixels_[pixel], colour, cover);
  });
}

void Canvas::text(Vec2 at, std::string_view words, double height, Colour colour) {
  const double scale = height / glyph_height;
  for (const char letter : words) {
    const auto place = [&](Vec2 point) { return Vec2{at.x + scale * point.x, at.y - scale * point.y}; };
    for (const Stroke& stroke : strokes_of(letter))
      line(place(stroke.from), place(stroke.to), height / 9, colour);
    at.x += scale * glyph_advance;
  }
}

double Canvas::text_width(std::string_view words, double height) {
  return static_cast<double>(words.size()) * glyph_advance * height / glyph_height;
}

void Canvas::save_png(const std::filesystem::path& path) const {
  prepare_gdal();
  const int width = pixels_.box().width();
  const int height = pixels_.box().height();
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const GDALDatasetUniquePtr image(
      drivers.GetDriverByName("MEM")->Create("", width, height, 3, GDT_Byte, nullptr));
  // GDAL has one signature for reading and writing.
  auto* channels = const_cast<Colour*>(pixels_.values().data());
  CPLStringList options;
  options.AddString("ZLEVEL=2");
  const bool copied = image->RasterIO(GF_Write, 0, 0, width, height, channels, width, height, GDT_Float32, 3,
                                      nullptr, sizeof(Colour), 0, sizeof(float), nullptr) == CE_None;
  const GDALDatasetUniquePtr png(drivers.GetDriverByName("PNG")->CreateCopy(
      path.c_str(), image.get(), 0, options.List(), nullptr, nullptr));
  if (!copied || !png) give_up("cannot write ", path.string(), " (", gdal_error(), ")");
}

std::string Canvas::png() const {
  constexpr const char* path = "/vsimem/canvas.png";
  save_png(path);
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(VSIGetMemFileBuffer(path, &size, TRUE), VSIFree);
  return {bytes.get(), bytes.get() + size};
}

}  // namespace burnscape
