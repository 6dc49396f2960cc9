//! Aseprite's export options, on a model of its exporter (`DocExporter` in its source).

use super::{aseprite_json::export, numbers, spans, warnings};
use anim::{Sheet, WarningKind};
use fastrand::Rng;
use serde_json::json;
use std::ops::RangeInclusive;

const LAYERS: [&str; 2] = ["body", "left arm"];
const TAG_NAMES: [&str; 6] = ["idle", "attack", "attack1", "attack 2", "fast_run", "run"];
const ODD_TAG_NAMES: [[&str; 6]; 3] = [
    ["1", "2", "3", "10", "01", "0"],
    ["Walk ", "walk_", " idle", "jump-", "#hit", "a#b"],
    [
        "hit (1)",
        "walk (left)",
        "idle.png",
        "hero",
        "走る2",
        "a b c d e f g h i j",
    ],
];
/// `None` is the default, which depends on the options.
const FORMATS: [Option<&str>; 7] = [
    None,
    Some("{title} ({layer}) #{tag} {frame1}.aseprite"),
    Some("{layer}/{tag}/{tagframe}"),
    Some("{title}_{layer}_{tag}_{tagframe01}.png"),
    Some("{tag} ({layer}):{frame}"),
    Some("{title} ({layer}) {frame}"),
    Some("({layer}) {frame1}"),
];

#[derive(Clone, Debug)]
struct Tag {
    name: &'static str,
    frames: RangeInclusive<usize>,
}

#[derive(Debug)]
struct Export {
    frames: usize,
    tags: Vec<Tag>,
    /// By layer and frame, with Ignore Empty.
    empty: Vec<(usize, usize)>,
    only_tag: Option<usize>,
    range: RangeInclusive<usize>,
    split_tags: bool,
    split_layers: bool,
    format: Option<&'static str>,
}

/// A frame of the sheet.
struct Sample {
    name: String,
    layer: usize,
    frame: usize,
}

impl Export {
    fn random(rng: &mut Rng, mut names: [&'static str; 6]) -> Self {
        let (mut tags, mut frames) = (Vec::new(), 0);
        rng.shuffle(&mut names);
        for name in names.into_iter().take(rng.usize(2..6)) {
            let first = frames + usize::from(rng.u8(..6) == 0);
            frames = first + rng.choice([1, 2, 3, 4, 12]).unwrap();
            tags.push(Tag {
                name,
                frames: first..=frames - 1,
            });
            if frames - first == 12 && tags.iter().all(|tag| tag.name != "inner") {
                tags.push(Tag {
                    name: "inner",
                    frames: first + 3..=first + 5,
                });
            }
        }
        let empties = if rng.u8(..3) == 0 { 2 } else { 0 };
        let first = rng.usize(..frames);
        let (only_tag, range) = match rng.u8(..5) {
            0 => (Some(rng.usize(..tags.len())), 0..=frames - 1),
            1 => (None, first..=rng.usize(first..frames)),
            _ => (None, 0..=frames - 1),
        };
        Self {
            frames,
            empty: (0..empties)
                .map(|_| (rng.usize(..2), rng.usize(..frames)))
                .collect(),
            tags,
            only_tag,
            range,
            split_tags: rng.bool(),
            split_layers: rng.bool(),
            format: if rng.bool() {
                None
            } else {
                rng.choice(FORMATS).unwrap()
            },
        }
    }

    fn inner_tag(&self, frame: usize) -> Option<usize> {
        self.tags
            .iter()
            .rposition(|tag| tag.frames.contains(&frame))
    }

    fn samples(&self) -> Vec<Sample> {
        let mut items: Vec<_> = self
            .range
            .clone()
            .map(|frame| self.inner_tag(frame))
            .collect();
        items.dedup();
        items.retain(Option::is_some);
        if self.only_tag.is_some() || !self.split_tags || items.is_empty() {
            items = vec![self.only_tag];
        }
        let mut samples = Vec::new();
        for tag in items {
            let in_tag =
                |frame: &usize| tag.is_none_or(|tag| self.tags[tag].frames.contains(frame));
            let frames: Vec<_> = self.range.clone().filter(in_tag).collect();
            for layer in 0..=usize::from(self.split_layers) {
                for (count, &frame) in frames.iter().enumerate() {
                    if !self.empty.contains(&(layer, frame)) {
                        let name = self.name(tag, layer, frame, count, frames.len());
                        samples.push(Sample { name, layer, frame });
                    }
                }
            }
        }
        samples
    }

    fn name(
        &self,
        item: Option<usize>,
        layer: usize,
        frame: usize,
        count: usize,
        length: usize,
    ) -> String {
        let part = |is_there, text| if is_there { text } else { "" };
        let default = [
            "{title}",
            part(self.split_layers, " ({layer})"),
            part(item.is_some(), " #{tag}"),
            part(length > 1, " {frame}"),
            ".aseprite",
        ];
        let tag = item.or(self.inner_tag(frame)).map(|tag| &self.tags[tag]);
        let in_tag = tag.map_or(count, |tag| frame - tag.frames.start());
        self.format
            .map_or(default.concat(), String::from)
            .replace("{title}", "hero")
            .replace("{layer}", part(self.split_layers, LAYERS[layer]))
            .replace("{tag}", tag.map_or("", |tag| tag.name))
            .replace("{frame}", &count.to_string())
            .replace("{frame1}", &(count + 1).to_string())
            .replace("{tagframe}", &in_tag.to_string())
            .replace("{tagframe01}", &format!("{:02}", in_tag + 1))
    }

    /// Each frame of the document has a marker, and a slice whose x is its number.
    fn sheet(&self, samples: &[Sample]) -> Sheet {
        let area = |x| json!({"x": x, "y": 0, "w": 1, "h": 1});
        let frames: Vec<_> = samples
            .iter()
            .map(|sample| json!({"filename": sample.name, "frame": area(0), "duration": 100}))
            .collect();
        let tags: Vec<_> = self
            .tags
            .iter()
            .map(
                |tag| json!({"name": tag.name, "from": tag.frames.start(), "to": tag.frames.end()}),
            )
            .collect();
        let keys: Vec<_> = (0..self.frames)
            .map(|frame| json!({"frame": frame, "bounds": area(frame)}))
            .collect();
        let cels: Vec<_> = (0..self.frames)
            .map(|frame| json!({"frame": frame, "data": frame.to_string()}))
            .collect();
        let layers = LAYERS.map(|name| json!({"name": name, "cels": cels}));
        let meta =
            json!({"frameTags": tags, "layers": layers, "slices": [{"name": "box", "keys": keys}]});
        Sheet::parse(json!({"frames": frames, "meta": meta}).to_string()).unwrap()
    }

    /// The first clip whose frames are wrong, and the first whose slices or markers are.
    fn faults(&self, samples: &[Sample], sheet: &Sheet) -> [Option<String>; 2] {
        let has_layers = samples
            .iter()
            .any(|sample| sample.layer != samples[0].layer);
        let mut faults = [None, None];
        for tag in &self.tags {
            let own = (0..2)
                .filter(|_| has_layers)
                .map(|layer| (format!("{}/{}", LAYERS[layer], tag.name), layer));
            for (key, layer) in own.chain([(tag.name.into(), samples[0].layer)]) {
                let is_there = |frame: &usize| {
                    samples
                        .iter()
                        .any(|sample| (sample.layer, sample.frame) == (layer, *frame))
                };
                let right: Vec<_> = tag.frames.clone().filter(is_there).collect();
                let clip = sheet.clips().iter().find(|clip| clip.key() == key);
                let found = clip.map(numbers).unwrap_or_default();
                let shown = found.iter().map(|&number| &samples[number as usize]);
                if !shown
                    .map(|sample| (sample.layer, sample.frame))
                    .eq(right.iter().map(|&frame| (layer, frame)))
                {
                    faults[0].get_or_insert(key.clone());
                }
                let slice = &sheet.atlas().slices()[0];
                let boxes = found.iter().map(|&number| {
                    slice
                        .at(number)
                        .map(|key| key.bounds.position[0].to_string())
                });
                let markers = clip
                    .into_iter()
                    .flat_map(anim::Clip::markers)
                    .map(|(_, name)| Some(name.to_owned()));
                let right = || right.iter().map(|frame| Some(frame.to_string()));
                if !(boxes.eq(right()) && markers.eq(right())) {
                    faults[1].get_or_insert(key);
                }
            }
        }
        faults
    }
}

#[test]
fn every_export_is_read_right_or_with_a_warning() {
    let mut certain = 0;
    for seed in 0..1500 {
        let export = Export::random(&mut Rng::with_seed(seed), TAG_NAMES);
        let samples = export.samples();
        if samples.is_empty() {
            continue;
        }
        let sheet = export.sheet(&samples);
        let faults = export.faults(&samples, &sheet);
        let names: Vec<_> = samples.iter().map(|sample| &sample.name).collect();
        let context = format!(
            "seed {seed}: {export:?} {names:?} gives {} {:?}",
            spans(&sheet),
            warnings(&sheet)
        );

        // Aseprite numbers a range from 0, and a frame left out can pass for counting from 1.
        let is_whole = export.range == (0..=export.frames - 1);
        let names_tags = export.format.is_none_or(|format| format.contains("{tag}"));
        let is_per_tag = export.only_tag.is_some() || export.split_tags;
        let keeps_numbers = export.empty.is_empty() || export.format.is_none() && is_per_tag;
        let keeps_first = export.format.is_none() && samples[0].frame == 0;
        let warned = |kind| warnings(&sheet).contains(&kind);
        // `#attack 2` can be a frame of `attack` or a tag of one frame.
        let is_twofold = (!export.empty.is_empty() || export.format.is_some())
            && export
                .tags
                .iter()
                .any(|tag| tag.name.starts_with("attack") && tag.frames.clone().count() == 1);
        if is_whole && (names_tags || !is_per_tag) && (keeps_numbers || keeps_first) && !is_twofold
        {
            assert_eq!(faults, [None, None], "{context}");
            let lacks_frames = export.only_tag.is_some() || !export.empty.is_empty();
            assert!(
                lacks_frames || !warned(WarningKind::TagOutOfRange),
                "{context}"
            );
            certain += 1;
        } else if faults != [None, None] {
            assert!(
                warned(WarningKind::TagOutOfRange) || warned(WarningKind::Ambiguous),
                "{context}"
            );
        }
    }
    assert!(certain > 700, "only {certain} exports had to be right");
}

#[test]
fn any_text_can_name_a_tag() {
    for (seed, names) in (0..450).zip(ODD_TAG_NAMES.into_iter().cycle()) {
        let mut export = Export::random(&mut Rng::with_seed(seed), names);
        export.range = 0..=export.frames - 1;
        export.empty.clear();
        let samples = export.samples();
        let sheet = export.sheet(&samples);
        let is_right = export.faults(&samples, &sheet) == [None, None];
        let is_warned = [WarningKind::Ambiguous, WarningKind::TagOutOfRange]
            .iter()
            .any(|kind| warnings(&sheet).contains(kind));
        assert!(
            is_right || export.format.is_some() && is_warned,
            "seed {seed}: {export:?} gives {}",
            spans(&sheet)
        );
    }
}

#[test]
fn user_data_names_markers_and_ranges() {
    let meta = "\"frameTags\": [{\"name\": \"cut\", \"from\": 1, \"to\": 4, \"data\": \"a note\nof two lines\"},
            {\"name\": \"active\", \"from\": 2, \"to\": 3, \"data\": \"hit\"}],
        \"layers\": [{\"name\": \"a\", \"cels\": [{\"frame\": 2, \"data\": \"whoosh\r\n\tshake \"}]},
            {\"name\": \"b\", \"cels\": [{\"frame\": 2, \"data\": \"whoosh\"}, {\"frame\": 3, \"zIndex\": 1}]}]";
    let sheet = Sheet::parse(export("0,1,2,3,4", meta)).unwrap();
    let cut = &sheet.clips()[0];
    assert!(cut.markers().eq([(1, "whoosh"), (1, "shake")]));
    assert!(cut.marker_ranges().eq([(1..=2, "hit")]));
    assert_eq!(warnings(&sheet), []);

    let broken = export("0", &format!("{meta},\n\"size\": 7"));
    assert!(super::refusal(broken).starts_with("line 7,"));
}

#[test]
fn markers_and_slices_that_cannot_be_traced_to_a_file_are_reported() {
    let meta = r#""frameTags": [{"name": "x", "from": 0, "to": 1}, {"name": "y", "from": 0, "to": 1}],
        "layers": [{"name": "l", "cels": [{"frame": 1, "data": "hit"}]}], "slices": [{"name": "box"}]"#;
    let sheet = Sheet::parse(export("a 0.ase,a 1.ase,b 0.ase,b 1.ase", meta)).unwrap();
    assert_eq!(spans(&sheet), "x 0-1, y 2-3");
    assert!(sheet.clips().iter().all(|clip| clip.markers().count() == 0));
    assert_eq!(
        warnings(&sheet),
        [
            WarningKind::Ambiguous,
            WarningKind::Ambiguous,
            WarningKind::TagsShifted
        ]
    );
}

#[test]
fn a_split_layer_that_is_blended_is_reported() {
    let meta = r#""frameTags": [{"name": "x", "from": 0, "to": 0}], "layers": [{"name": "l"}, {"name": "glow", "blendMode": "screen"}]"#;
    let sheet = Sheet::parse(export("a (l).ase,a (glow).ase", meta)).unwrap();
    assert_eq!(spans(&sheet), "x 0-0, l/x 0-0, glow/x 1-1");
    assert_eq!(warnings(&sheet), [WarningKind::Unsupported]);
}

#[test]
fn older_versions_left_empty_frames_out_of_their_tags_count() {
    for (versions, run) in [
        (["1.1.8", "1.2.34-x64", "1.3-beta14-x64"], "2-3"),
        (["1.1.6-dev", "1.2.35", "1.3-beta15"], "2-2"),
    ] {
        for version in versions {
            let meta = format!(
                r#""version": "{version}", "version": 1, "frameTags": [{{"name": "run", "from": 2, "to": 3}}]"#
            );
            let sheet = Sheet::parse(export("a 0.ase,a 1.ase,a 3.ase,a 4.ase", &meta)).unwrap();
            assert_eq!(spans(&sheet), format!("run {run}"), "{version}");
        }
    }
}
