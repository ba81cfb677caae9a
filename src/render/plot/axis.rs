//! The range of an axis, and ticks at round numbers.

use crate::model::Label;
use crate::model::plot::{Curves, Kind};
use crate::render::scene::At;

/// Numbers from here on, and steps below the reciprocal, are written with a power of ten.
const LARGE: f64 = 1e7;
/// A range that is this small beside its numbers has no ticks that could be told apart.
const RESOLUTION: f64 = 1e-11;

pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, Label)>,
}

fn extremes(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    numbers.fold([f64::MAX, f64::MIN], |[low, high], number| [low.min(number), high.max(number)])
}

impl Axis {
    /// From 0 at the low end to 1 at the high end.
    pub fn share(&self, number: f64) -> f64 {
        (number - self.low) / (self.high - self.low)
    }

    /// The x axis, with room for about so many characters of labels. It ends with the data.
    pub fn horizontal(data: &Curves, characters: usize) -> Self {
        if let Some(names) = &data.names {
            let ticks = data.xs.iter().copied().zip(names.iter().cloned()).collect();
            return Self { low: -0.5, high: names.len() as f64 - 0.5, ticks };
        }
        let [low, high] = widened(extremes(data.xs.iter().copied()));
        let margin = if data.kind == Kind::Bars { 0.6 * least_step(&data.xs) } else { 0.0 }.max(0.02 * (high - low));
        let (low, high, are_integers) = (low - margin, high + margin, data.xs.iter().all(|x| x.fract() == 0.0));
        let with = |count: usize| {
            let step = round_step((high - low) / count as f64, are_integers);
            Self {
                low,
                high,
                ticks: multiples(step, low, high).map(|x| (x, number(x, step, low.abs().max(high)))).collect(),
            }
        };
        let fits = |axis: &Self| {
            axis.ticks.iter().map(|(_, label)| label.text.chars().count() + 3).sum::<usize>() <= characters
        };
        (3..=if data.kind == Kind::Bars { 16 } else { 11 }).rev().map(with).find(fits).unwrap_or_else(|| with(2))
    }

    /// The y axis, with about so many steps. It ends at ticks.
    pub fn vertical(data: &Curves, steps: usize) -> Self {
        let [mut low, mut high] = extremes(data.heights());
        if data.kind == Kind::Bars && data.is_logarithmic {
            // Bars rise from 1, unless some value is less.
            low = if low < 0.0 { low - 0.1 } else { 0.0 };
        } else if data.kind == Kind::Bars || !data.is_logarithmic && low > 0.0 && low < 0.2 * high {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        let [low, high] = widened([low, high]);
        let are_integers = data.is_logarithmic || data.heights().all(|y| y.fract() == 0.0);
        let step = round_step((high - low) / steps as f64, are_integers);
        let (low, high) = (step * (low / step + 1e-9).floor(), step * (high / step - 1e-9).ceil());
        let label =
            |y: f64| if data.is_logarithmic { power("", y as i64) } else { number(y, step, low.abs().max(high)) };
        Self { low, high: high.max(low + step), ticks: multiples(step, low, high).map(|y| (y, label(y))).collect() }
    }
}

/// The points of a series as shares of the two axes.
pub fn shares(data: &Curves, series: usize, axes: [&Axis; 2]) -> impl Iterator<Item = At> {
    let points = data.xs.iter().zip(&data.series[series].ys);
    points.map(move |(&x, &y)| [axes[0].share(x), axes[1].share(y)])
}

/// The share of the y axis at which bars start. A logarithmic axis has no 0, so there they start at the bottom.
pub fn base_of_bars(data: &Curves, y: &Axis) -> f64 {
    if data.is_logarithmic { 0.0 } else { y.share(0.0) }
}

/// A range of some length round one that has none.
fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let size = low.abs().max(high.abs());
    let margin = if high - low > (RESOLUTION * size).max(1e-290) { 0.0 } else { (size / 10.0).max(1.0) };
    [low - margin, high + margin]
}

/// The least distance between two different numbers of a sorted list, or else 1.
pub fn least_step(xs: &[f64]) -> f64 {
    xs.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).reduce(f64::min).unwrap_or(1.0)
}

/// The least of 1, 2 and 5 times a power of ten that is at least so large.
fn round_step(least: f64, is_integer: bool) -> f64 {
    let least = if is_integer { least.max(1.0) } else { least };
    let unit = 10.0_f64.powi(exponent(least));
    [1.0, 2.0, 5.0]
        .map(|factor| factor * unit)
        .into_iter()
        .find(|step| *step >= least * (1.0 - 1e-9))
        .unwrap_or(10.0 * unit)
}

fn exponent(number: f64) -> i32 {
    (number.log10() + 1e-9).floor() as i32
}

fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    let [first, last] = [(low / step - 1e-3).ceil() as i64, (high / step + 1e-3).floor() as i64];
    (first..=last).map(move |index| index as f64 * step)
}

/// A multiple of a step, with as many digits as the step needs, on an axis that reaches so far from 0.
fn number(value: f64, step: f64, reach: f64) -> Label {
    let is_plain = reach < LARGE && step * LARGE > 100.0 || step * LARGE < reach && reach < 1e15 && step >= 1.0;
    if value == 0.0 {
        return "0".into();
    }
    let shift = if is_plain { 0 } else { exponent(value.abs()) };
    let decimals = (shift - exponent(step)).max(0) as usize;
    let digits = format!("{:.decimals$}", value / 10.0_f64.powi(shift));
    if is_plain {
        return Label { text: digits.replace('-', "−"), tex: Some(format!("${digits}$")) };
    }
    power(&digits, shift.into())
}

/// A power of ten, with a factor unless that is empty.
fn power(factor: &str, exponent: i64) -> Label {
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10).unwrap_or(10) as usize).unwrap_or('⁻');
    let (raised, [times, tex_times]): (String, _) = (
        exponent.to_string().chars().map(raised).collect(),
        if factor.is_empty() { ["", ""] } else { ["·", "\\cdot"] },
    );
    Label {
        text: format!("{}{times}10{raised}", factor.replace('-', "−")),
        tex: Some(format!("${factor}{tex_times}10^{{{exponent}}}$")),
    }
}
