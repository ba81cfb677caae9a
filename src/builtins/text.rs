//! Taking text apart, and laying it out.

use unicode_width::UnicodeWidthStr;

use super::numbers::round;
use crate::budget::make_room;
use crate::eval::collect::{check_length, check_size, push};
use crate::eval::convert::Number;
use crate::eval::native::{Natives, natives};
use crate::eval::ops::{self, Operator, check_bits, join_text};
use crate::eval::{Error, Machine, Result};
use crate::formats::text::{number_or_text, scientific};
use crate::model::{Value, big};

pub fn register(table: &mut Natives) {
    natives!(table, split, lines, trim, characters, number, pad, decimal);
}

fn strings<'a>(machine: &mut Machine, pieces: impl Iterator<Item = &'a str>) -> Result<Value> {
    let mut list = Vec::new();
    for piece in pieces {
        machine.meter.spend(4 + piece.len() / 64)?;
        push(&mut list, piece.into())?;
    }
    Ok(list.into())
}

fn split(machine: &mut Machine, text: String, separator: Option<String>) -> Result<Value> {
    match separator.as_deref() {
        None => strings(machine, text.split_whitespace()),
        Some("") => Err(Error::new("the separator is empty").advise("`characters(text)` gives each character")),
        Some(separator) => strings(machine, text.split(separator)),
    }
}

fn lines(machine: &mut Machine, text: String) -> Result<Value> {
    strings(machine, text.lines())
}

fn trim(_: &mut Machine, text: String) -> Result<Value> {
    Ok(text.trim().into())
}

fn characters(machine: &mut Machine, text: String) -> Result<Value> {
    check_size(machine, &text.chars().count().into())?;
    strings(machine, text.split_inclusive(|_| true))
}

fn number(_: &mut Machine, text: String) -> Result<Value> {
    let spelt = text.trim().replace('−', "-");
    if spelt.bytes().all(|byte| byte.is_ascii_digit()) {
        check_bits(spelt.len() as f64 * std::f64::consts::LOG2_10)?;
    }
    let plain = Some(number_or_text(&spelt)).filter(Value::is_number);
    let number = plain.or_else(|| scientific(&spelt)).ok_or_else(|| {
        Error::new(format!("{} is not a number", Value::from(text).brief()))
            .advise("a number is written as 12, -3/4, 0.25 or 1e6; `try number(text) else ...` allows for other text")
    })?;
    check_bits(number.bits() as f64).map(|()| number)
}

fn pad(machine: &mut Machine, value: Value, width: i64) -> Result<String> {
    let columns = usize::try_from(width.unsigned_abs()).unwrap_or(usize::MAX);
    check_length(columns)?;
    make_room(columns, 2);
    let text = join_text(machine, &[value], "")?;
    let spaces = " ".repeat(columns.saturating_sub(text.width()));
    Ok(if width < 0 { text + &spaces } else { spaces + &text })
}

fn decimal(machine: &mut Machine, Number(x): Number, places: usize) -> Result<String> {
    let scale = ops::binary(machine, Operator::Power, &Value::Int(10), &places.into())?;
    let scaled = ops::binary(machine, Operator::Multiply, &x, &scale)?;
    let rounded = big::to_decimal(&round(machine, Number(scaled))?);
    let (sign, digits) = rounded.split_at(usize::from(rounded.starts_with('-')));
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    Ok([sign, whole, if places == 0 { "" } else { "." }, fraction].concat())
}
