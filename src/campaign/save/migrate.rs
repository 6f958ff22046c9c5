//! Migrates saves and replays from before version 3.
//!
//! Their units have no `character`. Its fields stand among the unit's own, and each skill is listed with its
//! cooldown and its uses left. The text is rewritten before it is parsed, and what needs the rules is
//! worked out once those are loaded.

use std::borrow::Cow;

use crate::campaign::Snapshot;
use crate::content::{Content, RawValue, Side, Source};
use crate::tactics::{Battlefield, Unit, UnitId};

const FIRST_WITH_CHARACTERS: u64 = 3;
/// Where a snapshot lists units.
const ROSTERS: [&str; 2] = ["battle.units", "turn_start.battle.units"];
/// Where it lists people, who are units too, but have no skills or health to complete.
const PEOPLE: [&str; 2] = ["battle.people", "turn_start.battle.people"];
/// The fields that have moved into `character` as they were.
const MOVED: [&str; 4] = ["kind", "health", "feats", "relics"];

/// Returns the file with its units in today's layout. `state` names the field that holds the snapshot.
pub(super) fn rewrite<'a>(source: &'a Source, state: &str) -> Cow<'a, Source> {
    let Some(snapshot) = old_snapshot(source, state) else {
        return Cow::Borrowed(source);
    };
    let mut units: Vec<_> = ROSTERS
        .into_iter()
        .chain(PEOPLE)
        .filter_map(|path| snapshot.get(path))
        .flat_map(|roster| roster.children())
        .filter(is_old)
        .collect();
    units.sort_by_key(|unit| unit.span.start);
    let (mut text, mut copied) = (String::new(), 0);
    for unit in units {
        text += &source.text[copied..unit.span.start];
        text += &rewrite_unit(&unit, &source.text);
        copied = unit.span.end;
    }
    text += &source.text[copied..];
    Cow::Owned(Source {
        name: source.name.clone(),
        text,
    })
}

/// Completes the characters of a valid `snapshot` that was read from the rewritten `source`.
pub(super) fn complete(snapshot: &mut Snapshot, source: &Source, state: &str, content: &Content) {
    let Some(old) = old_snapshot(source, state) else {
        return;
    };
    let fields: [Option<&mut Battlefield>; 2] = [
        snapshot.battle.as_mut(),
        snapshot.turn_start.as_mut().map(|start| &mut start.battle),
    ];
    for (field, path) in fields.into_iter().zip(ROSTERS) {
        let (Some(field), Some(roster)) = (field, old.get(path)) else {
            continue;
        };
        for (id, unit) in (0..).map(UnitId).zip(roster.children()) {
            if is_old(&unit) {
                complete_unit(&mut field[id], &unit, content);
            }
        }
    }
}

fn old_snapshot<'a>(source: &'a Source, state: &str) -> Option<RawValue<'a>> {
    let root = RawValue::root(source)?;
    let version = root
        .get("version")
        .map_or(Some(1), |it| it.parse::<u64>())?;
    (version < FIRST_WITH_CHARACTERS).then(|| root.get(state))?
}

/// A newer file that has lost its `version` counts as version 1, but its units must stay as they are.
fn is_old(unit: &RawValue) -> bool {
    unit.get("character").is_none()
}

/// Rewrites one unit. The fields that stay keep their lines, so that an error names the right one.
fn rewrite_unit(unit: &RawValue, file: &str) -> String {
    let (mut text, mut character) = (String::new(), String::new());
    let mut line_start = unit.span.start;
    let mut line_breaks_to = |end: usize| {
        let passed = &file[std::mem::replace(&mut line_start, end)..end];
        "\n".repeat(passed.matches('\n').count())
    };
    for field in unit.children() {
        let spelt = format!("{}: {},", field.name, field.text());
        if MOVED.contains(&field.name) {
            character += &spelt;
        } else if field.name == "skills" {
            let skills = field
                .children()
                .filter_map(|skill| Some((skill.get("id")?, skill)));
            let (mut ids, mut cooldowns) = (String::new(), String::new());
            for (id, skill) in skills {
                ids += &format!("{},", id.text());
                if let Some(ready_at) = skill.get("ready_at").filter(|it| it.text() != "0") {
                    cooldowns += &format!("{}: {},", id.text(), ready_at.text());
                }
            }
            character += &format!("skills: [{ids}],");
            text += &format!("cooldowns: {{{cooldowns}}},");
        } else {
            text += &(line_breaks_to(field.span.start) + &spelt);
            line_breaks_to(field.span.end);
        }
    }
    let rest = line_breaks_to(unit.span.end);
    format!("(character: ({character} uses_spent: {{}}), {text}{rest})")
}

fn complete_unit(unit: &mut Unit, old: &RawValue, content: &Content) {
    let skills = unit.known_skills(content).to_vec();
    for known in old.get("skills").iter().flat_map(RawValue::children) {
        let skill = known.get("id").and_then(|id| id.parse());
        let left = known
            .get("uses_left")
            .and_then(|left| left.parse::<Option<u32>>()?);
        if let (Some(skill), Some(left)) = (skill, left)
            && let Some(uses) = unit.uses_of(&skill, content).filter(|&uses| uses > left)
        {
            unit.uses_spent.insert(skill, uses - left);
        }
    }
    unit.set_skills(skills, content);
    if unit.side == Side::Party {
        let gained = unit.character.stats(content).health;
        let base = unit.max_health.saturating_sub(gained).max(1);
        unit.set_base_health(base, content);
    }
}
