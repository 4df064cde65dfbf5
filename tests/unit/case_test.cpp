#include <nlohmann/json.hpp>
#include <sstream>
#include "base/text.hpp"
#include "io/case/case_reader.hpp"
#include "io/case/resolved_case.hpp"
#include "io/weather/moisture_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* clean = R"(landscape: land.tif
weather:
  wind_speed: 36 km/h
  wind_from: 270
  moisture: {dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}
  duration: 10 h
ignitions: {grid: 91x88}
)";

Case parse(const std::string& text, const std::vector<std::string>& overrides = {},
           Purpose purpose = Purpose::run) {
  Observer quiet;
  return read_case({"folder/case.yaml", text, overrides}, purpose, quiet);
}

TEST(CaseFile, IsReadIntoSiUnits) {
  const Case settings = parse(clean);
  EXPECT_EQ(settings.landscape.stack.value_or(InputFile{}).path, "folder/land.tif");
  EXPECT_DOUBLE_EQ(settings.weather.wind_speed_ms, 10);
  EXPECT_DOUBLE_EQ(settings.weather.duration_s, 36000);
  EXPECT_DOUBLE_EQ(settings.weather.moisture.at(0).live_herb, 0.4);
  EXPECT_EQ(std::get<IgnitionGrid>(settings.ignitions.pattern).rows, 88);
}

TEST(CaseFile, OtherSpellingsAreTheSameCase) {
  const Case typed = parse(R"(Landscape: {File: land.tif}
WEATHER:
  Wind-Speed: 10,0 M/S
  wind from: West
  moisture: {dead_1h: 4%, dead_10h: 5.0, dead_100h: 6 %, live_herb: 40, live_woody: 70}
  duration: 600min
ignitions: {grid: 91 X 88}
wind:
fire: {conventions: FlamMap}
)");
  EXPECT_EQ(settings_digest(typed), settings_digest(parse(clean)));
  EXPECT_NE(settings_digest(parse(clean, {"weather.wind_from=271"})), settings_digest(parse(clean)));
}

TEST(CaseFile, TheResolvedCaseReadsBackAsItself) {
  const Case settings = parse(
      clean, {"landscape.slope={file: 's: 1.tif', unit: percent}", "landscape.canopy_height=50 ft",
              "landscape.fuel_map=corine-index", "wind.vegetation=trees", "fire.crown=scott-reinhardt"});
  EXPECT_EQ(resolved_case(parse(resolved_case(settings))), resolved_case(settings));
}

TEST(CaseFile, OverridesReplaceAddAndRemove) {
  const Case settings = parse(
      clean, {"ignitions.every=5", "landscape.fuel=102", "wind.model=uniform", "weather.moisture.dead_1h=9"});
  EXPECT_EQ(std::get<IgnitionsEvery>(settings.ignitions.pattern).cells, 5);
  EXPECT_TRUE(settings.landscape.stack && settings.landscape.layers(Layer::fuel));
  EXPECT_EQ(settings.wind.model, WindModel::uniform);
  EXPECT_DOUBLE_EQ(settings.weather.moisture.at(0).dead_1h, 0.09);
  EXPECT_THAT(refusal_of([] { parse(clean, {"weather.duration="}); }),
              HasSubstr("weather.duration is missing"));
}

TEST(CaseFile, RefusalsNameThePlaceAndTheFix) {
  const auto edited = [](const std::string& from, const std::string& to) {
    std::string text = clean;
    return refusal_of([&] { parse(text.replace(text.find(from), from.size(), to)); });
  };
  EXPECT_EQ(edited("36 km/h", "-20 km/h"),
            "folder/case.yaml:3: weather.wind_speed is -20 km/h; use 0 km/h or more");
  const std::vector<std::array<const char*, 3>> faults{
      {"10 h", "600", "case.yaml:6: weather.duration is 600; add a unit"},
      {"wind_from", "wind_form", "case.yaml:4: weather.wind_form is an unknown key; did you mean wind_from?"},
      {"270", "400", "0 to 360"},
      {"dead_1h: 4", "dead_1h: 0.04", "dead_1h is 0.04; use a percentage"},
      {"dead_1h: 4,", "", "dead_1h is missing"},
      {"91x88", "91", "columns x rows"},
      {"91x88", "91x88, every: 5", "only one of"},
      {"91x88", "91x88, together: true", "ignitions.file"},
      {"  duration: 10 h", "  duration: 10 h\n  duration: 2 h",
       "case.yaml:7: weather.duration is given twice"},
      {"{grid: 91x88}", "{grid: [", "not valid YAML"},
      {"land.tif", "{elevation: a.tif, canopy_height: 15}", "add a unit"},
      {"land.tif", "{elevation: {file: a.tif, unit: kg}}", "landscape.elevation.unit is kg"},
      {"10 h", "10 h\n  wind_height: 2 m\nwind: {model: uniform}", "use 20 ft or 10 m"}};
  for (const auto& [from, to, message] : faults) EXPECT_THAT(edited(from, to), HasSubstr(message));
}

TEST(CaseFile, EachCommandRequiresOnlyWhatItUses) {
  const std::string wind_only = "landscape: a.tif\nweather: {wind_speed: 3 m/s, wind_from: N}";
  EXPECT_EQ(purpose_of({"c.yaml", wind_only, {}}), Purpose::wind);
  EXPECT_EQ(refusal_of([&] { parse(wind_only, {}, Purpose::wind); }), "(accepted)");
  EXPECT_THAT(refusal_of([&] { parse(wind_only, {}, Purpose::behavior); }),
              HasSubstr("weather.moisture is missing"));
}

TEST(MoistureFile, IsReadHoweverItWasSaved) {
  const Scratch scratch;
  const auto read = [&](const std::string& text) {
    scratch.write("a.fms", text);
    return read_moisture_file({scratch / "a.fms", ""});
  };
  const MoistureTable expected = read("0 4 5 6 40 70\n102 3.5 5 6 30 60\n");
  EXPECT_DOUBLE_EQ(expected.at(102).dead_1h, 0.035);
  EXPECT_DOUBLE_EQ(expected.at(0).live_woody, 0.7);
  for (const char* text :
       {"\uFEFF0\t4\t5\t6\t40\t70\t12\r\n\r\n102.0\t3,5\t5\t6\t30\t60",
        "0,4,5,6,40,70\n102, 3.5, 5, 6, 30, 60",
        "August 2024\nmodel;1h;10h;100h;herb;woody\n0;4;5;6;40;70\n;;;;;\n102;3,5;5;6;30;60\n"}) {
    EXPECT_EQ(read(text), expected) << text;
  }
  EXPECT_THAT(refusal_of([&] { read("0 4 5 6 40 70\n102 3 5"); }), HasSubstr("a.fms:2: 3 values"));
  EXPECT_THAT(refusal_of([&] { read("0 4 5\n102 3 5 6 30 60"); }), HasSubstr("a.fms:1: 3 values"));
}

/// An unknown key makes the reader list those of its section.
void expect_the_readers_keys(const nlohmann::json& schema, const std::string& path) {
  if (schema.value("additionalProperties", nlohmann::json()).is_object())
    return expect_the_readers_keys(schema["additionalProperties"], path + "300.");
  if (!schema.contains("properties")) return;
  Observer quiet;
  const std::string message = refusal_of([&] {
    read_case({"case.yaml", "landscape: a.lcp\nweather: {wind_speed: 0 m/s}", {path + "unheard_of=1"}},
              Purpose::wind, quiet);
  });
  std::istringstream listed(message.substr(message.rfind(" are ") + 5) + ",");
  Words keys;
  for (std::string key; listed >> key;) keys.push_back(key.substr(0, key.size() - 1));
  Words described;
  for (const auto& [key, part] : schema["properties"].items()) {
    described.push_back(key);
    expect_the_readers_keys(part, path + key + ".");
  }
  EXPECT_THAT(keys, ::testing::UnorderedElementsAreArray(described)) << message;
}

TEST(CaseSchema, HasTheKeysThatAreRead) {
  expect_the_readers_keys(nlohmann::json::parse(read_file(source_folder() / "docs/case.schema.json")), "");
}

TEST(CaseLimits, AreRefusedAtOnce) {
  Observer quiet;
  const auto refusal = [&](const std::string& text) {
    return refusal_of([&] { read_case({"case.yaml", text, {}}, Purpose::wind, quiet); });
  };
  EXPECT_THAT(refusal("landscape: " + std::string(5000, '[')),
              ::testing::HasSubstr("the nesting passes the limit"));
  for (const char* endless : {",x,y", "{landscape: a.tif},", "landscape: a.tif\n---\n,"})
    EXPECT_THAT(refusal(endless), ::testing::HasSubstr("not valid YAML"));
  std::string aliases = "landscape: [&a0 [x, x]";
  for (int level = 1; level < 60; ++level)
    aliases += concat(", &a", level, " [*a", level - 1, ", *a", level - 1, "]");
  EXPECT_THAT(refusal(aliases + "]"), ::testing::HasSubstr("is a list"));
}

}  // namespace
}  // namespace burnscape::test
