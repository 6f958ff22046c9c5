//! Says why a run of `sim` stopped with neither a victory nor a defeat.

use crate::campaign::HeadlessSession;
use crate::content::{Objective, counted};
use crate::overworld::{Atlas, Journey};
use crate::site::{CurrentLevel, Site};
use crate::step::Ticks;
use crate::tactics::{Battlefield, Unit};

/// `limit` is the number of rounds that the run was allowed.
pub(super) fn reason(session: &HeadlessSession, limit: u32) -> String {
    let Some(field) = session.field() else {
        return on_the_map(session, limit);
    };
    let level = &session.world().resource::<CurrentLevel>().name;
    if session.rounds() <= limit {
        return format!("{level} is won, and an idle party does not move on");
    }
    let is_talking = session
        .world()
        .get_resource::<Site>()
        .is_some_and(|site| site.current_line_index().is_some());
    let doing = if field.is_anyone_alert() {
        match field.now.0.saturating_sub(field.quiet_since.0) / Ticks::ROUND.0 {
            0 | 1 => "the fight was still going on".into(),
            rounds => format!("nobody had been hurt for {rounds} rounds, though somebody could be"),
        }
    } else if is_talking {
        "a dialogue was still open".into()
    } else {
        "the party was exploring".into()
    };
    format!(
        "the limit of {} was reached in {level}; {doing}, and {}",
        counted(limit, "round"),
        left_to_do(field)
    )
}

fn left_to_do(field: &Battlefield) -> String {
    let Some(objective) = field.objectives_left().next() else {
        return "it had not left".into();
    };
    match *objective {
        Objective::Slay(ref id) | Objective::Protect(ref id) => format!("`{id}` still stood"),
        Objective::Escort { ref unit, at, .. } => format!("`{unit}` had not reached {at}"),
        Objective::Hold { at, rounds, .. } => {
            format!("{at} had not been held for {}", counted(rounds, "round"))
        }
        Objective::Roam => "no `Win` deed had been done".into(),
        Objective::Survive { rounds } => format!("the level lasts until round {rounds}"),
        Objective::ReachExit { at, .. } => format!("the party had not reached the exit on {at}"),
        Objective::DefeatAll | Objective::Banners => {
            match field.required_enemies().next().map(Unit::cell) {
                Some(at) => format!(
                    "{} to beat, one on {at}",
                    match field.required_enemies().count() {
                        1 => "there was 1 enemy".into(),
                        count => format!("there were {count} enemies"),
                    }
                ),
                None => "a wave was yet to come".into(),
            }
        }
    }
}

fn on_the_map(session: &HeadlessSession, limit: u32) -> String {
    let (atlas, campaign) = (session.world().resource::<Atlas>(), session.campaign());
    let (world, hours) = (
        &atlas.world,
        atlas.hours_from(session.world().resource::<Journey>().place),
    );
    let left = || {
        world
            .required_sites()
            .filter(|site| !campaign.cleared.contains(site))
    };
    match left().find(|site| !hours.contains_key(site)) {
        _ if session.rounds() > limit => format!(
            "the limit of {} was reached between two battles",
            counted(limit, "round")
        ),
        Some(site) => format!("no open road leads to `{}`", world[site].id),
        None if left().next().is_none() => {
            "the world has no site that must be cleared, and so cannot be won".into()
        }
        None if left().all(|site| campaign.prerequisites_left(site, world).next().is_some()) => {
            "each site that is left comes after one that cannot be reached".into()
        }
        None => "an idle party does not travel".into(),
    }
}
