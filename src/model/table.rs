//! Tables of results.

use super::Value;

pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// So many of the first columns have default names. The others are named by the fields of records.
    pub unnamed: usize,
}

impl Table {
    /// A list of records with the same fields.
    pub fn of_records(value: &Value) -> Option<Self> {
        let Value::List(records) = value else { return None };
        let names = records.first().filter(|first| matches!(first, Value::Record(_)))?.field_names();
        let row = |record: &Value| {
            if record.field_names().len() != names.len() {
                return None;
            }
            names.iter().map(|name| record.field(name)).collect()
        };
        Some(Self {
            rows: records.iter().map(row).collect::<Option<_>>()?,
            columns: names.into_iter().map(str::to_owned).collect(),
            unnamed: 0,
        })
    }

    /// A list of records, or the result of `tabulate`.
    pub fn of_results(value: &Value) -> Option<Self> {
        Self::of_records(value)
            .or_else(|| Self::of_pairs(value.seq().filter(|rows| rows.is_table() && !rows.is_empty())?))
    }

    /// Pairs `(x, f(x))`. Records in the second column are spread over several.
    pub fn of_pairs(pairs: &[Value]) -> Option<Self> {
        let split = |pair: &Value| {
            if let [key, value] = &*pair.to_slice()? { Some((key.clone(), value.clone())) } else { None }
        };
        let (keys, values): (Vec<Value>, Vec<Value>) = pairs.iter().map(split).collect::<Option<_>>()?;
        let plain = || Self {
            columns: vec!["value".to_owned()],
            rows: values.iter().map(|value| vec![value.clone()]).collect(),
            unnamed: 1,
        };
        let mut table = Self::of_records(&Value::List(values[..].into())).unwrap_or_else(plain);
        table.columns.insert(0, "x".to_owned());
        table.unnamed += 1;
        table.rows.iter_mut().zip(keys).for_each(|(row, key)| row.insert(0, key));
        Some(table)
    }

    /// The names of the columns.
    pub fn header(&self) -> Vec<Value> {
        self.columns.iter().map(|name| name.as_str().into()).collect()
    }

    /// Any list or map: records and pairs as above, rows of one length, or else one value in each row.
    pub fn of_collection(members: &[Value]) -> Self {
        let matrix = || {
            let row = |row: &Value| {
                if let Value::Tuple(cells) | Value::List(cells) = &*row.written_out() {
                    Some(cells.to_vec())
                } else {
                    None
                }
            };
            let rows: Vec<Vec<Value>> = members.iter().map(row).collect::<Option<_>>()?;
            let width =
                rows.first().map(Vec::len).filter(|&width| width > 0 && rows.iter().all(|row| row.len() == width))?;
            Some(Self { columns: (0..width).map(|column| format!("c{column}")).collect(), rows, unnamed: width })
        };
        let single = || Self {
            columns: vec!["value".to_owned()],
            rows: members.iter().map(|member| vec![member.clone()]).collect(),
            unnamed: 1,
        };
        let are_tuples = members.iter().all(Value::is_tuple);
        let pairs = || if are_tuples { Self::of_pairs(members) } else { None };
        Self::of_records(&Value::List(members.into())).or_else(pairs).or_else(matrix).unwrap_or_else(single)
    }
}
