//! Settings in the real window: they take effect at once, and last.

use std::fs;

use super::harness::GameWindow;

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_key_and_the_quality_are_changed_at_once_and_still_hold_after_a_restart() {
    let mut window = GameWindow::start(None);
    for button in [
        "Settings",
        "Music: less",
        "Screen shake: less",
        "Keys",
        "Free camera",
    ] {
        window.click_button(button);
    }
    window.settled();
    window.press("g");
    assert_eq!(
        window.settled()["free_camera"],
        false,
        "the key that is chosen does nothing yet"
    );
    for button in ["Done", "Graphics: more", "Graphics: more"] {
        window.click_button(button);
    }
    window.until("high quality", |seen| seen["quality"] == "High");
    window.settled();
    let folder = window.stop();
    let kept = fs::read_to_string(folder.path().join("data/settings.ron")).unwrap();
    assert!(
        kept.contains("music: 50") && kept.contains("shake: false"),
        "{kept}"
    );

    let mut window = GameWindow::start_in(folder, &[]);
    window.press("F1");
    let seen = window.settled();
    assert!(seen["quality"] == "High" && seen["free_camera"] == false);
    window.press("g");
    window.until("the new key works", |seen| seen["free_camera"] == true);
}
