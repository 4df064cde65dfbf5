#include "tests/support/files.hpp"

#include <gdal_utils.h>
#include <sched.h>
#include <sys/mount.h>

#include <fstream>

#include "io/landscape/gdal_access.hpp"
#include "io/landscape/raster_frame.hpp"

namespace burnscape::test {

Grid utm_grid(int columns, int rows, double easting) {
  OGRSpatialReference crs;
  crs.importFromEPSG(32632);
  return {columns, rows, 30, {easting, 5000000}, wkt_of(crs)};
}

Scratch::Scratch() {
  std::string name = (std::filesystem::temp_directory_path() / "burnscape-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name, std::ios::binary) << text;
}

void Scratch::write_raster(const std::string& name, const Grid& grid, const std::vector<Band>& bands) const {
  prepare_gdal();
  const GDALDatasetUniquePtr file(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      (folder_ / name).c_str(), grid.columns, grid.rows, static_cast<int>(bands.size()), GDT_Float32,
      nullptr));
  file->SetGeoTransform(geotransform_of(grid).data());
  file->SetProjection(grid.crs_wkt.c_str());
  file->GetRasterBand(1)->SetNoDataValue(-9999);
  for (int band = 1; band <= std::ssize(bands); ++band) {
    Raster<double> values = tabulate(grid.box(), bands[band - 1]);
    ASSERT_EQ(
        file->GetRasterBand(band)->RasterIO(GF_Write, 0, 0, grid.columns, grid.rows, values.values().data(),
                                            grid.columns, grid.rows, GDT_Float64, 0, 0, nullptr),
        CE_None);
  }
}

void Scratch::translate(const std::string& from, const std::string& to,
                        const std::vector<std::string>& arguments) const {
  CPLStringList words;
  for (const std::string& argument : arguments) words.AddString(argument.c_str());
  const GDALDatasetUniquePtr source = open_dataset({folder_ / from, ""}, GDAL_OF_RASTER);
  GDALTranslateOptions* options = GDALTranslateOptionsNew(words.List(), nullptr);
  const GDALDatasetUniquePtr result(
      GDALDataset::FromHandle(GDALTranslate((folder_ / to).c_str(), source.get(), options, nullptr)));
  GDALTranslateOptionsFree(options);
  ASSERT_TRUE(result) << gdal_error();
}

void Scratch::zip(const std::string& name, const std::vector<std::string>& members) const {
  for (const std::string& member : members) {
    const std::string content = read_file(folder_ / member);
    VSILFILE* file =
        VSIFOpenL(concat("/vsizip/", (folder_ / name).string(), "/download/", member).c_str(), "wb");
    ASSERT_NE(file, nullptr);
    EXPECT_EQ(VSIFWriteL(content.data(), 1, content.size(), file), content.size());
    EXPECT_EQ(VSIFCloseL(file), 0);
  }
}

SmallDisk::SmallDisk(Path folder, int megabytes)
    : folder_(std::move(folder)),
      is_mounted_(std::filesystem::create_directory(folder_) && unshare(CLONE_NEWNS) == 0 &&
                  mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                  mount("tmpfs", folder_.c_str(), "tmpfs", 0, concat("size=", megabytes, "m").c_str()) == 0) {
}

SmallDisk::~SmallDisk() {
  if (is_mounted_) umount2(folder_.c_str(), MNT_DETACH);
}

void SmallDisk::fill(std::uintmax_t bytes_left) const {
  const std::uintmax_t room = std::filesystem::space(folder_).available;
  std::ofstream(folder_ / "filler", std::ios::app) << std::string(room - std::min(room, bytes_left), 'x');
}

std::string read_file(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

namespace {

GDALDatasetUniquePtr open_raster(const Path& path) {
  prepare_gdal();
  GDALDatasetUniquePtr file(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
  if (!file) throw std::runtime_error("cannot open " + path.string());
  return file;
}

}  // namespace

Raster<double> read_raster(const Path& path, int band) {
  const GDALDatasetUniquePtr file = open_raster(path);
  if (band > file->GetRasterCount()) throw std::runtime_error(path.string() + " has too few bands");
  Raster<double> values({0, 0, file->GetRasterXSize(), file->GetRasterYSize()});
  const Box box = values.box();
  EXPECT_EQ(file->GetRasterBand(band)->RasterIO(GF_Read, 0, 0, box.east, box.south, values.values().data(),
                                                box.east, box.south, GDT_Float64, 0, 0, nullptr),
            CE_None);
  return values;
}

int count_bands(const Path& path) { return open_raster(path)->GetRasterCount(); }

Grid read_grid(const Path& path) { return grid_of(*open_raster(path), {path, ""}); }

Raster<Vec2> read_wind(const Path& speed, const Path& from) {
  const Raster<double> speeds = read_raster(speed);
  const Raster<double> directions = read_raster(from);
  return tabulate(speeds.box(), [&](Cell cell) {
    return -std::max(speeds[cell], 0.0) *
           Vec2{std::sin(directions[cell] * math::degree), std::cos(directions[cell] * math::degree)};
  });
}

double relative_rms(const Raster<Vec2>& found, const Raster<Vec2>& expected) {
  double squares = 0;
  double speeds = 0;
  for_each_cell(found.box(), [&](Cell cell) {
    squares += std::pow(length(found[cell] - expected[cell]), 2);
    speeds += length(expected[cell]);
  });
  return std::sqrt(squares * static_cast<double>(found.box().area())) / speeds;
}

std::map<std::string, std::vector<double>> parse_csv(const std::string& text) {
  std::istringstream lines(text);
  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> columns;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::size_t index = 0;
    const bool is_header = names.empty();
    for (std::string field; std::getline(fields, field, ','); ++index) {
      if (is_header) {
        names.emplace_back(trimmed(field));
      } else {
        columns[names.at(index)].push_back(std::stod(field));
      }
    }
  }
  return columns;
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const ExpectedError& error) {
    return error.status() == ExitStatus::bad_input ? error.what() : "(another kind of failure)";
  }
  return "(accepted)";
}

Path shared_folder() {
  const char* folder = std::getenv("BURNSCAPE_SHARED");
  return folder != nullptr && std::filesystem::exists(Path(folder) / "data")
             ? std::filesystem::absolute(folder)
             : Path();
}

}  // namespace burnscape::test
