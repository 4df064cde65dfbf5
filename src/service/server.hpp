#pragma once

#include <string>

namespace burnscape {

/// ServerOptions holds the flags of burnscape-server, which docs/service.md describes.
struct ServerOptions {
  std::string data;
  std::string host = "127.0.0.1";
  int port = 8080;
  std::string scheduler = "local";
  std::string flavours;
  int workers = 1;
  std::string max_upload = "20GB";
  std::size_t jobs_per_minute = 120;
};

/// Serves the API and runs jobs until the process is killed. Throws InputError if it cannot start.
void serve(const ServerOptions& options);

}  // namespace burnscape
