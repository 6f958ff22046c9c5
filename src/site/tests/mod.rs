//! Tests of what is in a site.

mod dialogue;
mod entering;
mod interactables;
mod people;
mod stalemates;
