//! A `compile_fail` block of the manual must fail with the `text` block that follows it.

use std::fs;
use std::path::Path;

const PAGES: [(&str, &str); 2] = [
    ("readme", include_str!("../../README.md")),
    ("tutorial", include_str!("../../docs/tutorial.md")),
];

/// Two levels down, where the pattern for the other cases does not look.
const FOLDER: &str = "manual/quoted";

#[test]
fn manual_quotes_the_real_errors() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    fs::create_dir_all(root.join(FOLDER)).unwrap();
    let cases = trybuild::TestCases::new();
    for (name, page) in PAGES {
        let page = page.replace('\r', "");
        let blocks: Vec<&str> = page.split("```").skip(1).step_by(2).collect();
        let mut checked = 0;
        for pair in blocks.windows(2) {
            let Some(code) = pair[0].strip_prefix("rust,compile_fail\n") else {
                continue;
            };
            let error = pair[1].strip_prefix("text\n").expect("no error is quoted");
            checked += 1;
            let file = format!("{FOLDER}/{name}_{checked}.rs");
            let main = if code.contains("fn main") {
                ""
            } else {
                "fn main() {}\n"
            };
            let path = root.join(&file);
            fs::write(&path, format!("{code}{main}")).unwrap();
            fs::write(
                path.with_extension("stderr"),
                error.replace("src/main.rs", &file),
            )
            .unwrap();
            cases.compile_fail(file);
        }
        let quoted = blocks
            .iter()
            .filter(|block| block.starts_with("text\nerror"));
        assert_eq!(
            quoted.count(),
            checked,
            "{name} quotes an error without its code"
        );
    }
}
