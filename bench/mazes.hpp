#pragma once

#include <string>
#include <vector>

#include <wend/edges/walls.hpp>

/// One level in each kind of space, as the text of a `.wend.toml`: a maze of `side` by `side` rooms
/// with some loops, a pillar and an item in each. The start, a key and the exit are in three of its
/// corners, and the exit is behind the key's door. A scene has no keys, so its door opens for all.
namespace wend::bench {

[[nodiscard]] std::string tile_maze(int side);
[[nodiscard]] std::string wall_maze(int side);
/// This one is a WAD, since a typed map may not be so large.
[[nodiscard]] std::string sector_maze(int side);
[[nodiscard]] std::string scene_maze(int side);
[[nodiscard]] std::string volume_maze(int side);

/// The walls of `wall_maze`, with an open door in every doorway.
struct WalledRooms {
  edges::Blueprint plan;
  std::vector<edges::MaterialId> doors;
};
[[nodiscard]] WalledRooms walled_rooms(int side);

/// One of `count` small maps, named `m0` and up, that warps join in a binary tree. Each has an
/// item.
[[nodiscard]] std::string warp_room(int number, int count);
/// An open square with an item to every 20 cells.
[[nodiscard]] std::string item_field(int items);

}  // namespace wend::bench
