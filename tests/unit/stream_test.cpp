#include "base/calendar.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/weather/station_file.hpp"
#include "io/weather/stream_file.hpp"
#include "io/weather/timetable.hpp"
#include "model/periods.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Stream : public ::testing::Test, public Observer {
 protected:
  void warn(const std::string& message) override { warnings += message + "\n"; }
  void note(const std::string& message) override { notes.push_back(message); }
  WeatherStream read(const std::string& name, const std::string& text) {
    scratch.write(name, text);
    CaseClock clock;
    return stream_of(read_observations({scratch / name, ""}, midnight_of(2013, 4, 12), *this), clock, *this);
  }

  Scratch scratch;
  std::string warnings;
  std::vector<std::string> notes;
};

TEST_F(Stream, EveryFormatGivesTheSameWeather) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.wxs",
            "RAWS_ELEVATION: 9\r\nRAWS_UNITS: Metric\r\nYear Mth Day Time Temp RH HrlyPcp WindSpd WindDir "
            "CloudCov\r\n2013 4 12 2300 25 30 0 18 60 0\r\n\r\n2013 04 13 0 25 30 0 36 90 0"},
           {"b.RAWS",
            "raws_units:english\n2013 4 12 2300 77 30 0 11,18468 60 0\n2013 4 12 2400 77 30 0 22.36936 90 "
            "0\n"},
           {"c.csv",
            "Station 4\n\nDate;Time;Wind speed ms;Wind from;Temp "
            "C;RH\n12.04.2013;23:00;5,0;60;25;30\n13.04.2013;0:00;10;E;25;30\n"},
           {"d.csv",
            "timestamp,wind_speed_kmh,wind_from_deg,temperature_f,humidity_pct\n4/12/2013 11:00 "
            "PM,18,60,77,30%\n4/13/2013 12:00 AM,36,90,77,30\n"},
           {"e.csv",
            "time,wind_speed_kmh,wind_from_deg,temperature_c,rh\n2013-04-12T23:00:00Z,18,60,25,30\n2013-04-"
            "13T00:00:00Z,36,90,25,30\n"}}) {
    const WeatherStream stream = read(name, text);
    EXPECT_EQ(stream.timestamps_s, (std::vector{1365807600.0, 1365811200.0})) << name;
    EXPECT_NEAR(stream.rows.at(1).wind_speed_ms, 10, 1e-5) << name;
    EXPECT_EQ(stream.rows[1].wind_from_deg, 90);
    EXPECT_EQ(stream.rows[0].air, (AirState{25, 30}));
    EXPECT_EQ(stream.wind_height_m == 10, name == "a.wxs");
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Stream, AnErrorNamesItsFileAndLine) {
  const std::string head = "RAWS_UNITS: English\n2013 4 26 1200 77 25 0 3 60 25\n";
  for (const auto& [row, message] : {std::pair("2013 4 26 1100 77 25 0 3 60 25", "is not after"),
                                     {"2013 4 26 1200 77 25 0 3 60 25", "is not after"},
                                     {"2013 4 31 1300 77 25 0 3 60 25", "no day 31"},
                                     {"2013 4 26 1375 77 25 0 3 60 25", "the time"},
                                     {"2013 4 26 1300 77 125 0 3 60 25", "the humidity"},
                                     {"2013 4 26 1300 77 25 0 -3 60 25", "the wind speed"},
                                     {"2013 4 26 1300 777 25 0 3 60 25", "the temperature"},
                                     {"2013 4 26 1300 77 25 0 3 400 25", "the wind direction"},
                                     {"2013 4 26 1300 77", "5 values"}}) {
    const std::string text = head + row;
    EXPECT_THAT(refusal_of([&] { read("bad.wxs", text); }),
                ::testing::AllOf(HasSubstr("bad.wxs:3: "), HasSubstr(message)));
  }
  EXPECT_THAT(refusal_of([&] { read("bad.csv", "time,rh\n04/05/2013 10:00,5\n"); }),
              HasSubstr("bad.csv:2: time is '04/05/2013 10:00'; its day and month"));
  const WeatherStream hour = read("short.wxs", head);
  EXPECT_EQ(refusal_of([&] { require_cover(hour, hour.timestamps_s[0], 3600); }), "(accepted)");
  EXPECT_THAT(refusal_of([&] { require_cover(hour, hour.timestamps_s[0], 3601); }),
              HasSubstr("short.wxs:2: the weather ends at 2013-04-26 13:00"));
  EXPECT_THAT(refusal_of([&] { require_cover(hour, hour.timestamps_s[0] - 1, 9); }),
              HasSubstr("short.wxs:2: the weather begins"));
}

TEST_F(Stream, UnlikelyValuesAndTimesBringWarnings) {
  read("odd.wxs",
       "RAWS_UNITS: English\n2013 4 26 0000 77 25 0 3 60 25\n2013 4 26 0003 77 0.01 0 3 60 25\n2013 4 26 "
       "0600 77 25 0 150 60 25\n2013 4 26 0900 77 25 0 3 60 25\n");
  for (const char* expected : {"odd.wxs:3: a humidity below", "odd.wxs:4: a wind above",
                               "odd.wxs:3: 2013-04-26 00:03 comes 3 min after"})
    EXPECT_THAT(warnings, HasSubstr(expected));
}

TEST_F(Stream, FilesFromWeatherServicesAreReadWithoutEditing) {
  struct Form {
    std::string text;
    std::optional<double> height_m;
    std::string name = "weather.csv";
  };
  for (const Form& form : std::vector<Form>{
           {"# STATION: "
            "A\nStation_ID,Date_Time,air_temp_set_1,wind_speed_set_1,wind_direction_set_1,wind_gust_set_1\n,,"
            "Celsius,m/s,Degrees,m/s\n"
            "A,04/12/2013 23:00 PDT,25,5,60,9\nA,04/13/2013 00:00 PDT,25,10,90,\n"},
           {"latitude,longitude,utc_offset_seconds\n46,-117,-25200\n\ntime,temperature_2m "
            "(°C),wind_speed_80m (km/h),wind_speed_10m (mp/h),"
            "wind_direction_80m (°),wind_direction_10m "
            "(°)\n2013-04-12T23:00,25,50,11.18468,1,60\n2013-04-13T00:00,25,50,22.36936,1,90\n",
            10},
           {"DateTime,Temperature(F),WindSpeed(mph),WindAzimuth(degrees),SnowFlag,GustSpeed(mph)\n2013-04-"
            "12T23:00:00-08:00,77,11.18468,60,0,30\n"
            "2013-04-13T00:00:00-08:00,77,22.36936,90,0,30\n",
            units::standard_wind_height, "station.fw21"},
           {"\"Climate ID\",\"Date/Time (LST)\",\"Year\",\"Month\",\"Day\",\"Time (LST)\",\"Temp "
            "(°C)\",\"Temp Flag\",\"Wind Dir (10s deg)\","
            "\"Wind Spd (km/h)\",\"Wind Chill\"\n7,2013-04-12 23:00,2013,04,12,23:00,25,,6,18,\n7,2013-04-13 "
            "00:00,2013,04,13,00:00,25,,9,36,\n",
            10},
           {"HOURLY,HOUR,TEMP,RH,WD,WS,PRECIP\n12/04/2013,23,25,30,60,18,0\n12/04/2013,24,25,30,90,36,0\n",
            10},
           {"YEAR,MO,DY,HR,T2M,WS10M,WD10M\n2013,4,12,23,25,5,60\n2013,4,13,0,25,10,90\n", 10},
           {"Year;Month;Day;Time;Wind Speed (knots);Wind Direction;Air Temperature "
            "[K]\n2013;Apr;12;2300;9,719222;60;298,15\n2013;Apr;13;0;19,43844;E;298,15\n"},
           {"time,wind_speed_ms,wind_from_deg,temp_c\n201304122300,5,60,25\n2013-04-13 00:00,10,90,25\n"},
           {"FUEL_MOISTURES_DATA: 1\n0 4 5 6 40 70\nRAWS_UNITS: Metric\nRAWS: 2\n2013 4 12 2300 25 30 0 18 "
            "60 0\n2013 4 13 0 25 30 0 36 90 0\n"
            "FARSITE_BURN_PERIODS: 1\n04 12 1000 2000\n",
            10, "run.input"},
           {"METRIC\n4 12 2300 18 60 0\n4 13 0 36 90 0\n", 10, "fire.wnd"},
           {"WIND_DATA_UNITS: Metric\nWIND_DATA: 2\n4 12 2300 18 60 0\n4 13 0 36 90 0\nFARSITE_TIMESTEP: "
            "60\n",
            10, "run.input"}}) {
    SCOPED_TRACE(form.text);
    const WeatherStream stream = read(form.name, form.text);
    EXPECT_EQ(stream.timestamps_s, (std::vector{1365807600.0, 1365811200.0}));
    EXPECT_NEAR(stream.rows.at(1).wind_speed_ms, 10, 1e-5);
    EXPECT_EQ(stream.rows[1].wind_from_deg, 90);
    EXPECT_NEAR(stream.rows[0].air.temperature_c.value_or(25), 25, 1e-9);
    EXPECT_EQ(stream.wind_height_m ? stream.wind_height_m : stream.usual_wind_height_m, form.height_m);
  }
  EXPECT_THAT(refusal_of([&] { read("a.csv", "time,WS,WD\n2013-04-12 23:00,5,60\n"); }),
              HasSubstr("ws with no unit"));
  EXPECT_THAT(refusal_of([&] { read("a.csv", "station_id,time,rh\nA,04/05/2013 10:00,5\n"); }),
              HasSubstr("either way round"));
  EXPECT_THAT(refusal_of([&] { read("a.wtr", "ENGLISH\n8 19 0 500 1500 55 88 50 15 1840\n"); }),
              HasSubstr("daily"));
}

TEST_F(Stream, MissingValuesAreBridgedForSixHours) {
  std::string text = "date,hour,wind_speed_ms,wind_from_deg\n";
  int hour = 0;
  for (const char* wind :
       {"5,60", "Calm,", "3,VRB", "M,M", "4,-9999", "NA,", ",", ",", ",", ",", ",", ",", "6,90"})
    text += concat("2013-04-12,", hour++, ",", wind, "\n");
  const WeatherStream stream = read("station.csv", text);
  std::vector<double> winds;
  for (const StreamRow& row : std::span(stream.rows).first(6))
    winds.insert(winds.end(), {row.wind_speed_ms, row.wind_from_deg});
  EXPECT_EQ(winds, (std::vector<double>{5, 60, 0, 0, 3, 60, 3, 60, 4, 60, 4, 60}));
  EXPECT_THAT(warnings, HasSubstr("station.csv:5: the wind speed is missing (8 such rows)"));
  EXPECT_EQ(refusal_of([&] { require_cover(stream, stream.timestamps_s[0], 7 * units::hour); }),
            "(accepted)");
  EXPECT_THAT(refusal_of([&] { require_cover(stream, stream.timestamps_s[0], 8 * units::hour); }),
              HasSubstr("station.csv:9: the wind direction has been missing"));
  EXPECT_EQ(refusal_of([&] { require_cover(stream, stream.timestamps_s[12], units::hour); }), "(accepted)");
}

TEST_F(Stream, TheTimeZoneComesFromTheCaseItsFilesOrSolarTime) {
  OGRSpatialReference crs;
  crs.importFromEPSG(32611);
  scratch.write_raster("idaho.tif", {9, 9, 30, {494000, 5200000}, wkt_of(crs)}, {constant(100)});
  const auto write = [&](const std::string& name, const char* header, const char* zone) {
    scratch.write(name,
                  concat(header, "\n2024-08-20 00:00", zone, ",5,60\n2024-08-21 00:00", zone, ",5,60\n"));
  };
  write("own.csv", "time,wind_speed_ms,wind_from_deg", "Z");
  write("service.csv", "time,WindSpeed(m/s),WindAzimuth", "Z");
  write("civil.csv", "time,WindSpeed(m/s),WindAzimuth", "-07:00");
  // Returns the hours from the stream's first row to the start of the fires.
  const auto start_h = [&](const std::string& keys) {
    const Weather weather =
        read_case({scratch / "case.yaml", "landscape: idaho.tif\nweather: {" + keys + "}", {}}, Purpose::wind,
                  *this)
            .weather;
    return (weather.start_s.value_or(0) - weather.stream.value_or(WeatherStream{}).timestamps_s.at(0)) /
           units::hour;
  };
  EXPECT_EQ(start_h("stream: service.csv, start: 2024-08-20 12:00"), 20);
  EXPECT_EQ(start_h("stream: service.csv, start: 2024-08-20 12:00, utc_offset: -6"), 18);
  EXPECT_EQ(start_h("stream: service.csv, start: 2024-08-20 12:00 PDT, utc_offset: 3"), 19);
  EXPECT_EQ(start_h("stream: civil.csv, start: 2024-08-20 12:00"), 12);
  EXPECT_EQ(start_h("stream: own.csv, start: 2024-08-20 12:00, burn_period: 10:00-20:00"), 20);
  EXPECT_EQ(start_h("stream: own.csv, start: 2024-08-20 12:00, burn_period: 18:00-04:00"), 12);
  warnings.clear();
  EXPECT_EQ(start_h("stream: own.csv, start: 2024-08-20 12:00"), 12);
  EXPECT_THAT(warnings, HasSubstr("solar time there is UTC-8; set weather.utc_offset"));
}

TEST(Periods, ABurnPeriodMayRunOverMidnight) {
  const Weather weather{.burn_period = BurnPeriod{22 * units::hour, 2 * units::hour}};
  std::vector<double> hours;
  for (const Period& period : periods_of({.duration_s = 46 * units::hour, .start_s = units::hour}, weather))
    hours.insert(hours.end(), {period.begin_s / units::hour, period.end_s / units::hour});
  EXPECT_EQ(hours, (std::vector<double>{0, 1, 21, 25, 45, 46}));
}

TEST(Ensemble, MembersHaveTheStatedSpread) {
  std::array<double, 3> squares{};
  for (const Scenario& member : draw_members({}, {{0.2, 15, 0.1}, 10000}, 1)) {
    squares[0] += std::pow(std::log(member.perturbation.speed_factor) / 0.2, 2);
    squares[1] += std::pow(member.perturbation.turn_deg / 15, 2);
    squares[2] += std::pow(std::log(member.perturbation.dead_moisture_factor) / 0.1, 2);
  }
  for (const double sum : squares) EXPECT_NEAR(sum / 10000, 1, 0.05);
}

TEST_F(Stream, RainCloudAndElevationAreReadInEachFilesUnits) {
  const auto expect_sky = [](const WeatherStream& stream, std::optional<double> elevation_m) {
    EXPECT_NEAR(stream.rows[0].rain_cm.value_or(0), 0.254, 1e-9);
    EXPECT_NEAR(stream.rows[0].cloud_cover.value_or(0), 0.75, 1e-9);
    EXPECT_NEAR(stream.elevation_m.value_or(0), elevation_m.value_or(0), 1e-9);
    EXPECT_EQ(stream.rows[1].rain_cm, std::nullopt);
    EXPECT_EQ(stream.rows[1].cloud_cover, std::nullopt);
  };
  const std::string blank = "2013 4 12 1300 25 30 M 9 60 -999\n";
  expect_sky(
      read("a.wxs", "RAWS_ELEVATION: 500\nRAWS_UNITS: Metric\n2013 4 12 1200 25 30 2.54 9 60 75\n" + blank),
      500);
  expect_sky(
      read("b.wxs", "RAWS_ELEVATION: 500\nRAWS_UNITS: English\n2013 4 12 1200 25 30 0.1 9 60 75\n" + blank),
      152.4);
  expect_sky(
      read("c.csv", "time,Precipitation (in),cloud_okta\n2013-04-12 12:00,0.1,6\n2013-04-12 13:00,,CLR\n"),
      {});
  expect_sky(
      read("d.csv",
           "latitude,elevation,utc_offset_seconds\n47,812,0\n\ntime,precipitation (mm),cloud_cover (%)\n"
           "2013-04-12T12:00,2.54,75\n2013-04-12T13:00,NaN,NaN\n"),
      812);
  EXPECT_EQ(warnings, "");
}

TEST_F(Stream, StationsFormASeriesOnlyIfOnePlaceReportsTwice) {
  CaseClock clock;
  const auto series_in = [&](const std::string& columns, const std::string& rows) {
    scratch.write("stations.csv", columns + ",time,speed_ms,direction\n" + rows);
    return read_station_times({scratch / "stations.csv"}, clock);
  };
  for (const char* columns : {"x,y", "xstart,ystart", "lng,lat", "long,latitude"}) {
    EXPECT_FALSE(series_in(columns, "1,2,2013-04-12T12:00Z,5,0\n3,2,2013-04-12T13:00Z,5,0\n")) << columns;
    EXPECT_FALSE(clock.utc_offset_s()) << columns;
    const auto series = series_in(columns, "1,2,2013-04-12 12:00,5,0\n1,2,2013-04-12 13:00,5,0\n");
    EXPECT_EQ(series.value_or(WindSeries{}).grids, (std::vector{0, 1, 1})) << columns;
  }
  EXPECT_FALSE(series_in("x,y", "1,2,lately,5,0\n3,2,lately,5,0\n"));
  EXPECT_THAT(refusal_of([&] { series_in("x,y", "1,2,lately,5,0\n1,2,later,5,0\n"); }),
              HasSubstr("stations.csv:2: time is 'lately'"));
}

}  // namespace
}  // namespace burnscape::test
