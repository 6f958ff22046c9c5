//! Error messages for a window or a renderer that cannot start. Each takes the name of the
//! operating system, since the advice differs.

use std::any::Any;

const LINUX_DRIVER_HELP: &str = "\
  Install your graphics card's Vulkan driver. Without a card, a software one will do; on Debian or Ubuntu:
    sudo apt-get install libvulkan1 mesa-vulkan-drivers";

const LINUX_WINDOW_HELP: &str = "\
  Start the game from a desktop, where DISPLAY or WAYLAND_DISPLAY is set. On Debian or Ubuntu it needs:
    sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
  Without a desktop, install xvfb and use `xvfb-run`.";

pub(super) fn no_driver(os: &str) -> String {
    driver_failure("no graphics driver was found", os)
}

fn driver_failure(what: &str, os: &str) -> String {
    let help = match os {
        "linux" => LINUX_DRIVER_HELP,
        "macos" => "The game needs a Mac that supports Metal.",
        _ => "Update your graphics card's driver. The game needs DirectX 12 or Vulkan.",
    };
    format!("{what}\n  {help}\n  `check`, `inspect` and `sim` work without one.")
}

/// Explains a panic that Bevy raised while it opened the display or the graphics device.
pub(super) fn explain_panic(payload: &(dyn Any + Send), os: &str) -> String {
    let cause = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("no cause was given");
    let missing = cause
        .split([' ', '"', ':', '`'])
        .find(|word| word.starts_with("lib") && word.contains(".so"));
    let reason = match missing {
        Some(library) => format!("{library} is missing"),
        None if cause.contains("event loop") => "there is no display to open it on".into(),
        None => return driver_failure(&format!("the renderer cannot start: {cause}"), os),
    };
    let help = match os {
        "linux" => LINUX_WINDOW_HELP,
        _ => "Start the game from a desktop.",
    };
    format!(
        "the window cannot be opened: {reason}\n  {help}\n  \
        `check`, `inspect`, `sim` and `shot` need no display.\n  The cause given was: {cause}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_keeps_its_cause_and_gets_advice_for_its_own_system() {
        for (cause, reason) in [
            ("Failed to build event loop: Os(..)", "there is no display"),
            (
                "Library libXi.so.6 could not be loaded.",
                "libXi.so.6 is missing",
            ),
            (
                "RequestDeviceError { inner: OutOfMemory }",
                "the renderer cannot start",
            ),
        ] {
            for os in ["linux", "windows", "macos"] {
                let message = explain_panic(&cause, os);
                assert_eq!(message, explain_panic(&cause.to_owned(), os));
                assert!(
                    message.contains(cause) && message.contains(reason),
                    "{message}"
                );
                assert_eq!(message.contains("apt-get"), os == "linux");
                assert_eq!(no_driver(os).contains("apt-get"), os == "linux");
            }
        }
    }
}
