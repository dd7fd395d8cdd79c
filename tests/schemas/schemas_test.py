#!/usr/bin/env python3
"""Holds the JSON schemas to the repository's own files, and to what wend reads.

Usage: python3 tests/schemas/schemas_test.py PATH_TO_WEND [unittest's options]
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMAS = {
    name: json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
    for name in ("wend", "logic")
}

# The samples' rules pick "thing", since wend reads a role's fields only when the rule matches.
MAP = """<map version="1.10" orientation="orthogonal" width="6" height="2" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
 <layer id="1" name="Other" width="6" height="2"><data encoding="csv">0,0,0,0,0,0,0,0,0,1,0,0</data></layer>
 <objectgroup id="2" name="Things">
  <object id="1" type="start" name="home" x="0" y="0" width="8" height="8"/>
  <object id="2" type="exit" x="40" y="0" width="8" height="8"/>
  <object id="3" type="thing" name="it" x="16" y="8" width="8" height="8"><properties>
   <property name="yes" value="true"/><property name="one" value="1"/>
  </properties></object>
  <object id="4" type="door" name="gate" x="32" y="8" width="8" height="8"/>
 </objectgroup>
</map>
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def each(template, text):
    return [template.replace("@", line) for line in lines(text)]


# A sample is a line of TOML, in which " ; " begins a new line. One with a "!" in it is bad.
STORY = lines("""
    !colour = 1
    assumes = "battles are won"
    assumes = ["battles are won", "money suffices"]
    !assumes = { a = 1 }
    vars = { a = true, b = ["x", "y"], c = { max = 63, start = 2 }, d.e = { max = 1 }, d.f = false }
    !vars = ["a"]
    define = { a = "b or c", d.e = "not a" }
    !define = { a = ["b"] }
    !define = { a = {} }
    play.goal = "a"
    play.goal = ["a", "b"]
    !play.goal = []
    !play.goal = " "
    !play.goals = "a"
    [event] ; set = "a"
    !event = ["a"]
""") + each("vars.a = @", """
    !3
    ![]
    !["x", "x"]
    !["x", ""]
    !{}
    !{ max = 0 }
    !{ max = 64 }
    !{ max = 1.5 }
    !{ start = 1 }
    !{ max = 2, start = -1 }
    !{ max = 2, min = 1 }
""") + each('vars = { n.max = 3, e = ["x", "y"] } ; [[event]] ; @', """
    name = "talk" ; map = "room" ; at = [1, 0] ; on = "use" ; from_next = false ; once = true
    at = [1, 0, 2, 2] ; on = "enter" ; heading = "east" ; set = "a"
    at = "gate" ; needs = "a" ; unless = true ; set = ["a", "e = y"] ; clear = ["b"]
    at = 4 ; needs = ["a", "n < 2"] ; set = { e = "y", a.b = true } ; add = { n = -1 }
    on = "auto" ; clear = "a" ; add = ["n = 1"] ; once = true ; assumes = "luck" ; source = "a.json:4"
    go = { node = "talk" } ; [[event]] ; node = "talk" ; go = { map = "room", at = [1, 0] }
    go = { at = "home" }
    go = { map = "room" }
    !need = "a"
    !name = ["a"]
    !map = ["room"]
    !at = []
    !at = ""
    !at = [1]
    !at = [1, 0, 1]
    !at = [1.5, 0]
    !at = [1, 0, 0, 1]
    !node = "a" ; map = "room"
    !node = "a" ; at = [1, 0]
    !node = "a" ; on = "auto"
    !node = "a" ; on = "enter" ; heading = "east"
    !on = "touch"
    !on = "auto" ; at = [1, 0]
    !heading = "east"
    !on = "enter" ; heading = "sideways"
    !needs = { a = true }
    !needs = "a" ; unless = "b"
    !set = [["a"]]
    !clear = { a = true }
    !add = { n = 0.5 }
    !go = {}
    !go = "room"
    !go = { x = 1 }
    !go = { at = [1, 0, 1, 1] }
    !go = { node = "a", map = "room" }
    !once = "twice"
    !from_next = 2
    !source = ["a"]
""") + [sample for role in ("wall", "floor") for sample in each(f"[[{role}]] ; @", """
    name = "rock" ; map = "room" ; at = [1, 1] ; when = "a" ; unless = true ; source = "a.json"
    from_layer = "Other" ; when = ["a", "b"]
    !map = "room"
    !at = [1, 1] ; needs = "a"
    !at = [1, 1] ; when = { a = true }
    !from_layer = ["Other"]
""")]

LOGIC = lines("""
    version = 1 ; "$schema" = "logic.schema.json"
    !version = 2
    !assumes = "no version is given"
""") + each("version = 1 ; @", """
    !play.map = "room"
    !logic = []
    !wall = [{ class = "thing" }]
    !event = [{ class = "thing" }]
""") + [f"version = 1 ; {sample}" for sample in STORY]

RULES = STORY + lines("""
    version = 1 ; unmarked = "floor" ; exclude = ["old"] ; elsewhere = "sequel-*" ; logic = ["empty.toml"]
    !version = 2
    !"$schema" = "wend.schema.json"
    !unmarked = "water"
    !exclude = { a = 1 }
    !elsewhere = [["a"]]
    !logic = { a = 1 }
    movement = { moves = 8, corners = "loose", body = 1, view = "top-down" }
    !movement.moves = 6
    !movement.corners = "round"
    !movement.body = 33
    !movement.view = "isometric"
    !movement.speed = 1
    play = { map = "room", start = [1, 0], reach = "all-maps" }
    play.start = "home"
    !play.map = ["room"]
    !play.start = { x = 1 }
    !play.reach = "all"
    starts.room = [1, 0]
    !starts = ["room"]
    body = { radius = 0.3, height = 2, step = 0.4, slope = 45, jump_height = 0, jump_across = 0 }
    body = { drop = 6 }
    !body.radius = -1
    !body.height = "tall"
    !body.width = 1
    sides = { enter = "in", leave = "out", slide = "on" }
    !sides.enter = ["in"]
    !sides.exit = "out"
    waiver = [{ rule = "softlock", reason = "Meant.", subject = "object 3", map = "room" }]
    !waiver = [{ rule = "softlock" }]
    !waiver = [{ rule = "softlock", reason = " " }]
    !waiver = [{ rule = "softlock", reason = "Meant.", why = "" }]
    !waiver = [{ rule = "soft-lock", reason = "Meant." }]
    !waiver = [{ reason = "Meant." }]
    ignore = [{ shapes = true }, { property = "one" }, { layer = "Other", names = true, on = "tiles" }]
    !ignore = [{ shapes = false }]
    !ignore = [{ class = "thing", also = true }]
""") + each("[item] ; @", """
    layer = "Other" ; tileset = ["set"] ; tile = [0] ; on = "tiles" ; visible = true
    name = "it" ; in = "room" ; object = 3 ; where = { yes = true, one = [] }
    where = { lock.key = ["red", "blue"] }
    !visible = true
    !where = {}
    !where = "solid"
    !class = []
    !tile = -1
    !tile = ["grass"]
    !class = "thing" ; on = "use"
    !class = "thing" ; visible = "maybe"
""")

SKETCH = "[controller] ; jump_height = 3.5 ; jump_across = 5"
RULES += each("[controller] ; size = [6, 7] ; gravity = 980 ; run = 100 ; jump = 200 ; @", """
    units = "pixels" ; rate = 30 ; slack = 1 ; pull_up = 2 ; fall_gravity = 1200 ; max_fall = 400
    rate = [30, 60] ; hang = 0.1 ; accel = 500 ; brake = 0 ; air_accel = 9 ; air_brake = 9
    drag = [0.9, 1] ; coyote = 0.1 ; jump_cut = 0.5 ; climb = 50 ; ladder_jump = 90
    swim = 40 ; water_jump = 90 ; drop_through = true ; max_slope = 30 ; step_up = 2
    gravity_after_jump = true
    !rate = 0
    !drag = [1.5, 1]
    !jump_height = 3
    !units = "feet"
    !gravty = 1
""") + each(SKETCH + " ; @", """
    [abilities.boots] ; air_jumps = 1 ; air_jump = 9 ; air_jump_adds = true ; held_in = ["room"]
    [abilities.claws] ; wall_jump = [5, 9] ; wall_lock = 0.1 ; wall_slide = 2
    [abilities.ball] ; at_will = true ; in_air = true ; dash = { speed = 9, time = 0.2, in_air = 1 }
    !gravity = 20
    ![abilities.boots] ; rate = 30
    ![abilities.boots] ; dash = { speed = 9 }
    [movement] ; edges = "wall" ; death = "restarts" ; budget = 1000
    [movement] ; edges = { left = "open", top = "wall", right = "kills", bottom = "wall" }
    ![movement] ; edges = "soft"
    ![movement] ; edges = { up = "wall" }
    ![movement] ; death = "hurts"
    [[jump]] ; map = "room" ; from = [0, 0] ; to = [3, 0] ; works = true
    ![[jump]] ; from = [0, 0] ; to = [3, 0]
    ![[jump]] ; from = [0, 0] ; to = [3, 0] ; works = true ; why = 1
""") + ["[controller]", "![controller] ; jump_height = 3"]

# For each role: its own keys with good values, and then with bad ones.
THING = 'on = "objects" ; also = true ; label = "{one}"'
GUARDED = THING + ' ; needs = "a" ; unless = "{yes}"'
USED = GUARDED + " ; from_next = true"
COVER = 'on = "both" ; also = true ; when = "a" ; unless = false'
ROLES = {
    "wall": (COVER + " ; shapes = true", 'label = "a"', 'when = ["a"]', "shapes = 2"),
    "floor": (COVER, "shapes = true"),
    "start": (THING, 'needs = "a"', "also = 2", 'label = ["a"]'),
    "ice": (THING, "from_next = true"),
    "exit": (USED, 'needs = ["a"]', "from_next = 2"),
    "item": (USED, 'needs = "a" ; unless = "b"'),
    "key": (USED + ' ; key = "red" ; spent = true', 'spent = "often"'),
    "door": (GUARDED + ' ; key = "{one}" ; open = false ; timed = true', 'open = "ajar"',
             "from_next = true"),
    "platform": (THING,),
    "water": (THING,),
    "checkpoint": (THING,),
    "ladder": (THING + " ; through = 1", "through = -1"),
    "slope": (THING + ' ; rises = "left" ; ceiling = false', 'rises = "up"'),
    "hazard": (THING + ' ; kills = "eventually" ; inset = [0, 1, 0, 0]', 'kills = "often"', "inset = [1]"),
    "spring": (THING + ' ; speed = "{one}" ; height = 3', "speed = 0"),
    "mover": (THING + " ; path = [[8, 0]] ; speed = 8 ; loops = true", "speed = -1"),
    "ability": (GUARDED + ' ; grants = "boots" ; [abilities.boots]', 'grants = ["a"]'),
    "helper": (THING + " ; reach = 2", 'reach = "far"'),
    "switch": (
        USED + ' ; target = "gate" ; action = "toggle" ; once = true ; blocks = true',
        'target = "gate" ; action = "flip"',
        'target = ["gate"]',
    ),
    "warp": (
        USED + ' ; map = "room" ; x = "{one}" ; y = 0 ; units = "pixels" ; chain = true',
        'target = "home" ; land = "near"',
        'target = "home" ; chain = "long"',
        'x = 1 ; y = 0 ; units = "feet"',
        'x = "left" ; y = 0',
    ),
    "oneway": (THING + ' ; direction = "north"', 'direction = "sideways"'),
    "block": (THING + " ; resets = true", 'resets = "often"'),
    "event": (
        USED.replace("objects", "enter") + ' ; set = ["a"] ; clear = "b" ; add = { n = "{one}" }'
        ' ; once = true ; heading = "up" ; assumes = "luck" ; [vars] ; n.max = 2',
        'on = "touch"',
        'go = { map = "room" }',
        "at = [1, 0]",
    ),
}
for role, (good, *bad) in ROLES.items():
    RULES.append(f'[[{role}]] ; class = "thing" ; {good}')
    RULES += [f'![[{role}]] ; class = "thing" ; {keys}' for keys in (*bad, "colour = 1")]
RULES.append('[[warp]] ; class = "thing" ; target = "home" ; faces = "east"')
RULES.append('![[warp]] ; class = "thing" ; target = "home" ; faces = "inward"')
RULES.append('[[warp]] ; class = "thing" ; target = "home" ; land = "same-offset" ; match = "{one}"')


def toml_of(sample):
    return sample.replace("!", "").replace(" ; ", "\n") + "\n"


def faults(schema, document):
    return [error.message for error in Draft7Validator(SCHEMAS[schema]).iter_errors(document)]


def named_keys(schema):
    """Yields the name and the schema of each key that some table may have."""
    if isinstance(schema, dict) and ("additionalProperties" in schema or "description" in schema):
        yield from schema.get("properties", {}).items()
    if isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from named_keys(part)


def used_keys(value):
    if isinstance(value, dict):
        yield from value
    if isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from used_keys(part)


class Schemas(unittest.TestCase):
    wend = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "room.tmx").write_text(MAP)
        (self.folder / "empty.toml").write_text("version = 1\n")

    def check(self, option, text):
        """Returns whether wend reads `text` as the file of `option`, and what it prints."""
        (self.folder / "sample").write_text(text)
        run = subprocess.run([self.wend, "check", "room.tmx", option, "sample"], cwd=self.folder,
                             capture_output=True, encoding="utf-8", timeout=60)
        self.assertIn(run.returncode, (0, 1, 2, 3), run.stderr)
        return run.returncode != 2, run.stdout + run.stderr

    def hold_together(self, schema, option, samples, spell):
        for sample in samples:
            with self.subTest(sample):
                is_good = "!" not in sample
                found = faults(schema, tomllib.loads(toml_of(sample)))
                self.assertEqual(not found, is_good, f"the schema: {found}")
                is_read, said = self.check(option, spell(toml_of(sample)))
                self.assertEqual(is_read, is_good, f"wend: {said}")

    def test_rules(self):
        self.hold_together("wend", "--rules", RULES, str)

    def test_logic_in_toml(self):
        self.hold_together("logic", "--logic", LOGIC, str)

    def test_logic_in_json(self):
        self.hold_together("logic", "--logic", LOGIC, lambda text: json.dumps(tomllib.loads(text)))

    def test_each_key_is_described_and_has_a_good_sample(self):
        for name, samples in (("wend", RULES), ("logic", LOGIC)):
            schema = SCHEMAS[name]
            Draft7Validator.check_schema(schema)
            used = set(used_keys([tomllib.loads(toml_of(s)) for s in samples if "!" not in s]))
            for key, part in named_keys(schema):
                with self.subTest(schema=name, key=key):
                    self.assertIn(key, used)
                    if "$ref" in part:
                        part = schema["definitions"][part["$ref"].rpartition("/")[2]]
                    self.assertIn("description", part)

    def test_each_key_that_wend_lists_has_a_good_sample(self):
        for option, samples in (("--rules", RULES), ("--logic", LOGIC)):
            used = set(used_keys([tomllib.loads(toml_of(s)) for s in samples if "!" not in s]))
            said = "".join(self.check(option, toml_of(s))[1] for s in samples if "!" in s)
            listed = set(", ".join(re.findall("the keys here are (.*)", said)).split(", "))
            self.assertEqual(listed - used, set())

    def test_waivers_name_the_same_rules(self):
        _, said = self.check("--rules", 'waiver = { rule = "?", reason = "?" }')
        self.assertCountEqual(re.search("the rules are (.*)", said)[1].split(", "),
                              SCHEMAS["wend"]["definitions"]["waiver"]["properties"]["rule"]["enum"])

    def test_the_story_is_the_same_in_both(self):
        for name, part in SCHEMAS["logic"]["definitions"].items():
            self.assertEqual(part, SCHEMAS["wend"]["definitions"][name], name)

    def test_files_of_the_repository(self):
        # Build folders are left out, since tests write bad files there.
        folders = ("bench", "dev", "docs", "examples", "tests")
        rules = [path for folder in folders for path in (ROOT / folder).rglob("wend.toml")]
        rules += [*ROOT.glob("wend.toml"), *ROOT.glob("examples/rules/*.toml")]
        self.assertTrue(rules)
        for schema, paths in (("wend", rules), ("logic", ROOT.glob("examples/**/story.wend.toml"))):
            for path in paths:
                with self.subTest(str(path.relative_to(ROOT))):
                    self.assertEqual(faults(schema, tomllib.loads(path.read_text("utf-8-sig"))), [])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Schemas.wend = Path(sys.argv.pop(1)).resolve()
    unittest.main()
