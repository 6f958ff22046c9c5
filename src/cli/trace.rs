//! `sim --trace`: outcomes as lines of JSON.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Failure;
use crate::campaign::{Forecaster, Situation};
use crate::content::{Side, printable};
use crate::tactics::{Outcome, Unit};

pub(crate) struct Trace {
    path: PathBuf,
    file: BufWriter<File>,
    round: u32,
    /// The side that each unit's skills serve, and its own, by id.
    sides: Vec<(Side, Side)>,
    forecaster: Forecaster,
}

impl Trace {
    /// Creates the trace file. It refuses to write over `input`, the file that is being played.
    pub fn create(path: &Path, input: &Path) -> Result<Self, Failure> {
        if fs::canonicalize(path)
            .is_ok_and(|path| fs::canonicalize(input).is_ok_and(|input| input == path))
        {
            return Err(Failure::new(format!(
                "the trace would overwrite {}",
                input.display()
            )));
        }
        let file = File::create(path).map_err(|error| Failure::cannot_write(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::new(file),
            round: 0,
            sides: Vec::new(),
            forecaster: Forecaster::default(),
        })
    }

    pub fn write(&mut self, seed: u64, outcome: &Outcome) -> Result<(), Failure> {
        let sides = |unit: &Unit| (unit.allegiance(), unit.side);
        match outcome {
            Outcome::Began(field) => {
                (self.round, self.sides) = (0, field.all_units().iter().map(sides).collect())
            }
            Outcome::Spawned(units) => self.sides.extend(units.iter().map(sides)),
            Outcome::PhaseBegan { round, .. } => self.round = *round,
            _ => {}
        }
        for line in lines(outcome, &self.sides) {
            self.write_line(seed, line)?;
        }
        self.round = self.round.max(1);
        Ok(())
    }

    /// Writes what will come of ending the turn in `situation`.
    pub fn write_forecast(&mut self, seed: u64, situation: &Situation) -> Result<(), Failure> {
        let forecast = self.forecaster.forecast(situation, &[]);
        let wounds = forecast
            .wounds()
            .map(|(unit, amount)| json!({ "unit": unit, "amount": amount }));
        self.write_line(
            seed,
            json!({ "event": "forecast", "wounds": wounds.collect::<Value>() }),
        )
    }

    fn write_line(&mut self, seed: u64, mut line: Value) -> Result<(), Failure> {
        line["round"] = self.round.into();
        line["seed"] = seed.into();
        writeln!(self.file, "{}", printable(&line.to_string()))
            .map_err(|error| Failure::cannot_write(&self.path, error))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.file
            .flush()
            .map_err(|error| Failure::cannot_write(&self.path, error))
    }
}

fn spawns(units: &[Unit]) -> Vec<Value> {
    units.iter().map(|unit| json!({ "event": "spawn", "unit": unit.id, "kind": unit.kind, "side": unit.side, "at": unit.cell() })).collect()
}

fn lines(outcome: &Outcome, sides: &[(Side, Side)]) -> Vec<Value> {
    let line = match outcome {
        Outcome::Began(field) => return [field.all_units(), field.people()].map(spawns).concat(),
        Outcome::Spawned(units) => return spawns(units),
        Outcome::UsedSkill {
            unit,
            skill,
            from,
            aim,
            targets,
            melee,
        } => {
            let foes = targets.iter().filter(|(target, _)| {
                target != unit && !sides[unit.0 as usize].0.is_with(sides[target.0 as usize].1)
            });
            let attacks = foes.map(|(target, at)| {
                json!({ "event": "attack", "unit": unit, "skill": skill, "from": from, "target": target, "at": at, "melee": melee })
            });
            return [json!({ "event": "use", "unit": unit, "skill": skill, "aim": aim })]
                .into_iter()
                .chain(attacks)
                .collect();
        }
        Outcome::Moved { unit, path } => json!({ "event": "move", "unit": unit, "path": path }),
        Outcome::Dashed { unit, path } => json!({ "event": "dash", "unit": unit, "path": path }),
        Outcome::Deployed { unit, to } => json!({ "event": "deploy", "unit": unit, "to": to }),
        Outcome::Leapt { unit, from, to } => {
            json!({ "event": "leap", "unit": unit, "from": from, "to": to })
        }
        Outcome::KnockedBack { unit, from, to } => {
            json!({ "event": "knock", "unit": unit, "from": from, "to": to })
        }
        Outcome::Damaged {
            unit, amount, left, ..
        } => {
            json!({ "event": "wound", "unit": unit, "amount": amount, "left": left })
        }
        Outcome::Healed { unit, amount, left } => {
            json!({ "event": "heal", "unit": unit, "amount": amount, "left": left })
        }
        Outcome::StatusApplied { unit, status } => {
            json!({ "event": "status", "unit": unit, "status": status })
        }
        Outcome::Died { unit, cause } => {
            json!({ "event": "fall", "unit": unit, "fate": cause })
        }
        Outcome::Telegraphed { unit, skill, cells } => {
            json!({ "event": "mark", "unit": unit, "skill": skill, "cells": cells })
        }
        Outcome::TelegraphInterrupted { unit } => json!({ "event": "unmark", "unit": unit }),
        Outcome::TerrainChanged { cells, terrain } => {
            json!({ "event": "terrain", "cells": cells, "terrain": terrain.glyph() })
        }
        Outcome::TrailLaid { cells, status } => {
            json!({ "event": "trail", "cells": cells, "status": status })
        }
        Outcome::WaveAnnounced { enemies } => json!({ "event": "wave", "enemies": enemies }),
        Outcome::Woke { units } => json!({ "event": "wake", "units": units }),
        Outcome::LostSight { leader } => json!({ "event": "search", "unit": leader }),
        Outcome::GaveUp { units } => json!({ "event": "calm", "units": units }),
        Outcome::BossPhaseBegan { unit, phase } => {
            json!({ "event": "phase", "unit": unit, "phase": phase + 2 })
        }
        Outcome::TurnsBegan => json!({ "event": "clock", "clock": "turns" }),
        Outcome::TurnsEnded => json!({ "event": "clock", "clock": "live" }),
        Outcome::CheckpointReached(at) => json!({ "event": "checkpoint", "at": at }),
        Outcome::Slipped { unit, from, to } => {
            json!({ "event": "slip", "unit": unit, "from": from, "to": to })
        }
        Outcome::Revived { unit, at, .. } => json!({ "event": "rise", "unit": unit, "at": at }),
        Outcome::Reacted { unit, skill, .. } => {
            json!({ "event": "react", "unit": unit, "skill": skill })
        }
        Outcome::Resisted { unit } => json!({ "event": "resist", "unit": unit }),
        Outcome::HeightsChanged(changes) => {
            let (cells, heights): (Vec<_>, Vec<_>) = changes.iter().copied().unzip();
            json!({ "event": "height", "cells": cells, "heights": heights })
        }
        Outcome::ObjectiveSettled { objective, is_met } => {
            json!({ "event": "objective", "objective": objective, "met": is_met })
        }
        Outcome::Ended(verdict) => json!({ "event": "end", "outcome": verdict }),
        Outcome::PhaseBegan { .. }
        | Outcome::MoveUndone { .. }
        | Outcome::Cued(_)
        | Outcome::Recoiled { .. }
        | Outcome::FoundNoPath { .. }
        | Outcome::StatusExpired { .. }
        | Outcome::Rewound
        | Outcome::Crossed(_)
        | Outcome::Refused(_) => return Vec::new(),
    };
    vec![line]
}
