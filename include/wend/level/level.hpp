#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/base/route_status.hpp>
#include <wend/geom/vec.hpp>
#include <wend/level/finding.hpp>
#include <wend/level/web.hpp>

namespace wend {

/// What a shape stands for. The drawing format chooses how that looks.
enum class Ink : std::uint8_t {
  floor,
  wall,
  start,
  exit,
  item,
  key,
  door,
  control,
  warp,
  one_way,
  caption,
  outline,  ///< The edge of a room, where rooms overlap in the view.
  leg,      ///< A way that wend derived.
  severed,  ///< Such a way, with a shut barrier across it.
  barrier,
  place,
  hidden,  ///< Marks a place that the player is not told of.
  ice,
  block,
  platform,  ///< This and the rest are for lines in a side view.
  ladder,
  hazard,
  water,
  spring,
  arc,
};

struct Shape {
  enum class Form : std::uint8_t {
    polygon,
    line,   ///< Through all the points.
    arrow,  ///< From the first point to the second.
    mark,   ///< A symbol at the first point. That of a warp may have a second, where it leads.
    text,   ///< Starts at the one point.
  };

  Form form = Form::polygon;
  Ink ink = Ink::wall;
  std::vector<Vec2> points;
  /// The words of a `text`; for other forms, a name to show on request.
  std::string text;
  /// For floor, the node whose fate colours it.
  NodeId node;
};

/// What the legend of a picture calls the lines of one ink.
struct LegendEntry {
  Ink ink = Ink::leg;
  std::string words;
};

/// A part of a picture that shows one map, or one view of a level with three dimensions.
struct Pane {
  /// Where a position in the level's own terms is drawn. That of a tile map is a cell's middle.
  [[nodiscard]] Vec2 place(Vec3 at) const;

  /// Empty unless the level is made of maps.
  std::string map;
  /// Panes that touch are on one sheet. A viewer may show one sheet at a time.
  std::uint32_t sheet = 0;
  Vec2 low;
  Vec2 high;
  Vec2 origin;
  /// What one more of x, y and z adds.
  std::array<Vec2, 3> axes = {{{1, 0}, {0, 1}, {}}};
  /// Where cells interlock, what an odd column adds, and an odd row.
  std::array<Vec2, 2> staggers = {};
};

/// Somewhere that a body can be, and where that is drawn.
struct Anchor {
  Vec3 at;
  Vec2 drawn;
};

/// A piece of one of the game's own images, as a map shows it.
struct Sprite {
  /// An index into `Art::images`.
  std::uint32_t image = 0;
  /// In its pixels.
  Vec2 low;
  Vec2 size;
  /// Where its top left corner is drawn, from the `origin` of the pane, and its top and left sides.
  Vec2 corner;
  Vec2 across;
  Vec2 down;
  double opacity = 1;
};

/// How one map looks in the game. No image has been opened, so any may be missing.
struct Art {
  struct Image {
    std::string file;
    /// A colour that is not drawn, as the file gives it: "ff00ff". May be empty.
    std::string transparent = {};
  };

  std::vector<Image> images;
  /// Back to front.
  std::vector<Sprite> sprites;
};

/// A level as a plain list of shapes, back to front, with y pointing down.
struct Picture {
  std::vector<Shape> shapes;
  /// A length that suits symbols and lettering: the side of a cell, for a tile map.
  double unit = 1;
  /// Where each thing of the level's web is drawn, by `ThingId`.
  std::vector<Vec2> things;
  /// For the inks that stand for something other than their own names say.
  std::vector<LegendEntry> legend = {};
  std::vector<Pane> panes = {};
  /// With three dimensions a point of the picture is no position, so these stand for it.
  std::vector<Anchor> anchors = {};
};

class Navigator;
class Sim;
struct StoryFile;

/// The part that something plays in a level. docs/levels.md says what each does.
enum class Role : std::uint8_t {
  wall,
  floor,
  start,
  exit,
  item,
  key,
  door,
  control,  ///< A switch.
  warp,
  oneway,
  ignored,  ///< Plays no part, whatever else picks it.
  event,
  ice,
  block,
  platform,  ///< This and the rest are for a side view, which docs/side-on.md describes.
  ladder,
  slope,
  hazard,
  spring,
  mover,
  water,
  ability,
  checkpoint,
  helper,
};

/// What a switch does to its doors.
enum class Operation : std::uint8_t { open, close, toggle };

/// What a caller may decide about a level as it is opened, overriding its files.
struct LevelOptions {
  /// Keep only the level that holds this map. Coordinates then refer to that map.
  std::string map;
  /// A place's name, or `X,Y` or `X,Y,Z` in the level's own terms.
  std::string start;
  std::string goal;
  /// The body, in the level's own units. Each kind of space has its own defaults, and ignores what
  /// it has no use for.
  std::optional<double> radius;
  std::optional<double> height;
  /// The tallest ledge that the body climbs.
  std::optional<double> step;
  /// The clearance that routes through a volume prefer. Without it they are simply short.
  std::optional<double> lane;
  /// In a scene, the steepest ground that the body walks, in degrees.
  std::optional<double> slope = {};
};

/// What was learned about a level while it was made.
struct About {
  std::string name;
  std::string file;
  /// The kind of space: "tiles", "walls", "sectors", "scene" or "volume".
  std::string kind;
  /// What `Node::size` counts, in the singular: "cell".
  std::string measure;
  /// Coordinates in a position: 2 or 3.
  int dimensions = 2;
  /// The maps that were joined into this level.
  std::vector<std::string> maps;
  /// Everything that was taken for granted because no file said it.
  std::vector<std::string> guesses;
  /// Why the web cannot be trusted. If there is any such reason, the verdict is `unknown`.
  std::vector<std::string> doubts;
  /// Faults that show without solving anything.
  std::vector<Finding> findings;
  std::vector<Waiver> waivers;
  /// What would end those of `doubts` that an edit of `wend.toml` can.
  std::vector<Remedy> remedies = {};
  /// Whether its exits are only ways out of a larger world, so that a player who can still roam is
  /// not stuck. A level without any exit is always taken so.
  bool open_world = false;
  /// What its story takes on trust throughout: "battles are won".
  std::vector<std::string> assumes = {};
  /// Whether it is a tile map that is played under gravity.
  bool is_side_on = false;
};

/// One line of a level's description: ("blocked", 602).
struct Fact {
  std::string name;
  std::variant<double, std::string> value;
};

/// A list that is too long for a level's summary: its nodes, say.
struct Listing {
  std::string name;
  std::vector<std::vector<Fact>> rows;
};

/// A position in a level.
struct Spot {
  Vec3 at;
  /// Which of the level's coordinate frames `at` is in, where warps join several.
  std::uint32_t frame = 0;
};

struct Trip {
  Spot from;
  Spot to;
};

struct Route {
  RouteStatus status = RouteStatus::no_way;
  double length = 0;
  /// The start, each turn, and the goal. Empty unless `status` is `found`.
  std::vector<Vec3> points;
};

/// Something that can be opened and shut from outside: a door, a barrier.
struct LevelDoor {
  /// Its own name, or else its kind and index: "object 498".
  std::string name;
  Vec3 at;
  /// As play begins.
  bool open = false;
};

/// For each of `Level::doors()`, whether it is open. If it is empty they stand as they do at the
/// start, and any other length is misuse.
using OpenDoors = std::vector<bool>;

struct RouteOptions {
  /// Take every door as open, and not as it stands at the start.
  bool open_all = false;
  /// Threads; 0 is one a core. The answers do not depend on it.
  unsigned jobs = 1;
  OpenDoors doors = {};
};

struct Sight {
  bool clear = false;
  /// Where the line of sight ends: at the target, or at what is in the way.
  Vec3 at;
};

/// Something in view: a cell, or in a space without cells a place.
struct Seen {
  Vec3 at;
  /// Empty for a bare cell.
  std::string name = {};
};

/// A level of any kind, with the meaning of its contents settled. It never changes, so threads may
/// share it.
class Level {
 public:
  Level() = default;
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  virtual ~Level() = default;

  [[nodiscard]] virtual const About& about() const = 0;
  [[nodiscard]] virtual std::vector<Fact> facts() const = 0;
  [[nodiscard]] virtual std::vector<Listing> listings() const { return {}; }
  /// Works out the web from the geometry. Every call gives the same web, with the same ids.
  [[nodiscard]] virtual Web derive() const = 0;
  [[nodiscard]] virtual Picture picture() const = 0;
  /// For one of the picture's `panes`.
  [[nodiscard]] virtual Art art(std::size_t /*pane*/) const { return {}; }
  /// Begins play. `web` must be `derive()`, and both it and the level must outlive the result.
  [[nodiscard]] virtual Result<std::unique_ptr<Sim>> play(const Web& web) const;

  /// What a report should say besides its verdict and findings, given its plan, which may be empty.
  [[nodiscard]] virtual std::vector<std::string> notes(const Plan& /*plan*/) const { return {}; }
  /// Why no leg leads on from a node toward a place, if the geometry has more to tell than the web:
  /// "the jump from (3, 9) to (4, 3) is 11 px short". Otherwise empty.
  [[nodiscard]] virtual std::string why_cut_off(NodeId /*from*/, const Place& /*to*/) const {
    return "";
  }

  /// Reads a place's name, or `X,Y` or `X,Y,Z`.
  virtual Result<Spot> locate(std::string_view place) const = 0;
  /// The shortest route for each trip, in order. Refused if the level is past the router's limits.
  virtual Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                            const RouteOptions& options = {}) const = 0;

  /// Both refuse a position that makes no sense.
  virtual Result<Sight> see(const Spot& from, const Spot& to,
                            const OpenDoors& doors = {}) const = 0;
  /// All that can be seen within `range`, which is in the level's own units and may be infinite.
  virtual Result<std::vector<Seen>> view(const Spot& from, double range,
                                         const OpenDoors& doors = {}) const = 0;

  /// Refused by a kind of space whose doors cannot be set from outside.
  virtual Result<std::vector<LevelDoor>> doors() const;
  /// For wend's own use.
  [[nodiscard]] virtual std::unique_ptr<Navigator> navigator() const;
};

}  // namespace wend
