//! The manual documents every field and variant of every file format, where a reader would look.

use std::collections::BTreeSet;
use std::fs;

use syn::{Attribute, Fields, Item, LitStr};

use crate::in_project;

/// Each source file that declares part of a format, and the page that documents it.
const PAGES: [(&str, &str); 38] = [
    ("asset/action_event", "skills"),
    ("asset/animation", "assets"),
    ("asset/difficulty", "assets"),
    ("asset/feat", "skills"),
    ("asset/icon", "assets"),
    ("asset/mission", "generator"),
    ("asset/piece", "generator"),
    ("asset/region", "generator"),
    ("asset/winter", "generator"),
    ("asset/model", "models"),
    ("asset/modifiers", "skills"),
    ("asset/particles", "assets"),
    ("asset/reaction", "reactions"),
    ("asset/relic", "skills"),
    ("asset/skill", "skills"),
    ("asset/sound", "sound"),
    ("asset/status", "skills"),
    ("asset/style", "assets"),
    ("asset/tree", "ai"),
    ("asset/tuning", "assets"),
    ("asset/unit_kind", "assets"),
    ("gltf/figure", "models"),
    ("level/cubemap", "light"),
    ("level/entries", "levels"),
    ("level/file", "levels"),
    ("level/interactables", "sites"),
    ("level/legend", "levels"),
    ("level/lighting", "light"),
    ("level/objectives", "levels"),
    ("level/paving", "light"),
    ("level/prefabs", "prefabs"),
    ("level/scenery", "light"),
    ("level/script", "dialogue"),
    ("level/shaping", "levels"),
    ("level/tips", "levels"),
    ("world/events", "worlds"),
    ("world/file", "worlds"),
    ("world/warbands", "worlds"),
];

/// These types are read by serde, but a maker never writes their names.
const NOT_WRITTEN: [&str; 4] = ["Difficulty", "Payload", "Side", "Wave"];

/// A type's name in Rust, and the names that a file uses for its fields and variants.
struct Format {
    name: String,
    words: BTreeSet<String>,
}

fn attribute_text(attributes: &[Attribute], name: &str) -> String {
    let named = attributes.iter().filter(|it| it.path().is_ident(name));
    named
        .filter_map(|it| Some(it.meta.require_list().ok()?.tokens.to_string()))
        .collect()
}

fn name_in_file(attributes: &[Attribute], in_rust: impl ToString) -> String {
    let serde = attribute_text(attributes, "serde");
    let renamed = serde
        .split_once("rename = ")
        .and_then(|(_, rest)| syn::parse_str::<LitStr>(rest.split([',', ' ']).next()?).ok());
    renamed.map_or(in_rust.to_string(), |name| name.value())
}

fn field_names(fields: &Fields) -> impl Iterator<Item = String> {
    fields
        .iter()
        .filter(|field| attribute_text(&field.attrs, "serde") != "skip")
        .filter_map(|field| Some(name_in_file(&field.attrs, field.ident.as_ref()?)))
}

fn formats_in(source: &str) -> Vec<Format> {
    let format = |item: &Item| {
        let (attributes, name, words): (_, _, BTreeSet<_>) = match item {
            Item::Struct(it) => (&it.attrs, &it.ident, field_names(&it.fields).collect()),
            Item::Enum(it) => {
                let variants = it.variants.iter();
                let words = variants.flat_map(|it| {
                    field_names(&it.fields).chain([name_in_file(&it.attrs, &it.ident)])
                });
                (&it.attrs, &it.ident, words.collect())
            }
            _ => return None,
        };
        let is_read = attribute_text(attributes, "derive").contains("Deserialize")
            && !attribute_text(attributes, "serde").contains("try_from")
            && !NOT_WRITTEN.iter().any(|other| name == other);
        is_read.then(|| Format {
            name: name.to_string(),
            words,
        })
    };
    syn::parse_file(source)
        .unwrap()
        .items
        .iter()
        .filter_map(format)
        .collect()
}

/// Returns the words that each section of a page sets as code.
fn code_words_by_section(page: &str) -> Vec<BTreeSet<&str>> {
    let sections = page.split("\n#").map(|section| {
        let code = section.split('`').skip(1).step_by(2);
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .collect()
    });
    sections.collect()
}

/// Returns the words of `format` that the section which comes closest to documenting it lacks.
fn undocumented<'a>(format: &'a Format, page: &str) -> Vec<&'a String> {
    let words = || format.words.iter().filter(|&word| word != "version");
    let lacking = |section: BTreeSet<&str>| {
        words()
            .filter(|word| !section.contains(word.as_str()))
            .collect()
    };
    code_words_by_section(page)
        .into_iter()
        .map(lacking)
        .min_by_key(Vec::len)
        .unwrap()
}

#[test]
fn one_section_of_its_own_page_names_all_the_fields_of_each_type() {
    let (mut faults, mut checked) = (Vec::new(), BTreeSet::new());
    let in_folder = |folder| fs::read_dir(in_project("src/content").join(folder)).unwrap();
    let files = ["asset", "level", "world"]
        .into_iter()
        .flat_map(in_folder)
        .map(|file| file.unwrap().path());
    for path in files.chain([in_project("src/content/gltf/figure.rs")]) {
        let folder = path.parent().unwrap().file_name().unwrap().display();
        let module = format!("{folder}/{}", path.file_stem().unwrap().display());
        for format in formats_in(&fs::read_to_string(&path).unwrap())
            .iter()
            .filter(|it| !it.words.is_empty())
        {
            let page = PAGES.iter().find(|(other, _)| *other == module);
            let (_, page) = page.unwrap_or_else(|| panic!("no page is listed for {module}"));
            let text = fs::read_to_string(in_project(&format!("docs/{page}.md"))).unwrap();
            let lacking = undocumented(format, &text);
            faults.extend(
                (!lacking.is_empty())
                    .then(|| format!("{page}.md lacks {lacking:?} of {}", format.name)),
            );
            checked.insert(module.clone());
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(checked.len(), PAGES.len(), "only {checked:?} have formats");
}

#[test]
fn a_name_in_prose_or_in_another_section_does_not_count() {
    let source = "#[derive(Deserialize)] struct A { at: u8, #[serde(rename = \"size\")] side: u8, turn: u8 }";
    let format = &formats_in(source)[0];
    assert_eq!(
        undocumented(format, "# A\n`at` and `size` can turn.\n## B\n`turn`"),
        ["turn"]
    );
    assert_eq!(
        undocumented(format, "# A\n`(at: 1, size: 2)`, `turn`"),
        [""; 0]
    );
}
