#pragma once

#include "service/api.hpp"
#include "service/upload.hpp"

namespace burnscape {

/// A FormAnswer is the JSON that answers a form. A request that has made a job has its id too.
struct FormAnswer {
  std::string json;
  int status = 200;
  std::string job;
};

/// A FormRoute is a path below /api/v1 to which files are posted. openapi.json must list the same routes.
struct FormRoute {
  std::string path;
  std::vector<std::string> fields;
  FormAnswer (*answer)(const ApiContext&, Upload&);
};

const std::vector<FormRoute>& form_routes();

}  // namespace burnscape
