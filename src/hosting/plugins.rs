//! The public plugins. Each adds systems to the [`Step`](crate::Step) schedule, and they can be
//! added in any order.

use bevy::prelude::*;

use super::messages;
use crate::{ai, campaign, step};

/// All the rules: [`OverworldPlugin`], [`TacticsPlugin`] and [`EnemyAiPlugin`] together.
///
/// They run in the [`Step`](crate::Step) schedule. Run that yourself, or add [`RealTimePlugin`].
pub struct SimulationPlugin;

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        add_once(app, OverworldPlugin);
        add_once(app, TacticsPlugin);
        add_once(app, EnemyAiPlugin);
    }
}

/// Travel along a world's roads, through [`Travel`](crate::Travel).
///
/// Without [`TacticsPlugin`], an ambush only stops the party, and no site can be entered.
pub struct OverworldPlugin;

impl Plugin for OverworldPlugin {
    fn build(&self, app: &mut App) {
        add_once(app, CorePlugin);
        app.add_plugins(campaign::travel_plugin);
    }
}

/// Battles in turns and in real time, through [`Battle`](crate::Battle).
///
/// Without [`EnemyAiPlugin`], enemies stand still and notice nothing.
pub struct TacticsPlugin;

impl Plugin for TacticsPlugin {
    fn build(&self, app: &mut App) {
        add_once(app, CorePlugin);
        app.add_plugins(campaign::battle_plugin)
            .insert_resource(TacticsEnabled);
    }
}

/// The enemies' senses, attack slots and behaviour trees, in the battles of [`TacticsPlugin`].
pub struct EnemyAiPlugin;

impl Plugin for EnemyAiPlugin {
    fn build(&self, app: &mut App) {
        add_once(app, CorePlugin);
        app.add_plugins(ai::enemy_plugin);
    }
}

/// Runs [`Step`](crate::Step) from `FixedUpdate`, which it sets to 30 times a second.
pub struct RealTimePlugin;

impl Plugin for RealTimePlugin {
    fn build(&self, app: &mut App) {
        step::real_time_plugin(app);
    }
}

/// Marks an app that has [`TacticsPlugin`], and so can run a site's battle.
#[derive(Resource)]
pub(super) struct TacticsEnabled;

struct CorePlugin;

impl Plugin for CorePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((campaign::core_plugin, messages::plugin));
    }
}

fn add_once<P: Plugin>(app: &mut App, plugin: P) {
    if !app.is_plugin_added::<P>() {
        app.add_plugins(plugin);
    }
}
