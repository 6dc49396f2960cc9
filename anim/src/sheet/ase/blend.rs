//! Aseprite's blend modes.
//!
//! The formulas are those of the W3C's compositing specification. The rounding at each step is
//! Aseprite's, since the result must match its own picture.

use aseprite_loader::binary::blend_mode::BlendMode;

/// Red, green, blue and alpha, not premultiplied.
pub(super) type Pixel = [u8; 4];

pub(super) fn blend(mode: BlendMode, back: Pixel, source: Pixel, opacity: u8) -> Pixel {
    if source == [0; 4] {
        return back;
    }
    let plain = over(back, source, opacity);
    if mode == BlendMode::Normal || back[3] == 0 {
        return plain;
    }
    let [red, green, blue] = mix(mode, back, source);
    let mixed = over(back, [red, green, blue, source[3]], opacity);
    // The mode counts for as much as there is something behind to blend with.
    let overlap = scale(back[3], scale(source[3], opacity));
    fade(fade(plain, mixed, back[3]), mixed, overlap)
}

/// `value * share / 255`.
pub(super) fn scale(value: u8, share: u8) -> u8 {
    byte(product(value.into(), share.into()))
}

fn product(a: i32, b: i32) -> i32 {
    let rounded = a * b + 128;
    (rounded + (rounded >> 8)) >> 8
}

fn byte(value: i32) -> u8 {
    value.clamp(0, 255).to_le_bytes()[0]
}

fn over(back: Pixel, source: Pixel, opacity: u8) -> Pixel {
    let cover = scale(source[3], opacity);
    if back[3] == 0 || cover == u8::MAX {
        return [source[0], source[1], source[2], cover];
    }
    let (back, cover) = (back.map(i32::from), i32::from(cover));
    let alpha = cover + back[3] - product(back[3], cover);
    let channel = |at: usize| back[at] + (i32::from(source[at]) - back[at]) * cover / alpha;
    [channel(0), channel(1), channel(2), alpha].map(byte)
}

fn fade(from: Pixel, to: Pixel, share: u8) -> Pixel {
    let [from, to] = [from, to].map(|pixel| pixel.map(i32::from));
    core::array::from_fn(|at| byte(from[at] + product(to[at] - from[at], share.into())))
}

/// Whether the mode works on a whole colour, and not on each channel.
pub(super) fn needs_colour(mode: BlendMode) -> bool {
    matches!(
        mode,
        BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity
    )
}

fn mix(mode: BlendMode, back: Pixel, source: Pixel) -> [u8; 3] {
    if !needs_colour(mode) {
        return core::array::from_fn(|at| {
            byte(mix_channel(mode, back[at].into(), source[at].into()))
        });
    }
    let [back, source] =
        [back, source].map(|pixel| [0, 1, 2].map(|at| f64::from(pixel[at]) / 255.0));
    let mixed = match mode {
        BlendMode::Hue => with_luminosity(with_saturation(source, back), back),
        BlendMode::Saturation => with_luminosity(with_saturation(back, source), back),
        BlendMode::Color => with_luminosity(source, back),
        _ => with_luminosity(back, source),
    };
    mixed.map(|channel| byte(truncate(255.0 * channel)))
}

fn mix_channel(mode: BlendMode, back: i32, source: i32) -> i32 {
    match mode {
        BlendMode::Multiply => product(back, source),
        BlendMode::Screen => screen(back, source),
        BlendMode::Overlay => hard_light(source, back),
        BlendMode::Darken => back.min(source),
        BlendMode::Lighten => back.max(source),
        BlendMode::ColorDodge => quotient(back, 255 - source),
        BlendMode::ColorBurn => 255 - quotient(255 - back, source),
        BlendMode::HardLight => hard_light(back, source),
        BlendMode::SoftLight => soft_light(back, source),
        BlendMode::Difference => (back - source).abs(),
        BlendMode::Exclusion => back + source - 2 * product(back, source),
        BlendMode::Addition => back + source,
        BlendMode::Subtract => back - source,
        BlendMode::Divide => quotient(back, source),
        _ => source,
    }
}

fn screen(back: i32, source: i32) -> i32 {
    back + source - product(back, source)
}

fn hard_light(back: i32, source: i32) -> i32 {
    if source < 128 {
        product(back, 2 * source)
    } else {
        screen(back, 2 * source - 255)
    }
}

/// At most 255.
fn quotient(dividend: i32, divisor: i32) -> i32 {
    match dividend {
        0 => 0,
        _ if dividend >= divisor => 255,
        _ => (dividend * 255 + divisor / 2) / divisor,
    }
}

fn soft_light(back: i32, source: i32) -> i32 {
    let [back, source] = [back, source].map(|channel| f64::from(channel) / 255.0);
    let lit = if back <= 0.25 {
        ((16.0 * back - 12.0) * back + 4.0) * back
    } else {
        back.sqrt()
    };
    let mixed = if source <= 0.5 {
        back - (1.0 - 2.0 * source) * back * (1.0 - back)
    } else {
        back + (2.0 * source - 1.0) * (lit - back)
    };
    truncate(mixed * 255.0 + 0.5)
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "Aseprite drops the fraction"
)]
fn truncate(value: f64) -> i32 {
    value as i32
}

type Colour = [f64; 3];

fn luminosity([red, green, blue]: Colour) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Colour) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_saturation(colour: Colour, model: Colour) -> Colour {
    let (least, most) = extremes(colour);
    let (model_least, model_most) = extremes(model);
    if most > least {
        colour.map(|channel| (channel - least) * (model_most - model_least) / (most - least))
    } else {
        [0.0; 3]
    }
}

/// A channel that would leave its range draws all three towards grey.
fn with_luminosity(colour: Colour, model: Colour) -> Colour {
    let change = luminosity(model) - luminosity(colour);
    let mut colour = colour.map(|channel| channel + change);
    let grey = luminosity(colour);
    let (least, most) = extremes(colour);
    if least < 0.0 {
        colour = colour.map(|channel| grey + (channel - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        colour = colour.map(|channel| grey + (channel - grey) * (1.0 - grey) / (most - grey));
    }
    colour
}
