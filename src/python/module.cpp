// The module burnscape._native. Its types are in burnscape/_native.pyi. Text that may quote a user's file
// crosses as bytes, since it need not be UTF-8.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "io/checkpoint/output_folder.hpp"
#include "io/checkpoint/wind_folder_cache.hpp"
#include "io/landscape/band_names.hpp"
#include "python/session.hpp"

namespace burnscape {
namespace {

namespace py = pybind11;
using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;
using Overrides = std::vector<std::string>;

/// Returns an array that owns the raster.
template <class Value>
py::array_t<Value> array_of(Raster<Value> raster) {
  auto owned = std::make_unique<Raster<Value>>(std::move(raster));
  const py::capsule owner(owned.get(), [](void* held) { delete static_cast<Raster<Value>*>(held); });
  const Raster<Value>& values = *owned.release();
  return py::array_t<Value>({values.box().height(), values.box().width()}, values.values().data(), owner);
}

LayerArray layer_array_of(const Doubles& values, std::string unit, std::vector<double> eastings,
                          std::vector<double> northings, std::string crs_wkt) {
  Raster<double> copy({0, 0, static_cast<int>(values.shape(1)), static_cast<int>(values.shape(0))});
  std::copy_n(values.data(), values.size(), copy.values().begin());
  return {std::move(copy), std::move(unit), std::move(eastings), std::move(northings), std::move(crs_wkt)};
}

/// An Output owns the wind cache to which its options point.
struct Output {
  Output(const std::string& folder, bool overwrite, const std::string& wind_cache)
      : cache(wind_cache), options{folder, overwrite, wind_cache.empty() ? nullptr : &cache} {}

  WindFolderCache cache;
  OutputOptions options;
};

void bind_errors(py::module_& module) {
  static const py::handle input_error =
      py::exception<InputError>(module, "InputError", PyExc_ValueError).release();
  static const py::handle run_error =
      py::exception<RunError>(module, "RunError", PyExc_RuntimeError).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const ExpectedError& error) {
      const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
      PyErr_SetObject((error.status() == ExitStatus::bad_input ? input_error : run_error).ptr(),
                      message.ptr());
    }
  });
}

void bind_arguments(py::module_& module) {
  py::enum_<BackendChoice>(module, "Backend")
      .value("auto", BackendChoice::automatic)
      .value("cpu", BackendChoice::cpu)
      .value("cuda", BackendChoice::cuda);
  py::enum_<Purpose>(module, "Purpose")
      .value("wind", Purpose::wind)
      .value("behavior", Purpose::behavior)
      .value("run", Purpose::run);
  py::enum_<WindSolver>(module, "Solver")
      .value("multigrid", WindSolver::multigrid)
      .value("column", WindSolver::column)
      .value("jacobi", WindSolver::jacobi);
  py::enum_<TableSystem>(module, "System")
      .value("rothermel", TableSystem::rothermel)
      .value("fbp", TableSystem::fbp)
      .value("fwi", TableSystem::fwi);
  py::enum_<FireConventions>(module, "Conventions")
      .value("flammap", FireConventions::flammap)
      .value("behave", FireConventions::behave);
  py::class_<CaseText>(module, "CaseText").def(py::init<std::string, std::string, Overrides>());
  py::class_<LayerArray>(module, "LayerArray").def(py::init(&layer_array_of));
  py::class_<Output>(module, "Output").def(py::init<std::string, bool, std::string>());
  module.attr("LAYERS") = layer_names;
  module.attr("NO_DATA") = no_data_value;
  module.attr("VERSION") = BURNSCAPE_VERSION;
}

py::list take_maps(RunResult& result) {
  py::list maps;
  for (const MapField& field : result.heading.fields)
    maps.append(py::make_tuple(field.dataset, array_of(std::move(result.maps.at(field.dataset))),
                               py::bytes(field.meaning), stored_unit_of(field)));
  maps.append(
      py::make_tuple("burn_count", array_of(std::move(result.counts)), py::bytes(count_meaning), "1"));
  return maps;
}

py::list take_arrivals(RunResult& result) {
  py::list fires;
  for (Raster<float>& minutes : result.arrival_minutes) {
    const Box box = minutes.box();
    fires.append(py::make_tuple(box.north, box.west, array_of(std::move(minutes))));
  }
  return fires;
}

py::dict tables_of(const RunResult& result) {
  py::dict tables;
  for (const auto& [name, text] : result.tables) tables[name.c_str()] = py::bytes(text);
  return tables;
}

void bind_results(py::module_& module) {
  py::class_<Grid>(module, "Grid")
      .def_readonly("columns", &Grid::columns)
      .def_readonly("rows", &Grid::rows)
      .def_readonly("crs_wkt", &Grid::crs_wkt)
      .def_property_readonly("geotransform", &geotransform_of);
  py::class_<Inputs>(module, "Inputs")
      .def("needs_folder", &needs_folder)
      .def_property_readonly("fires", [](const Inputs& inputs) { return inputs.fires.count; })
      .def_property_readonly("grid", [](const Inputs& inputs) { return inputs.grid(); });
  py::class_<RunResult>(module, "RunResult")
      .def_readonly("grid", &RunResult::grid)
      .def_property_readonly("summary",
                             [](const RunResult& result) {
                               return result.summary.dump(-1, ' ', false, Json::error_handler_t::replace);
                             })
      .def_property_readonly("tables", &tables_of)
      .def("take_maps", &take_maps)
      .def("take_arrivals", &take_arrivals);
  py::class_<CheckResult>(module, "CheckResult")
      .def_property_readonly("case",
                             [](const CheckResult& result) { return py::bytes(result.resolved_case); })
      .def_property_readonly("seconds",
                             [](const CheckResult& result) {
                               const PhaseSeconds& seconds = result.seconds;
                               return std::map<std::string, double>{{"read", seconds.read},
                                                                    {"wind", seconds.wind},
                                                                    {"fire", seconds.fire},
                                                                    {"write", seconds.write},
                                                                    {"total", seconds.total()}};
                             })
      .def_readonly("memory_bytes", &CheckResult::memory_bytes)
      .def_readonly("disk_bytes", &CheckResult::disk_bytes);
}

py::tuple layers_of(Study& study, Session& session) {
  std::vector<std::pair<Layer, Raster<double>>> found;
  Grid grid;
  {
    const py::gil_scoped_release released;
    session.work(false, [&](Context& context) {
      const auto landscape = study.own_landscape(context);
      grid = landscape->grid();
      for (const Layer kind : all_layers) {
        if (landscape->layer(kind) != nullptr)
          found.emplace_back(kind, landscape->read_layer(kind, grid.box()));
      }
    });
  }
  py::list layers;
  for (auto& [kind, values] : found)
    layers.append(py::make_tuple(name_of(kind), array_of(std::move(values)), py::bytes(name_of(kind)),
                                 array_units(kind)));
  return py::make_tuple(grid, layers);
}

void bind_study(py::module_& module) {
  py::class_<Study>(module, "Study")
      .def(py::init<CaseText, bool>())
      .def("layers", &layers_of)
      .def(
          "open",
          [](Study& study, Session& session, const Overrides& overrides,
             std::array<std::optional<LayerArray>, layer_count> arrays, std::optional<Purpose> purpose) {
            return session.work(false, [&](Context& context) {
              return study.open(context, overrides, {std::move(arrays)}, purpose);
            });
          },
          WithoutGil())
      .def(
          "run",
          [](Study& study, Session& session, const Inputs& inputs, const Output& output) {
            return session.work(!output.options.folder.empty(), [&](Context& context) {
              return run(context, inputs, {study.output_for(inputs, output.options)});
            });
          },
          WithoutGil())
      .def(
          "behavior",
          [](Study& study, Session& session, const Inputs& inputs, const Output& output) {
            session.work(false, [&](Context& context) {
              behavior(context, inputs, study.output_for(inputs, output.options));
            });
          },
          WithoutGil())
      .def(
          "wind",
          [](Study& study, Session& session, const Inputs& inputs, const Output& output, WindSolver solver,
             bool atm) {
            session.work(false, [&](Context& context) {
              wind(context, inputs, {study.output_for(inputs, output.options), solver, false, atm});
            });
          },
          WithoutGil());
}

void compare_cases(Session& session, const std::vector<CaseText>& sources, const Output& output) {
  session.work(true, [&](Context& context) {
    std::vector<LoadedCase> cases;
    cases.reserve(sources.size());
    for (const CaseText& source : sources) cases.push_back(load_case(context, source));
    compare(context, std::move(cases), {output.options});
  });
}

void bind_session(py::module_& module) {
  py::class_<Session>(module, "Session")
      .def(py::init<int, std::string, BackendChoice>(), WithoutGil())
      .def("restart", &Session::restart)
      .def("stop", &Session::stop)
      .def("progress", [](Session& session) { return session.observer().progress(); })
      .def("take_warnings",
           [](Session& session) {
             const std::vector<std::string> warnings = session.observer().take_warnings();
             return std::vector<py::bytes>(warnings.begin(), warnings.end());
           })
      .def(
          "check",
          [](Session& session, const Inputs& inputs) {
            return session.work(false, [&](Context& context) { return check(context, inputs); });
          },
          WithoutGil())
      .def(
          "climate",
          [](Session& session, const CaseText& source, const Output& output) {
            session.work(false, [&](Context& context) {
              climate(context, load_case(context, source, Purpose::climate), output.options);
            });
          },
          WithoutGil())
      .def(
          "calibrate",
          [](Session& session, const CaseText& source, const Output& output, const std::string& sizes,
             const std::string& min_size) {
            session.work(false, [&](Context& context) {
              calibrate_case(context, load_case(context, source),
                             {sizes, quantity_of("min_size", min_size, Dimension::area)}, {output.options});
            });
          },
          WithoutGil())
      .def("compare", &compare_cases, WithoutGil());
}

}  // namespace
}  // namespace burnscape

PYBIND11_MODULE(_native, module) {
  using namespace burnscape;
  share_gdal();
  bind_errors(module);
  bind_arguments(module);
  bind_results(module);
  bind_session(module);
  bind_study(module);
  module.def("files_of", [](const std::string& folder, const std::string& command) {
    return OutputFolder::files_of(folder, command);
  });
  module.def("behavior_table", &behavior_table, WithoutGil());
}
