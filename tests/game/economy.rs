//! What the window holds on to. `BARROWMARCH_VISITS` sets how many battles it goes through.

use crate::desktop::Desktop;

/// For the allocator's and the driver's pools to fill.
const WARMING_VISITS: u32 = 4;
const SLACK_KIBIBYTES: u64 = 48 << 10;

#[test]
fn entering_and_leaving_a_battle_leaves_entities_assets_and_memory_flat() {
    let visits = std::env::var("BARROWMARCH_VISITS").map_or(4, |visits| visits.parse().unwrap());
    let desktop = &mut Desktop::start_in(tempfile::tempdir().unwrap(), &["builtin:doorway"]);
    let mut visit = || {
        desktop.until("the battle", |seen| seen["battle"]["phase"] == "Party");
        desktop.press("Escape");
        desktop.click_button("Quit to title");
        desktop.until("the title", |seen| seen["screen"] == "Title");
        let seen = desktop.settled();
        let held = (
            (seen["entities"].clone(), seen["assets"].clone()),
            desktop.resident_kibibytes(),
        );
        let again = seen["buttons"]
            .as_object()
            .unwrap()
            .iter()
            .find(|(label, _)| label.ends_with(" again"));
        desktop.click(again.unwrap().1);
        held
    };
    (1..WARMING_VISITS).for_each(|_| drop(visit()));
    let (things, memory) = visit();
    for count in 1..=visits {
        let (things_now, memory_now) = visit();
        println!("visit {count}: {things_now:?}, {memory_now} KiB");
        assert_eq!(things_now, things, "visit {count}");
        assert!(
            memory_now < memory + SLACK_KIBIBYTES,
            "{memory} KiB became {memory_now} by visit {count}"
        );
    }
}
