#include "base/unicode.hpp"

#include <algorithm>
#include <array>

namespace wend {
namespace {

struct Accent {
  char32_t mark;
  /// Each letter that takes it, followed by the two as one character.
  std::u32string_view pairs;
};

// From the canonical decompositions of the Unicode Character Database.
constexpr std::array<Accent, 19> accents = {{
    {0x300, U"AÀEÈIÌOÒUÙaàeèiìoòuùЕЀИЍеѐиѝÂẦâầĂẰăằÊỀêềÔỒôồƠỜơờƯỪưừYỲyỳ"},
    {0x301,
     U"AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźΑΆΕΈΗΉΙΊΟΌΥΎΩΏϊΐαάεέηήιίϋΰοόυύωώ"
     U"ГЃКЌгѓкќÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứ"},
    {0x302, U"AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷẠẬạậẸỆẹệỌỘọộ"},
    {0x303, U"AÃNÑOÕaãnñoõIĨiĩUŨuũÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡƯỮưữYỸyỹ"},
    {0x304, U"AĀaāEĒeēIĪiīOŌoōUŪuū"},
    {0x306, U"AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуўẠẶạặ"},
    {0x307, U"CĊcċEĖeėGĠgġIİZŻzż"},
    {0x308, U"AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋЕЁІЇеёії"},
    {0x309, U"AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ"},
    {0x30A, U"AÅaåUŮuů"},
    {0x30B, U"OŐoőUŰuű"},
    {0x30C, U"CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzž"},
    {0x31B, U"OƠoơUƯuư"},
    {0x323, U"AẠaạEẸeẹIỊiịOỌoọƠỢơợUỤuụƯỰưựYỴyỵ"},
    {0x326, U"SȘsșTȚtț"},
    {0x327, U"CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ"},
    {0x328, U"AĄaąEĘeęIĮiįUŲuų"},
    {0x3099,
     U"かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼうゔ"
     U"カガキギクグケゲコゴサザシジスズセゼソゾタダチヂツヅテデトドハバヒビフブヘベホボウヴ"},
    {0x309A, U"はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
}};

/// The two as one character, or 0.
char32_t joined(char32_t letter, char32_t mark) {
  // Hangul syllables are numbered by their 19 initials, 21 vowels and 28 endings.
  constexpr char32_t syllables = 0xAC00;
  if (letter >= 0x1100 && letter <= 0x1112 && mark >= 0x1161 && mark <= 0x1175)
    return syllables + ((letter - 0x1100) * 21 + mark - 0x1161) * 28;
  if (letter >= syllables && letter <= 0xD7A3 && (letter - syllables) % 28 == 0 && mark >= 0x11A8 &&
      mark <= 0x11C2)
    return letter + mark - 0x11A7;
  for (const Accent& accent : accents) {
    for (std::size_t i = 0; accent.mark == mark && i < accent.pairs.size(); i += 2) {
      if (accent.pairs[i] == letter) return accent.pairs[i + 1];
    }
  }
  return 0;
}

/// Every `stride`th character from `first` to `last` is a capital, whose small form is `shift` on.
struct Capitals {
  char32_t first;
  char32_t last;
  int shift = 1;
  char32_t stride = 2;
};

constexpr std::array<Capitals, 22> capitals = {{
    {U'A', U'Z', 32, 1}, {U'À', U'Ö', 32, 1}, {U'Ø', U'Þ', 32, 1}, {U'Ā', U'Į'},
    {U'Ĳ', U'Ķ'},        {U'Ĺ', U'Ň'},        {U'Ŋ', U'Ŷ'},        {U'Ÿ', U'Ÿ', -121},
    {U'Ź', U'Ž'},        {U'Ơ', U'Ơ'},        {U'Ư', U'Ư'},        {U'Ș', U'Ț'},
    {U'Ά', U'Ά', 38},    {U'Έ', U'Ί', 37, 1}, {U'Ό', U'Ό', 64},    {U'Ύ', U'Ώ', 63, 1},
    {U'Α', U'Ρ', 32, 1}, {U'Σ', U'Ϋ', 32, 1}, {U'Ѐ', U'Џ', 80, 1}, {U'А', U'Я', 32, 1},
    {U'Ҋ', U'Ҿ'},        {U'Ạ', U'Ỹ'},
}};

}  // namespace

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return {byte(0), 1};
  const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
  if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length) return {};
  char32_t code = byte(0) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return {};
    code = code << 6 | (byte(i) & 0x3FU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return code < least || code > 0x10FFFF || surrogate ? Character{} : Character{code, length};
}

void append_character(std::string& out, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(tail == 0 ? code : 0xFF80U >> tail | code >> 6 * tail);
  for (int i = tail; i-- > 0;) out += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

char32_t small_letter(char32_t code) {
  for (const Capitals& run : capitals) {
    if (code < run.first) break;
    if (code <= run.last && (code - run.first) % run.stride == 0) return code + run.shift;
  }
  return code;
}

std::string composed(std::string text) {
  // The text only shrinks, so it is rewritten where it lies.
  std::size_t written = 0;
  Character last;
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const Character next = first_character(std::string_view(text).substr(at));
    const char32_t both = next.code < accents.front().mark ? 0 : joined(last.code, next.code);
    if (both == 0) {
      for (std::size_t i = std::max<std::size_t>(next.length, 1); i > 0; --i)
        text[written++] = text[at++];
      last = next;
      continue;
    }
    bytes.clear();
    append_character(bytes, both);
    written -= last.length;
    for (const char byte : bytes) text[written++] = byte;
    at += next.length;
    last = {both, bytes.size()};
  }
  text.resize(written);
  return text;
}

}  // namespace wend
