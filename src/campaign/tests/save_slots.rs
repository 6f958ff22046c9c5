//! The slots that saves are kept in.

use std::fs;

use super::*;
use crate::testing::{folder, open};

fn names_in(data: &DataFolder) -> Vec<String> {
    let listing = fs::read_dir(data.saves_folder()).unwrap();
    let mut names: Vec<_> = listing
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn autosaves_rotate_for_each_world_and_a_slot_keeps_to_its_folder() {
    let root = folder(&[]);
    let data = DataFolder::new(Some(root.path().into()));
    let write = |slot: SaveSlot, of: &str| {
        let loaded = open(of.as_ref());
        let save = Save::of(HeadlessSession::new(&loaded, 1).world(), slot.name(), 0);
        data.write_save(&slot, &save, &loaded).unwrap();
    };
    write(SaveSlot::Auto, "builtin:march");
    (0..11).for_each(|_| write(SaveSlot::Auto, "builtin:ford"));
    write(SaveSlot::Named("../Ærø: 1".into()), "builtin:ford");
    let names = names_in(&data);
    let numbers = names
        .iter()
        .filter_map(|name| name.strip_prefix("auto-ford-")?.get(5..));
    assert_eq!(
        numbers.collect::<Vec<_>>(),
        ["10.save.ron", "11.save.ron", "9.save.ron"]
    );
    assert!(
        names[3].starts_with("auto-march-") && names[4] == "slot----ærø--1.save.ron",
        "{names:?}"
    );
}

#[test]
fn a_save_that_cannot_be_written_leaves_the_others_as_they_were() {
    let root = folder(&[
        ("saves/quick.save.ron/in the way", "."),
        ("saves/slot-old.save.ron", "old"),
    ]);
    let (data, loaded) = (
        DataFolder::new(Some(root.path().into())),
        open("builtin:ford".as_ref()),
    );
    let save = Save::of(HeadlessSession::new(&loaded, 1).world(), "", 0);
    assert!(data.write_save(&SaveSlot::Quick, &save, &loaded).is_err());
    assert_eq!(
        names_in(&data),
        ["quick.save.ron", "slot-old.save.ron"],
        "no draft is left"
    );
    assert_eq!(
        fs::read_to_string(data.saves_folder().join("slot-old.save.ron")).unwrap(),
        "old"
    );
}

#[test]
fn a_file_is_trusted_only_once_the_player_has_opened_it() {
    let root = tempfile::tempdir().unwrap();
    let data = DataFolder::new(Some(root.path().join("data")));
    let [own, other] = ["own", "other"].map(|name| root.path().join(format!("{name}.level.ron")));
    assert!(data.trusts("builtin:ford".as_ref()) && !data.trusts(&own));
    data.remember_opened(&own).unwrap();
    assert!(data.trusts(&own) && !data.trusts(&other));
}
