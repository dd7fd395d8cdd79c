#pragma once

// Doom's play for one player without monsters, tic by tic in 16.16 fixed point. A tic applies the
// command's thrust, the sector's special, use and the weapon. It then moves the player and what
// rides on conveyors, testing each destination against the blockmap and sliding along a wall if
// that is refused. Conveyors and winds then push, and last each moving floor and ceiling advances.
//
// There is no copy of the engine's random numbers. When they come to matter, or an overflow does,
// the game records why a demo may desync, and plays on.

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/doom/engine/angles.hpp"
#include "rules/doom/engine/blockmap.hpp"
#include "rules/doom/engine/inventory.hpp"
#include "rules/doom/map/map_data.hpp"
#include "rules/doom/map/specials.hpp"

namespace wend::doom {

/// One tic's input, as a demo holds it.
struct Command {
  /// Never -128, which ends a demo.
  std::int8_t forward = 0;
  /// To the right.
  std::int8_t side = 0;
  /// To the left, in 256ths of a turn.
  std::int8_t turn = 0;
  /// Counts only if the last command was without it, and never in the first.
  bool use = false;
  /// The bullet leaves 4 tics later, the way that the player faces then.
  bool fire = false;
  /// Asks for the pistol, which a new weapon displaces. It may be held until `can_fire`.
  bool pistol = false;
};

struct Pose {
  Fixed x = 0;
  Fixed y = 0;
  std::uint32_t angle = 0;
};

/// In place of an index into `MapData::things`.
inline constexpr std::uint32_t the_player = 0xFFFF'FFFF;

/// What moves about: the player, or a rider. That is a doll or any other thing on a conveyor.
struct Body {
  /// It is at rest once it has been still for this many tics. A conveyor takes a tic or two to get
  /// it going.
  static constexpr int tics_to_rest = 4;

  std::uint32_t thing = the_player;
  Fixed x = 0;
  Fixed y = 0;
  Fixed z = 0;
  /// The highest floor under the body, and the lowest ceiling over it.
  Fixed floor = 0;
  Fixed ceiling = 0;
  Fixed vx = 0;
  Fixed vy = 0;
  Fixed vz = 0;
  std::uint32_t angle = 0;
  /// Under the centre.
  SectorId sector;
  /// What ice or mud has done to it, and it has not yet felt.
  Grip grip;
  /// A force has pushed it since it last moved.
  bool carried = false;
  std::uint8_t touched_count = 0;
  std::array<SectorId, 32> touched_sectors;

  [[nodiscard]] Point at() const { return {x, y}; }
  /// In map units.
  [[nodiscard]] Vec2 position() const { return Vec2{1.0 * x, 1.0 * y} / one; }
  /// The sectors that its box overlaps. Vanilla rules keep no such list.
  [[nodiscard]] std::span<const SectorId> touched() const {
    return std::span(touched_sectors).first(touched_count);
  }
  [[nodiscard]] bool touches(SectorId other) const {
    return std::find(touched().begin(), touched().end(), other) != touched().end();
  }
};

struct Player : Inventory, Body {
  static constexpr Fixed radius = 16 * one;
  static constexpr Fixed height = 56 * one;
  static constexpr Fixed step = 24 * one;

  /// Tics left in which steering is ignored, after a teleport.
  int frozen = 0;
};

enum class Phase : std::uint8_t {
  going,  ///< To `Motion::target`.
  waiting,
  returning,  ///< To `Motion::rest`.
};

struct Mover {
  Motion motion;
  Phase phase = Phase::going;
  /// The way that it moves, or last moved.
  int direction = 1;
  /// Tics left to wait. A wait that is not above 0 never ends.
  int wait = 0;
  /// Empty if no line started it.
  LineId line;
  /// By a line, until another starts it again.
  bool stopped = false;
  bool slowed = false;
  /// Triggers find its sector busy. A door can be started over another mover, and displaces it.
  bool holds = true;
  bool done = false;
};

/// A game for one player without monsters. It equals the engine's, tic for tic, for as long as
/// `desync_reason` is empty.
///
/// Copies share all that never changes, and assigning to a game of the same map seldom allocates.
class Game {
 public:
  /// At the map's start, or without one at (0, 0).
  explicit Game(std::shared_ptr<const MapData> map_data);
  Game(std::shared_ptr<const MapData> map_data, const Pose& start);

  /// Does nothing once the player has left or died.
  void tick(const Command& command);

  /// Puts a ceiling at a height at once, as no player could. If that is the floor's, nothing moves
  /// the sector until the next call. False, with nothing changed, if the player would not fit.
  bool force_ceiling(SectorId sector, Fixed height);

  // These four serve to find out what a rider will do, on a copy of a game.
  /// Takes the player's body out of the map. The rest plays on, whatever the commands.
  void withdraw_player() { withdrawn_ = true; }
  /// Leaves this thing the only rider, whether or not it was one.
  void isolate(std::uint32_t thing);
  /// Puts a sector at rest at these heights.
  void force_heights(SectorId sector, const Heights& heights);
  /// Starts what the line would, whatever its lock.
  void set_off(LineId line);

  [[nodiscard]] const MapData& map_data() const { return blockmap_->map_data(); }
  [[nodiscard]] const Blockmap& blockmap() const { return *blockmap_; }
  [[nodiscard]] const Player& player() const { return player_; }
  [[nodiscard]] std::span<const Body> riders() const { return riders_; }
  [[nodiscard]] int tics() const { return tics_; }
  [[nodiscard]] Heights heights(SectorId sector) const { return heights_[sector.index()]; }
  /// Where it will come to rest. For one that never does, where it is.
  [[nodiscard]] Heights settled(SectorId sector) const;
  /// Null if the sector is at rest.
  [[nodiscard]] const Mover* mover(SectorId sector) const;
  [[nodiscard]] std::span<const Mover> movers() const { return movers_; }
  /// The sector's special as it is now.
  [[nodiscard]] std::int32_t special(SectorId sector) const {
    return surfaces_[sector.index()].special;
  }
  [[nodiscard]] bool spent(LineId line) const {
    return (spent_[line.index() / 64] >> line.index() % 64 & 1) != 0;
  }
  /// `thing` is an index into `MapData::things`.
  [[nodiscard]] bool taken(std::uint32_t thing) const { return things_[thing].gone; }
  /// It has been in reach, even if the player had no use for it.
  [[nodiscard]] bool touched(std::uint32_t thing) const { return things_[thing].touched; }
  /// A secret that the player has stood in.
  [[nodiscard]] bool found(SectorId sector) const { return sector_flags_[sector.index()].found; }

  /// The lines that the player set off in the last tic, and that took effect.
  [[nodiscard]] std::span<const LineId> fired() const { return fired_; }
  /// Those that riders crossed in it, and that work for them.
  [[nodiscard]] std::span<const LineId> ridden_over() const { return ridden_over_; }
  /// How often a rider has crossed such a line since play began.
  [[nodiscard]] int times_ridden(std::uint32_t thing, LineId line) const;
  [[nodiscard]] bool teleported() const { return teleported_; }
  /// A move of the last tic was refused.
  [[nodiscard]] bool blocked() const { return blocked_; }
  [[nodiscard]] bool exited() const { return exited_; }
  [[nodiscard]] bool dead() const { return player_.health <= 0; }
  /// A shot ordered now would be a first one from the pistol, which flies straight.
  [[nodiscard]] bool can_fire() const { return weapon_.ready(player_); }
  /// Why the engine's game may differ from here on: its random numbers, or an overflow that it
  /// imitates, have come to matter. Empty until then.
  [[nodiscard]] std::string_view desync_reason() const { return desync_reason_; }

 private:
  struct SectorFlags {
    bool found : 1 = false;
    /// Its heights were left to chance.
    bool random_height : 1 = false;
    /// It was shut from outside the game.
    bool barred : 1 = false;
  };

  struct ThingState {
    Fixed z = 0;
    std::int16_t health = 0;
    bool gone : 1 = false;
    bool touched : 1 = false;
    /// A barrel that a blast may have moved or destroyed.
    bool shaken : 1 = false;
  };

  /// A place that a blast may hit, until some tic.
  struct BlastZone {
    Bounds box;
    int until = 0;
  };

  /// What a box finds at a place, up to the first thing or line that refuses it.
  struct PositionCheck : Heights {
    /// The engine's list of touched lines overflows beyond this.
    static constexpr std::size_t safe_specials = 8;

    SectorId sector;
    /// One that it touches whose heights were left to chance.
    SectorId random_height;
    /// The lines beyond which the floor and the ceiling were found, if any.
    LineId floor_line;
    LineId ceiling_line;
    bool refused = false;
    std::size_t specials = 0;
    std::array<LineId, 4 * safe_specials> special = {};
  };

  struct Ride {
    std::pair<std::uint32_t, LineId> thing_and_line;
    int times = 0;
  };

  /// One whose speed comes from a sector.
  struct Conveyor {
    /// The sum of that sector's floor and ceiling.
    Fixed level = 0;
    Point push;
  };

  /// A line that a ray meets, or else a thing.
  struct Intercept {
    Fixed fraction;
    std::uint32_t index;
    bool is_thing;
  };

  static constexpr int never = 0x7FFF'FFFF;

  [[nodiscard]] Point at() const { return {player_.x, player_.y}; }
  [[nodiscard]] bool vanilla() const { return map_data().settings().compat == Compat::vanilla; }
  [[nodiscard]] bool mbf21() const { return map_data().settings().compat == Compat::mbf21; }
  /// The player, or a doll.
  [[nodiscard]] bool is_human(std::uint32_t who) const {
    return who == the_player || map_data().things()[who].role == ThingRole::doll;
  }
  [[nodiscard]] Fixed radius_of(const Body& body) const {
    return body.thing == the_player ? Player::radius : map_data().things()[body.thing].radius * one;
  }
  [[nodiscard]] BlockThing block_thing_of(const Body& rider) const {
    return {rider.at(), radius_of(rider), rider.thing, map_data().things()[rider.thing].role};
  }
  /// Where it is now.
  [[nodiscard]] BlockThing block_thing_of(std::uint32_t thing) const;
  [[nodiscard]] bool live(LineId line) const {
    return blockmap_->linedef(line).special && !spent(line);
  }
  void note_desync(std::string_view cause);
  /// What becomes of the player now hangs on the sector's heights.
  void rely_on(SectorId sector);
  void put(Body& body, Point place);
  void add_rider(std::uint32_t thing);
  void obey(const Command& command);
  void move_bodies();
  void push_bodies();

  // body_move.cpp
  void apply_thrust(const Command& command);
  void move(Body& body);
  void move_xy(Body& body);
  void slow_down(Body& body, bool moved);
  void move_z(Body& body);
  bool try_move(Body& body, Point place);
  void slide(Body& body);
  std::optional<Intercept> wall_ahead(const Body& body);
  void turn_along(Body& body, const Linedef& wall, Fixed share);

  // position_check.cpp
  /// For the player or a thing. A player or doll picks up what it reaches there.
  PositionCheck check_position(std::uint32_t who, Point place);
  /// Tests those that overlap the box, until one passes.
  bool any_thing_in(const Bounds& box, FunctionRef<bool(const BlockThing&)> test) const;
  bool meets_solid(std::uint32_t who, const Bounds& box);
  [[nodiscard]] bool is_wedged_in(LineId line) const;
  [[nodiscard]] bool may_leave(LineId line, Point place) const;
  void meet_lines(std::uint32_t who, Point place, const Bounds& box, PositionCheck& check) const;
  void pass_line(LineId line, PositionCheck& check) const;
  void reach_for(std::uint32_t item, Fixed feet);

  // carrying.cpp
  void note_touched(Body& body);
  [[nodiscard]] Grip grip_under(const Body& body) const;
  [[nodiscard]] Grip grip_of(const Body& body) const;
  Fixed take_thrust();
  void run_conveyors();
  Point push_on(const Body& body, SectorId sector, std::uint32_t index);
  void apply_forces(Body& body);

  // hitscan.cpp
  /// Near to far, until `meet` returns false.
  void traverse(Point from, Point to, bool with_things, FunctionRef<bool(const Intercept&)> meet);
  /// Shut for a line with one side.
  Heights opening(const Linedef& linedef);
  [[nodiscard]] Point ahead(std::uint32_t angle, int distance) const;
  void use();
  bool narrow(const Linedef& linedef, Fixed distance, Heights& slopes);
  [[nodiscard]] std::optional<Heights> slopes_to(std::uint32_t thing, Fixed distance) const;
  std::optional<Fixed> aim(std::uint32_t angle);
  void shoot();

  // line_triggers.cpp
  void cross_line(Body& body, LineId line, bool from_behind);
  void activate_line(Body& body, LineId line, const Special& special, bool from_behind);
  [[nodiscard]] Special special_at(LineId line) const;
  bool start_motions(LineId line, const Special& special);
  bool reverse_door(SectorId sector);
  bool halt(LineId line, Plane plane, bool stopped);
  void start(const Motion& motion, LineId line);
  void start_timers();

  // teleports.cpp
  bool teleport(Body& body, LineId line, const Special& special);
  bool teleport_to_line(Body& body, LineId line, const Special& special);
  bool arrive(Body& body, Point place);

  // movers.cpp
  /// Those that a sector's timer started, or the others.
  void advance_movers(bool on_timers);
  /// False if a body is in its way.
  bool advance(Mover& mover);
  void finish_move(Mover& mover);
  void resurface(const Motion& motion);
  /// Fits the bodies around a sector to its heights. False if one has no room.
  bool refit(SectorId sector, bool crushes);
  bool refit_body(Body& body, SectorId moved, bool crushes);
  bool refit_thing(const BlockThing& block_thing, SectorId moved, bool crushes);
  bool squeeze(std::uint32_t who, const PositionCheck& check, SectorId moved, bool crushes);

  // damage.cpp
  void apply_sector_special();
  [[nodiscard]] Fixed height_of(std::uint32_t who) const;
  [[nodiscard]] bool can_be_hurt(std::uint32_t thing) const;
  /// Returns what armour left of it.
  int lose_health(int damage, SectorId where);
  void damage_player(int damage);
  void damage_thing(std::uint32_t thing, int damage);
  void blow_up(std::uint32_t barrel);
  void check_blast_zones();

  std::shared_ptr<const Blockmap> blockmap_;
  Player player_;
  WeaponState weapon_;
  std::vector<Heights> heights_;
  std::vector<Surface> surfaces_;
  std::vector<SectorFlags> sector_flags_;
  std::vector<std::uint64_t> spent_;
  std::vector<ThingState> things_;
  std::vector<Mover> movers_;
  std::vector<BlastZone> blast_zones_;
  std::vector<Body> riders_;
  /// By force.
  std::vector<Conveyor> conveyors_;
  /// The lines of stairs that are due to go back.
  std::vector<LineId> built_stairs_;
  /// Steps of generalized stairs whose flight is still moving, each with the flight's first.
  std::vector<std::pair<SectorId, SectorId>> locked_steps_;
  std::vector<LineId> fired_;
  std::vector<LineId> ridden_over_;
  std::vector<Ride> rides_;
  std::string_view desync_reason_;
  int tics_ = 0;
  /// The brain that is dying, and the tic by which that has surely ended the level.
  std::optional<std::pair<std::uint32_t, int>> ending_;
  /// The soonest that any barrel can have gone off.
  int first_blast_ = never;
  int teleports_ = 0;
  /// How many riders come before the player's start among the map's things.
  std::size_t riders_before_ = 0;
  bool withdrawn_ = false;
  /// The command has a move in it, and the player was on the ground when one last counted.
  bool steers_ = false;
  bool stood_ = false;
  bool using_ = true;
  bool teleported_ = false;
  bool blocked_ = false;
  bool exited_ = false;
};

/// A demo without monsters, for the engine whose rules apply. A map that is not named ExMy or MAPxx
/// counts as MAP01.
[[nodiscard]] std::string demo_of(const MapData& map_data, std::span<const Command> commands);

}  // namespace wend::doom
