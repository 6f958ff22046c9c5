mod dialogue;
mod entering;
mod interactables;
mod people;
mod stalemates;
