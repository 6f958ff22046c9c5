//! Tests that play the game in a real window, under Xvfb.

mod desktop;
mod editors;
mod forecast;
mod gamepad;
mod harness;
mod leaks_and_idle;
mod marches;
mod playing;
mod saves_and_reload;
mod settings;
mod sites;
