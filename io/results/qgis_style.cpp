#include "io/results/qgis_style.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/results/colour_ramp.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {

std::filesystem::path style_path_of(std::filesystem::path raster) { return raster.replace_extension(".qml"); }

void write_qgis_style(const std::filesystem::path& raster, double highest) {
  if (highest <= 0) highest = 1;
  std::string items;
  const auto add = [&](double value, Colour colour, int alpha) {
    items += fmt::format(
        R"(<item value="{0:.7g}" label="{0:.3g}" color="#{1:02x}{2:02x}{3:02x}" alpha="{4}"/>)"
        "\n",
        value, std::lround(colour.red), std::lround(colour.green), std::lround(colour.blue), alpha);
  };
  add(0, ramp_colours.front(), 0);
  for (std::size_t stop = 0; stop < ramp_colours.size(); ++stop)
    add(highest * std::max(1e-6, static_cast<double>(stop) / (ramp_colours.size() - 1)), ramp_colours[stop],
        255);
  std::ofstream file(style_path_of(raster));
  file << fmt::format(R"(<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="{:.7g}">
<rastershader><colorrampshader colorRampType="INTERPOLATED">
{}</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
)",
                      highest, items);
  finish_writing(file, style_path_of(raster));
}

}  // namespace burnscape
