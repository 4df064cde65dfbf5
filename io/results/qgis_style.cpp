#include "io/results/qgis_style.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/results/colour_ramp.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {

std::filesystem::path style_path_of(std::filesystem::path raster) { return raster.replace_extension(".qml"); }

void write_qgis_style(const std::filesystem::path& raster, double highest) {
  if (highest <= 0) highest = 1;
  std::ofstream file(style_path_of(raster));
  file << fmt::format(R"(<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="{:.7g}">
<rastershader><colorrampshader colorRampType="INTERPOLATED">
)",
                      highest);
  const auto add = [&](double share, Colour colour, int alpha) {
    file << fmt::format(R"(<item value="{0:.7g}" label="{0:.3g}" color="#{1:06x}" alpha="{2}"/>{3})",
                        highest * share, colour.packed(), alpha, '\n');
  };
  add(0, ramp_colours.front(), 0);
  for (double stop = 0; const Colour colour : ramp_colours)
    add(std::max(1e-6, stop++ / (ramp_colours.size() - 1)), colour, 255);
  file << "</colorrampshader></rastershader></rasterrenderer></pipe></qgis>\n";
  finish_writing(file, style_path_of(raster));
}

}  // namespace burnscape
