//! Pathfinding on the grid: Dijkstra and A* searches, move ranges, connected regions and the
//! navmesh.

pub(super) mod any_angle;
pub(super) mod costs;
pub(super) mod flood;
pub(super) mod frontier;
pub(super) mod landmarks;
pub(super) mod navmesh;
pub(super) mod path;
pub(super) mod range;
pub(super) mod regions;
pub(super) mod route;
pub(super) mod search;
pub(super) mod shortcuts;
mod straightest;
pub(super) mod wayfinder;
