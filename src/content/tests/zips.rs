//! Packing a campaign, and opening or refusing a zip.

use std::fs;
use std::io::{Cursor, Write};

use bevy::math::Vec3;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::gltf_looks::gltf_of;
use super::*;
use crate::testing::{folder, open};

fn zip_with(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_zip(bytes: &[u8], found: &mut Diagnostics) -> Option<LoadedScenario> {
    let files = folder(&[]);
    let path = files.path().join("raid.ZIP");
    fs::write(&path, bytes).unwrap();
    LoadedScenario::open(&path, found)
}

#[test]
fn a_pack_holds_what_the_campaign_uses_and_plays_as_its_folder_does() {
    let level = TestGame::level_text("W...d", r#"props: [(model: "art/used.gltf", at: (2, 0))]"#);
    let model = gltf_of(&[Vec3::ZERO, Vec3::X, Vec3::Y]).to_string();
    let wanted = [
        (
            "a.world.ron",
            r#"(start: "a", locations: [(id: "a", at: (0, 0), level: "gate")])"#,
        ),
        ("art/used.gltf", &model),
        (
            "assets/calm.status.ron",
            r##"(id: "calm", name: "Calm", color: "#102030")"##,
        ),
        ("credits.txt", "By me."),
        ("gate.level.ron", &level),
    ];
    let files = folder(
        &[
            &wanted[..],
            &[("art/unused.gltf", &model), ("art/source.blend", "")],
        ]
        .concat(),
    );
    let bytes = valid(|found| pack(files.path(), found));
    let mut zip = ZipArchive::new(Cursor::new(&bytes)).unwrap();
    let names = (0..zip.len()).map(|i| zip.by_index(i).unwrap().name().unwrap().to_string());
    assert_eq!(Vec::from_iter(names), wanted.map(|(name, _)| name));
    assert_eq!(
        EmbeddedSources::of(&valid(|found| open_zip(&bytes, found))),
        EmbeddedSources::of(&open(files.path()))
    );
}

#[test]
fn a_zip_opens_as_windows_and_macos_make_it() {
    for files in [
        &[("My raid\\a.level.ron", LEVEL)][..],
        &[
            ("raid/a.level.ron", LEVEL),
            ("__MACOSX/raid/._a.level.ron", "\0\u{5}\u{16}"),
        ],
    ] {
        assert_eq!(
            valid(|found| open_zip(&zip_with(files), found)).levels()[0].name,
            "Ærø"
        );
    }
}

#[test]
fn an_error_names_the_file_by_its_place_in_the_zip() {
    let mut found = Diagnostics::default();
    open_zip(
        &zip_with(&[("a.level.ron", &LEVEL.replace("draugr", "drauger"))]),
        &mut found,
    );
    assert!(
        found.to_string().contains(&format!(
            "raid.ZIP{}a.level.ron:8",
            std::path::MAIN_SEPARATOR
        )),
        "{found}"
    );
}

#[test]
fn a_zip_that_is_damaged_too_large_or_names_a_path_outside_is_refused() {
    let good = zip_with(&[("a.level.ron", LEVEL)]);
    let claiming = |size: u32| {
        let mut bytes = good.clone();
        let listing = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        bytes[listing + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    let beside = |name| zip_with(&[("a.level.ron", LEVEL), (name, "")]);
    for (bytes, fault) in [
        (good[..good.len() / 2].to_vec(), "this zip is damaged"),
        (LEVEL.into(), "this zip is damaged"),
        (claiming(9), "this zip is damaged"),
        (claiming(1 << 30), "more than the limit of 256 MiB"),
        (beside("../b.txt"), "lies outside it"),
        (beside("in\\..\\..\\b.txt"), "lies outside it"),
        (beside("/b.txt"), "lies outside it"),
        (beside("C:\\b.txt"), "lies outside it"),
    ] {
        let errors = load_errors(|found| open_zip(&bytes, found));
        assert!(
            errors.len() == 1 && errors[0].contains(fault),
            "{fault}: {errors:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_mangled_zip_either_holds_the_same_level_or_is_named(at in any::<Index>(), byte in any::<u8>()) {
        let (mut bytes, mut found) = (zip_with(&[("a.level.ron", LEVEL)]), Diagnostics::default());
        *at.get_mut(&mut bytes) = byte;
        match open_zip(&bytes, &mut found) {
            Some(loaded) => prop_assert_eq!(&loaded.levels()[0].origin.source.text, LEVEL),
            None => prop_assert!(found.to_string().contains("raid.ZIP"), "{found}"),
        }
    }
}
