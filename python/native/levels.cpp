// Levels and their reports.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "handles.hpp"

namespace wend::python {
namespace {

struct Report {
  Owner<wend_report, wend_report_free> handle;
};

/// C would take a text to end at its first zero, and check another level than was meant.
const char* whole(const std::string& text) {
  if (text.find('\0') != std::string::npos) throw nb::value_error("embedded null character");
  return text.c_str();
}

template <class Function, class... Arguments>
Level level_by(Function function, Arguments... arguments) {
  const nb::gil_scoped_release unlocked;
  return {decltype(Level::handle)(made_by<wend_level*>(function, arguments...))};
}

Level open(const nb::bytes& path, const std::string& map, const nb::bytes& rules,
           const std::string& start, const std::string& goal, std::optional<double> radius,
           std::optional<double> height, std::optional<double> step, int skill) {
  const std::string file(path.c_str(), path.size());
  const std::string rules_file(rules.c_str(), rules.size());
  const auto given = [](const std::optional<double>& size) { return size ? &*size : nullptr; };
  const wend_open_options options{sizeof options, whole(map),  whole(rules_file),
                                  whole(start),   whole(goal), given(radius),
                                  given(height),  given(step), skill};
  return level_by(wend_level_open, whole(file), &options);
}

Level from_text(const std::string& text, const std::string& name) {
  return level_by(wend_level_from_text, whole(text), whole(name), nullptr);
}

Level from_grid(const ArrayIn<std::uint8_t, -1, -1>& cells, int layout, int body,
                const std::string& text, const std::string& name) {
  const auto side = [&](std::size_t axis) {
    return static_cast<std::int32_t>(std::min<std::size_t>(cells.shape(axis), INT32_MAX));
  };
  const wend_grid grid{sizeof grid, cells.data(), side(1), side(0),
                       whole(name), layout,       body,    whole(text)};
  return level_by(wend_level_from_grid, &grid);
}

Level from_mesh(const ArrayIn<double, -1, 3>& vertices,
                const ArrayIn<std::uint32_t, -1, 3>& triangles, const std::string& text,
                const std::string& name) {
  const wend_mesh mesh{sizeof mesh,        vertices.data(), vertices.shape(0), triangles.data(),
                       triangles.shape(0), whole(name),     whole(text)};
  return level_by(wend_level_from_mesh, &mesh);
}

nb::tuple about(const Level& level) {
  const wend_about& found = *wend_level_about(level.handle.get());
  return nb::make_tuple(nb::bytes(found.name), found.kind, found.dimensions);
}

nb::list doors(const Level& level) {
  nb::list all;
  for (std::size_t i = 0; i < wend_level_about(level.handle.get())->door_count; ++i) {
    const wend_door& door = *wend_level_door(level.handle.get(), i);
    all.append(nb::make_tuple(nb::bytes(door.name), nb::make_tuple(door.at.x, door.at.y, door.at.z),
                              door.starts_open != 0));
  }
  return all;
}

Position locate(const Level& level, const std::string& place) {
  const auto spot = made_by<wend_spot>(wend_level_locate, level.handle.get(), whole(place));
  return {spot.at.x, spot.at.y, spot.at.z, spot.frame};
}

Report check(const Level& level, std::uint64_t budget) {
  return {decltype(Report::handle)(
      made_by<wend_report*>(wend_level_check, level.handle.get(), budget))};
}

std::tuple<int, bool, bool> outcome(const Report& report) {
  const wend_summary& summary = *wend_report_summary(report.handle.get());
  bool has_error = false;
  for (std::size_t i = 0; i < summary.finding_count; ++i)
    has_error =
        has_error || wend_report_finding(report.handle.get(), i)->severity == WEND_SEVERITY_ERROR;
  return {summary.verdict, summary.cut_short != 0, has_error};
}

}  // namespace

void bind_levels(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Report>(module, "Report")
      .def("outcome", outcome)
      .def(
          "json",
          [](const Report& report) {
            return made_by<const char*>(wend_report_json, report.handle.get());
          },
          unlocked)
      .def(
          "svg",
          [](const Report& report) {
            return made_by<const char*>(wend_report_svg, report.handle.get());
          },
          unlocked);
  nb::class_<Level>(module, "Level")
      .def("about", about)
      .def("doors", doors)
      .def("locate", locate)
      .def("check", check, unlocked);
  module
      .def("open", open, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::arg().none(), nb::arg())
      .def("from_text", from_text)
      .def("from_grid", from_grid)
      .def("from_mesh", from_mesh);
}

}  // namespace wend::python
