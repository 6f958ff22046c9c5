//! Chooses the music for the current screen, and for how a battle is going.

use bevy::prelude::*;

use crate::client::audio::SoundQueue;
use crate::client::battle::Playback;
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};
use crate::content::{Content, GameContent, SoundRole};
use crate::tactics::{Battlefield, Unit};

pub(super) fn plugin(app: &mut App) {
    let may_change = state_changed::<Screen>
        .or_eager(resource_changed::<Playback>)
        .or_eager(resource_exists_and_changed::<Battlefield>);
    app.add_frame_systems(FrameSystems::AfterCamera, choose_music.run_if(may_change));
}

fn choose_music(
    screen: Res<State<Screen>>,
    (field, playback): (Option<Res<Battlefield>>, Res<Playback>),
    content: Res<GameContent>,
    mut sounds: ResMut<SoundQueue>,
) {
    let is_fighting =
        !playback.is_live || field.as_ref().is_some_and(|field| field.is_anyone_alert());
    sounds.music = match screen.get() {
        Screen::Starting | Screen::Editor | Screen::Defeat => None,
        Screen::Battle if playback.verdict.is_some() => None,
        Screen::Battle if is_fighting && field.is_some_and(|it| is_dire(&it, &content)) => {
            Some(SoundRole::DangerMusic)
        }
        Screen::Battle if is_fighting => Some(SoundRole::BattleMusic),
        Screen::Title | Screen::Overworld | Screen::Battle | Screen::Victory => {
            Some(SoundRole::TravelMusic)
        }
    };
}

fn is_dire(field: &Battlefield, content: &Content) -> bool {
    let is_a_boss = |enemy: &Unit| {
        let has_phases = enemy
            .brain(content)
            .is_some_and(|brain| !brain.phases.is_empty());
        has_phases || content.units[&enemy.kind].is_a_boss()
    };
    field.party().any(|hero| hero.is_below(40))
        || field.enemies().any(|enemy| enemy.alert && is_a_boss(enemy))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::UnitId;
    use crate::testing::TestGame;

    #[test]
    fn a_battle_is_dire_with_a_boss_awake_or_a_hero_badly_hurt() {
        let is_dire = |battle: &TestGame| is_dire(battle.field(), battle.content());
        let mut battle = TestGame::from_picture("W...d");
        assert!(!is_dire(&battle));
        battle.edit(UnitId(0), |hero| hero.health = hero.max_health / 3);
        assert!(is_dire(&battle));
        assert!(is_dire(&TestGame::from_picture("W...J. ......")));
        let mut battle = TestGame::from_picture("W...d");
        battle.edit(UnitId(1), |enemy| enemy.kind = "barrow_king".into());
        assert!(is_dire(&battle));
    }
}
