//! A line of help for each field whose name does not say enough.

/// Returns the help for the value at a path such as `waves.0.when`.
pub(crate) fn help(path: &str) -> Option<&'static str> {
    let (list, name) = (path.split('.').next()?, path.rsplit('.').next()?);
    Some(match (list, name) {
        (_, "briefing") => "Shown under the name as the level begins.",
        (_, "goal") => "Words for the top bar, in place of the objective's own.",
        (_, "objectives") => "The level is won when all that are not optional are met.",
        ("objectives", "optional") => "Whether the level can be won without it.",
        ("objectives", "text") => "Words for the top bar, in place of the objective's own.",
        (_, "reward") => "What happens at the victory, if it is met by then.",
        (_, "won") => "Words for the victory screen.",
        (_, "lost") => "Words for the defeat screen.",
        ("triggers", "ending") => "Words for the victory or the defeat that its deeds bring.",
        ("triggers", "on") => "The event that it waits for.",
        ("party" | "enemies" | "allies" | "objects", "id") => {
            "What objectives, triggers and deeds call it."
        }
        (_, "below") if list == "triggers" => "A percentage of its full health.",
        (_, "guest") => "Whether it joins a party from elsewhere, for this level alone.",
        (_, "goes_to") => "The cell that it walks to, whatever is in its way.",
        (_, "combat") => "Whether fights are in turns, or in real time.",
        (_, "edge") => "What lies past the map: a wall, or a drop that units can be pushed over.",
        (_, "cliff") => "The most height levels that a walker can step. More is a cliff.",
        (_, "straight" | "diagonal") => {
            "The cost of such a step. Only the ratio of the two matters."
        }
        (_, "deployment") => {
            "The steps within which heroes take their places before a fight that they chose."
        }
        (_, "routing") => "Whether lone bearers and the last stragglers flee.",
        ("waves", "until") => "Makes it a stream, which lands again and again until this round.",
        ("waves", "every") => "The rounds between two landings of a stream.",
        (_, "provisions") => "The camps that the party starts with. Without it, camping is free.",
        (_, "rewards") => "Each victory offers three of these relics.",
        (_, "permadeath") => "Whether a defeat ends the run.",
        (_, "generated") => "What the generator made it from, for the summary of a run.",
        (_, "battleground") => "Where a warband is fought on a road that has no Ground.",
        (_, "village") => "Whether it is lost, with its event, to a warband that gets there first.",
        (_, "leaves") => "The hour of the journey at which it sets out.",
        (_, "raids") => "The places that it marches on. After the last it hunts the party.",
        ("warbands", "pace") => "Its speed, as a share of the party's.",
        (_, "jumping") => "Whether followers jump only at markers, or wherever they would land.",
        (_, "joined") => {
            "Whether the party walks into an overlapping level of the area that is joined too."
        }
        ("rules", "shape") => "Whether a move range is a circle, or is shaped by the step costs.",
        (_, "environment_map") => "A sky that gives the ambient light, and that water reflects.",
        (_, "environment") => "The light that falls in shade.",
        (_, "area") => "Levels with one area id share what has happened in their overlap.",
        (_, "walls") => "The models that stand on wall cells.",
        (_, "alert") => {
            "Whether it knows of the party from the start. If not, it sleeps until it sees a hero."
        }
        (_, "patrol") => "The cells that its leader walks between, until it is alerted.",
        ("waves", "when") => "The round in which it lands, or the place that calls it.",
        (_, "when") => "Flags that must all be set, or not set.",
        (_, "sets") => "The flag that is set while it is on. A gate opens by naming it under When.",
        (_, "talk") => "The line of dialogue that they begin with.",
        (_, "next") => "The line that follows. Without one, the talk ends.",
        (_, "deeds") => "What happens then.",
        (_, "arrive") => "The cell of that level on which the party comes out.",
        (_, "by") => "How many cells it travels, across and down.",
        (_, "shuttles") => "Whether it goes to and fro, or only out.",
        (_, "lift") => "Its height above the ground, in cells.",
        (_, "blocks") => "Whether the cells under it are walls.",
        (_, "levels") => "It fills only ground between these two heights.",
        (_, "pace") => "How many hours of travel go by in a second.",
        (_, "growth") => "By how many hundredths the packs grow with each day.",
        (_, "night_danger") => "How many times as likely a rolled ambush is at night.",
        (_, "after") => "It is sealed until these sites are cleared.",
        (_, "scenery") => "The colours and the plants of the land.",
        (_, "litter") => "Small things that lie here and there on open ground, and block nothing.",
        (_, "snowfall") => "From 0 for none to 1 for a blizzard.",
        ("swirl", _) => "How fast they circle the middle of the burst.",
        ("flame", _) => "Each is a tongue of fire, which takes its colours only as it ages.",
        ("puff", _) => "Each is round, as smoke is.",
        ("sweep", _) => {
            "How fast a skill's bursts spread from its user, in cells a second. At 0 they begin at once."
        }
        ("centred", _) => "A skill shows one burst in the middle of its cells, not one on each.",
        ("ring", _) => "The radius of a ring that spreads over the ground.",
        ("stretch", _) => "Over 1, each is a streak that points where it flies.",
        (_, "unlearnt") => "Skills that the heroes start without.",
        (_, "optional") => "Whether the world can be won without clearing it.",
        (_, "locked") => "The road is shut until a deed unlocks this flag.",
        (_, "via") => "Its control points.",
        (_, "every") => "The distance between ambushes, on average.",
        ("roads", "speed") => "Map units an hour.",
        ("roads", "at") => "How far along the road, from 0 to 1.",
        ("spread", _) => "How far they fly sideways, beside how far they fly up.",
        ("drag", _) => "How fast the air slows them.",
        ("sizes", _) => "Its size over its life, from birth on the left.",
        ("colors", _) => "Each particle starts with one of these.",
        ("gradient", _) => "The colours that it turns to over its life.",
        ("about", _) => "The words on its card, or on the Levels screen.",
        ("picture", _) => "A PNG or a JPEG in the world's folder, for the Levels screen.",
        ("brain", "brain") => "What an enemy or an ally decides by. A hero has none.",
        ("brain", "dormant" | "engaged" | "waiting" | "patrolling" | "searching") => {
            "Its behaviour tree in that state."
        }
        ("size", _) => "The side of an enemy's body in cells, or a particle's size.",
        ("anchored", _) => "Whether it is immune to knockback.",
        ("shield", _) => "What it takes off each blow from the front.",
        ("entrance", _) => "Makes it a boss, who says this as it joins the fight.",
        ("uses", _) => "How often it can be used between camps.",
        ("delay", _) => "The rounds for which its cells are marked before it lands.",
        ("sequence", "sequence") => "What it does, in this order.",
        ("skill", _) => "The skill that the changes are for. Without one, they are for all.",
        _ => return None,
    })
}
