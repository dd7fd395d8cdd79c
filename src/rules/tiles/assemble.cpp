#include "rules/tiles/assemble.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "level/positions.hpp"
#include "rules/tiles/links.hpp"

namespace wend::tiles {
namespace {

void note(std::vector<std::string>& notes, std::string text) {
  if (std::find(notes.begin(), notes.end(), text) == notes.end()) notes.push_back(std::move(text));
}

bool is_one_world(const std::vector<Site>& sites) {
  return sites.size() > 1 && std::all_of(sites.begin(), sites.end(), [&](const Site& site) {
           return site.map.placement && site.map.placement->file == sites[0].map.placement->file;
         });
}

class Assembler {
 public:
  Assembler(Group group, const LevelOptions& options) : options_(options), keys_(group.sheet_keys) {
    about_.name = name_of(group);
    world_.sites = std::move(group.sites);
  }

  Result<World> assemble() && {
    choose_home();
    for (const auto stage : {&Assembler::choose_gait, &Assembler::lay_out, &Assembler::paint_all}) {
      if (const Result<void> done = (this->*stage)(); !done) return done.error();
    }
    demote_idle_keys();
    place_actors();
    settle_warps(world_);
    for (const auto stage : {&Assembler::choose_starts, &Assembler::choose_goal}) {
      if (const Result<void> done = (this->*stage)(); !done) return done.error();
    }
    describe();
    return std::move(world_);
  }

 private:
  [[nodiscard]] const Site& home() const { return world_.sites[world_.home]; }

  [[nodiscard]] std::optional<std::uint32_t> site_called(std::string_view name) const {
    for (std::uint32_t s = 0; s < world_.sites.size() && !name.empty(); ++s) {
      if (is_called(world_.sites[s].map, name)) return s;
    }
    return {};
  }

  static int rank_of(const Piece& start) {
    return start.guessed_start ? start.guessed_start->rank : 0;
  }

  // The map that was asked for, or that the rules start in, or the first with the surest start.
  void choose_home() {
    std::optional<int> best;
    for (std::uint32_t s = 0; s < world_.sites.size(); ++s) {
      for (const Piece& piece : world_.sites[s].pieces) {
        if (!piece.is(Role::start) || (best && rank_of(piece) >= *best)) continue;
        best = rank_of(piece);
        start_site_ = s;
      }
    }
    const std::optional<std::uint32_t> ruled =
        site_called(world_.sites[start_site_].rules.start_map);
    start_site_ = ruled.value_or(start_site_);
    start_site_is_ruled_ = ruled.has_value();
    const Rules& rules = world_.sites[start_site_].rules;
    if (ruled || rules.start_map.empty()) start_at_ = rules.start_at;
    if (!best && start_at_.empty()) fall_back_on_listed_start();
    world_.home = site_called(options_.map).value_or(start_site_);
  }

  void fall_back_on_listed_start() {
    for (std::uint32_t s = 0; s < world_.sites.size(); ++s) {
      for (const auto& [map, place] : world_.sites[s].rules.starts) {
        if (!is_called(world_.sites[s].map, map)) continue;
        start_site_ = s;
        start_at_ = place;
        return;
      }
    }
  }

  Result<void> choose_gait() {
    const Rules& rules = home().rules;
    const double body =
        options_.radius ? std::max(1.0, std::ceil(2 * *options_.radius)) : rules.body;
    if (!(body >= 1 && body <= largest_body)) {
      return Error{cat("the body must be from 1 to ", largest_body, " cells across"),
                   {home().map.file}};
    }
    world_.gait = {{rules.moves.value_or(grid::Moves::four), rules.corners},
                   static_cast<int>(body)};
    for (const Site& site : world_.sites) {
      if (body > 1 && site.map.lattice.kind != Lattice::Kind::square) {
        return Error{"a body larger than one cell needs a map of squares", {site.map.file}};
      }
    }
    return {};
  }

  Result<void> lay_out() {
    std::map<std::uint32_t, std::vector<std::uint32_t>> members;
    for (std::uint32_t s = 0; s < keys_.size(); ++s) members[keys_[s]].push_back(s);
    world_.frames.resize(keys_.size());
    double total = 0;
    for (const auto& [key, sites] : members) {
      std::vector<Vec2> corners;
      for (const std::uint32_t s : sites) {
        const Map& map = world_.sites[s].map;
        const Square shift = sites.size() > 1 ? *world_shift(map) : Square{};
        world_.frames[s] = {static_cast<std::uint32_t>(world_.board.sheets.size()), shift};
        corners.push_back(
            Vec2{1.0 * map.area.origin.x + shift.x, 1.0 * map.area.origin.y + shift.y});
        corners.push_back(corners.back() + Vec2{1.0 * map.area.width, 1.0 * map.area.height});
      }
      const auto [low, high] = bounds_of(corners);
      const Vec2 size = high - low;
      total += (size.x + 4) * (size.y + 4);
      if (size.x * size.y > limits::cells || total > limits::level_cells) {
        return Error{
            cat("this map and those joined to it span more than the limit of ",
                size.x * size.y > limits::cells ? limits::cells : limits::level_cells, " cells"),
            {world_.sites[sites[0]].map.file}};
      }
      world_.board.add_sheet(world_.sites[sites[0]].map.lattice,
                             {{static_cast<int>(low.x), static_cast<int>(low.y)},
                              static_cast<int>(size.x),
                              static_cast<int>(size.y)});
      if (sites.size() > 1) note(about_.guesses, "maps that touch in the world are walked as one");
    }
    return {};
  }

  Result<void> paint_all() {
    for (std::uint32_t s = 0; s < world_.sites.size(); ++s) {
      const Site& site = world_.sites[s];
      const Area& area = site.map.area;
      const bool solid = site.rules.solid_unless_floor && site.map.dialect != Map::Dialect::exact;
      for (int y = 0; y < area.height; ++y) {
        std::fill_n(world_.board.ground.begin() + world_.cell(s, area.origin + Square{0, y}),
                    area.width, solid ? Ground::wall : Ground::floor);
      }
    }
    std::vector<std::string> bare;
    for (std::uint32_t s = 0; s < world_.sites.size(); ++s) {
      const Result<bool> found = paint(world_, s);
      if (!found) return found.error();
      if (!*found) bare.push_back(world_.sites[s].map.name);
    }
    world_.board.index_thin_walls();
    if (!bare.empty()) {
      about_.doubts.push_back(cat(
          "no walls were found", bare.size() < world_.sites.size() ? " in " + join(bare, ", ") : "",
          "; say what blocks with [[wall]] in wend.toml"));
    }
    return {};
  }

  // Where any item might be a key, those that no door wants are not called keys.
  void demote_idle_keys() {
    std::set<std::string> locks;
    for (const Site& site : world_.sites) {
      for (const Piece& piece : site.pieces) {
        if (piece.is(Role::door)) locks.insert(lower(piece.key));
      }
    }
    for (Site& site : world_.sites) {
      for (Piece& piece : site.pieces) {
        if (!piece.is(Role::key) || !piece.is(Role::item) || locks.contains(lower(piece.key)))
          continue;
        piece.take_away(Role::key);
        piece.key.clear();
      }
    }
  }

  void place_actors() {
    for (std::uint32_t s = 0; s < world_.sites.size(); ++s) {
      Site& site = world_.sites[s];
      first_actor_.push_back(static_cast<std::uint32_t>(world_.actors.size()));
      for (Piece& piece : site.pieces) {
        // An actor has cells in their stead, and a large object has very many.
        const std::vector<Square> squares = std::exchange(piece.squares, {});
        Actor actor{piece, s, thing_of(site, piece)};
        actor.cells.reserve(squares.size());
        const Square shift = world_.frames[s].shift;
        actor.thing.at = actor.thing.at + Vec3{1.0 * shift.x, 1.0 * shift.y};
        for (const Square square : squares) actor.cells.push_back(world_.cell(s, square));
        world_.actors.push_back(std::move(actor));
      }
    }
    for (Actor& actor : world_.actors) {
      for (const PieceRef ref : actor.found)
        actor.aimed_at.push_back(first_actor_[ref.site] + ref.piece);
      for (const std::string& fault : actor.faults) {
        about_.findings.push_back(
            make_finding("broken-reference", actor.thing, cat(actor.thing.label, " ", fault)));
      }
      if (actor.says_locked && !actor.ever_shut()) {
        note(about_.guesses, "a door that is marked locked, with no key or switch known, is open");
      }
      if (!actor.ever_shut()) continue;
      for (const Cell cell : actor.cells) {
        if (world_.board.is_floor(cell)) world_.board.ground[cell] = Ground::doorway;
      }
    }
    world_.footing.emplace(world_.board, world_.board.ground, world_.gait);
  }

  /// An actor for a place that the caller or the rules name.
  Result<std::uint32_t> add_place(std::string_view place, const std::string& kind) {
    Result<std::vector<Cell>> cells = world_.find(place);
    if (!cells) return cells.error();
    const Vec3 at = world_.board.position(cells->front());
    const std::string label = cat(
        kind, " ", parse_position(place) ? cat("at ", position_text(at, 2)) : std::string(place));
    Actor actor{{}, world_.home, {kind, label, {home().map.file}, at, home().map.name}};
    actor.cells = std::move(*cells);
    world_.actors.push_back(std::move(actor));
    return static_cast<std::uint32_t>(world_.actors.size() - 1);
  }

  [[nodiscard]] std::vector<std::uint32_t> marked_starts() {
    std::vector<std::uint32_t> starts;
    bool elsewhere = false;
    for (std::uint32_t a = 0; a < world_.actors.size(); ++a) {
      const Actor& actor = world_.actors[a];
      if (!actor.is(Role::start)) continue;
      elsewhere = elsewhere || actor.site != start_site_;
      if (actor.site != start_site_) continue;
      if (!starts.empty() && rank_of(actor) < rank_of(world_.actors[starts[0]])) starts.clear();
      if (starts.empty() || rank_of(actor) == rank_of(world_.actors[starts[0]]))
        starts.push_back(a);
    }
    if (starts.empty()) {
      about_.doubts.emplace_back(
          "no start was found; mark one, give --start, or add [play] or [[start]] to wend.toml");
      return {};
    }
    if (elsewhere && !start_site_is_ruled_) {
      note(about_.guesses, cat("play begins in ", world_.sites[start_site_].map.name,
                               ", the first of the maps that have a start"));
    }
    const Actor& first = world_.actors[starts[0]];
    if (first.guessed_start) {
      note(about_.guesses, first.guessed_start->text);
      if (starts.size() > 1 && first.is_object) {
        about_.doubts.push_back(cat(starts.size(),
                                    " things look like the start; choose one with "
                                    "--start, or all with [[start]] in wend.toml"));
      }
    }
    return starts;
  }

  Result<void> choose_starts() {
    std::vector<std::uint32_t> starts;
    // "start" is the level's own, unless something else bears that name.
    const bool given = !options_.start.empty() &&
                       (!same_word(options_.start, "start") || world_.find(options_.start));
    if (given || !start_at_.empty()) {
      const std::uint32_t asked = world_.home;
      if (!given) world_.home = start_site_;
      const Result<std::uint32_t> start = add_place(given ? options_.start : start_at_, "start");
      world_.home = asked;
      if (!start) return start.error();
      starts = {*start};
    } else {
      starts = marked_starts();
    }
    for (const std::uint32_t a : starts) {
      const Actor& actor = world_.actors[a];
      const std::size_t before = world_.starts.size();
      // A patch of start tiles is that many starts; an object is one, however large.
      for (const Cell cell : actor.cells) {
        const std::optional<Cell> stance = world_.stance_on({cell});
        if (stance && (!actor.is_object || world_.starts.size() == before)) {
          world_.starts.push_back({*stance, a});
        }
      }
      if (world_.starts.size() == before) {
        about_.doubts.push_back(cat("the body does not fit at ", actor.thing.label,
                                    ": it is in a wall or outside the map"));
      }
    }
    return {};
  }

  Result<void> choose_goal() {
    if (options_.goal.empty()) return {};
    const Result<std::uint32_t> goal = add_place(options_.goal, "goal");
    if (!goal) return goal.error();
    world_.actors[*goal].give(Role::exit);
    world_.actors[*goal].is_goal = true;
    return {};
  }

  void describe() {
    about_.file = is_one_world(world_.sites) ? home().map.placement->file : home().map.file;
    if (!is_one_world(world_.sites)) about_.name = home().map.name;
    about_.kind = "tiles";
    about_.measure = "cell";
    const Rules& rules = home().rules;
    std::optional<std::string> side_on;
    if (rules.side_on == true) side_on = "the rules say so";
    for (const Site& site : world_.sites) {
      about_.maps.push_back(site.map.name);
      about_.findings.insert(about_.findings.end(), site.findings.begin(), site.findings.end());
      for (Waiver waiver : site.rules.waivers) {
        if (!waiver.map.empty() && !is_called(site.map, waiver.map)) continue;
        waiver.map = site.map.name;
        about_.waivers.push_back(std::move(waiver));
      }
      for (const Convention& convention : site.conventions) {
        if (convention.used && !convention.guess.empty() &&
            convention.meaning.role != Role::start) {
          note(about_.guesses, convention.guess);
        }
      }
      if (!rules.side_on && !side_on) side_on = side_on_evidence(site.map);
    }
    if (side_on) {
      about_.doubts.push_back(cat("the level looks side-on (", *side_on,
                                  "), and wend does not model gravity on tiles; if it is top-down, "
                                  "set view = \"top-down\" under [movement] in wend.toml"));
    }
    if (!rules.moves && home().map.dialect != Map::Dialect::exact) {
      const bool hex = home().map.lattice.kind == Lattice::Kind::hex;
      note(about_.guesses, cat("movement is top-down and ", hex ? "six" : "four", "-way"));
    }
  }

  const LevelOptions& options_;
  std::vector<std::uint32_t> keys_;
  World world_;
  About& about_ = world_.about;
  std::vector<std::uint32_t> first_actor_;
  std::uint32_t start_site_ = 0;
  bool start_site_is_ruled_ = false;
  /// The place that the rules give in the start's map, if any.
  std::string start_at_;
};

}  // namespace

std::string name_of(const Group& group) {
  const Map& first = group.sites.front().map;
  if (!is_one_world(group.sites)) return first.name;
  return std::filesystem::path(first.placement->file).stem().string();
}

Result<World> assemble(Group group, const LevelOptions& options) {
  return Assembler(std::move(group), options).assemble();
}

}  // namespace wend::tiles
