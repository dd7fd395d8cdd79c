// The C interface of wend, for C99 and for bindings. docs/c-interface.md is its guide.
//
// Errors. A function that can fail returns a `wend_status`, and takes `wend_error** error` last.
// That may be null. Otherwise `*error` becomes null on success, and on failure an error for the
// caller to free. A handle that was to be made is then null. No exception leaves the library, and a
// null pointer or a number out of range is refused.
//
// Lifetimes. What a function makes is the caller's until its `_free`, which accepts null. Things
// may be freed in any order. A `const` pointer that is returned, and all that it leads to, is valid
// until the handle that it came from is freed. No argument is kept after a call. Text is UTF-8, and
// never null in a result.
//
// Threads. There is no global state. Any number of threads may call with the same `const` handle. A
// call that takes a handle without `const` needs it to itself.
//
// Growth. A struct that the caller fills in begins with `size`: zero the struct, then set that to
// its `sizeof`. Zero is the default of every field. A struct that wend fills in is only ever handed
// out by pointer. Later versions may add fields at the end of both, and values to every list.
#ifndef WEND_WEND_H
#define WEND_WEND_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, performance-enum-size, readability-identifier-naming)

/// The version of the library that is running: "1.1.0".
const char* wend_version(void);

typedef int32_t wend_status;
enum {
  WEND_OK = 0,
  WEND_BAD_ARGUMENT = 1,  ///< A mistake in the call.
  WEND_BAD_INPUT = 2,     ///< A file, a level or a place in it was refused.
  WEND_UNSUPPORTED = 3,   ///< Not in this kind of level, or not in this version.
  WEND_OUT_OF_MEMORY = 4,
  WEND_FAILED = 5  ///< For any other reason, such as a limit.
};

typedef struct wend_error {
  wend_status status;
  /// Both count from 1, and are 0 if not known.
  uint32_t line;
  uint32_t column;
  const char* file;
  const char* cause;
  /// All of it in one line: `file:line:column: cause`.
  const char* text;
} wend_error;

void wend_error_free(wend_error* error);

/// In the level's own units and along its own axes: cells, in a tile map. It will never grow.
typedef struct wend_vec3 {
  double x, y, z;
} wend_vec3;

/// A position. It will never grow.
typedef struct wend_spot {
  wend_vec3 at;
  /// 0, unless warps join several maps: then as `wend_level_locate` or a body gives it.
  uint32_t frame;
} wend_spot;

/// A cell of a tile map. It will never grow.
typedef struct wend_cell {
  int32_t x, y;
} wend_cell;

/// It will never grow.
typedef struct wend_cells {
  size_t count;
  const wend_cell* items;
} wend_cells;

// Levels

/// Geometry and contents. It never changes.
typedef struct wend_level wend_level;

typedef struct wend_open_options {
  size_t size;
  /// Picks one map from a file that holds several.
  const char* map;
  /// The path of a rules file, to use instead of the nearest `wend.toml`.
  const char* rules;
  /// A place's name, or `X,Y` or `X,Y,Z`.
  const char* start;
  const char* goal;
  /// The body. Where null, the kind of space decides.
  const double* radius;
  const double* height;
  const double* step;
  /// For Doom maps: from 1 to 5, by default 4; and, if not 0, Boom's rules in place of vanilla's.
  int32_t skill;
  int32_t boom;
} wend_open_options;

/// Opens a file of any kind that wend reads. `options` may be null.
wend_status wend_level_open(const char* path, const wend_open_options* options, wend_level** level,
                            wend_error** error);

/// Opens the text of a `NAME.wend.toml`. Findings and errors give `name` as its file. `name` and
/// `options` may be null.
wend_status wend_level_from_text(const char* text, const char* name,
                                 const wend_open_options* options, wend_level** level,
                                 wend_error** error);

/// A cell may also be any ASCII character of a text level's legend, or of the grid's own.
enum {
  WEND_CELL_FLOOR = 0,
  WEND_CELL_WALL = 1,
  WEND_CELL_DOOR = 2,  ///< Open at first.
  WEND_CELL_START = 3,
  WEND_CELL_EXIT = 4,
  WEND_CELL_ITEM = 5,
  WEND_CELL_KEY = 'K',
  WEND_CELL_LOCKED_DOOR = 'D',
  WEND_CELL_PLATFORM = '=',  ///< This and the rest are for a side view.
  WEND_CELL_LADDER = 'H',
  WEND_CELL_HAZARD = '!',
  WEND_CELL_WATER = '~'
};

enum {
  WEND_GRID_FOUR_WAY = 0,
  WEND_GRID_EIGHT_WAY = 1,  ///< A diagonal step cuts no corner.
  WEND_GRID_HEX = 2         ///< Odd rows lie half a cell to the right.
};

typedef struct wend_grid {
  size_t size;
  /// `width * height` of `WEND_CELL_*`, row by row from the top.
  const uint8_t* cells;
  int32_t width;
  int32_t height;
  /// What findings call the level. May be null.
  const char* name;
  int32_t layout;  ///< `WEND_GRID_*`
  int32_t body;    ///< The side of a square body in cells, by default 1.
  /// What else a `NAME.wend.toml` would say, such as `[legend]` or `[controller]`. May be null.
  const char* text;
} wend_grid;

wend_status wend_level_from_grid(const wend_grid* grid, wend_level** level, wend_error** error);

/// A scene, with y up.
typedef struct wend_mesh {
  size_t size;
  /// x, y and z of each vertex.
  const double* vertices;
  size_t vertex_count;
  /// Three for each triangle.
  const uint32_t* indices;
  size_t triangle_count;
  const char* name;
  /// What else a `NAME.wend.toml` would say, such as `[body]`, `[[door]]` and `[[object]]`.
  const char* text;
} wend_mesh;

wend_status wend_level_from_mesh(const wend_mesh* mesh, wend_level** level, wend_error** error);
void wend_level_free(wend_level* level);

typedef struct wend_about {
  const char* name;
  const char* file;
  /// The kind of space: "tiles".
  const char* kind;
  int32_t dimensions;
  /// Those that can be set.
  size_t door_count;
} wend_about;

typedef struct wend_door {
  const char* name;
  wend_vec3 at;
  int32_t starts_open;
} wend_door;

/// Both give null for a null level, and the second also for an index past the end.
const wend_about* wend_level_about(const wend_level* level);
const wend_door* wend_level_door(const wend_level* level, size_t index);

/// Reads a place's name, or `X,Y` or `X,Y,Z`.
wend_status wend_level_locate(const wend_level* level, const char* place, wend_spot* spot,
                              wend_error** error);

// Checking

typedef struct wend_report wend_report;

enum { WEND_VERDICT_UNKNOWN = 0, WEND_VERDICT_COMPLETABLE = 1, WEND_VERDICT_NOT_COMPLETABLE = 2 };
enum { WEND_SEVERITY_WARNING = 0, WEND_SEVERITY_ERROR = 1 };

/// It will never grow.
typedef struct wend_texts {
  size_t count;
  const char* const* items;
} wend_texts;

typedef struct wend_summary {
  int32_t verdict;  ///< `WEND_VERDICT_*`
  /// Not 0 if the search for softlocks was cut short. Findings may then be missing, so the level
  /// has not passed, even if it is completable.
  int32_t cut_short;
  /// Those that a waiver covers are left out.
  size_t finding_count;
  /// Why the level is not completable, or not known to be.
  wend_texts reasons;
  /// The way to the exit as a person would tell it, and what it takes on trust.
  wend_texts plan;
  wend_texts assumes;
  /// What was taken for granted because no file said it.
  wend_texts guesses;
  /// If the search was cut short, a sentence that says so and what to do. Otherwise empty.
  const char* advice;
  /// For an unknown verdict: the things that decide it, and the edits that would settle it.
  size_t doubt_count;
  size_t remedy_count;
} wend_summary;

/// A thing that wend does not model, and that the verdict hangs on.
typedef struct wend_doubt {
  /// What the reasons call it.
  const char* label;
  const char* subject;
  const char* map;
  wend_vec3 at;
  const char* file;
  uint32_t line;
  uint32_t column;
} wend_doubt;

/// One edit of `wend.toml` that would end a doubt.
typedef struct wend_remedy {
  /// When to make it: "if it never opens".
  const char* when;
  /// The lines to add, each ending in a newline.
  const char* lines;
} wend_remedy;

typedef struct wend_finding {
  const char* rule;
  int32_t severity;  ///< `WEND_SEVERITY_*`
  const char* message;
  const char* subject;
  const char* map;
  wend_vec3 at;
  const char* file;
  uint32_t line;
  uint32_t column;
  /// For a softlock or a death trap, the way into it.
  wend_texts witness;
} wend_finding;

/// Decides whether the level can be finished. `budget` is in steps of work; 0 is the default, which
/// is some seconds' worth. A level that cannot be finished is an answer, and no error.
wend_status wend_level_check(const wend_level* level, uint64_t budget, wend_report** report,
                             wend_error** error);
/// All give null for a null report, and those with an index also for an index past the end.
const wend_summary* wend_report_summary(const wend_report* report);
const wend_finding* wend_report_finding(const wend_report* report, size_t index);
const wend_doubt* wend_report_doubt(const wend_report* report, size_t index);
const wend_remedy* wend_report_remedy(const wend_report* report, size_t index);
/// All of the report, as `wend check --format json` prints it.
wend_status wend_report_json(const wend_report* report, const char** json, wend_error** error);
/// The level with its plan and findings, as `wend draw` writes it.
wend_status wend_report_svg(const wend_report* report, const char** svg, wend_error** error);
void wend_report_free(wend_report* report);

// Playing

/// What changes in a level: its doors, its cells and, once it is spawned, one body with its keys.
typedef struct wend_game wend_game;

wend_status wend_game_new(const wend_level* level, wend_game** game, wend_error** error);
wend_status wend_game_clone(const wend_game* game, wend_game** copy, wend_error** error);
void wend_game_free(wend_game* game);
/// Spends time now, so that routes are faster and none holds up a frame. Call it again after
/// edits. Doors do not undo it.
wend_status wend_game_prepare(wend_game* game, wend_error** error);

/// Works whatever locks the door. No key, push or switch opens a door that was shut this way.
wend_status wend_game_set_door(wend_game* game, size_t door, int32_t open, wend_error** error);
wend_status wend_game_door_is_open(const wend_game* game, size_t door, int32_t* open,
                                   wend_error** error);

enum {
  WEND_ROUTE_NO_WAY = 0,  ///< Opening every door would not help.
  WEND_ROUTE_FOUND = 1,
  WEND_ROUTE_SHUT = 2,  ///< A way exists, but a shut door or a blocker is across it.
  WEND_ROUTE_START_BLOCKED = 3,
  WEND_ROUTE_GOAL_BLOCKED = 4
};

typedef struct wend_route {
  int32_t answer;  ///< `WEND_ROUTE_*`
  double length;
  /// The start, each turn, and the goal. There are none unless a route was found.
  size_t point_count;
  const wend_vec3* points;
  /// The same as `length`, unless cells have costs.
  double cost;
} wend_route;

/// The cheapest route, with the doors as they stand. That there is none is an answer, and no error.
wend_status wend_game_route(const wend_game* game, const wend_spot* from, const wend_spot* to,
                            wend_route** route, wend_error** error);
void wend_route_free(wend_route* route);

/// The working memory of queries, for any game. Keep one for each thread. What a query leaves in
/// it is valid until its next one.
typedef struct wend_scratch wend_scratch;

wend_status wend_scratch_new(wend_scratch** scratch, wend_error** error);
void wend_scratch_free(wend_scratch* scratch);

/// As `wend_game_route`, but the route lies in the scratch. `blockers` may be null. On a plain grid
/// they are cells that this route may not enter, but for those under the body at either end.
wend_status wend_game_find(const wend_game* game, const wend_spot* from, const wend_spot* to,
                           const wend_cells* blockers, wend_scratch* scratch,
                           const wend_route** route, wend_error** error);

/// With the doors as they stand. `end`, unless null, gets the target or what is in the way.
wend_status wend_game_see(const wend_game* game, const wend_spot* from, const wend_spot* to,
                          int32_t* clear, wend_vec3* end, wend_error** error);

/// What one eye sees of a tile map. Reuse it, and views stop allocating.
typedef struct wend_view wend_view;

wend_status wend_view_new(wend_view** view, wend_error** error);
void wend_view_free(wend_view* view);

/// It will never grow.
typedef struct wend_cone {
  double facing_x, facing_y;
  /// From edge to edge.
  double degrees;
} wend_cone;

/// The cells within `radius` for which `wend_game_see` is clear, walls too. `cone` may be null, and
/// needs a plain grid.
wend_status wend_game_view(const wend_game* game, const wend_spot* eye, uint32_t radius,
                           const wend_cone* cone, wend_view* view, wend_error** error);
/// 0 also for a null view.
int32_t wend_view_contains(const wend_view* view, int32_t x, int32_t y);
/// Writes at most `capacity` of its cells, row by row, and returns how many there are.
size_t wend_view_cells(const wend_view* view, wend_cell* cells, size_t capacity);

// Plain grids: one top-down map of squares, with only walls and doors in the way. For any other
// level these give `WEND_UNSUPPORTED`. Arrays have an entry for each cell, row by row.

/// It will never grow.
typedef struct wend_area {
  /// The first cell.
  int32_t x, y;
  int32_t width, height;
} wend_area;

wend_status wend_game_area(const wend_game* game, wend_area* area, wend_error** error);

/// `cost` is that of a straight step into the cell, from 1 to 255, or 0 for a wall. A body knows
/// only the level's own walls, so a game can have either a body or other walls.
wend_status wend_game_set_cell(wend_game* game, int32_t x, int32_t y, int32_t cost, int32_t opaque,
                               wend_error** error);
/// The same for every cell. If `opaque` is null, just the walls are.
wend_status wend_game_set_cells(wend_game* game, const uint8_t* costs, const uint8_t* opaque,
                                wend_error** error);
/// Reads them back, without the doors. Either may be null.
wend_status wend_game_cells(const wend_game* game, uint8_t* costs, uint8_t* opaque,
                            wend_error** error);

/// It will never grow.
typedef struct wend_reached {
  wend_cell cell;
  /// The cell before it on the way there, or at the start itself.
  wend_cell before;
  double cost;
} wend_reached;

/// The cells that the body can get to for `most` or less, cheapest first. They lie in the scratch.
wend_status wend_game_range(const wend_game* game, const wend_spot* from, double most,
                            const wend_cells* blockers, wend_scratch* scratch,
                            const wend_reached** cells, size_t* count, wend_error** error);
/// A flow field. `costs` gets the cost from each cell to its cheapest goal, or infinity. `steps`
/// gets x and y of the first step, or two zeros. Either may be null.
wend_status wend_game_flow(const wend_game* game, const wend_cells* goals,
                           const wend_cells* blockers, wend_scratch* scratch, double* costs,
                           int8_t* steps, wend_error** error);

/// All that a player can do in one frame.
typedef struct wend_intent {
  size_t size;
  /// Where to go. A length of 1 is full speed, and more counts as 1.
  wend_vec3 wish;
  /// Where to look. If zero, the body keeps its heading.
  wend_vec3 face;
  int32_t use;
  int32_t fire;
  /// These are held, and a jump or a dash is made as they go down.
  int32_t jump;
  int32_t dash;
} wend_intent;

enum { WEND_OUTCOME_PLAYING = 0, WEND_OUTCOME_FINISHED = 1, WEND_OUTCOME_DEAD = 2 };

typedef struct wend_body {
  /// A standing body is placed by its feet.
  wend_spot spot;
  /// The move of the last frame.
  wend_vec3 velocity;
  wend_vec3 facing;
  int32_t outcome;  ///< `WEND_OUTCOME_*`
  int32_t grounded;
  /// Collision cut the last move short.
  int32_t refused;
  /// A warp put the body here in the last frame.
  int32_t displaced;
} wend_body;

/// Puts the body at the level's start. Called again, it undoes all that the body has done. Doors
/// stay as `wend_game_set_door` last set them.
wend_status wend_game_spawn(wend_game* game, wend_error** error);
/// Plays one frame. The body must have been spawned.
wend_status wend_game_step(wend_game* game, const wend_intent* intent, wend_error** error);
/// Null until the body is spawned. Each step and spawn then updates what it points to.
const wend_body* wend_game_body(const wend_game* game);

// NOLINTEND(modernize-use-using, performance-enum-size, readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif
