//! A value as plain data, in a size that grows with its distinct shapes. Its notation can be exponentially longer.
//!
//! A short notation stands for itself. Otherwise the data is the list `[game, form, form, ...]`. A form is
//! `[left options, right options]`. The game and each option are the notation of a closed form, or else `[number, i]`:
//! the number, as notation, plus the form at index `i` of the list. A form refers only to earlier ones.

use hashbrown::HashMap;

use super::node::Node;
use super::{Calculator, ShortGame};
use crate::budget::{before_growth, checkpoint, deeper};
use crate::model::{Side, Value};

const SHORT_NOTATION: usize = 200;

struct Writer {
    list: Vec<Value>,
    /// The index of each node's form, by its serial number.
    indices: HashMap<i64, usize>,
}

impl Writer {
    fn game(&mut self, game: &ShortGame) -> Value {
        checkpoint(64);
        match game.shape.as_node() {
            Some(node) => Value::list([Value::from(game.left_stop.to_string()), self.index_of(node).into()]),
            None => game.to_string().into(),
        }
    }

    fn index_of(&mut self, node: &Node) -> usize {
        if let Some(index) = self.indices.get(&node.serial) {
            return *index;
        }
        let form =
            Side::BOTH.map(|side| Value::list(node.options[side].iter().map(|option| deeper(|| self.game(option)))));
        before_growth(self.list.len(), self.list.capacity(), 4 * size_of::<Value>());
        self.indices.insert(node.serial, self.list.len());
        self.list.push(Value::list(form));
        self.list.len() - 1
    }
}

impl ShortGame {
    pub fn to_data(&self) -> Value {
        let notation = Value::object(self.clone()).shortened(SHORT_NOTATION);
        if !notation.ends_with('…') {
            return notation.into();
        }
        let mut writer = Writer { list: vec![Value::None], indices: HashMap::new() };
        writer.list[0] = writer.game(self);
        writer.list.into()
    }

    /// Each form is simplified again, so that a changed file cannot give a value that is not canonical.
    pub fn from_data(data: &Value) -> Option<Self> {
        let Value::List(list) = data else { return read_game(data, &[]) };
        let (game, forms) = list.split_first()?;
        let mut values = Vec::new();
        for form in forms {
            let [left, right] = &*form.to_slice()? else { return None };
            let (left, right) = (read_options(left, &values)?, read_options(right, &values)?);
            values.push(Calculator::lend(|calculator| calculator.simplify([&left, &right])));
        }
        read_game(game, &values)
    }
}

fn read_options(data: &Value, forms: &[ShortGame]) -> Option<Vec<ShortGame>> {
    data.members()?.map(|option| read_game(&option, forms)).collect()
}

fn read_game(data: &Value, forms: &[ShortGame]) -> Option<ShortGame> {
    if let Some(notation) = data.as_str() {
        return ShortGame::parse(notation).ok();
    }
    let [number, index] = &*data.to_slice()? else { return None };
    let form = forms.get(usize::try_from(index.as_int()?).ok()?.checked_sub(1)?)?;
    Some(form.translated(ShortGame::parse(number.as_str()?).ok()?.as_number()?))
}
