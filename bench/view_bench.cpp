#include <array>
#include <cstdio>
#include <memory>
#include <vector>

#include <libtcod/fov.h>

#include "base/text.hpp"
#include "bench.hpp"
#include "moving_ai.hpp"
#include <wend/grid/shadows.hpp>

namespace wend::bench {
namespace {

using grid::Square;
using Window = std::unique_ptr<TCOD_Map, decltype(&TCOD_map_delete)>;

Window cut_window(const grid::Terrain& terrain, Square eye, int radius) {
  Window window(TCOD_map_new(2 * radius + 1, 2 * radius + 1), TCOD_map_delete);
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      const bool open = terrain.is_open(eye + Square{x, y});
      TCOD_map_set_properties(window.get(), x + radius, y + radius, open, open);
    }
  }
  return window;
}

// libtcod's windows are cut beforehand. Its shadowcasting is not symmetric and so sees somewhat
// more; the two must agree on most cells, and the tests hold wend to an exact reference.
double race(const Site& site, int radius, Scorecard& card) {
  constexpr std::size_t count = 200;
  std::vector<Square> eyes;
  std::vector<Window> windows;
  for (std::size_t i = 0; i < count; ++i) {
    eyes.push_back(site.rows[i * site.rows.size() / count].from);
    windows.push_back(cut_window(site.terrain, eyes.back(), radius));
  }
  const double peer = best_seconds(5, [&] {
    for (const Window& window : windows)
      TCOD_map_compute_fov(window.get(), radius, radius, radius, true, FOV_SHADOW);
  });
  const grid::Shadows shadows(site.terrain);
  grid::View view;
  const double ours = best_seconds(5, [&] {
    for (const Square eye : eyes) shadows.cast(eye, radius, view);
  });

  double both = 0;
  double either = 0;
  for (std::size_t i = 0; i < count; ++i) {
    shadows.cast(eyes[i], radius, view);
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        const bool theirs = site.terrain.contains(eyes[i] + Square{x, y}) &&
                            TCOD_map_is_in_fov(windows[i].get(), x + radius, y + radius);
        both += theirs && view.contains(eyes[i] + Square{x, y}) ? 1 : 0;
        either += theirs || view.contains(eyes[i] + Square{x, y}) ? 1 : 0;
      }
    }
  }
  if (both < 0.85 * either) card.wrong(cat("the views differ on ", site.name));
  std::printf(" %8.2f %8.2f %5.1fx", peer * 1e6 / count, ours * 1e6 / count, peer / ours);
  return peer / ours;
}

}  // namespace

void bench_view(Scorecard& card) {
  std::vector<double> near;
  std::vector<double> far;
  std::printf("%-15s %24s %24s\n", "us a view", "radius 10: libtcod, wend",
              "radius 40: libtcod, wend");
  for (const Site& site : load_sites(card, open_maps)) {
    std::printf("%-15s", site.name.c_str());
    near.push_back(race(site, 10, card));
    far.push_back(race(site, 40, card));
    std::printf("\n");
  }
  if (near.empty()) return;
  card.at_least("field of view at radius 10, times libtcod", geometric_mean(near), 4);
  card.at_least("field of view at radius 40, times libtcod", geometric_mean(far), 6);
}

}  // namespace wend::bench
