#include <sstream>

#include "cli/cli.hpp"
#include "parts.hpp"
#include <wend/wend.h>

namespace wend::determinism {
namespace {

void expect_ok(wend_status status) {
  if (status != WEND_OK) throw std::runtime_error("a call gave status " + std::to_string(status));
}

Vec3 vec(wend_vec3 v) { return {v.x, v.y, v.z}; }

/// Shares the level and a game, and moves a body in a clone of that.
void use_from_c(const wend_level* level, const wend_game* game, Dice& dice, Digest& digest) {
  wend_report* report = nullptr;
  expect_ok(wend_level_check(level, 0, &report, nullptr));
  digest.add(wend_report_summary(report)->verdict, wend_report_summary(report)->plan.count);
  wend_report_free(report);

  wend_game* own = nullptr;
  expect_ok(wend_game_clone(game, &own, nullptr));
  const std::shared_ptr<wend_game> owner(own, wend_game_free);
  expect_ok(wend_game_spawn(own, nullptr));
  const wend_spot start = wend_game_body(own)->spot;
  for (int bout = 0; bout < 4; ++bout) {
    const Vec3 wish = dice.vec3(1);
    const wend_intent intent{.size = sizeof(wend_intent), .wish = {wish.x, wish.y, wish.z}};
    for (int frame = 0; frame < 15; ++frame) expect_ok(wend_game_step(own, &intent, nullptr));
    const wend_spot& here = wend_game_body(own)->spot;

    wend_route* route = nullptr;
    expect_ok(wend_game_route(game, &start, &here, &route, nullptr));
    for (std::size_t i = 0; i < route->point_count; ++i) digest.add(vec(route->points[i]));
    digest.count(route->length > 0);
    wend_route_free(route);

    std::int32_t clear = 0;
    wend_vec3 end{};
    expect_ok(wend_game_see(game, &start, &here, &clear, &end, nullptr));
    digest.add(vec(here.at), clear, vec(end));
  }
}

std::vector<Part> from_c(const std::string& path) {
  wend_level* level = nullptr;
  expect_ok(wend_level_open(path.c_str(), nullptr, &level, nullptr));
  const std::shared_ptr<wend_level> shared_level(level, wend_level_free);
  wend_game* game = nullptr;
  expect_ok(wend_game_new(level, &game, nullptr));
  const std::shared_ptr<wend_game> shared_game(game, wend_game_free);
  return {{"calls", [shared_level, shared_game](Dice& dice, Digest& digest) {
             use_from_c(shared_level.get(), shared_game.get(), dice, digest);
           }}};
}

std::string output_of(std::vector<std::string> arguments, const char* jobs, int status) {
  arguments.insert(arguments.end(), {"--format", "json", "--jobs", jobs});
  std::ostringstream out;
  std::ostringstream err;
  if (cli::run(arguments, out, err) != status || out.str().empty())
    throw std::runtime_error("wend " + arguments[0] + " went wrong: " + err.str());
  return out.str();
}

}  // namespace

std::vector<Subject> c_interface() {
  std::vector<Subject> subjects;
  for (const std::string level : {"keep", "tower", "pumphouse", "outpost", "station/1-hangar"})
    subjects.push_back(
        {"c/" + level, [=] { return from_c("examples/levels/" + level + ".wend.toml"); }});
  return subjects;
}

void compare_jobs() {
  const auto compare = [](const std::vector<std::string>& arguments, int status) {
    if (output_of(arguments, "1", status) != output_of(arguments, "2", status))
      throw std::runtime_error("what wend " + arguments[0] + " prints depends on --jobs");
  };
  compare({"check", "examples/levels", "examples/broken"}, 1);
  compare({"walk", "examples/levels", "--trace", "positions"}, 0);
}

}  // namespace wend::determinism
