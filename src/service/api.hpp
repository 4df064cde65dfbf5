#pragma once

#include <httplib.h>

#include "service/intake.hpp"
#include "service/job_board.hpp"

namespace burnscape {

struct ApiContext {
  JobBoard& board;
  Intake& intake;
  std::string token;
};

/// Gives a server the API, and the page. The context must outlive it.
void add_routes(httplib::Server& server, const ApiContext& context);

/// Each as "GET /jobs/{id}".
std::vector<std::string> api_routes();

}  // namespace burnscape
