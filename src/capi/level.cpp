// The C interface's levels: opening a file, building one from memory, and describing it.
#include <span>

#include "base/text.hpp"
#include "capi/boundary.hpp"
#include "formats/mesh/nodes.hpp"
#include <wend/base/limits.hpp>
#include <wend/formats/open.hpp>
#include <wend/rules/tiles/map.hpp>

// A field that is added must lie past the old size, so none of these may end in padding.
static_assert(offsetof(wend_open_options, boom) + sizeof(int32_t) == sizeof(wend_open_options));
static_assert(offsetof(wend_grid, body) + sizeof(int32_t) == offsetof(wend_grid, text));
static_assert(offsetof(wend_intent, dash) + sizeof(int32_t) == sizeof(wend_intent));

namespace wend::capi {
namespace {

std::string text_or(const char* text, const char* otherwise = "") {
  return text != nullptr ? text : otherwise;
}

std::filesystem::path path_of(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

std::optional<double> size_of(const double* size, std::string_view name) {
  if (size == nullptr) return {};
  if (checked(*size, name) < 0) refuse(cat(name, " must not be negative"));
  return *size;
}

formats::OpenOptions options_of(const wend_open_options* chosen) {
  if (chosen == nullptr) return {};
  const wend_open_options given = sized(chosen, "options");
  formats::OpenOptions options{.level = {.map = text_or(given.map),
                                         .start = text_or(given.start),
                                         .goal = text_or(given.goal),
                                         .radius = size_of(given.radius, "options->radius"),
                                         .height = size_of(given.height, "options->height"),
                                         .step = size_of(given.step, "options->step")},
                               .rules = path_of(text_or(given.rules))};
  if (given.skill < 0 || given.skill > 5) refuse("options->skill must be from 1 to 5, or 0");
  if (given.skill != 0) options.doom.skill = given.skill;
  options.doom.skill_chosen = given.skill != 0;
  if (given.boom != 0) options.doom.compat = doom::Compat::boom;
  return options;
}

formats::Cells cells_of(const wend_grid& grid) {
  if (grid.width < 1 || grid.height < 1 || std::int64_t{grid.width} * grid.height > limits::cells)
    refuse(cat("a grid has from 1 to ", limits::cells, " cells, not ", grid.width, " by ",
               grid.height));
  if (grid.layout < WEND_GRID_FOUR_WAY || grid.layout > WEND_GRID_HEX)
    refuse(cat("grid->layout is ", grid.layout, ", which is no WEND_GRID value"));
  if (grid.body < 0 || grid.body > tiles::largest_body)
    refuse(cat("grid->body must be from 1 to ", tiles::largest_body, ", or 0"));
  const std::span cells(&given(grid.cells, "grid->cells"),
                        std::size_t{1} * grid.width * grid.height);

  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] > WEND_CELL_ITEM && (cells[i] < ' ' || cells[i] > '~')) {
      refuse(cat("cell (", i % grid.width, ", ", i / grid.width, ") is ", cells[i],
                 ", which is no WEND_CELL value"));
    }
  }
  return {cells,
          grid.width,
          grid.height,
          grid.layout == WEND_GRID_HEX,
          grid.layout == WEND_GRID_EIGHT_WAY ? grid::Moves::eight : grid::Moves::four,
          std::max(1, grid.body)};
}

std::vector<scene::Triangle> triangles_of(const wend_mesh& mesh) {
  if (mesh.triangle_count == 0) return {};
  if (mesh.triangle_count > formats::most_triangles)
    refuse(cat("a mesh has at most ", formats::most_triangles, " triangles"));
  const double* const vertices = &given(mesh.vertices, "mesh->vertices");
  const std::uint32_t* const indices = &given(mesh.indices, "mesh->indices");
  std::vector<scene::Triangle> triangles(mesh.triangle_count);
  for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
    if (indices[i] >= mesh.vertex_count)
      refuse(cat("triangle ", i / 3, " has vertex ", indices[i], ", but there are ",
                 mesh.vertex_count));
    const double* const at = vertices + std::size_t{3} * indices[i];
    triangles[i / 3][i % 3] = checked(wend_vec3{at[0], at[1], at[2]}, "a vertex");
  }
  return triangles;
}

wend_level* handle_of(std::unique_ptr<Level> level) {
  auto handle = std::make_unique<wend_level>();
  handle->shared = std::make_shared<SharedLevel>(std::move(level));
  if (handle->shared->doors) {
    for (const LevelDoor& door : *handle->shared->doors)
      handle->doors.push_back({door.name.c_str(), to_c(door.at), door.open ? 1 : 0});
  }
  const About& about = handle->shared->level->about();
  handle->about = {about.name.c_str(), about.file.c_str(), about.kind.c_str(), about.dimensions,
                   handle->doors.size()};
  return handle.release();
}

}  // namespace

SharedLevel::SharedLevel(std::unique_ptr<const Level> made)
    : level(std::move(made)), doors(level->doors()) {}

const Web& SharedLevel::web() const {
  const std::lock_guard lock(deriving_);
  if (!web_) web_ = level->derive();
  return *web_;
}

}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_level_open(const char* path, const wend_open_options* options, wend_level** level,
                            wend_error** error) {
  return guarded(error, [&] {
    wend_level*& made = cleared(level, "level");
    made = handle_of(
        value_of(wend::formats::open_one(path_of(&given(path, "path")), options_of(options))));
  });
}

wend_status wend_level_from_grid(const wend_grid* grid, wend_level** level, wend_error** error) {
  return guarded(error, [&] {
    wend_level*& made = cleared(level, "level");
    const wend_grid whole = sized(grid, "grid", offsetof(wend_grid, text));
    made = handle_of(value_of(wend::formats::open_cells(cells_of(whole), text_or(whole.text),
                                                        text_or(whole.name, "grid"))));
  });
}

wend_status wend_level_from_text(const char* text, const char* name,
                                 const wend_open_options* options, wend_level** level,
                                 wend_error** error) {
  return guarded(error, [&] {
    wend_level*& made = cleared(level, "level");
    made = handle_of(value_of(wend::formats::open_text(&given(text, "text"), text_or(name, "level"),
                                                       options_of(options))));
  });
}

wend_status wend_level_from_mesh(const wend_mesh* mesh, wend_level** level, wend_error** error) {
  return guarded(error, [&] {
    wend_level*& made = cleared(level, "level");
    const wend_mesh whole = sized(mesh, "mesh");
    made = handle_of(value_of(wend::formats::open_triangles(
        triangles_of(whole), text_or(whole.text), text_or(whole.name, "mesh"))));
  });
}

void wend_level_free(wend_level* level) { delete level; }

const wend_about* wend_level_about(const wend_level* level) {
  return level != nullptr ? &level->about : nullptr;
}

const wend_door* wend_level_door(const wend_level* level, size_t index) {
  return level != nullptr && index < level->doors.size() ? &level->doors[index] : nullptr;
}

wend_status wend_level_locate(const wend_level* level, const char* place, wend_spot* spot,
                              wend_error** error) {
  return guarded(error, [&] {
    wend_spot& found = given(spot, "spot");
    found = to_c(value_of(given(level, "level").shared->level->locate(&given(place, "place"))));
  });
}
