//! Capital letters, five pixels high.

/// A to Z, with a space between two letters.
const ALPHABET: [&str; 5] = [
    ".#. ##. .## ##. ### ### .### #.# ### ..# #..# #.. #...# #..# .##. ##. .##. ##. .## ### #.# #.# #...# #.# #.# ###",
    "#.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.#. #.. ##.## ##.# #..# #.# #..# #.# #.. .#. #.# #.# #...# #.# #.# ..#",
    "### ##. #.. #.# ##. ##. #.## ### .#. ..# ##.. #.. #.#.# #.## #..# ##. #..# ##. .#. .#. #.# #.# #.#.# .#. .#. .#.",
    "#.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.#. #.. #...# #..# #..# #.. #.#. #.# ..# .#. #.# #.# ##.## #.# .#. #..",
    "#.# ##. .## ##. ### #.. .### #.# ### .#. #..# ### #...# #..# .##. #.. .#.# #.# ##. .#. ### .#. #...# #.# .#. ###",
];

/// The rows of pixels that spell `word`, with `#` for ink. Whatever is not a letter is left out.
pub fn spell(word: &str) -> [String; 5] {
    ALPHABET.map(|row| {
        let slices: Vec<&str> = word
            .bytes()
            .filter(u8::is_ascii_alphabetic)
            .map(|letter| usize::from(letter.to_ascii_uppercase() - b'A'))
            .filter_map(|position| row.split(' ').nth(position))
            .collect();
        slices.join(".")
    })
}
