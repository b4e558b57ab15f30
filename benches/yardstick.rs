//! Parses a JSON or JSON Lines file to `serde_json::Value` and keeps it: the yardstick for reading large files.

use std::error::Error;

use serde_json::{Deserializer, Value};

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: yardstick FILE")?)?;
    let values: Vec<Value> = Deserializer::from_slice(&bytes).into_iter().collect::<Result<_, _>>()?;
    // Freeing the values is no part of parsing them.
    std::mem::forget(std::hint::black_box(values));
    Ok(())
}
