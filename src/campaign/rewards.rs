//! The choice of one relic in three that follows each victory.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::Campaign;
use crate::content::{Content, Id, Relic, WorldMap};

const CHOICES: usize = 3;

impl Campaign {
    /// Returns the relics on offer. They follow from the seed, so loading a save rolls no others. None is
    /// one that the party has, or one for a skill that nobody knows.
    pub fn reward_offer<'a>(
        &self,
        world: &WorldMap,
        seed: u64,
        content: &'a Content,
    ) -> Vec<&'a Relic> {
        if self.tally.rewards_taken >= self.tally.battles {
            return Vec::new();
        }
        let mut pool: Vec<_> = world.rewards.iter().map(|id| &content.relics[id]).collect();
        let salt = u64::from(self.tally.rewards_taken + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        pool.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed ^ salt));
        let is_of_use = |relic: &&Relic| {
            let is_known = |skill| {
                self.party
                    .iter()
                    .any(|hero| hero.known_skills(content).contains(skill))
            };
            relic.skill.as_ref().is_none_or(is_known)
                && !self
                    .party
                    .iter()
                    .any(|hero| hero.relics.contains(&relic.id))
        };
        pool.into_iter().filter(is_of_use).take(CHOICES).collect()
    }

    /// Takes a relic, and returns whether it was on offer.
    pub(super) fn take_reward(
        &mut self,
        relic: &Id<Relic>,
        world: &WorldMap,
        seed: u64,
        content: &Content,
    ) -> bool {
        let is_offered = self
            .reward_offer(world, seed, content)
            .iter()
            .any(|it| it.id == *relic);
        if is_offered {
            self.tally.rewards_taken += 1;
            self.give_relic(relic, content);
        }
        is_offered
    }

    pub(super) fn give_relic(&mut self, relic: &Id<Relic>, content: &Content) {
        for finder in content.relics[relic].finders(&self.party, content) {
            self.party[finder].refit(content, |hero| hero.relics.push(relic.clone()));
        }
    }
}

impl WorldMap {
    /// Whether a feat, once taken, cannot be given back.
    pub fn are_feats_for_keeps(&self) -> bool {
        !self.rewards.is_empty()
    }
}
