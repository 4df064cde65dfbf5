// Saves a case's landscape as a plain file, which device-bench reads on a host that has no GDAL.
#include <iostream>

#include "base/errors.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "tests/device/jobs.hpp"

int main(int argc, char** argv) try {
  using namespace burnscape;
  if (argc != 3) throw InputError("usage: dump-landscape CASE.yaml DUMP");
  Observer quiet;
  const Case settings = read_case({argv[1], read_case_text(argv[1]), {}}, Purpose::run, quiet);
  const RasterLandscape landscape(settings.landscape, settings.north, quiet);
  if (settings.landscape.is_fbp || !landscape.custom_fuels().empty())
    throw InputError("a dump can hold only the standard American fuel models");
  test::HeldLandscape(landscape).save(argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
