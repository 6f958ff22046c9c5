//! What a whole crowd shares: the flow field towards the party, the objects that bar its way, cached
//! routes, and steering.

mod barricades;
pub(super) mod flow_field;
pub(super) mod path_cache;
pub(super) mod steering;
