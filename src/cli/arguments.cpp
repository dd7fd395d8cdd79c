// Parses the command line into a `Request`, and runs the command that it names.
#include <algorithm>
#include <cmath>
#include <map>
#include <ostream>

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/cli.hpp"
#include "cli/commands.hpp"
#include "text/fold.hpp"
#include "text/parse.hpp"
#include "text/spelling.hpp"
#include <wend/base/limits.hpp>
#include <wend/formats/doom_maps.hpp>

namespace wend::cli {
namespace {

constexpr const char* footer =
    R"(Examples:
  wend init maps
  wend check maps --html report.html
  wend check --help

A place P is a thing's name, or X,Y or X,Y,Z in the level's own units: cells for a tile map.

Exit status:
  0  every level passed or was walked, a route was found, or the place is in sight
  1  a level cannot be finished, has an error or was not walked; no route; or not in sight
  2  bad usage, or an input error: a file that cannot be read, or a misspelt rule or waiver
  3  no error was found, but wend could not decide on some level, or ran out of --budget)";

constexpr std::pair<const char*, const char*> examples[] = {
    {"check",
     "  wend check maps --html report.html\n"
     "  wend check maps --map keep --start 1,1 --goal exit\n"
     "  wend check maps --write-baseline known.json\n"
     "  wend check maps --baseline known.json --shard 1/4 --format github"},
    {"walk",
     "  wend walk maps --html report.html\n"
     "  wend walk maps --map keep --straight --trace decisions"},
    {"route", "  wend route maps/keep.wend.toml --from start --to exit --open-all"},
    {"see", "  wend see maps/keep.wend.toml --from start --range 5"},
    {"draw", "  wend draw maps/keep.wend.toml --walk -o keep.svg"},
    {"info", "  wend info maps"},
    {"init", "  wend init maps"},
    {"nodes", "  wend nodes mine.wad -o built.wad"}};

Shard shard_of(const std::string& text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const double index = parse_number(text.substr(0, slash)).value_or(0);
  const double count = parse_number(text.substr(std::min(slash + 1, text.size()))).value_or(0);
  if (index < 1 || index > count || count > 1e6 || index != std::floor(index) ||
      count != std::floor(count))
    throw CLI::ValidationError("--shard", cat(in_quotes(text), " is not I/N, with I from 1 to N"));
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

class Parser {
 public:
  Parser() : app_("Check game levels, and find routes through them.", "wend") {
    app_.set_version_flag("--version", "wend " WEND_VERSION);
    app_.footer(footer);
    app_.require_subcommand(0, 1);

    CLI::App& check =
        add_command("check", "Tell whether levels can be finished, and why not", run_check, true);
    add_play(check);
    check
        .add_option_function<std::string>(
            "--fail-on",
            [this](const std::string& level) { request_.fail_on_warning = level == "warning"; },
            "Fail only on errors, which is the default, or on warnings too")
        ->check(CLI::IsMember({"error", "warning"}));
    check.add_flag("--missable", request_.check.missable,
                   "Also report items that a step can lose for good");
    add_batch(check);
    check
        .add_option("--baseline", request_.baseline,
                    "Fail only on problems that this file from --write-baseline does not list")
        ->type_name("FILE");
    check
        .add_option("--write-baseline", request_.new_baseline,
                    "Record the present problems in this file, for --baseline to accept")
        ->type_name("FILE")
        ->excludes("--baseline", "--shard", "--map");

    add_walk(add_command("walk",
                         "Have a bot play each level, visiting every place and then the exit",
                         run_walk, true));

    CLI::App& route =
        add_command("route", "Find the shortest route between two places", run_route, false);
    CLI::Option* from =
        route.add_option("--from", request_.from, "Where the route starts")->type_name("P");
    CLI::Option* to =
        route.add_option("--to", request_.to, "Where it ends")->type_name("P")->needs(from);
    from->needs(to);
    CLI::Option* scenarios =
        route
            .add_option("--scen", request_.scenarios, "Route each row of a Moving AI scenario file")
            ->type_name("FILE")
            ->excludes(from);
    route.add_flag("--open-all", request_.open_all, "Treat every door as open");
    route.parse_complete_callback([from, scenarios] {
      if (from->empty() && scenarios->empty())
        throw CLI::RequiredError("--from and --to, or --scen,");
    });

    CLI::App& see =
        add_command("see", "Tell whether a place is in sight, or list all that is", run_see, false);
    see.add_option("--from", request_.from, "Where the eye is")->type_name("P")->required();
    add_size(see, "--range", request_.range, "How far to look; without limit by default");
    see.add_option("--to", request_.to, "The one place to look at")
        ->type_name("P")
        ->excludes("--range");

    CLI::App& draw =
        add_command("draw", "Draw a level, its plan and its faults as SVG", run_draw, false);
    draw.add_option("-o,--output", request_.output, "The file to write")
        ->type_name("OUT.svg")
        ->required();
    add_play(draw);
    draw.add_flag("--walk", request_.draw_walk,
                  "Also have the bot play it, and draw the bot's path");
    add_steering(draw);

    CLI::App& info = add_command("info", "Show what wend reads in level files, and what it guessed",
                                 run_info, true);
    info.add_flag("--full", request_.full, "Also list a volume's nodes, legs and barriers");
    add_play(info);

    add_init();
    add_nodes();
    for (const auto& [command, lines] : examples)
      app_.get_subcommand(command)->footer(cat("Examples:\n", lines));
  }

  int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
          const Terminal& terminal) {
    const std::string hint = hint_for(arguments);
    const std::string first = arguments.empty() ? "-" : arguments.front();
    std::reverse(arguments.begin(), arguments.end());
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error, out, err);
      const std::vector<CLI::App*> given = app_.get_subcommands();
      const std::string fault = given.empty() && !first.starts_with('-')
                                    ? cat("no command is named ", in_quotes(first))
                                    : error.what();
      const std::string help =
          cat("; see wend ", given.empty() ? "" : given.front()->get_name() + " ", "--help");
      return static_cast<int>(refuse({cat(fault, hint, help)}, streams_of(out, err, terminal)));
    }
    const Streams streams = streams_of(out, err, terminal);
    if (command_ == nullptr) {
      streams.err << app_.help();
      return static_cast<int>(Status::bad_input);
    }
    const Status status = command_(request_, streams);
    return static_cast<int>(streams.out.flush()
                                ? status
                                : refuse({"cannot write the results to standard output"}, streams));
  }

 private:
  using Command = Status (*)(const Request&, Streams);

  Streams streams_of(std::ostream& out, std::ostream& err, const Terminal& terminal) const {
    const bool able = terminal.term != "dumb";
    const auto colour = [&](bool is_terminal) {
      const bool suits = is_terminal && able && terminal.no_color.empty();
      return colour_ == "always" || (colour_ == "auto" && suits) ? report::Colour::on
                                                                 : report::Colour::off;
    };
    return {out, err, terminal.err_is_terminal && able, colour(terminal.out_is_terminal),
            colour(terminal.err_is_terminal)};
  }

  /// For a mistyped command or option.
  [[nodiscard]] std::string hint_for(const std::vector<std::string>& arguments) const {
    if (arguments.empty()) return "";
    std::vector<std::string> names;
    const CLI::App* command = nullptr;
    for (const CLI::App* each : app_.get_subcommands({})) {
      names.push_back(each->get_name());
      if (names.back() == arguments.front()) command = each;
    }
    if (command == nullptr) return did_you_mean(arguments.front(), names);
    names.clear();
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    for (const std::string& argument : arguments) {
      const std::string name = argument.substr(0, argument.find('='));
      if (name.starts_with("--") && std::find(names.begin(), names.end(), name) == names.end())
        return did_you_mean(name, names);
    }
    return "";
  }

  CLI::App& add_command(const char* name, const char* summary, Command command, bool many) {
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.final_callback([this, command] { command_ = command; });
    const auto take = [this](const std::vector<std::string>& paths) {
      request_.paths.assign(paths.begin(), paths.end());
    };
    if (many) {
      app.add_option_function<std::vector<std::string>>("PATH", take,
                                                        "Level files, or folders of them")
          ->required();
    } else {
      app.add_option_function<std::string>(
             "FILE", [take](const std::string& path) { take({path}); }, "A level file")
          ->required();
    }
    app.add_option("--map", request_.open.level.map, "Use only the level that holds this map")
        ->type_name("NAME");
    app.add_option_function<std::string>(
           "--rules", [this](const std::string& file) { request_.open.rules = file; },
           "Use these rules instead of the nearest wend.toml")
        ->type_name("FILE");
    app.add_option_function<std::vector<std::string>>(
           "--logic",
           [this](const std::vector<std::string>& files) {
             request_.open.logic.assign(files.begin(), files.end());
           },
           "Add this logic file to the story; may be given more than once")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_size(app, "--radius", request_.open.level.radius,
             "The player's radius, in the level's own units");
    add_size(app, "--height", request_.open.level.height,
             "The player's height, in levels that have heights");
    add_size(app, "--step", request_.open.level.step,
             "The tallest ledge that the player can step up");
    add_size(app, "--slope", request_.open.level.slope,
             "The steepest ground that the player walks in a scene; 45 by default")
        ->type_name("DEGREES");
    add_size(app, "--lane", request_.open.level.lane,
             "The distance from walls that routes through a volume try to keep; 0 by default");
    const std::map<std::string, doom::Compat> engines = {{"vanilla", doom::Compat::vanilla},
                                                         {"boom", doom::Compat::boom},
                                                         {"mbf21", doom::Compat::mbf21}};
    app.add_option_function<std::string>(
           "--compat",
           [this, engines](const std::string& compat) {
             request_.open.doom.compat = engines.at(compat);
             request_.open.doom.compat_chosen = true;
           },
           "The engine whose rules a Doom map needs; by default, as a COMPLVL lump says or as the "
           "file shows")
        ->check(CLI::IsMember({"vanilla", "boom", "mbf21"}));
    const std::map<std::string, int> skills = {{"1", 1}, {"2", 2},    {"3", 3},      {"4", 4},
                                               {"5", 5}, {"easy", 2}, {"medium", 3}, {"hard", 4}};
    app.add_option_function<std::string>(
           "--skill",
           [this, skills](const std::string& skill) {
             request_.open.doom.skill = skills.at(skill);
             request_.open.doom.skill_chosen = true;
           },
           "The skill level of a Doom map; by default hard, and the others must work too")
        ->check(CLI::IsMember(skills));
    app.add_option_function<std::string>(
           "--iwad",
           [this](const std::string& file) {
             auto heights = formats::read_texture_heights(file);
             if (!heights) throw CLI::ValidationError("--iwad", to_string(heights.error()));
             texture_heights_ = std::move(*heights);
             request_.open.doom.texture_heights = &texture_heights_;
           },
           "The IWAD that a Doom map takes its textures from")
        ->type_name("FILE");
    app.add_option("--jobs", request_.jobs, "Threads to use; one a core by default")
        ->type_name("N")
        ->check(CLI::Range(1, 1024));
    add_format(app);
    return app;
  }

  void add_format(CLI::App& app) {
    std::vector<std::string> formats = {"text", "json", "sarif", "github"};
    if (app.get_name() != "check") formats.resize(2);
    app.add_option_function<std::string>(
           "--format",
           [this, formats](const std::string& format) {
             request_.format = static_cast<Format>(
                 std::find(formats.begin(), formats.end(), format) - formats.begin());
           },
           "How to print the results")
        ->check(CLI::IsMember(formats));
    app.add_option("--color", colour_,
                   "When to use colour; by default on a terminal, unless NO_COLOR is set")
        ->check(CLI::IsMember({"auto", "always", "never"}));
  }

  void add_batch(CLI::App& app) {
    app.add_option_function<std::string>(
           "--html",
           [this](const std::string& file) {
             // Anything else might be somebody's level.
             if (!lower(file).ends_with(".html") && !lower(file).ends_with(".htm"))
               throw CLI::ValidationError("--html", "the report's name must end in .html");
             request_.html = file;
           },
           "Also write a report with a map, as one page that works offline")
        ->type_name("FILE");
    app.add_flag("--art", request_.art, "Put the images of the maps' tiles into that report")
        ->needs("--html");
    app.add_option_function<std::string>(
           "--shard", [this](const std::string& text) { request_.shard = shard_of(text); },
           "Split the levels into N parts, and use only part I")
        ->type_name("I/N");
  }

  void add_init() {
    CLI::App& app =
        *app_.add_subcommand("init", "Write a wend.toml from what a folder's maps suggest");
    app.final_callback([this] { command_ = run_init; });
    app.add_option_function<std::string>(
           "PATH", [this](const std::string& path) { request_.paths = {path}; },
           "The folder that holds the maps")
        ->required();
    add_format(app);
  }

  void add_nodes() {
    CLI::App& app =
        *app_.add_subcommand("nodes", "Copy a WAD, rebuilding its maps' BSP nodes and blockmaps");
    app.final_callback([this] { command_ = run_nodes; });
    app.add_option_function<std::string>(
           "FILE", [this](const std::string& path) { request_.paths = {path}; }, "A WAD")
        ->required();
    app.add_option("-o,--output", request_.output, "The file to write, which may be the input")
        ->type_name("OUT.wad")
        ->required();
    add_format(app);
  }

  static CLI::Option* add_size(CLI::App& app, const std::string& name, std::optional<double>& size,
                               const char* summary) {
    const auto take = [name, &size](const std::string& text) {
      size = parse_number(text);
      if (!size || *size < 0 || *size > limits::coordinate) {
        throw CLI::ValidationError(name, cat(in_quotes(text), " is not a number from 0 to ",
                                             limits::coordinate, comma_hint(text)));
      }
    };
    return app.add_option_function<std::string>(name, take, summary)->type_name("LENGTH");
  }

  void add_steering(CLI::App& app) {
    app.add_option_function<std::string>(
           "--stick",
           [this](const std::string& stick) {
             request_.walk.stick = stick == "eight-way" ? Stick::eight_way : Stick::analogue;
           },
           "What the bot steers with: any direction, which is the default, or eight")
        ->check(CLI::IsMember({"analogue", "eight-way"}));
    app.add_flag("--straight", request_.walk.straight, "Head for the exit, and visit nothing else");
  }

  void add_walk(CLI::App& app) {
    add_play(app);
    add_steering(app);
    add_batch(app);
    app.add_flag("--softlocks", request_.softlocks,
                 "Also have the bot play its way into each softlock");
    app.add_option("--lmp", request_.demos,
                   "Head for the exit, and write a demo of each Doom map to this folder")
        ->type_name("DIR");
    app.add_option("--inputs", request_.inputs,
                   "Write the inputs of each side-on walk, with their conditions, as JSON")
        ->type_name("FILE");
    app.add_option("--trace", request_.traces,
                   "What to print of each playthrough, as a list with commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"decisions", "positions", "ways"}));
  }

  void add_play(CLI::App& app) {
    app.add_option("--start", request_.open.level.start,
                   "Begin here instead of at the level's start")
        ->type_name("P");
    app.add_option("--goal", request_.open.level.goal, "Aim for this place instead of an exit")
        ->type_name("P");
    app.add_option("--budget", request_.check.budget,
                   "Steps of work that the solver may spend on a level")
        ->type_name("N")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
  }

  CLI::App app_;
  Request request_;
  std::map<std::string, std::int32_t> texture_heights_;
  std::string colour_ = "auto";
  Command command_ = nullptr;
};

}  // namespace

int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
        const Terminal& terminal) {
  try {
    return Parser().run(std::move(arguments), out, err, terminal);
  } catch (const std::bad_alloc&) {
    return static_cast<int>(refuse({"out of memory"}, {out, err}));
  } catch (const std::exception& failure) {
    return static_cast<int>(refuse({failure.what()}, {out, err}));
  }
}

}  // namespace wend::cli
