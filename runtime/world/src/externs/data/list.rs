//! `DataList`.

use std::ops::Range;

use udonc_vm::binding::{ArrayOf, Class, EnumOf, Typed};
use udonc_vm::{Externs, Fault, spend_elements};

use super::{Contents, Error, Kind, Token, TokenType, Tokens, deep_clone, try_get_outputs};
use crate::World;
use crate::native::{Native, Shared};

pub(super) type List = Shared<Contents<Vec<Token>>>;

impl Native for Contents<Vec<Token>> {
    const CLASS: &str = "VRCSDK3DataDataList";
}

impl Tokens for Vec<Token> {
    fn count(&self) -> usize {
        self.len()
    }
}

pub(super) fn new(tokens: Vec<Token>) -> List {
    Shared::new(Contents::new(tokens))
}

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(List::ty());
    class.function("ctor", || new(Vec::new()));
    class.function("ctor", |tokens: ArrayOf<Token>| new(tokens.to_vec()));
    class.method("ToArray", |it: List| ArrayOf::from_iter(it.read().clone()));
    class.method("ShallowClone", |it: List| copy(&it).map(new));
    class.method("DeepClone", |it: List| {
        deep_clone(&Token::of(Kind::DataList, it), 0).map(|it| it.list())
    });
    class.method("GetRange", |it: List, start: i32, count: i32| {
        range(&it, start, count).map(|range| new(it.read()[range].to_vec()))
    });
    elements(class);
    changes(class);
    searches(class);
    orders(class);
}

fn elements(class: &mut Class<'_, World>) {
    let get = |it: List, index: i32| {
        usize::try_from(index)
            .ok()
            .and_then(|at| it.read().get(at).cloned())
            .ok_or(Error::IndexOutOfRange)
    };
    let set = |it: List, index: i32, token: Token| {
        range(&it, index, 1).map(|range| it.change(|tokens| tokens[range.start] = token))
    };
    class.method("get_Count", |it: List| it.read().len() as i32);
    class.method("get_Item", |it: List, index: i32| {
        range(&it, index, 1).map(|range| it.read()[range.start].clone())
    });
    class.method("set_Item", set);
    class.method("SetValue", move |it: List, index: i32, token: Token| {
        set(it, index, token).is_ok()
    });
    class.method("TryGetValue", move |it: List, index: i32| try_get_outputs(get(it, index), None));
    class.method("TryGetValue", move |it: List, index: i32, kind: EnumOf<TokenType>| {
        try_get_outputs(get(it, index), Some(kind))
    });
}

fn changes(class: &mut Class<'_, World>) {
    class.method("Add", |it: List, token: Token| it.change(|tokens| tokens.push(token)));
    class.method("AddRange", |it: List, more: List| {
        copy(&more).map(|more| it.change(|tokens| tokens.extend(more)))
    });
    class.method("Insert", |it: List, index: i32, token: Token| splice(&it, index, 0, vec![token]));
    class.method("InsertRange", |it: List, index: i32, more: List| {
        splice(&it, index, 0, copy(&more)?)
    });
    class.method("RemoveAt", |it: List, index: i32| splice(&it, index, 1, Vec::new()));
    class.method("RemoveRange", |it: List, start: i32, count: i32| {
        splice(&it, start, count, Vec::new())
    });
    class.method("Clear", |it: List| it.change(Vec::clear));
    class.method("TrimExcess", |it: List| it.change(Vec::shrink_to_fit));
    class.method("Remove", |it: List, token: Token| {
        let found = matches(&it, &token, whole(&it)).next();
        found.map(|at| it.change(|tokens| tokens.remove(at))).is_some()
    });
    class.method("RemoveAll", |it: List, token: Token| {
        let before = whole(&it).end;
        it.change(|tokens| tokens.retain(|other| *other != token));
        it.read().len() < before
    });
}

fn searches(class: &mut Class<'_, World>) {
    let index = |found: Option<usize>| found.map_or(-1, |at| at as i32);
    let first = move |it: List, token: Token, start: i32, count: i32| {
        range(&it, start, count).map(|range| index(matches(&it, &token, range).next()))
    };
    let last = move |it: List, token: Token, end: i32, count: i32| {
        let start = end.saturating_sub(count).saturating_add(1);
        range(&it, start, count).map(|range| index(matches(&it, &token, range).next_back()))
    };
    class.method("Contains", |it: List, token: Token| {
        matches(&it, &token, whole(&it)).next().is_some()
    });
    class.method("IndexOf", move |it: List, token: Token| {
        index(matches(&it, &token, whole(&it)).next())
    });
    class.method("IndexOf", move |it: List, token: Token, start: i32| {
        let count = (it.read().len() as i32).saturating_sub(start);
        first(it, token, start, count)
    });
    class.method("IndexOf", first);
    class.method("LastIndexOf", move |it: List, token: Token| {
        index(matches(&it, &token, whole(&it)).next_back())
    });
    class.method("LastIndexOf", move |it: List, token: Token, end: i32| {
        last(it, token, end, end.saturating_add(1))
    });
    class.method("LastIndexOf", last);
    class.method("BinarySearch", |it: List, token: Token| bisect(&it, &token, 0..it.read().len()));
    class.method("BinarySearch", |it: List, start: i32, count: i32, token: Token| {
        range(&it, start, count).map(|range| bisect(&it, &token, range))
    });
}

fn orders(class: &mut Class<'_, World>) {
    for (name, arrange) in [("Reverse", <[Token]>::reverse as fn(&mut [Token])), ("Sort", sort)] {
        // It works on a copy, because comparing reads any list among the tokens, even this one.
        let rearrange = move |list: &List, range: Range<usize>| {
            let mut arranged = list.read()[range.clone()].to_vec();
            arrange(&mut arranged);
            list.change(|tokens| tokens[range].swap_with_slice(&mut arranged));
        };
        class.method(name, move |it: List| rearrange(&it, whole(&it)));
        class.method(name, move |it: List, start: i32, count: i32| {
            range(&it, start, count).map(|range| rearrange(&it, range))
        });
    }
}

/// Large integers and the doubles near them have no total order, which Rust's sort insists on.
fn sort(tokens: &mut [Token]) {
    let size = |token: &Token| {
        token.number().map(|number| if number.is_nan() { f64::NEG_INFINITY } else { number })
    };
    let is_float = |token: &Token| matches!(token.kind, Kind::Float | Kind::Double);
    tokens.sort_by(|a, b| match size(a).zip(size(b)) {
        Some((x, y)) if x == y && is_float(a) != is_float(b) => is_float(a).cmp(&is_float(b)),
        _ => a.compare(b),
    });
}

/// The index of the token, or the complement of the index at which it belongs.
fn bisect(list: &List, token: &Token, range: Range<usize>) -> i32 {
    let start = range.start;
    match list.read()[range].binary_search_by(|other| other.compare(token)) {
        Ok(at) => (start + at) as i32,
        Err(at) => !((start + at) as i32),
    }
}

fn matches(
    list: &List,
    token: &Token,
    range: Range<usize>,
) -> impl DoubleEndedIterator<Item = usize> {
    range.filter(move |&at| list.read()[at] == *token)
}

fn copy(list: &List) -> Result<Vec<Token>, Fault> {
    udonc_vm::check_memory(whole(list).end * 4 * size_of::<Token>())?;
    Ok(list.read().clone())
}

fn splice(list: &List, start: i32, count: i32, new: Vec<Token>) -> Result<(), Fault> {
    let range = range(list, start, count)?;
    spend_elements(list.read().len() - range.start);
    list.change(|tokens| drop(tokens.splice(range, new)));
    Ok(())
}

/// Every position, for a caller that goes through them.
fn whole(list: &List) -> Range<usize> {
    spend_elements(list.read().len());
    0..list.read().len()
}

fn range(list: &List, start: i32, count: i32) -> Result<Range<usize>, Fault> {
    udonc_vm::scanned_range(start, count, list.read().len())
}
