// Uses from C99 every function that 1.1 added to the C interface, and frees all that it makes.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wend/wend.h>

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define DO(call) expect((call) == WEND_OK, #call, __LINE__)

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "program.c:%d: expected %s\n", line, text);
  exit(1);
}

static const char* const yard = "version = 1\n[tiles]\nmap = '''\nS...E\n.....\n.....'''";

static void read_report(const wend_level* level) {
  wend_report* report = NULL;
  const char* text = NULL;
  DO(wend_level_check(level, 0, &report, NULL));
  EXPECT(wend_report_summary(report)->verdict == WEND_VERDICT_COMPLETABLE);
  EXPECT(wend_report_summary(report)->doubt_count == 0 && wend_report_doubt(report, 0) == NULL);
  EXPECT(wend_report_summary(report)->remedy_count == 0 && wend_report_remedy(report, 0) == NULL);
  DO(wend_report_json(report, &text, NULL));
  EXPECT(strstr(text, "\"completable\"") != NULL);
  DO(wend_report_svg(report, &text, NULL));
  EXPECT(strstr(text, "<svg") != NULL);
  wend_report_free(report);
}

static void take_turn(wend_game* game) {
  // [snippet loop]
  wend_scratch* scratch = NULL;
  wend_view* view = NULL;
  DO(wend_scratch_new(&scratch, NULL));
  DO(wend_view_new(&view, NULL));
  DO(wend_game_set_cell(game, 2, 0, 0, 1, NULL));  // a wall, and opaque
  DO(wend_game_prepare(game, NULL));

  // On each turn:
  const wend_spot from = {{0, 0, 0}, 0};
  const wend_spot to = {{4, 0, 0}, 0};
  const wend_cell guard = {2, 1};
  const wend_cells blockers = {1, &guard};
  const wend_route* route = NULL;
  DO(wend_game_find(game, &from, &to, &blockers, scratch, &route, NULL));  // 8 long
  DO(wend_game_view(game, &from, 10, NULL, view, NULL));
  const int32_t seen = wend_view_contains(view, 4, 0);  // 0: it is behind the wall
  // [end]
  EXPECT(route->answer == WEND_ROUTE_FOUND && route->length == 8 && route->cost == 8);
  EXPECT(!seen && wend_view_contains(view, 2, 0));

  const wend_cone down = {0, 1, 10};
  wend_cell cells[15];
  DO(wend_game_view(game, &from, 10, &down, view, NULL));
  EXPECT(wend_view_cells(view, cells, 15) == 3 && cells[2].x == 0 && cells[2].y == 2);

  const wend_reached* reached = NULL;
  size_t count = 0;
  DO(wend_game_range(game, &from, 1, NULL, scratch, &reached, &count, NULL));
  EXPECT(count == 3 && reached[2].cost == 1);

  double costs[15];
  int8_t steps[30];
  DO(wend_game_flow(game, &blockers, NULL, scratch, costs, steps, NULL));
  EXPECT(costs[5] == 2 && steps[10] == 1 && steps[11] == 0);
  wend_view_free(view);
  wend_scratch_free(scratch);
}

static void edit_cells(wend_game* game) {
  wend_area area;
  uint8_t costs[15];
  uint8_t opaque[15];
  DO(wend_game_area(game, &area, NULL));
  EXPECT(area.width == 5 && area.height == 3);
  memset(costs, 3, sizeof costs);
  costs[7] = 0;
  DO(wend_game_set_cells(game, costs, NULL, NULL));
  memset(costs, 1, sizeof costs);
  DO(wend_game_cells(game, costs, opaque, NULL));
  EXPECT(costs[2] == 3 && !opaque[2] && costs[7] == 0 && opaque[7]);
}

static void check_mesh(void) {
  const double vertices[] = {0, 0, 0, 10, 0, 0, 10, 0, 10, 0, 0, 10};
  const uint32_t indices[] = {0, 2, 1, 0, 3, 2};
  const wend_mesh mesh = {.size = sizeof mesh,
                          .vertices = vertices,
                          .vertex_count = 4,
                          .indices = indices,
                          .triangle_count = 2,
                          .text =
                              "[[object]]\nclass = 'start'\nat = [2, 0, 2]\n"
                              "[[object]]\nclass = 'exit'\nat = [8, 0, 8]"};
  wend_level* level = NULL;
  DO(wend_level_from_mesh(&mesh, &level, NULL));
  read_report(level);
  wend_level_free(level);
}

int main(void) {
  wend_level* level = NULL;
  wend_game* game = NULL;
  DO(wend_level_from_text(yard, "yard", NULL, &level, NULL));
  read_report(level);
  DO(wend_game_new(level, &game, NULL));
  take_turn(game);
  edit_cells(game);
  wend_game_free(game);
  wend_level_free(level);
  check_mesh();
  return 0;
}
