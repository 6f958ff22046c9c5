//! Plays forecasts on a thread of their own, so that no frame waits for one.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::{Forecast, Forecaster, Situation};
use crate::debug_draw;
use crate::tactics::BattleOrder;

/// The orders that the party would give before it ends its turn.
type Orders = Vec<BattleOrder>;

/// Once this many forecasts are kept, the older half is dropped.
const MAX_KEPT: usize = 1024;

struct Request {
    situation: Arc<Situation>,
    /// What has yet to be forecast, the most urgent first.
    wanted: VecDeque<Orders>,
}

struct Answer {
    situation: Arc<Situation>,
    orders: Orders,
    forecast: Forecast,
}

/// Asks for forecasts, and keeps those of one situation. It never returns one of another situation.
pub(crate) struct ForecastWorker {
    requests: Sender<Request>,
    /// The mutex only lets the worker be a resource, and is never waited for.
    answers: Mutex<Receiver<Answer>>,
    situation: Option<Arc<Situation>>,
    known: Vec<(Orders, Arc<Forecast>)>,
}

impl ForecastWorker {
    /// Starts the thread, which ends with the worker. It calls `wake` as each forecast is ready.
    pub fn spawn(wake: fn()) -> Self {
        let ((requests, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || serve(&inbox, &outbox, wake));
        Self {
            requests,
            answers: Mutex::new(answers),
            situation: None,
            known: Vec::new(),
        }
    }

    /// Sets the situation that forecasts are for, and forgets those of any other.
    pub fn set_situation(&mut self, situation: Option<Situation>) {
        if self.situation.as_deref() != situation.as_ref() {
            self.ask([]);
            self.situation = situation.map(Arc::new);
            self.known.clear();
        }
    }

    /// Asks for the forecasts after each list of orders, in place of all that was asked for before.
    pub fn ask(&self, wanted: impl IntoIterator<Item = Orders>) {
        if let Some(situation) = self.situation.clone() {
            let wanted = wanted
                .into_iter()
                .filter(|orders| self.get(orders).is_none());
            // This fails only after a panic on the thread, which has been reported.
            let _ = self.requests.send(Request {
                situation,
                wanted: wanted.take(MAX_KEPT / 2).collect(),
            });
        }
    }

    /// Takes in the forecasts that are ready, and returns whether there were any.
    pub fn receive(&mut self) -> bool {
        let answers = self
            .answers
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        let is_current = |answer: &Answer| {
            self.situation
                .as_ref()
                .is_some_and(|now| Arc::ptr_eq(now, &answer.situation))
        };
        let fresh: Vec<_> = answers.try_iter().filter(is_current).collect();
        if self.known.len() >= MAX_KEPT {
            self.known.drain(..MAX_KEPT / 2);
        }
        let has_any = !fresh.is_empty();
        self.known.extend(
            fresh
                .into_iter()
                .map(|answer| (answer.orders, Arc::new(answer.forecast))),
        );
        has_any
    }

    pub fn get(&self, orders: &[BattleOrder]) -> Option<&Arc<Forecast>> {
        self.known
            .iter()
            .find(|(own, _)| own == orders)
            .map(|(_, forecast)| forecast)
    }
}

fn serve(requests: &Receiver<Request>, answers: &Sender<Answer>, wake: fn()) {
    // What the horde thinks in a forecast has not happened, and must not be drawn.
    debug_draw::mute_this_thread();
    let mut forecaster = Forecaster::default();
    // A request may repeat a forecast that was under way when it was made.
    let mut last: Option<(Arc<Situation>, Orders)> = None;
    while let Ok(mut request) = requests.recv() {
        loop {
            request = requests.try_iter().last().unwrap_or(request);
            let Some(orders) = request.wanted.pop_front() else {
                break;
            };
            if last.as_ref().is_some_and(|(situation, done)| {
                Arc::ptr_eq(situation, &request.situation) && *done == orders
            }) {
                continue;
            }
            last = Some((request.situation.clone(), orders.clone()));
            let forecast = forecaster.forecast(&request.situation, &orders);
            if answers
                .send(Answer {
                    situation: request.situation.clone(),
                    orders,
                    forecast,
                })
                .is_err()
            {
                return;
            }
            wake();
        }
    }
}
