#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "report/report.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/open.hpp>
#include <wend/walk/walk.hpp>

namespace wend::cli {

/// The program's exit status.
enum class Status : std::uint8_t { passed = 0, failed = 1, bad_input = 2, unknown = 3 };

enum class Format : std::uint8_t { text, json, sarif, github };

/// One of `count` parts of the levels, from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

/// Everything that the command line can say. Each command reads its own part.
struct Request {
  [[nodiscard]] bool json() const { return format == Format::json; }

  std::vector<std::filesystem::path> paths;
  formats::OpenOptions open;
  CheckOptions check;
  Format format = Format::text;
  Shard shard;
  std::string html;
  bool art = false;
  std::string baseline;
  std::string new_baseline;
  unsigned jobs = 0;
  bool fail_on_warning = false;
  std::string from;
  std::string to;
  std::optional<double> range;
  std::string scenarios;
  bool open_all = false;
  bool full = false;
  std::string output;
  WalkOptions walk;
  std::vector<std::string> traces;
  bool softlocks = false;
  bool draw_walk = false;
  /// The folder for Doom demos, if they are wanted.
  std::filesystem::path demos;
  /// The file for the inputs of side-on walks, if they are wanted.
  std::string inputs;
};

struct Streams {
  std::ostream& out;
  std::ostream& err;
  /// A line on `err` can be written over.
  bool can_rewrite = false;
  report::Colour out_colour = report::Colour::off;
  report::Colour err_colour = report::Colour::off;
};

Status run_check(const Request& request, Streams streams);
Status run_walk(const Request& request, Streams streams);
Status run_route(const Request& request, Streams streams);
Status run_see(const Request& request, Streams streams);
Status run_info(const Request& request, Streams streams);
Status run_draw(const Request& request, Streams streams);
Status run_init(const Request& request, Streams streams);
Status run_nodes(const Request& request, Streams streams);

/// Prints the error, and returns `bad_input`.
Status refuse(const Error& error, Streams streams);

}  // namespace wend::cli
