mod dialogue;
mod interactables;
