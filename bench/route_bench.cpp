#include <array>
#include <cstdio>
#include <vector>

#include "base/text.hpp"
#include "bench.hpp"
#include "boost_peer.hpp"
#include <wend/formats/tile_maps.hpp>
#include <wend/grid/router.hpp>

namespace wend::bench {
namespace {

constexpr std::array maps = {"arena2",      "den520d",    "brc202d",      "AR0011SR",
                             "icecrown",    "Aftershock", "TheFrozenSea", "Berlin_0_256",
                             "Paris_0_512", "16room_000", "maze512-4-0"};
constexpr std::size_t queries = 200;

}  // namespace

void bench_routes(Scorecard& card) {
  std::vector<double> ratios;
  std::printf("%-16s %10s %10s %8s\n", "us a query", "Boost", "wend", "ratio");
  for (const char* name : maps) {
    const std::filesystem::path file = corpus() / "movingai" / cat(name, ".map");
    const Result<tiles::Map> map = formats::read_moving_ai(file);
    Result<std::vector<formats::Scenario>> rows = formats::read_scenarios(file.string() + ".scen");
    if (!map || !rows) return card.wrong(to_string(map ? rows.error() : map.error()));
    grid::Terrain terrain = *grid::Terrain::filled(map->area.width, map->area.height);
    for (int i = 0; i < map->area.width * map->area.height; ++i) {
      if (map->layers[0].gids[i] != 0) terrain.set({i % map->area.width, i / map->area.width}, 0);
    }
    std::erase_if(*rows, [&](const formats::Scenario& row) { return !terrain.is_open(row.from); });
    const auto run = [&](std::size_t shift, auto&& solve) {
      for (std::size_t i = 0; i < queries; ++i) {
        const formats::Scenario& row = (*rows)[i * rows->size() / queries + shift];
        if (!row.agrees_with(solve(row.from, row.to))) card.wrong(cat(name, " line ", row.line));
      }
    };
    BoostPeer boost(terrain, grid::Moves::eight);
    const double peer =
        best_seconds(1, [&] { run(0, [&](auto from, auto to) { return boost.route(from, to); }); });
    const grid::Router router(terrain);
    grid::RouteScratch scratch;
    const auto solve = [&](auto from, auto to) {
      return router.route(from, to, scratch) == RouteStatus::found ? scratch.cost() : -1;
    };
    run(1, solve);
    const double ours = best_seconds(5, [&] { run(0, solve); });
    ratios.push_back(peer / ours);
    std::printf("%-16s %10.1f %10.1f %8.0f\n", name, peer * 1e6 / queries, ours * 1e6 / queries,
                peer / ours);
  }
  card.at_least("uniform routes, times Boost", geometric_mean(ratios), 100);
}

}  // namespace wend::bench
