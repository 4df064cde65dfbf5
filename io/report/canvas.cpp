#include "io/report/canvas.hpp"

#include <bit>

#include <cairo-ft.h>
#include <fmt/format.h>

#include "io/results/geotiff.hpp"

extern "C" const FT_Byte burnscape_font[], burnscape_font_end[];  // font.cpp defines these.

namespace burnscape {
namespace {

using CairoContext = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

CairoContext context_on(Raster<std::uint32_t>& pixels, Colour colour) {
  const Box box = pixels.box();
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.values().data()),
                                          CAIRO_FORMAT_RGB24, box.width(), box.height(), 4 * box.width());
  CairoContext context(cairo_create(surface), cairo_destroy);
  cairo_surface_destroy(surface);  // The context holds its own reference.
  cairo_set_source_rgb(context.get(), colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
  return context;
}

/// Returns the embedded font. It is never freed, because Cairo's caches refer to it until exit.
cairo_font_face_t* embedded_font() {
  static cairo_font_face_t* const font = [] {
    FT_Library library = nullptr;
    FT_Face face = nullptr;
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, burnscape_font, burnscape_font_end - burnscape_font, 0, &face) != 0)
      throw RunError("cannot read the built-in font; build with -DBURNSCAPE_FONT set to a TrueType file");
    return cairo_ft_font_face_create_for_ft_face(face, FT_LOAD_NO_HINTING);
  }();
  return font;
}

/// Returns a context whose path is the outline of some text, and whose current point is the text's end. Text
/// that is not valid UTF-8 has its non-ASCII bytes replaced by "?", as Cairo would draw none of it.
CairoContext outline_text(Raster<std::uint32_t>& pixels, Vec2 at, const std::string& words, double size_px) {
  CairoContext context = context_on(pixels, ink);
  cairo_set_font_face(context.get(), embedded_font());
  cairo_set_font_size(context.get(), size_px);
  cairo_move_to(context.get(), at.x, at.y);
  cairo_text_path(context.get(), words.c_str());
  cairo_text_extents_t unused;  // Measuring reports invalid text, which cairo_text_path skips in silence.
  cairo_text_extents(context.get(), words.c_str(), &unused);
  if (cairo_status(context.get()) != CAIRO_STATUS_INVALID_STRING) return context;
  return outline_text(pixels, at, take_string(CPLForceToASCII(words.c_str(), -1, '?')), size_px);
}

}  // namespace

double text_width(const std::string& words, double size_px) {
  Raster<std::uint32_t> scratch({0, 0, 1, 1});
  Vec2 end;
  cairo_get_current_point(outline_text(scratch, {}, words, size_px).get(), &end.x, &end.y);
  return end.x;
}

void Canvas::fill(Box box, Colour colour) {
  for_each_cell(intersection(box, pixels_.box()), [&](Cell pixel) { pixels_[pixel] = colour.packed(); });
}

void Canvas::darken(Box box) {
  for_each_cell(intersection(box, pixels_.box()),
                [&](Cell pixel) { pixels_[pixel] = (pixels_[pixel] >> 1U) & 0x7f7f7fU; });
}

void Canvas::lines(const std::vector<std::vector<Vec2>>& all, double thickness, Colour colour, Box within) {
  const CairoContext context = context_on(pixels_, colour);
  cairo_rectangle(context.get(), within.west, within.north, within.width(), within.height());
  cairo_clip(context.get());
  cairo_set_line_width(context.get(), thickness);
  cairo_set_line_cap(context.get(), CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(context.get(), CAIRO_LINE_JOIN_ROUND);
  for (const std::vector<Vec2>& points : all) {
    if (!points.empty()) cairo_move_to(context.get(), points.front().x, points.front().y);
    for (const Vec2 point : points) cairo_line_to(context.get(), point.x, point.y);
    cairo_stroke(context.get());
  }
}

void Canvas::text(Vec2 at, const std::string& words, double size_px) {
  cairo_fill(outline_text(pixels_, at, words, size_px).get());
}

// GDAL writes the file, because Cairo's PNG writer has no setting for faster compression.
void Canvas::save_png(const std::filesystem::path& path) const {
  prepare_gdal();
  const int width = pixels_.box().width();
  const int height = pixels_.box().height();
  const GDALDatasetUniquePtr image(
      GetGDALDriverManager()->GetDriverByName("MEM")->Create("", width, height, 3, GDT_Byte, nullptr));
  static_assert(std::endian::native == std::endian::little, "a pixel's bytes must be blue, green, red");
  std::array bands{3, 2, 1};
  // GDAL has one signature for reading and writing.
  auto* bytes = const_cast<std::uint32_t*>(pixels_.values().data());
  require_written(path, image->RasterIO(GF_Write, 0, 0, width, height, bytes, width, height, GDT_Byte, 3,
                                        bands.data(), sizeof(*bytes), 0, 1, nullptr) == CE_None);
  save_copy(*image, "PNG", path, "ZLEVEL=2");
}

std::string Canvas::png() const {
  const std::string path = fmt::format("/vsimem/canvas-{}.png", fmt::ptr(this));
  save_png(path);
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(VSIGetMemFileBuffer(path.c_str(), &size, TRUE),
                                                         VSIFree);
  return {bytes.get(), bytes.get() + size};
}

}  // namespace burnscape
