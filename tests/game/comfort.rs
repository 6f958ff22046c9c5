//! Settings in the real window: they take effect at once, and last.

use std::fs;

use crate::desktop::Desktop;

#[test]
fn a_key_and_the_quality_are_changed_at_once_and_still_hold_after_a_restart() {
    let mut desktop = Desktop::start(None);
    for button in [
        "Settings",
        "Music: less",
        "Screen shake: less",
        "Keys",
        "Free camera",
    ] {
        desktop.click_button(button);
    }
    desktop.settled();
    desktop.press("g");
    assert_eq!(
        desktop.settled()["free_camera"],
        false,
        "the key that is chosen does nothing yet"
    );
    for button in ["Done", "Graphics: more", "Graphics: more"] {
        desktop.click_button(button);
    }
    desktop.until("high quality", |seen| seen["quality"] == "High");
    desktop.settled();
    let folder = desktop.stop();
    let kept = fs::read_to_string(folder.path().join("data/settings.ron")).unwrap();
    assert!(
        kept.contains("music: 50") && kept.contains("shake: false"),
        "{kept}"
    );

    let mut desktop = Desktop::start_in(folder, &[]);
    desktop.press("F1");
    let seen = desktop.settled();
    assert!(seen["quality"] == "High" && seen["free_camera"] == false);
    desktop.press("g");
    desktop.until("the new key works", |seen| seen["free_camera"] == true);
}
