#include <fmt/format.h>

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

/// A change to one of these digests stops old checkpoints from resuming. If you have added a key, keep it out
/// of the fingerprint while it has its default, with `fingerprinted_if`.
TEST(CaseFile, FingerprintsAreThoseOfRelease1) {
  const std::vector<std::pair<Words, std::uint64_t>> digests{
      {{}, 0xba3cec10bb5d505b},
      {{"wind={model: grids, grids: {speed: s.tif, from: {file: d.nc, layer: dir}, unit: mph}}",
        "fire={method: automaton, crown: none, rate_factors: {102: 0.8}}",
        "ignitions={seasons: 10, fires_per_season: 2.5, density: d.tif, only: 3}"},
       0x65f5853557ded6c5},
      {{"landscape={elevation: 9 ft, aspect: a.tif, fuel_map: corine}",
        "landscape.slope={file: s.tif, layer: 2, unit: percent}",
        "weather.ensemble={members: 3, wind_speed: 10%}", "weather.start=2024-08-10 12:00",
        "weather.burn_period=10:00-20:00", "weather.utc_offset=2", "weather.temperature=86 F",
        "ignitions={file: i.gpkg, layer: a}",
        "output={flame_length: true, target_error: 5%, isochrones: true}",
        "fire={spotting: {probability: 0.1}, layers: {load: 4}}",
        "fire.formulas={300: {where: {a: load}, rate: a, length_to_breadth: 2, intensity: 9}}"},
       0xf572b16e3788cf7b}};
  for (const auto& [overrides, digest] : digests)
    EXPECT_EQ(settings_digest(parse(clean, overrides)), digest) << resolved_case(parse(clean, overrides));
}

class UnusedKeys : public ::testing::Test, public Observer {
 protected:
  void warn(const std::string& message) override { said += "warning: " + message + "\n"; }
  void note(const std::string& message) override { said += "note: " + message + "\n"; }

  /// Returns the warnings and notes that a case brings.
  std::string remarks(const Words& overrides, Purpose purpose = Purpose::run,
                      const std::string& text = clean) {
    said.clear();
    warn_of_unused_keys(read_case({scratch / "case.yaml", text, overrides}, purpose, *this), purpose, *this);
    return said;
  }

  /// Writes a stream of two rows with a wind and these further columns, and returns the remarks on its case.
  std::string remarks_with_stream(const std::string& columns, const std::string& values, Words overrides) {
    scratch.write("s.csv", fmt::format("time,wind_speed_kmh,wind_from_deg,{0}\n2024-08-10 10:00,20,90,{1}\n"
                                       "2024-08-10 11:00,20,90,{1}\n",
                                       columns, values));
    scratch.write("a.fms", "0 4 5 6 40 70\n");
    overrides.insert(overrides.begin(), "weather={stream: s.csv, duration: 1 h, moisture: a.fms}");
    return remarks(overrides);
  }

  static std::string formula(const std::string& rate) {
    return "fire.formulas={300: {rate: " + rate + ", length_to_breadth: 2}}";
  }

  Scratch scratch;
  std::string said;
};

TEST_F(UnusedKeys, AMeshAndAPatchUnderAUniformWindActOnlyInTheWindCommand) {
  const Words uniform{"wind={model: uniform, mesh: 60 m, patch: 10 km}"};
  EXPECT_THAT(remarks(uniform),
              ::testing::AllOf(HasSubstr("--set wind.mesh acts only under wind.model: terrain"),
                               HasSubstr("--set wind.patch acts only under")));
  EXPECT_EQ(remarks(uniform, Purpose::wind), "");
  EXPECT_EQ(remarks({"wind={mesh: 60 m, patch: 10 km}"}), "");
}

TEST_F(UnusedKeys, SettingsOfAnotherModelOrMethod) {
  EXPECT_THAT(remarks({"wind={model: uniform, stability: F}"}),
              HasSubstr("wind.stability acts only under wind.model: terrain"));
  EXPECT_THAT(remarks({"wind={conventions: windninja, patch: 9 km}"}), HasSubstr("always one solve"));
  EXPECT_THAT(remarks({"fire.automaton.step=0.2"}), HasSubstr("acts only under fire.method: automaton"));
}

TEST_F(UnusedKeys, FoliarMoistureNeedsCrownFire) {
  EXPECT_THAT(remarks({"weather.foliar_moisture=80", "fire.crown=none"}),
              HasSubstr("weather.foliar_moisture acts only on crown fire"));
  EXPECT_EQ(remarks({"weather.foliar_moisture=80", "fire.crown=finney"}), "");
}

TEST_F(UnusedKeys, TheResolvedCaseBringsNoWarning) {
  EXPECT_EQ(remarks({}, Purpose::run, resolved_case(parse(clean, {"wind.model=uniform", "fire.crown=none"}))),
            "");
}

TEST_F(UnusedKeys, AStreamsAirBringsOnlyANoteWithoutFormulas) {
  EXPECT_THAT(remarks_with_stream("temperature_c,rh", "25,30", {}),
              ::testing::AllOf(::testing::StartsWith("note: "), ::testing::Not(HasSubstr("warning")),
                               HasSubstr("weather.stream has temperature or humidity, which act only in")));
  EXPECT_EQ(remarks_with_stream("temperature_c,rh", "25,30", {formula("temperature")}), "");
}

TEST_F(UnusedKeys, AStreamsColumnOverrulesTheKeyOfTheSameName) {
  const Words both{formula("temperature / humidity"), "weather.temperature=20 C", "weather.humidity=40"};
  EXPECT_THAT(remarks_with_stream("temperature_c", "25", both),
              ::testing::AllOf(HasSubstr("weather.temperature does not act: weather.stream has that column"),
                               ::testing::Not(HasSubstr("humidity"))));
  EXPECT_THAT(remarks_with_stream("rh", "25", both), HasSubstr("weather.humidity does not act"));
}

TEST_F(UnusedKeys, TheAirActsOnlyInFormulasThatNameIt) {
  EXPECT_THAT(remarks({"weather.humidity=40"}),
              HasSubstr("temperature and humidity act only in fire.formulas"));
  EXPECT_THAT(remarks({"weather.humidity=40", formula("3")}),
              HasSubstr("weather.humidity acts only in a formula that names it"));
  EXPECT_EQ(remarks({"weather.humidity=40", formula("90/Humidity")}), "");
}

TEST_F(UnusedKeys, AMoistureFileUnderAStreamsMoistures) {
  EXPECT_THAT(
      remarks_with_stream("dead_1h,dead_10h,dead_100h,live_herb,live_woody", "4,5,6,40,70", {}),
      ::testing::AllOf(::testing::StartsWith("warning: "), HasSubstr("weather.moisture does not act")));
  // The file still gives the other four classes.
  EXPECT_THAT(remarks_with_stream("dead_1h", "4", {}),
              ::testing::AllOf(::testing::StartsWith("note: "), HasSubstr("does not act on dead_1h, which")));
}

TEST_F(UnusedKeys, LayersThatNoFormulaNames) {
  EXPECT_THAT(remarks({"fire.layers={load: 4, load2: 5}", formula("2*LOAD2")}),
              ::testing::AllOf(HasSubstr("fire.layers has load, which no formula uses"),
                               ::testing::Not(HasSubstr("load2"))));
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
  for (int level = 1; level < 60; ++level) aliases += fmt::format(", &a{0} [*a{1}, *a{1}]", level, level - 1);
  EXPECT_THAT(refusal(aliases + "]"), ::testing::HasSubstr("is a list"));
}

}  // namespace
}  // namespace burnscape::test
