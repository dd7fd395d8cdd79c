#include "cli/commands.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <ostream>

#include "base/text.hpp"
#include "cli/demos.hpp"
#include "cli/interrupts.hpp"
#include "cli/levels.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "formats/tile_maps.hpp"
#include "text/fold.hpp"
#include "text/text_file.hpp"
#include "text/unicode.hpp"
#include <wend/formats/doom_maps.hpp>

namespace wend::cli {
namespace {

// By the path as it is typed: one that only leads there, through a link, may be a mistake.
bool is_same_path(const std::filesystem::path& a, const std::filesystem::path& b) {
  return folder_of(a) == folder_of(b) && a.filename() == b.filename();
}

void note_open_questions(const Report& checked, const Request& request, report::Walked& walked) {
  if (request.softlocks) walked.softlock_search = checked.softlock_search;
  if (checked.verdict != Verdict::unknown || (walked.walk.walked() && !request.softlocks)) return;
  walked.unknown_because = checked.reasons;
  walked.doubted = checked.doubted;
  walked.remedies = checked.remedies;
}

/// Also fills in `section`, if there is to be a page.
Result<report::Walked> walk_level(const Level& level, const Request& request,
                                  report::HtmlSection& section) {
  report::Walked walked{&level, level.derive()};
  const Web& web = walked.web;
  WalkOptions options = request.walk;
  options.budget = request.check.budget;
  const bool demos = !request.demos.empty();
  options.straight = options.straight || demos;
  if (const Result<void> possible = demos ? can_record(level) : Result<void>(); !possible)
    return possible.error();
  std::optional<Report> checked;
  if (options.straight || request.softlocks || !request.html.empty()) {
    checked = check(level, web, request.check);
  }
  if ((options.straight || request.softlocks) && checked->verdict == Verdict::completable)
    options.plan = &checked->plan;
  Result<Walk> result = walk(level, web, options);
  if (!result) return result.error();
  walked.walk = std::move(*result);
  const bool has_remedies = !web.doubts().empty() || !level.about().remedies.empty();
  if (!checked && has_remedies && !walked.walk.walked()) checked = check(level, web, request.check);
  if (!checked) return walked;
  note_open_questions(*checked, request, walked);
  std::unique_ptr<Sim> sim;
  for (const Finding& finding : checked->findings) {
    const bool wanted = request.softlocks || (demos && finding.rule == "softlock");
    if (!wanted || finding.witness.steps.empty()) continue;
    if (!sim) {
      Result<std::unique_ptr<Sim>> begun = level.play(web);
      if (!begun) return begun.error();
      sim = std::move(*begun);
    }
    Walk replayed = replay(*sim, web, finding.witness, options);
    walked.replays.push_back({finding, std::move(replayed)});
  }
  if (const Result<void> written = demos ? write_demos(walked, request) : Result<void>(); !written)
    return written.error();
  if (!request.softlocks) walked.replays.clear();
  if (!request.html.empty())
    section = report::html_section({&level, web, std::move(*checked)}, &walked, request.art);
  return walked;
}

Result<std::unique_ptr<Level>> open_one(const Request& request, Streams streams) {
  return with_progress(streams, "reading",
                       [&] { return formats::open_one(request.paths.front(), request.open); });
}

Result<std::vector<report::Routed>> route_trip(const Level& level, const Request& request) {
  const Result<Spot> from = level.locate(request.from);
  if (!from) return from.error();
  const Result<Spot> to = level.locate(request.to);
  if (!to) return to.error();
  const Trip trip{*from, *to};
  const Result<std::vector<Route>> routes = level.routes({&trip, 1}, {request.open_all});
  if (!routes) return routes.error();
  return std::vector<report::Routed>{{routes->front()}};
}

Result<std::vector<report::Routed>> route_scenarios(const Level& level, const Request& request) {
  const Result<std::vector<formats::Scenario>> rows = formats::read_scenarios(request.scenarios);
  if (!rows) return rows.error();
  const Result<Spot> origin = level.locate("0,0");
  if (!origin) return origin.error();
  const auto spot = [&](grid::Square cell) {
    return Spot{{1.0 * cell.x, 1.0 * cell.y}, origin->frame};
  };
  std::vector<Trip> trips;
  trips.reserve(rows->size());
  for (const formats::Scenario& row : *rows) trips.push_back({spot(row.from), spot(row.to)});

  Result<std::vector<Route>> routes = level.routes(trips, {request.open_all, request.jobs});
  if (!routes) return routes.error();
  std::vector<report::Routed> routed;
  for (Route& route : *routes) {
    const formats::Scenario& row = (*rows)[routed.size()];
    const bool blocked =
        route.status == RouteStatus::start_blocked || route.status == RouteStatus::goal_blocked;
    const bool agrees = route.status == RouteStatus::found && row.agrees_with(route.length);
    routed.push_back(
        {std::move(route), {request.scenarios, row.line}, row.length, !agrees && !blocked});
  }
  return routed;
}

Result<void> write_inputs(const Request& request, std::span<const report::Walked> levels) {
  if (request.inputs.empty()) return {};
  const auto is_side_on = [](const report::Walked& walked) {
    return walked.level->about().is_side_on;
  };
  if (std::none_of(levels.begin(), levels.end(), is_side_on))
    return Error{"--inputs is for side-on levels, and none was walked", {request.inputs}};
  return write_output(request, request.inputs, report::inputs_json(levels));
}

}  // namespace

Status refuse(const Error& error, Streams streams) {
  streams.err << report::error_text(error, streams.err_colour);
  return Status::bad_input;
}

Status run_walk(const Request& request, Streams streams) {
  if (!request.inputs.empty() && !lower(request.inputs).ends_with(".json"))
    return refuse({"the name of the file for the inputs must end in .json", {request.inputs}},
                  streams);
  formats::Opened opened = open_all(request, streams);
  if (const Result<void> apart =
          request.demos.empty() ? Result<void>() : have_own_names(opened.levels);
      !apart)
    return refuse(apart.error(), streams);
  std::vector<std::optional<Result<report::Walked>>> results(opened.levels.size());
  std::vector<report::HtmlSection> sections(results.size());
  for_each_level(opened, "walking", request, streams, [&](std::size_t i) {
    results[i] = walk_level(*opened.levels[i], request, sections[i]);
  });
  std::vector<report::Walked> levels;
  for (std::optional<Result<report::Walked>>& result : results) {
    if (*result) {
      levels.push_back(std::move(**result));
    } else {
      refuse(opened.errors.emplace_back(result->error()), streams);
    }
  }
  const auto shows = [&](std::string_view trace) {
    return std::find(request.traces.begin(), request.traces.end(), trace) != request.traces.end();
  };
  const report::Traces traces{shows("decisions"), shows("positions"), shows("ways")};
  streams.out << (request.json() ? report::walk_json(levels, opened.errors, traces)
                                 : report::walk_text(levels, traces, streams.out_colour));
  if (const Result<void> written = write_page(request, sections, opened.errors, {}); !written)
    return refuse(written.error(), streams);
  if (const Result<void> written = write_inputs(request, levels); !written)
    return refuse(written.error(), streams);
  if (!opened.errors.empty()) return Status::bad_input;
  if (!std::all_of(levels.begin(), levels.end(), std::mem_fn(&report::Walked::walked)))
    return Status::failed;
  return std::any_of(levels.begin(), levels.end(), std::mem_fn(&report::Walked::may_miss_softlocks))
             ? Status::unknown
             : Status::passed;
}

Status run_route(const Request& request, Streams streams) {
  const Result<std::unique_ptr<Level>> level = open_one(request, streams);
  if (!level) return refuse(level.error(), streams);
  const Result<std::vector<report::Routed>> routes = with_progress(streams, "routing", [&] {
    return (request.scenarios.empty() ? route_trip : route_scenarios)(**level, request);
  });
  if (!routes) return refuse(routes.error(), streams);
  streams.out << (request.json() ? report::routes_json : report::routes_text)(
      *routes, (*level)->about().dimensions);
  const bool failed = std::any_of(routes->begin(), routes->end(), [](const report::Routed& routed) {
    return routed.expected ? routed.differs : routed.route.status != RouteStatus::found;
  });
  return failed ? Status::failed : Status::passed;
}

Status run_see(const Request& request, Streams streams) {
  const Result<std::unique_ptr<Level>> opened = open_one(request, streams);
  if (!opened) return refuse(opened.error(), streams);
  const Level& level = **opened;
  const int dimensions = level.about().dimensions;
  const Result<Spot> from = level.locate(request.from);
  if (!from) return refuse(from.error(), streams);
  if (request.to.empty()) {
    const Result<std::vector<Seen>> seen =
        level.view(*from, request.range.value_or(std::numeric_limits<double>::infinity()));
    if (!seen) return refuse(seen.error(), streams);
    streams.out << (request.json() ? report::view_json : report::view_text)(*seen, dimensions);
    return Status::passed;
  }
  const Result<Spot> to = level.locate(request.to);
  if (!to) return refuse(to.error(), streams);
  const Result<Sight> sight = level.see(*from, *to);
  if (!sight) return refuse(sight.error(), streams);
  streams.out << (request.json() ? report::sight_json : report::sight_text)(*sight, dimensions);
  return sight->clear ? Status::passed : Status::failed;
}

Status run_info(const Request& request, Streams streams) {
  const formats::Opened opened = open_all(request, streams);
  std::vector<const Level*> levels;
  levels.reserve(opened.levels.size());
  for (const std::unique_ptr<Level>& level : opened.levels) levels.push_back(level.get());
  streams.out << (request.json() ? report::info_json(levels, opened.errors, request.full)
                                 : report::info_text(levels, request.full));
  return opened.errors.empty() ? Status::passed : Status::bad_input;
}

Status run_nodes(const Request& request, Streams streams) {
  if (!lower(request.output).ends_with(".wad"))
    return refuse({"the new file's name must end in .wad", {request.output}}, streams);
  if (!is_same_path(request.paths.front(), request.output)) {
    if (const Result<void> allowed = check_not_an_input(request, request.output); !allowed)
      return refuse(allowed.error(), streams);
  }
  const auto results = with_progress(streams, "building nodes", [&] {
    const Uninterrupted guard;
    return formats::rebuild_nodes(request.paths.front(), request.output);
  });
  if (!results) return refuse(results.error(), streams);
  std::vector<report::RebuiltNodes> maps;
  std::vector<Error> errors;
  for (const Result<formats::RebuiltMap>& map : *results) {
    if (map) {
      maps.push_back(
          {map->name, map->segs, map->subsectors, map->nodes, map->extended, map->notes});
    } else {
      refuse(errors.emplace_back(map.error()), streams);
    }
  }
  streams.out << (request.json() ? report::nodes_json(maps, errors, request.output)
                                 : report::nodes_text(maps, request.output));
  return errors.empty() ? Status::passed : Status::bad_input;
}

Status run_draw(const Request& request, Streams streams) {
  // Anything else might be somebody's level.
  if (!lower(request.output).ends_with(".svg")) {
    return refuse({"the drawing's name must end in .svg", {request.output}}, streams);
  }
  const Result<std::unique_ptr<Level>> level = open_one(request, streams);
  if (!level) return refuse(level.error(), streams);
  const report::Checked checked =
      with_progress(streams, "checking", [&] { return check_level(**level, request); });
  std::vector<std::vector<Vec2>> trails;
  if (request.draw_walk) {
    const Result<std::unique_ptr<Sim>> sim = (*level)->play(checked.web);
    if (!sim) return refuse(sim.error(), streams);
    WalkOptions options = request.walk;
    options.budget = request.check.budget;
    options.plan = &checked.report.plan;
    const Progress progress(streams, "walking");
    trails = report::trails_of(walk(**sim, checked.web, options), **sim);
  }
  if (const Result<void> written =
          write_output(request, request.output, report::svg(checked, trails));
      !written) {
    return refuse(written.error(), streams);
  }
  streams.out << (request.json() ? report::drawn_json(checked, request.output)
                                 : cat("wrote ", printable(request.output), "\n"));
  return Status::passed;
}

}  // namespace wend::cli
