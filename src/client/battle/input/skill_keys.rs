//! Which key picks which skill. A skill keeps its key as the hero learns others.

use crate::content::{Content, Id, Skill};
use crate::tactics::Unit;

/// How many keys there are for skills.
const KEYS: usize = 6;

/// Returns a hero's skills, each with the index of its key, in the order of the keys.
///
/// A hero only ever learns skills of its kind, so each of those has a key kept for it. Skills from
/// elsewhere take the keys after them or, if those would run out, the first keys.
pub(crate) fn keyed_skills<'a>(
    hero: &'a Unit,
    content: &'a Content,
) -> impl Iterator<Item = (u8, &'a Id<Skill>)> {
    let own = &content.units[&hero.kind].skills;
    let foreign = hero
        .known_skills(content)
        .iter()
        .filter(|id| !own.contains(id));
    let mut all: Vec<_> = own.iter().chain(foreign).collect();
    if all.len() > KEYS {
        all.rotate_left(own.len());
    }
    (0..=u8::MAX)
        .zip(all)
        .filter(|(_, id)| hero.knows(id, content))
}

pub(crate) fn skill_on_key<'a>(
    hero: &'a Unit,
    key: u8,
    content: &'a Content,
) -> Option<&'a Id<Skill>> {
    keyed_skills(hero, content).find_map(|(own, id)| (own == key).then_some(id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::UnitId;
    use crate::testing::{TestGame, content};

    #[test]
    fn learning_a_skill_moves_no_other_to_a_new_key() {
        for (skills, expected) in [
            (r#""strike", "shield_wall""#, &[0, 3][..]),
            (r#""mend", "shield_wall""#, &[3, 5]),
            (r#""mend", "gust", "arrow", "strike""#, &[0, 1, 2, 3]),
        ] {
            let text = format!(
                r#"(map: ["."], party: [(kind: "warden", at: (0, 0), skills: [{skills}])], objective: Roam)"#
            );
            let (mut hero, content) = (
                TestGame::from_text(&text).field()[UnitId(0)].clone(),
                content(),
            );
            let before: Vec<_> = keyed_skills(&hero, &content)
                .map(|(key, id)| (key, id.clone()))
                .collect();
            assert_eq!(before.iter().map(|it| it.0).collect::<Vec<_>>(), expected);
            hero.learn(&"bash".into(), &content);
            assert!(
                before
                    .iter()
                    .all(|(key, id)| skill_on_key(&hero, *key, &content) == Some(id))
            );
        }
    }
}
