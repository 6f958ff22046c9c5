//! Another Bevy app hosts the overworld alone, and sends the party to each location in turn.
//!
//! `cargo run --example journey --no-default-features`

use barrowmarch::{Game, OverworldPlugin, RealTimePlugin, Travel, TravelMessage};
use bevy::prelude::*;

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, OverworldPlugin, RealTimePlugin))
        .add_systems(FixedPostUpdate, (report, tour).chain());
    app.world_mut()
        .resource_mut::<Time<Virtual>>()
        .set_relative_speed(8.0);
    Game::open_world("builtin:march", 1)?.start(app.world_mut());
    app.run();
    Ok(())
}

/// Heads for the next location on the list. One that is refused is passed over, since the party is
/// there already or the road is locked.
fn tour(mut travel: Travel, mut next: Local<usize>, mut exit: MessageWriter<AppExit>) {
    if !travel.is_idle() {
        return;
    }
    let Some(goal) = travel.destinations().nth(*next).map(|it| it.id.to_owned()) else {
        exit.write(AppExit::Success);
        return;
    };
    if travel.go_to(&goal).is_err() {
        *next += 1;
    }
}

fn report(travel: Travel, mut messages: MessageReader<TravelMessage>) {
    for message in messages.read() {
        println!("{:5.1} h: {message:?}", travel.hours());
    }
}
