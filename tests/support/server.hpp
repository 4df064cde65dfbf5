#pragma once

#include <httplib.h>

#include <regex>

#include "tests/support/program.hpp"

namespace burnscape::test {

// Later versions of cpp-httplib have another name for this type, and only they define this macro.
#ifdef CPPHTTPLIB_VERSION_NUM
using FormItems = httplib::UploadFormDataItems;
#else
using FormItems = httplib::MultipartFormDataItems;
#endif

/// This fixture starts a server on loopback, and writes the small case to the scratch folder.
class ServerTest : public CaseTest {
 protected:
  using Files = std::map<std::string, std::string>;
  static constexpr const char* token = "open-sesame";

  void SetUp() override {
    write_small_case(scratch);
    start();
  }

  /// Deletes every job and waits for the workers, because a running attempt would outlive the server.
  void TearDown() override {
    if (!server) return;
    for (const nlohmann::json& job : get("/jobs"))
      client().Delete("/api/v1/jobs/" + job["id"].get<std::string>());
    await([&] {
      return std::ranges::all_of(get("/workers"), [](const auto& worker) { return worker["job"].is_null(); });
    });
  }

  void start(const Words& more = {}) {
    Words words{"--data", data_folder, "--port", "0"};
    words.insert(words.end(), more.begin(), more.end());
    server.reset();
    server = std::make_unique<Running>(scratch, words, launch);
    ASSERT_TRUE(await([&] { return server->output().ends_with("/\n"); }));
    port = std::stoi(server->output().substr(server->output().rfind(':') + 1));
  }

  [[nodiscard]] httplib::Client client(const std::string& secret = token) const {
    httplib::Client client("127.0.0.1", port);
    client.set_bearer_token_auth(secret);
    client.set_read_timeout(120);
    return client;
  }

  static httplib::Response answer_of(const httplib::Result& result) {
    return result ? *result : httplib::Response();
  }
  [[nodiscard]] httplib::Response fetch(const std::string& path) const {
    return answer_of(client().Get("/api/v1" + path));
  }
  [[nodiscard]] nlohmann::json get(const std::string& path) const {
    return nlohmann::json::parse(fetch(path).body);
  }

  [[nodiscard]] httplib::Response post_form(const std::string& path, const Files& fields,
                                            const Files& files = {}) const {
    FormItems items;
    for (const auto& [name, text] : fields) items.push_back({name, text});
    for (const auto& [name, content] : files) items.push_back({"files", content, name});
    return answer_of(client().Post("/api/v1" + path, httplib::Headers(), items));
  }
  [[nodiscard]] httplib::Response post(const Files& files, const std::string& deadline = "10 min") const {
    return post_form("/jobs", {{"deadline", deadline}}, files);
  }

  /// Returns the small case's files, with matches of the regular expression `from` in case.yaml replaced.
  [[nodiscard]] Files small_case(const std::string& from = "^$", const std::string& to = "") const {
    return {{"case.yaml", std::regex_replace(read_file(scratch / "case.yaml"), std::regex(from), to)},
            {"land.tif", read_file(scratch / "land.tif")}};
  }

  /// Submits a job, and returns its route, "/jobs/ID".
  [[nodiscard]] std::string submit(const Files& files, const std::string& deadline = "10 min") const {
    const httplib::Response response = post(files, deadline);
    EXPECT_EQ(response.status, 201) << response.body;
    return "/jobs/" + nlohmann::json::parse(response.body).value("id", "");
  }

  nlohmann::json await_state(const std::string& job, const std::string& state) const {
    EXPECT_TRUE(await([&] { return get(job)["state"] == state || get(job)["state"] == "failed"; }));
    EXPECT_EQ(get(job)["state"], state) << get(job) << fetch(job + "/log").body;
    return get(job);
  }

  std::string data_folder = "data";
  Launch launch{.environment = {std::string("BURNSCAPE_TOKEN=") + token},
                .wrapper = {},
                .program = BURNSCAPE_SERVER_PROGRAM};
  std::unique_ptr<Running> server;
  int port = 0;
};

}  // namespace burnscape::test
