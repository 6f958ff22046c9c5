//! Times the game beside its peers, and beside itself at other sizes.
//!
//! `cargo bench --no-default-features --bench speed -- [PART]...` runs those parts, or all of them.
//! `BARROWMARCH_MAPS` names a folder of Moving AI `.map` files, to search besides the generated
//! maps.

mod forecast;
mod growth;
#[path = "../hordes/mod.rs"]
mod hordes;
mod loading;
mod maps;
mod navmesh;
mod searches;
mod steering;
mod ticks;
mod timing;

use bevy::prelude::Result;

const PARTS: [(&str, fn() -> Result); 9] = [
    ("ranges", searches::ranges),
    ("fields", searches::fields),
    ("paths", searches::paths),
    ("navmesh", navmesh::compare),
    ("steering", steering::compare),
    ("ticks", ticks::compare),
    ("forecast", forecast::follow_the_pointer),
    ("growth", growth::compare),
    ("loading", loading::compare),
];

fn main() -> Result {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!(
            "there is no part called `{unknown}`; there are {}",
            names.join(", ")
        )
        .into());
    }
    for (name, run) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            run()?;
        }
    }
    Ok(())
}
