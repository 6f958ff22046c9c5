//! A long march in the real window, from the title to its summary.

use std::fs;

use super::harness::GameWindow;

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn a_march_is_set_up_and_lost_for_good_and_then_listed() {
    let mut window = GameWindow::start(None);
    for button in ["Long march", "Gale", "Rowan", "Seed"] {
        window.click_button(button);
    }
    window.settled();
    window.press("ctrl+a 4 2");
    window.click_button("Set out");
    window.until("the map", |seen| seen["screen"] == "Overworld");
    let seen = window.settled();
    window.click(&seen["journey"]["locations"]["stage1_north1"]);
    window.click_button("Enter");
    window.until("the battle", |seen| seen["screen"] == "Battle");
    window.settled();
    window.press("F5");
    while window.settled()["screen"] != "Defeat" {
        window.press("Return");
    }
    window.until("the summary", |seen| {
        seen["buttons"]["Copy the seed"].is_array()
    });

    let folder = window.stop();
    assert_eq!(
        fs::read_dir(folder.path().join("data/saves"))
            .unwrap()
            .count(),
        1
    );
    let marches = fs::read_dir(folder.path().join("data/marches")).unwrap();
    let summary: String = marches
        .filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok())
        .collect();
    assert!(
        summary.contains("seed: 42,") && summary.contains("rowan") && !summary.contains("gale"),
        "{summary}"
    );

    let mut window = GameWindow::start_in(folder, &[]);
    window.click_button("Continue");
    window.until("the defeat stands", |seen| seen["screen"] == "Defeat");
    for button in [
        "Back to title",
        "Long march",
        "Past marches",
        "Lost after 0 sites",
        "March it again",
        "Set out",
    ] {
        window.click_button(button);
    }
    window.until("the march begins anew", |seen| {
        seen["screen"] == "Overworld"
    });
}
