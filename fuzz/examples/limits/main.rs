//! Measures how input past each limit is refused, and how the cost grows below it. `docs/limits.md`
//! has the figures. It fails if an input past a limit loads, or one below it does not.
//!
//! ```text
//! cargo build --release --example limits
//! (ulimit -v 1048576; target/release/examples/limits [PART_OF_A_NAME])
//! ```

mod aseprite;
mod inputs;

use std::time::{Duration, Instant};

use anim::{Player, Sheet};
use cpu_time::ThreadTime;
use knight::Knight;
use serde::de::DeserializeOwned;
use state_machine::Table;
use wander::Wander;

type Load = fn(&[u8]) -> Result<(), String>;
/// A name, an input of a given size, its reader, and a size.
type Case = (&'static str, fn(usize) -> Vec<u8>, Load, usize);

#[rustfmt::skip]
const PAST_A_LIMIT: &[Case] = &[
    ("table: bytes", inputs::spaces, table, (64 << 20) + 1),
    ("table: states", inputs::table_states, table, 4_000_000),
    ("table: states, RON", inputs::ron_states, ron_table, 4_000_000),
    ("table: states, TOML", inputs::toml_states, toml_table, 600_000),
    ("table: rules", inputs::table_rules, table, 2_000_000),
    ("table: rules before the states", inputs::table_early_rules, table, 2_000_000),
    ("table: bytes of a name", inputs::table_name, table, 60_000_000),
    ("table: nesting", inputs::table_nesting, table, 60_000_000),
    ("sheet: bytes", inputs::spaces, sheet, (64 << 20) + 1),
    ("sheet: JSON nesting", inputs::table_nesting, sheet, 60_000_000),
    ("sheet: XML nesting", inputs::xml_nesting, sheet, 4_000_000),
    ("sheet: JSON values", inputs::phaser_long_clips, sheet, 1000),
    ("sheet: XML values", inputs::xml_signs, sheet, 60_000_000),
    ("sheet: XML elements", inputs::xml_tags, sheet, 15_000_000),
    ("sheet: XML attributes", inputs::xml_attributes, sheet, 4_000_000),
    ("sheet: frames, JSON", inputs::packed_frames, sheet, 700_000),
    ("sheet: frames, XML", inputs::starling_frames, sheet, 700_000),
    ("sheet: clips", inputs::phaser_clips, sheet, 1_500_000),
    ("sheet: frames in a clip", inputs::phaser_frames, sheet, 4_900_000),
    ("sheet: frames in all clips", inputs::long_tags, sheet, 100_000),
    ("sheet: frames in all Phaser clips", inputs::phaser_long_clips, sheet, 150),
    ("sheet: marked frames in all clips", inputs::phaser_marked_clips, sheet, 2300),
    ("sheet: frames in all pages", inputs::packed_pages, sheet, 240_000),
    ("sheet: markers on a frame", inputs::phaser_markers, sheet, 4_900_000),
    ("sheet: pixels of a canvas", aseprite::canvas, pixels, 65_535),
    ("sheet: pixels of linked cels", aseprite::linked_squares, pixels, 65_535),
    ("sheet: bytes of linked cels", aseprite::linked_padding, pixels, 65_535),
    ("area: corners", inputs::round_area, json::<Wander>, 2_000_000),
    ("area: holes", inputs::holed_area, json::<Wander>, 1_000_000),
    ("save: a machine's list", inputs::machine_timers, json::<Knight>, 1_000_000),
    ("save: a player's chain", inputs::player_chain, json::<Player>, 1_000_000),
    ("save: a player's events", inputs::player_events, json::<Player>, 1_000_000),
];

/// Each is also loaded at a tenth of its size.
#[rustfmt::skip]
const WITHIN: &[Case] = &[
    ("table: states", inputs::table_states, table, 60_000),
    ("table: states, RON", inputs::ron_states, ron_table, 60_000),
    ("table: states, TOML", inputs::toml_states, toml_table, 60_000),
    ("table: rules", inputs::table_rules, table, 1_000_000),
    ("sheet: Aseprite JSON frames and tags", inputs::tagged_frames, sheet, 100_000),
    ("sheet: TexturePacker frames", inputs::packed_frames, sheet, 250_000),
    ("sheet: Starling frames", inputs::starling_frames, sheet, 250_000),
    ("sheet: Phaser clips of one name", inputs::phaser_clips, sheet, 100_000),
    ("sheet: frames in a Phaser clip", inputs::phaser_frames, sheet, 65_000),
    ("sheet: .aseprite frames", aseprite::frames, pixels, 60_000),
    ("sheet: .aseprite cels", aseprite::cels, pixels, 2_000_000),
    ("area: corners of a disc", inputs::round_area, json::<Wander>, 4000),
    ("area: corners of a star", inputs::spiky_area, json::<Wander>, 4000),
    ("area: holes", inputs::holed_area, json::<Wander>, 1300),
    ("save: a machine's list", inputs::machine_timers, json::<Knight>, 100_000),
    ("save: a player's chain", inputs::player_chain, json::<Player>, 16_000),
];

fn main() {
    let part = std::env::args().nth(1).unwrap_or_default();
    let is_chosen = |case: &&Case| case.0.contains(&part);
    println!("| past a limit | size | input, MB | ms | peak MB | error |");
    for &(name, input, load, size) in PAST_A_LIMIT.iter().filter(is_chosen) {
        let input = input(size);
        let error: String = load(&input).expect_err(name).chars().take(90).collect();
        let (ms, peak) = cost(load, &input);
        let (megabytes, error) = (input.len() / 1_000_000, error.escape_debug());
        println!("| {name} | {size} | {megabytes} | {ms:.1} | {peak:.0} | {error} |");
    }
    println!("\n| within | size | ms | peak MB | time, to a tenth's | memory, to a tenth's |");
    for &(name, input, load, size) in WITHIN.iter().filter(is_chosen) {
        let [(small_ms, small_peak), (ms, peak)] = [size / 10, size].map(|size| {
            let input = input(size);
            load(&input).expect(name);
            cost(load, &input)
        });
        let (time, memory) = (ms / small_ms, peak / small_peak);
        println!("| {name} | {size} | {ms:.1} | {peak:.1} | {time:.1} | {memory:.1} |");
    }
}

/// The CPU milliseconds of the fastest of several loads, and the most megabytes held during one.
#[expect(clippy::cast_precision_loss, reason = "the sizes are far below 2^52")]
fn cost(load: Load, input: &[u8]) -> (f64, f64) {
    let peak = allocation_counter::measure(|| drop(load(input))).bytes_max;
    let (began, mut fastest, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 3 || began.elapsed() < Duration::from_millis(500) {
        let start = ThreadTime::now();
        drop(load(input));
        fastest = fastest.min(start.elapsed());
        runs += 1;
    }
    (fastest.as_secs_f64() * 1e3, peak as f64 / 1e6)
}

fn verdict<T>(loaded: Result<T, impl ToString>) -> Result<(), String> {
    loaded.map(drop).map_err(|cause| cause.to_string())
}

fn json<T: DeserializeOwned>(input: &[u8]) -> Result<(), String> {
    verdict(serde_json::from_slice::<T>(input))
}

fn table(input: &[u8]) -> Result<(), String> {
    verdict(Table::parse(input, |text| serde_json::from_str(text)))
}

fn ron_table(input: &[u8]) -> Result<(), String> {
    verdict(Table::parse(input, |text| ron::from_str(text)))
}

fn toml_table(input: &[u8]) -> Result<(), String> {
    verdict(Table::parse(input, |text| {
        toml::from_str(text).map_err(|cause| cause.message().to_owned())
    }))
}

fn sheet(input: &[u8]) -> Result<(), String> {
    verdict(Sheet::parse(input))
}

/// Past its limit a file loads without pixels, and with a warning.
fn pixels(input: &[u8]) -> Result<(), String> {
    let sheet = Sheet::parse(input).map_err(|cause| cause.to_string())?;
    sheet
        .warnings()
        .first()
        .map_or(Ok(()), |warning| Err(warning.to_string()))
}
