/** Each is a folder of wend's own examples/, which the site has as `examples/NAME.zip`. */
export const EXAMPLES = [
  { name: 'broken', folder: 'broken', title: 'Broken levels', words: 'A ledge past a key, a wasted key, a well with no way out' },
  { name: 'levels', folder: 'levels', title: 'Every kind of space', words: 'Tiles, a platformer, thin walls, sectors and 3D' },
  { name: 'story', folder: 'story/broken', title: 'A story with a flaw', words: 'Three Tiled maps, with flags and dialogue' },
  { name: 'unsure', folder: 'unsure', title: 'A level in doubt', words: 'Settle it with two lines of rules' },
];
