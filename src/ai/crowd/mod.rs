//! What a whole crowd shares: the flow field towards the party, cached routes, and steering.

pub(super) mod flow_field;
pub(super) mod path_cache;
pub(super) mod steering;
