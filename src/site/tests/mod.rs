mod talk;
mod things;
