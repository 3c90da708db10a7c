use super::index_entry::RULE;
use crate::testing::*;

const ENTRY: &str =
    "title: Demo\ndescription: Shares a chat.\ngithub: https://github.com/me/demo.git/\n";

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![0; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn each_rule_of_the_index_holds_just_above_its_limit() {
    let with = |line: &str| plugin(&[("index.yaml", &format!("{ENTRY}{line}\n"))]);
    let sound = [
        format!("title: {}", "é".repeat(50)),
        "tags: [a, b, c, d, e]".into(),
        "screenshots: ['https://example.org/a.PNG?raw=1']".into(),
    ];
    sound.iter().for_each(|line| assert_passes(&RULE, &with(line)));
    let faulty = [
        (format!("title: {}", "é".repeat(51)), "51 characters"),
        (format!("description: {}", "a".repeat(501)), "501 characters"),
        ("title: ' '".into(), "empty"),
        ("author: me".into(), "unknown key"),
        ("github: https://github.com/me/demo/tree/main".into(), "URL of a repository"),
        ("tags: [a, b, c, d, e, f]".into(), "at most five"),
        ("tags: [1]".into(), "no string"),
        ("screenshots: [docs/a.png]".into(), "URL of a picture"),
    ];
    faulty.iter().for_each(|(line, says)| assert_fires(&RULE, &with(line), "index.yaml:4", says));
    assert_fires(&RULE, &with(&"#".repeat(2000)), "index.yaml:1", "2000 characters");
    assert_fires(&RULE, &plugin(&[("index.yaml", &ENTRY[12..])]), "index.yaml:1", "no `title`");
}

#[test]
fn the_thumbnail_beside_the_entry_is_square_and_small() {
    let with = |bytes: Vec<u8>| plugin(&[("index.yaml", ENTRY)]).file("thumbnail.png", bytes);
    assert_passes(&RULE, &with(png(8, 8)));
    assert_fires(&RULE, &with(png(8, 9)), "thumbnail.png", "8 by 9");
    assert_fires(&RULE, &with(vec![0; 20_481]), "thumbnail.png", "20481 bytes");
}

#[test]
fn an_index_folder_bears_the_name_and_holds_nothing_else() {
    assert_fires(
        &RULE,
        &plugin(&[("plugins/other/index.yaml", ENTRY)]),
        "plugins/other/index.yaml",
        "`demo`",
    );
    let crowded = plugin(&[("plugins/demo/index.yaml", ENTRY), ("plugins/demo/README.md", "")]);
    assert_fires(&RULE, &crowded, "plugins/demo/README.md", "remove");
}

#[test]
fn without_an_entry_a_long_title_is_only_a_warning() {
    assert_passes(&RULE, &plugin(&[]));
    let checked = plugin(&[("plugin.yaml", &format!("title: {}", "a".repeat(51)))]).check(&RULE);
    assert!(checked.findings[0].lowered.is_some());
}
