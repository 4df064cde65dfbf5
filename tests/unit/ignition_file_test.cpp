#include "io/landscape/ignition_file.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

IgnitionFeatures read(const std::string& name, const std::string& text) {
  const Scratch scratch;
  scratch.write(name, text);
  Observer quiet;
  return read_ignition_file({scratch / name, ""}, utm_grid(100, 100), quiet);
}

IgnitionFeatures read_geometry(const std::string& geometry) {
  return read("a.geojson",
              R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32632"}},
      "features": [{"type": "Feature", "properties": {}, "geometry": )" +
                  geometry + "}]}");
}

TEST(IgnitionFile, ACsvIsReadHoweverItWasSaved) {
  const std::vector<FeatureCell> expected{{0, {1, 2}}, {2, {50, 99}}};
  for (const char* text :
       {"x,y\n500045.5,4999925\n1,1\n501500,4997001\n",
        "\uFEFFFireNum, XStart, YStart\r\n1, 500045.5, 4999925\r\n2,1,1\r\n3,501500,4997001",
        "Starts for x and y\n\nName;Y;X\n\"a;\nb\";4999925;500045,5\n;;\nc;1;1\nd;4997001;501500\n",
        "X\tY\r500045.5\t4999925\r1\t1\r501500\t4997001\r", "x;y\n500.045,5;4,999,925.0\n1;1\n501500;4997001",
        "x  y\n 500045.5  4999925\n1 1\n501500 4997001\n"}) {
    const IgnitionFeatures found = read("a.csv", text);
    EXPECT_EQ(found.ignited, expected) << text;
    EXPECT_EQ(found.features, 3);
  }
}

TEST(IgnitionFile, ACsvThatIsUnclearIsRefusedWithItsLine) {
  EXPECT_THAT(refusal_of([] { read("a.csv", "500045,4999925\n"); }), HasSubstr("no header row"));
  EXPECT_THAT(refusal_of([] { read("a.csv", "x,y\n500045,5,4999925,5\n"); }),
              HasSubstr("a.csv:2: the row has 4 values"));
  EXPECT_THAT(refusal_of([] { read("a.csv", "x,y\n1,1\n\"500,045\",1\n"); }),
              HasSubstr("a.csv:3: x is '500,045'"));
  EXPECT_THAT(refusal_of([] { read("a.csv", "x,y\n1,1\n500045"); }), HasSubstr("a.csv:3: y is ''"));
}

TEST(IgnitionFile, DegreesAreProjected) {
  // 45.14 N on the central meridian has a northing of 4,998,503 m, and 0.01 degrees there is 786 m.
  const std::vector<FeatureCell> expected{{0, {26, 49}}};
  EXPECT_EQ(read("a.csv", "lat,lon\n45.14,9.01\n").ignited, expected);
  EXPECT_EQ(read("a.geojson", R"({"type": "Point", "coordinates": [9.01, 45.14]})").ignited, expected);
}

TEST(IgnitionFile, LinesAndPolygonsAreOneFireEach) {
  const IgnitionFeatures line =
      read_geometry(R"({"type": "LineString", "coordinates": [[500015, 4999985], [500135, 4999925]]})");
  EXPECT_EQ(line.features, 1);
  EXPECT_EQ(line.ignited.size(), 7);
  const auto square = [](double side_m) {
    const std::string east = std::to_string(500031 + side_m);
    const std::string south = std::to_string(4999969 - side_m);
    return read_geometry(R"({"type": "Polygon", "coordinates": [[[500031, 4999969], [)" + east +
                         ", 4999969], [" + east + ", " + south + "], [500031, " + south +
                         "], [500031, 4999969]]]}")
        .ignited;
  };
  EXPECT_EQ(square(95).size(), 16);
  EXPECT_EQ(square(5), (std::vector<FeatureCell>{{0, {1, 1}}}));
}

}  // namespace
}  // namespace burnscape::test
