#include <fmt/format.h>

#include "tests/support/server.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;
using Guards = ServerTest;

TEST_F(Guards, ACaseReadsNothingOutsideItsFolder) {
  const std::string outside = scratch / "land.tif";
  for (const std::string& path :
       {outside, std::string("../../../../land.tif"), "/vsigzip/" + outside, "GTIFF_DIR:1:" + outside}) {
    const httplib::Response response = post(small_case("land.tif", "'" + path + "'"));
    EXPECT_EQ(response.status, 422);
    EXPECT_THAT(response.body, HasSubstr("outside the job's own files")) << path;
  }
  scratch.translate("land.tif", "land.vrt", {"-of", "VRT"});
  Files files = small_case();
  files["land.tif"] =
      std::regex_replace(read_file(scratch / "land.vrt"), std::regex("\"1\">land.tif"), "\"0\">" + outside);
  EXPECT_THAT(post(files).body, HasSubstr("cannot be opened as a raster"));

  scratch.write_raster("calm.tif", utm_grid(300, 270, 650000), {constant(3)});
  files = small_case("mesh: 300 m", "model: grids, grids: winds.atm");
  files["winds.atm"] = fmt::format("1 1 1200 {0:?} {0:?}\n", (scratch / "calm.tif").string());
  EXPECT_THAT(post(files).body, HasSubstr("calm.tif does not exist"));

  std::filesystem::create_directory(scratch / "own");
  std::filesystem::create_symlink(outside, scratch / "own/land.tif");
  scratch.write("own/case.yaml", read_file(scratch / "case.yaml"));
  EXPECT_THAT(run_burnscape(scratch, {"check", "own/case.yaml", "--confine", "own"}).errors,
              HasSubstr("outside the job's own files"));
}

TEST_F(Guards, ACaseOpensNoConnection) {
  httplib::Server mock;
  std::atomic<int> calls = 0;
  mock.set_pre_routing_handler([&](const auto& /*request*/, auto& /*response*/) {
    ++calls;
    return httplib::Server::HandlerResponse::Unhandled;
  });
  const std::string url = fmt::format("http://127.0.0.1:{}/land", mock.bind_to_any_port("127.0.0.1"));
  const std::jthread listening([&] { mock.listen_after_bind(); });
  await([&] { return mock.is_running(); });

  for (const std::string& path : {url, "/vsicurl/" + url})
    EXPECT_EQ(post(small_case("land.tif", path)).status, 422);
  Files files = small_case();
  files["land.tif"] =
      "<GDAL_WMS><Service name=\"TiledWMS\"><ServerUrl>" + url + "</ServerUrl></Service></GDAL_WMS>";
  EXPECT_EQ(post(files).status, 422);
  files = small_case("every: 9", "file: starts.geojson");
  files["starts.geojson"] =
      R"({"type": "FeatureCollection", "features": [], "crs": {"type": "link", "properties": {"href": ")" +
      url + "\"}}}";
  EXPECT_EQ(post(files).status, 422);
  mock.stop();
  EXPECT_EQ(calls, 0);
}

TEST_F(Guards, NamesStayInTheirFolderAndStayText) {
  for (const std::string& name :
       {std::string("../up.tif"), std::string("a/../../up.tif"), (scratch / "up.tif").string(),
        std::string("\xff.tif"), std::string("land.tif/inner")}) {
    Files files = small_case();
    files[name] = "x";
    EXPECT_EQ(post(files).status, 422) << name;
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "up.tif"));

  const std::string name = "-é $(touch made) `touch made` '); DROP TABLE jobs;-- <b>.yaml";
  const std::string job = submit({{name, small_case()["case.yaml"]}, {"land.tif", small_case()["land.tif"]}});
  EXPECT_EQ(await_state(job, "finished")["name"], name);
  EXPECT_FALSE(std::filesystem::exists(scratch / ("data" + job + "/inputs/made")));
  for (const char* file : {"..%2Flog", ".burnscape.json", "%2E%2E"})
    EXPECT_EQ(fetch(job + "/files/" + file).status, 404);
}

TEST_F(Guards, SizeCountAndRateHaveLimits) {
  start({"--max-upload", "1MB", "--max-rate", "3"});
  // The server closes the connection on the next two uploads, so the client may not get the status.
  const auto is_cut_off = [](const httplib::Response& response) {
    return response.status == 413 || response.status == -1;
  };
  const std::string part = "--x\r\nContent-Disposition: form-data; name=\"files\"; filename=\"a\"\r\n\r\n" +
                           std::string(1'100'000, 'a') + "\r\n--x--\r\n";
  EXPECT_TRUE(is_cut_off(answer_of(client().Post(
      "/api/v1/jobs",
      [&](std::size_t /*offset*/, httplib::DataSink& sink) {
        sink.write(part.data(), part.size());
        sink.done();
        return true;
      },
      "multipart/form-data; boundary=x"))));
  Files many;
  for (int file = 0; file <= 500; ++file) many[std::to_string(file)] = "x";
  EXPECT_TRUE(is_cut_off(post(many)));
  EXPECT_EQ(post({}).status, 422);
  EXPECT_EQ(post({}).status, 429);
  EXPECT_EQ(answer_of(client().Put("/api/v1/jobs")).status, 405);
  EXPECT_TRUE(await([&] { return std::filesystem::is_empty(scratch / "data/incoming"); }));
}

}  // namespace
}  // namespace burnscape::test
