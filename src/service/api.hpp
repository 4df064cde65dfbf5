#pragma once

#include <httplib.h>

#include "service/drafts.hpp"
#include "service/intake.hpp"
#include "service/job_board.hpp"

namespace burnscape {

/// An ApiContext is what the handlers of all requests share.
struct ApiContext {
  JobBoard& board;
  Intake& intake;
  Drafts& drafts;
  std::string token;
  std::uint64_t max_upload_bytes = 0;
};

/// Adds the routes of the API and of the web page to a server. The context must outlive the server.
void add_routes(httplib::Server& server, const ApiContext& context);

/// Returns the routes of the API, each in the form "GET /jobs/{id}".
std::vector<std::string> api_routes();

}  // namespace burnscape
