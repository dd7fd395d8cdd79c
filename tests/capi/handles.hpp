#pragma once

#include "support/support.hpp"
#include <wend/wend.h>

// The C interface, with its handles owned and its errors thrown.
namespace wend::test::from_c {

using CLevel = std::unique_ptr<wend_level, decltype(&wend_level_free)>;
using CGame = std::unique_ptr<wend_game, decltype(&wend_game_free)>;
using CReport = std::unique_ptr<wend_report, decltype(&wend_report_free)>;

/// Makes a call, and gives its status and its error's text.
template <class Function, class... Arguments>
std::string failure(Function function, Arguments... arguments) {
  wend_error* error = nullptr;
  const wend_status status = function(arguments..., &error);
  if (status == WEND_OK && error == nullptr) return "";
  const std::string text = error->status == status ? error->text : "the two statuses differ";
  wend_error_free(error);
  return std::to_string(status) + " " + text;
}

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  const std::string text = failure(function, arguments...);
  if (!text.empty()) throw std::runtime_error(text);
}

inline CLevel open_level(const std::filesystem::path& path,
                         const wend_open_options* options = nullptr) {
  wend_level* level = nullptr;
  call(wend_level_open, path.c_str(), options, &level);
  return {level, wend_level_free};
}

inline CLevel grid_level(const std::vector<std::string>& rows, int layout = WEND_GRID_FOUR_WAY) {
  std::vector<uint8_t> cells;
  for (const std::string& row : rows) {
    for (const char c : row) cells.push_back(static_cast<uint8_t>(std::string(".#DSE*").find(c)));
  }
  const wend_grid grid{
      sizeof grid, cells.data(), static_cast<int>(rows[0].size()), static_cast<int>(rows.size()),
      nullptr,     layout};
  wend_level* level = nullptr;
  call(wend_level_from_grid, &grid, &level);
  return {level, wend_level_free};
}

inline CGame game_of(const CLevel& level) {
  wend_game* game = nullptr;
  call(wend_game_new, level.get(), &game);
  return {game, wend_game_free};
}

inline CReport checked(const CLevel& level) {
  wend_report* report = nullptr;
  call(wend_level_check, level.get(), 0, &report);
  return {report, wend_report_free};
}

inline wend_spot located(const CLevel& level, const char* place) {
  wend_spot spot{};
  call(wend_level_locate, level.get(), place, &spot);
  return spot;
}

inline std::pair<int, double> routed(const CGame& game, wend_spot from, wend_spot to) {
  wend_route* route = nullptr;
  call(wend_game_route, game.get(), &from, &to, &route);
  const std::pair answer(route->answer, route->length);
  wend_route_free(route);
  return answer;
}

inline bool in_sight(const CGame& game, wend_spot from, wend_spot to) {
  int32_t clear = 0;
  call(wend_game_see, game.get(), &from, &to, &clear, nullptr);
  return clear != 0;
}

inline bool is_open(const CGame& game, std::size_t door) {
  int32_t open = 0;
  call(wend_game_door_is_open, game.get(), door, &open);
  return open != 0;
}

inline wend_vec3 pushed(const CGame& game, wend_vec3 wish, int frames, bool use = false) {
  const wend_intent intent{sizeof intent, wish, {}, use ? 1 : 0};
  for (int i = 0; i < frames; ++i) call(wend_game_step, game.get(), &intent);
  return wend_game_body(game.get())->spot.at;
}

}  // namespace wend::test::from_c
