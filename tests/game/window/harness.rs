//! The harness for window tests. It runs the real game on a display of its own, and drives it with
//! real clicks and keys.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::game;

/// A wait fails after this long, so that a broken game does not hang the test.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A software renderer takes every core, so one window is open at a time.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The desktop that the game is started on.
pub struct Desktop {
    pub screen: &'static str,
    pub scale: f32,
    pub has_window_manager: bool,
    /// A keyboard layout, as `setxkbmap` names it.
    pub layout: &'static str,
}

impl Default for Desktop {
    fn default() -> Self {
        Self {
            screen: "1280x720",
            scale: 1.0,
            has_window_manager: false,
            layout: "us",
        }
    }
}

pub struct GameWindow {
    game: Process,
    _window_manager: Option<Process>,
    _server: Process,
    display: String,
    pub folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl GameWindow {
    /// Starts the game. If a `level` is given, that is played in place of the campaign.
    pub fn start(level: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        level.inspect(|level| fs::write(folder.path().join("mine.level.ron"), level).unwrap());
        let path = level.map(|_| "mine.level.ron");
        Self::start_in(folder, &[&["--seed", "1"], path.as_slice()].concat())
    }

    /// Kills the game, and returns its folder.
    pub fn stop(self) -> TempDir {
        self.folder
    }

    pub fn start_in(folder: TempDir, args: &[&str]) -> Self {
        Self::start_on(Desktop::default(), folder, args)
    }

    pub fn start_on(desktop: Desktop, folder: TempDir, args: &[&str]) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0"])
            .arg(format!("{}x24", desktop.screen))
            .stdout(Stdio::piped())
            .spawn();
        let mut server = Process(server.expect("Xvfb is needed; scripts/test installs it"));
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
        );

        let on_display = |program| {
            let mut command = Command::new(program);
            command.env("DISPLAY", &display).env("HOME", folder.path());
            command
        };
        let layout = on_display("setxkbmap").arg(desktop.layout).status();
        assert!(
            layout
                .expect("setxkbmap is needed; scripts/test installs it")
                .success()
        );
        let window_manager = desktop.has_window_manager.then(|| {
            // openbox runs its startup command once it manages the screen.
            let openbox = on_display("openbox")
                .args(["--startup", "echo ready"])
                .stdout(Stdio::piped())
                .spawn();
            let mut openbox =
                Process(openbox.expect("openbox is needed; scripts/test installs it"));
            let mut lines = BufReader::new(openbox.0.stdout.as_mut().unwrap()).lines();
            assert!(lines.any(|line| line.unwrap() == "ready"));
            openbox
        });

        let _ = fs::remove_file(folder.path().join("probe.json"));
        let mut command = game(folder.path(), &[args, &["--probe", "probe.json"]].concat());
        let game = Process(
            command
                .env("DISPLAY", &display)
                .env("WINIT_X11_SCALE_FACTOR", desktop.scale.to_string())
                .env("XDG_RUNTIME_DIR", folder.path())
                .spawn()
                .unwrap(),
        );
        let mut window = Self {
            game,
            _window_manager: window_manager,
            _server: server,
            display,
            folder,
            _turn: turn,
        };
        window.until("the window opens", |seen| seen["frame"].as_u64() > Some(5));
        window.focus();
        window
    }

    /// Gives the window the keyboard, which nothing else does if there is no window manager.
    pub fn focus(&self) {
        self.xdotool("search --sync --name Barrowmarch windowfocus --sync");
    }

    /// Takes the keyboard from the window, by giving it to the desktop.
    pub fn unfocus(&mut self) {
        self.until("the focus", |seen| seen["window"]["focus"] == "Focused");
        self.xdotool("search --maxdepth 0 --name .* windowfocus");
        self.until("the focus is lost", |seen| {
            seen["window"]["focus"] == "Away"
        });
    }

    /// Returns the game's resident memory.
    pub fn resident_kibibytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.game.0.id())).unwrap();
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:"))
            .unwrap();
        line.trim_matches(|glyph: char| !glyph.is_ascii_digit())
            .parse()
            .unwrap()
    }

    pub fn xdotool(&self, commands: &str) {
        let status = Command::new("xdotool")
            .args(commands.split(' '))
            .env("DISPLAY", &self.display)
            .status();
        assert!(
            status
                .expect("xdotool is needed; scripts/test installs it")
                .success()
        );
    }

    /// Presses keys. Each goes down and up with no delay, and so within one frame.
    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key --delay 0 {keys}"));
    }

    /// Sets one button or axis of a mocked gamepad.
    pub fn set_gamepad(&mut self, control: &str, value: f32) {
        let (draft, file) = (
            self.folder.path().join("pad.draft"),
            self.folder.path().join("probe.pad"),
        );
        fs::write(&draft, format!("{control} {value}")).unwrap();
        fs::rename(draft, &file).unwrap();
        self.until("the gamepad is read", |_| !file.exists());
    }

    pub fn point(&self, pixel: &Value) {
        self.xdotool(&move_to(pixel));
    }

    /// Clicks a pixel. The pointer moves off again at once, as a quick hand's would.
    pub fn click(&self, pixel: &Value) {
        self.xdotool(&format!(
            "{} mousedown 1 mouseup 1 mousemove 640 2",
            move_to(pixel)
        ));
    }

    pub fn click_button(&mut self, label: &str) {
        self.until(label, |seen| seen["buttons"][label].is_array());
        let seen = self.settled();
        self.click(&seen["buttons"][label]);
    }

    /// Waits until the game's report satisfies `holds`, and returns that report.
    pub fn until(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let text =
                fs::read_to_string(self.folder.path().join("probe.json")).unwrap_or_default();
            let seen = serde_json::from_str(&text).unwrap_or_default();
            if holds(&seen) {
                return seen;
            }
            assert_eq!(
                self.game.0.try_wait().unwrap(),
                None,
                "the game ended before: {what}"
            );
            assert!(
                start.elapsed() < TIMEOUT,
                "never saw: {what}\nlast saw: {text}"
            );
            sleep(Duration::from_millis(10));
        }
    }

    /// Returns the report after eight more frames and a fifth of a second of the game's time, which
    /// is enough for all input so far to take effect.
    pub fn settled(&mut self) -> Value {
        let now = self.until("a frame", Value::is_object);
        let (frame, seconds) = (
            now["frame"].as_u64().unwrap(),
            now["seconds"].as_f64().unwrap(),
        );
        self.until("more frames", |seen| {
            seen["frame"].as_u64() > Some(frame + 8)
                && seen["seconds"].as_f64() > Some(seconds + 0.2)
        })
    }
}

fn move_to(pixel: &Value) -> String {
    let [x, y] = [0, 1].map(|axis| pixel[axis].as_f64().expect("it is on the screen").round());
    format!("mousemove {x} {y}")
}
