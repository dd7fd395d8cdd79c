#include "rules/tiles/meaning/classify.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "rules/tiles/board/rasterize.hpp"
#include "rules/tiles/meaning/fields.hpp"
#include "rules/tiles/meaning/side_roles.hpp"
#include "text/fold.hpp"

namespace wend::tiles {
namespace {

// In order of precedence, when an entity with several roles has to be called by one.
constexpr std::array entity_roles = {
    Role::door,       Role::ability, Role::key,    Role::warp,   Role::control,  Role::exit,
    Role::oneway,     Role::start,   Role::item,   Role::block,  Role::event,    Role::ice,
    Role::checkpoint, Role::mover,   Role::spring, Role::hazard, Role::platform, Role::ladder,
    Role::slope,      Role::water,   Role::helper};

Result<void> assign_roles(SourceMap& source_map, const Candidate& candidate, MapEntity& entity) {
  entity.name = trim(candidate.name());
  for (const Role role : entity_roles) {
    // A door's key is the one that it wants.
    if (role == Role::key && (entity.is(Role::door) || entity.is(Role::key))) continue;
    Properties captured;
    const ActiveRule* rule = rule_for(source_map, candidate, role, &captured);
    if (rule == nullptr) continue;
    const Meaning& meaning = rule->meaning;
    entity.give(role);
    entity.blocks = entity.blocks || meaning.blocks;
    entity.from_next = entity.from_next ||
                       (role != Role::event && meaning.from_next.value_or(role == Role::control));
    if (role == Role::start && !rule->guess.empty()) {
      entity.guessed_start = {rule->guess, rule->rank};
    }
    Fields fields(candidate, meaning, captured);
    fields.read_into(entity, role);
    // That LDtk's keys are kept is only a guess.
    if (role == Role::key && !rule->guess.empty() && meaning.fields.contains("key") &&
        fields.text("spent").empty())
      entity.may_be_spent = "class = \"Item\"\nkey = \"{type}\"\nlabel = \"{type}\"\n";
    if (!fields.complaint.empty()) {
      return Error{cat(thing_of(source_map, entity).label, ": ", fields.complaint), entity.source};
    }
  }
  return source_map.rules.side_on == true ? settle_side_roles(source_map, entity) : Result<void>();
}

void place_object(const Map& map, const Object& object, MapEntity& entity) {
  entity.squares = cells_occupied(map, object.outline);
  if (!entity.squares.empty()) {
    entity.home = entity.squares.front();
  } else if (!object.outline.points.empty()) {
    entity.home = cell_at(map.lattice, object.outline.points.front());
    if (!entity.is(Role::warp)) return;
    const Area& area = map.area;
    const Map wider{.lattice = map.lattice,
                    .area = {area.origin - Square{1, 1}, area.width + 2, area.height + 2}};
    entity.squares = cells_occupied(wider, object.outline);
    entity.is_past_edge = !entity.squares.empty();
  }
}

// An event has its own conditions and its own reach, so it shares an entity with no other role.
void part_events(SourceMap& source_map) {
  for (std::size_t i = 0, count = source_map.entities.size(); i < count; ++i) {
    MapEntity& entity = source_map.entities[i];
    if (!entity.is(Role::event)) continue;
    MapEntity event{{.name = entity.name, .number = entity.number},
                    "",
                    entity.source,
                    entity.squares,
                    entity.home,
                    entity.is_object};
    event.give(Role::event);
    event.written_event = std::exchange(entity.written_event, {});
    event.from_next = event.written_event->from_next && event.written_event->on == Trigger::use;
    entity.take_away(Role::event);
    source_map.entities.push_back(std::move(event));
  }
}

bool blocks_by_shapes(const SourceMap& source_map) {
  return std::any_of(source_map.active_rules.begin(), source_map.active_rules.end(),
                     [](const ActiveRule& rule) {
                       return rule.meaning.shapes && rule.meaning.role == Role::wall;
                     });
}

// Each thing is matched with the properties of its layer too.
double tests_to_match(const Layer& layer) {
  return 200 * static_cast<double>(layer.properties.all.size());
}

/// The cells of a layer that show one tile, if that plays a role.
struct TileGroup {
  MapEntity model;
  const Tile* first_tile = nullptr;
  std::vector<Square> squares = {};
};

bool differ_only_in_picture(const Tile* a, const Tile* b) {
  const auto same = [](const Property& one, const Property& other) {
    return one.name == other.name && one.values == other.values;
  };
  return a != nullptr && b != nullptr && a->type == b->type &&
         std::equal(a->properties.all.begin(), a->properties.all.end(), b->properties.all.begin(),
                    b->properties.all.end(), same);
}

Result<std::vector<TileGroup>> tile_groups_in(SourceMap& source_map, const Layer& layer,
                                              FileUsage& usage) {
  struct Kind {
    std::optional<std::size_t> tile_group;
    /// To lay its shapes on one cell.
    double tests = 0;
  };
  std::unordered_map<std::uint32_t, Kind> kinds;
  std::vector<TileGroup> tile_groups;
  const bool shapes = blocks_by_shapes(source_map);
  std::uint32_t last_gid = 0;
  Kind kind;
  Result<void> outcome;
  const auto meet = [&](Square square, std::uint32_t gid) {
    MapEntity model{.source = layer.source_of(square)};
    model.number = cat("tile ", to_string(square));
    const Tile* tile = source_map.map.tile_of(gid);
    if (tile != nullptr) model.id = tile->symbol;
    outcome = assign_roles(source_map, Candidate(source_map.map, layer, gid), model);
    ++usage.tile_kinds;
    usage.tests += tests_to_match(layer);
    if (outcome) outcome = usage.check(layer.source);
    Kind met{.tests = shapes
                          ? tests_for(source_map.map, shapes_at(source_map.map, layer, square, gid))
                          : 0};
    if (model.roles == 0) return met;
    // The tiles that draw one exit are one exit, and likewise for a timed door.
    const auto same =
        std::find_if(tile_groups.begin(), tile_groups.end(), [&](const TileGroup& tile_group) {
          const bool is_one_door = model.is_timed && tile_group.model.is_timed &&
                                   differ_only_in_picture(tile, tile_group.first_tile);
          return (model.roles == 1U << static_cast<int>(Role::exit) || is_one_door) &&
                 tile_group.model.roles == model.roles && tile_group.model.name == model.name &&
                 tile_group.model.id == model.id;
        });
    met.tile_group = same - tile_groups.begin();
    if (same != tile_groups.end()) return met;
    tile_groups.push_back({std::move(model), tile});
    return met;
  };
  for_each_tile(layer, [&](Square square, std::uint32_t gid) {
    if (!outcome) return;
    if ((gid & gid_mask) != last_gid) {
      const auto [entry, fresh] = kinds.try_emplace(last_gid = gid & gid_mask);
      if (fresh) entry->second = meet(square, gid);
      kind = entry->second;
    }
    usage.tests += kind.tests;
    if (!kind.tile_group || !outcome) return;
    tile_groups[*kind.tile_group].squares.push_back(square);
    ++usage.things;
    outcome = usage.check(layer.source);
  });
  if (outcome) outcome = usage.check(layer.source);
  if (!outcome) return outcome.error();
  std::vector<std::uint32_t>& shown = source_map.tiles_in.emplace_back();
  for (const auto& entry : kinds) shown.push_back(entry.first);
  std::sort(shown.begin(), shown.end());
  return tile_groups;
}

Result<void> classify_tiles(SourceMap& source_map, const Layer& layer, FileUsage& usage) {
  // A few coarse cells may cover the whole of a fine map.
  if (layer.cell) usage.tests += 12.0 * source_map.map.area.width * source_map.map.area.height;
  const Result<std::vector<TileGroup>> tile_groups = tile_groups_in(source_map, layer, usage);
  if (!tile_groups) return tile_groups.error();
  for (const auto& [model, first_tile, squares] : *tile_groups) {
    std::vector<std::vector<Square>> patches;
    if (model.is(Role::key) || model.is(Role::item) || model.is(Role::control) ||
        model.is(Role::block)) {
      for (const Square square : squares) patches.push_back({square});
    } else {
      patches = patches_of(source_map.map.lattice, squares);
    }
    for (const std::vector<Square>& patch : patches) {
      MapEntity& entity = source_map.entities.emplace_back(model);
      for (const Square square : patch) {
        const std::vector<Square> under = cells_under(source_map.map, layer, square);
        entity.squares.insert(entity.squares.end(), under.begin(), under.end());
        if (source_map.rules.side_on == true) add_outline(source_map.map, layer, square, entity);
      }
      entity.home = entity.squares.empty() ? patch.front() : entity.squares.front();
      entity.is_object = false;
      entity.number = cat("tile ", to_string(entity.home));
      entity.source = layer.source_of(patch.front());
      usage.object_cells += entity.squares.size();
      if (Result<void> within = usage.check(entity.source); !within) return within;
    }
  }
  return {};
}

// One reference may name any number of things.
Result<void> count_targets(const SourceMap& source_map, FileUsage& usage) {
  std::unordered_map<std::string, std::size_t> called;
  for (const MapEntity& entity : source_map.entities) {
    ++called[lower(entity.id)];
    ++called[lower(entity.name)];
  }
  for (const MapEntity& entity : source_map.entities) {
    for (const std::string& target : entity.targets)
      usage.targets += std::max<std::size_t>(1, called[lower(target)]);
    if (Result<void> within = usage.check(entity.source); !within) return within;
  }
  return {};
}

}  // namespace

ActiveRule* rule_for(SourceMap& source_map, const Candidate& candidate, Role role,
                     Properties* captured) {
  const auto is_final = [](const Meaning& meaning) {
    return meaning.role == Role::ignored
               ? meaning.properties.empty() && !meaning.shapes && !meaning.names
               : meaning.role == Role::wall && !meaning.selector.object.empty();
  };
  for (ActiveRule& rule : source_map.active_rules) {
    const Meaning& meaning = rule.meaning;
    if (!is_final(meaning) || !candidate.match(meaning.selector)) continue;
    rule.used = true;
    return meaning.role == role ? &rule : nullptr;
  }
  const Tile* tile = source_map.map.tile_of(candidate.gid());
  for (ActiveRule& rule : source_map.active_rules) {
    const Meaning& meaning = rule.meaning;
    if (meaning.role != role || role == Role::ignored || is_for_a_bare_map(meaning)) continue;
    if (meaning.shapes && (tile == nullptr || (tile->shapes.empty() && !tile->unreadable)))
      continue;
    std::optional<Properties> match = candidate.match(rule.meaning.selector);
    if (!match) continue;
    if (captured != nullptr) *captured = std::move(*match);
    rule.used = true;
    return &rule;
  }
  return nullptr;
}

Result<void> classify(SourceMap& source_map, FileUsage& usage) {
  source_map.active_rules = active_rules_for(source_map.map, source_map.rules);
  const bool shapes = blocks_by_shapes(source_map);
  for (const Object& object : source_map.map.objects) {
    ++usage.things;
    usage.tests += tests_for(source_map.map, object.outline) +
                   (shapes ? tests_for(source_map.map, object.shapes) : 0) +
                   tests_to_match(source_map.map.layers[object.layer]);
    if (Result<void> within = usage.check(object.source); !within) return within;
  }
  for (const Object& object : source_map.map.objects) {
    MapEntity entity{.id = object.id, .source = object.source};
    entity.number = object.number;
    const Candidate candidate(source_map.map, object);
    if (Result<void> assigned = assign_roles(source_map, candidate, entity); !assigned)
      return assigned;
    place_object(source_map.map, object, entity);
    if (source_map.rules.side_on == true) add_outline(object, entity);
    usage.object_cells += entity.squares.size();
    if (Result<void> within = usage.check(object.source); !within) return within;
    if (rule_for(source_map, candidate, Role::ignored) != nullptr) entity.give(Role::ignored);
    source_map.entities.push_back(std::move(entity));
  }
  for (const Layer& layer : source_map.map.layers) {
    if (Result<void> done = classify_tiles(source_map, layer, usage); !done) return done;
  }
  part_events(source_map);
  return count_targets(source_map, usage);
}

Thing thing_of(const SourceMap& source_map, const MapEntity& entity) {
  const auto role =
      std::find_if(entity_roles.begin(), entity_roles.end(), [&](Role r) { return entity.is(r); });
  std::string label = role == entity_roles.end() ? ""
                      : *role == Role::oneway    ? "one-way"
                                                 : name_of(*role);
  if (entity.cover_order > 0) label = name_of(entity.is(Role::wall) ? Role::wall : Role::floor);
  if (label.empty() && entity.suspicion) label = entity.suspicion->called;
  // A key and its door are best known by the key's name. Other names are often shared.
  const bool known_by_key = !entity.key.empty() && !same_word(entity.key, "key");
  const bool by_key = known_by_key && (entity.name.empty() || entity.is(Role::key));
  const std::string& called = by_key ? entity.key : entity.name;
  if (!called.empty() && !same_word(called, label)) {
    const bool one_word = called.find(' ') == std::string::npos;
    label += cat(label.empty() ? "" : " ", one_word ? called : in_quotes(called));
  }
  if (label.empty()) {
    label = entity.number;
  } else if (!known_by_key && (entity.is_object || entity.name.empty())) {
    label += entity.is_object ? cat(" (", entity.number, ")") : cat(" at ", to_string(entity.home));
  }
  return {entity.name.empty() ? entity.number : entity.name,
          label,
          entity.source,
          {static_cast<double>(entity.home.x), static_cast<double>(entity.home.y)},
          source_map.map.name};
}

std::vector<std::vector<Square>> patches_of(const Lattice& lattice,
                                            const std::vector<Square>& squares) {
  std::set<Square> left(squares.begin(), squares.end());
  std::vector<std::vector<Square>> patches;
  for (const Square seed : squares) {
    if (left.erase(seed) == 0) continue;
    std::vector<Square>& patch = patches.emplace_back(1, seed);
    for (std::size_t next = 0; next < patch.size(); ++next) {
      for_each_direction(sides_of(lattice), [&](Compass direction) {
        const Square beside = neighbour(lattice, patch[next], direction);
        if (left.erase(beside) != 0) patch.push_back(beside);
      });
    }
  }
  return patches;
}

}  // namespace wend::tiles
