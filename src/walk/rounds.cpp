#include "walk/rounds.hpp"

#include <algorithm>
#include <tuple>

namespace wend::walking {
namespace {

constexpr std::uint32_t unvisited = ~0U;

/// By node: when it is first come to, or for a single cell when the node before it is.
std::vector<std::uint32_t> turns_of(const Web& web, const search::Lists& legs, NodeId from) {
  std::vector<std::uint32_t> turns(web.nodes().size(), unvisited);
  std::uint32_t count = 0;
  for (std::vector<std::pair<NodeId, std::uint32_t>> open = {{from, 0}}; !open.empty();) {
    const auto [node, before] = open.back();
    open.pop_back();
    if (turns[node.index()] != unvisited) continue;
    const std::uint32_t turn = ++count;
    turns[node.index()] = web[node].size <= 1 ? before : turn;
    for (const std::uint32_t leg : legs[node.index()]) open.emplace_back(web.legs()[leg].to, turn);
  }
  return turns;
}

/// `offset` lies in a cube of that side.
std::uint64_t z_order(Vec3 offset, double side) {
  std::uint64_t code = 0;
  for (int bit = 0; bit < 20; ++bit) {
    side /= 2;
    for (double* along : {&offset.x, &offset.y, &offset.z}) {
      code = code << 1 | (*along >= side ? 1 : 0);
      if (*along >= side) *along -= side;
    }
  }
  return code;
}

}  // namespace

void sort_into_round(const Web& web, const search::Lists& legs, NodeId from,
                     std::vector<const Place*>& places) {
  const std::vector<std::uint32_t> turns = turns_of(web, legs, from);
  const Vec3 middle = web[from].at;
  double reach = 1;
  for (const Place* place : places) reach = std::max(reach, length(web[place->thing].at - middle));
  std::vector<std::tuple<std::uint32_t, std::uint64_t, std::size_t>> keys;
  keys.reserve(places.size());
  for (const Place* place : places) {
    std::uint32_t turn = unvisited;
    for (const NodeId node : place->nodes) turn = std::min(turn, turns[node.index()]);
    const Vec3 offset = web[place->thing].at - middle + Vec3{reach, reach, reach};
    keys.emplace_back(turn, z_order(offset, 2 * reach), keys.size());
  }
  std::sort(keys.begin(), keys.end());
  const std::vector<const Place*> unsorted = places;
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = unsorted[std::get<2>(keys[i])];
}

}  // namespace wend::walking
