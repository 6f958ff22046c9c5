//! Tests that the game's own art is complete. References between files are checked as they load.

use std::collections::BTreeMap;

use crate::content::ActionEvent;
use crate::testing::content;

#[test]
fn every_skill_has_an_animation_a_sound_and_an_effect_of_its_own() {
    let content = content();
    let mut effects = BTreeMap::new();
    for skill in content.skills.iter() {
        let has = |is_it: fn(&ActionEvent) -> bool| skill.sequence.iter().any(is_it);
        assert!(
            has(|it| matches!(it, ActionEvent::Animate(_)))
                && has(|it| matches!(it, ActionEvent::Sound(_))),
            "{}",
            skill.id
        );
        let mut shown = skill.sequence.iter().filter_map(|event| match event {
            ActionEvent::Particles(id) | ActionEvent::Projectile(id) => Some(id),
            _ => None,
        });
        let last = shown
            .next_back()
            .unwrap_or_else(|| panic!("{} shows nothing", skill.id));
        assert_eq!(
            effects.insert(last, &skill.id),
            None,
            "{} looks like another",
            skill.id
        );
    }
}

#[test]
fn every_kind_moves_in_each_of_the_games_own_animations() {
    let content = content();
    for kind in content.units.iter() {
        let model = &content.models[&kind.model];
        for usual in [
            "idle", "hover", "sleep", "walk", "fly", "hit", "fall", "rise",
        ] {
            let limbs = &content.animations[model.animation(&usual.into())].limbs;
            assert!(
                model
                    .parts
                    .iter()
                    .any(|part| limbs.contains_key(&part.limb)),
                "{}: {usual}",
                kind.id
            );
        }
    }
}
