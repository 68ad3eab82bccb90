//! Reads a bundled SMARTS.

use super::{BondKinds, Node, Query, Test};
use crate::chem::element;

const SINGLE: u16 = 0b00001_00001;
const DOUBLE: u16 = SINGLE << 1;
const TRIPLE: u16 = SINGLE << 2;
const AROMATIC: u16 = SINGLE << 3;
const IN_RING: u16 = 0b11111_00000;
const ANY_BOND: u16 = 0b11111_11111;

impl Query {
    /// Compiles a pattern from a bundled table.
    ///
    /// # Panics
    /// If it cannot be read. The tables are compiled in, and tests read each of them.
    pub fn bundled(smarts: &str) -> Self {
        let mut reader = Reader(smarts);
        let query = reader.query().filter(|_| reader.0.is_empty());
        query.unwrap_or_else(|| panic!("a bundled SMARTS should be readable: {smarts}"))
    }
}

/// The text that is still to be read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let rest = self.0.strip_prefix(token);
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        let first = characters.next();
        self.0 = characters.as_str();
        first
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        let (number, rest) = self.0.split_at(digits);
        self.0 = rest;
        number.parse().ok()
    }

    /// Reads to the end, or to a parenthesis that it did not open.
    fn query(&mut self) -> Option<Query> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut branches = Vec::new();
        let mut open_rings = [None; 10];
        let mut last = None;
        while !(self.0.is_empty() || branches.is_empty() && self.0.starts_with(')')) {
            if self.eat("(") {
                branches.push(last);
            } else if self.eat(")") {
                last = branches.pop()?;
            } else if self.eat(".") {
                last = None;
            } else {
                let kinds = self.bond();
                if self.0.starts_with(|c: char| c.is_ascii_digit()) {
                    let ring = &mut open_rings[self.next()?.to_digit(10)? as usize];
                    let here: usize = last?;
                    match ring.take() {
                        Some(start) => nodes[here.max(start)].bonds.push((here.min(start), kinds)),
                        None => *ring = Some(here),
                    }
                } else {
                    let bonds = Vec::from_iter(last.map(|earlier| (earlier, kinds)));
                    last = Some(nodes.len());
                    let test = self.atom()?;
                    nodes.push(Node { test, bonds });
                }
            }
        }
        Some(Query(nodes))
    }

    fn bond(&mut self) -> BondKinds {
        let length = self.0.find(|c| !"-=#:~@!,;".contains(c));
        let (text, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = rest;
        if text.is_empty() {
            return BondKinds(SINGLE | AROMATIC);
        }
        let all_of = |symbols: &str| {
            let (mut kinds, mut flip) = (ANY_BOND, 0);
            for symbol in symbols.chars() {
                let named = match symbol {
                    '!' => {
                        flip = ANY_BOND;
                        continue;
                    }
                    '-' => SINGLE,
                    '=' => DOUBLE,
                    '#' => TRIPLE,
                    ':' => AROMATIC,
                    '@' => IN_RING,
                    _ => ANY_BOND,
                };
                kinds &= named ^ std::mem::take(&mut flip);
            }
            kinds
        };
        let either = |part: &str| part.split(',').map(all_of).fold(0, |a, b| a | b);
        BondKinds(text.split(';').map(either).fold(ANY_BOND, |a, b| a & b))
    }

    fn atom(&mut self) -> Option<Test> {
        if !self.eat("[") {
            let halogen = self.0.starts_with("Cl") || self.0.starts_with("Br");
            return self.symbol(if halogen { 2 } else { 1 });
        }
        let test = self.list(Test::All, |reader| reader.eat(";"), Self::alternatives)?;
        self.eat("]").then_some(test)
    }

    fn alternatives(&mut self) -> Option<Test> {
        self.list(Test::Either, |reader| reader.eat(","), Self::conjunction)
    }

    fn conjunction(&mut self) -> Option<Test> {
        let goes_on = |reader: &mut Self| reader.eat("&") || !reader.0.starts_with([',', ';', ']']);
        self.list(Test::All, goes_on, Self::primitive)
    }

    fn list(
        &mut self,
        join: fn(Vec<Test>) -> Test,
        goes_on: fn(&mut Self) -> bool,
        item: fn(&mut Self) -> Option<Test>,
    ) -> Option<Test> {
        let mut tests = vec![item(self)?];
        while goes_on(self) {
            tests.push(item(self)?);
        }
        if tests.len() == 1 {
            tests.pop()
        } else {
            Some(join(tests))
        }
    }

    fn primitive(&mut self) -> Option<Test> {
        if let Some(isotope) = self.number() {
            return Some(Test::Isotope(isotope));
        }
        let pair = self.0.get(..2)?;
        if pair == "se" || element::from_symbol(pair).is_some() {
            return self.symbol(2);
        }
        if !pair.starts_with(|c| "!$#+-HDXvRr".contains(c)) {
            return self.symbol(1);
        }
        let in_ring = || not(Test::Rings(0));
        Some(match self.next()? {
            '!' => not(self.primitive()?),
            '$' => {
                let query = self.eat("(").then(|| self.query())??;
                self.eat(")").then_some(Test::StartOf(query))?
            }
            '#' => Test::Element(self.number()?),
            '+' => Test::Charge(self.number().unwrap_or(1)),
            '-' => Test::Charge(-self.number::<i8>().unwrap_or(1)),
            'H' => Test::Hydrogens(self.number().unwrap_or(1)),
            'D' => Test::Degree(self.number()?),
            'X' => Test::Connections(self.number()?),
            'v' => Test::Valence(self.number()?),
            'R' => self.number().map_or_else(in_ring, Test::Rings),
            _ => self.number::<u8>().is_none().then(in_ring)?,
        })
    }

    /// An element or a wildcard, aromatic if it is in lower case.
    fn symbol(&mut self, length: usize) -> Option<Test> {
        let (symbol, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        let form = if symbol.starts_with(char::is_lowercase) {
            Test::Aromatic
        } else {
            not(Test::Aromatic)
        };
        Some(match symbol {
            "*" => Test::Any,
            "a" | "A" => form,
            _ => {
                let capitalized = symbol[..1].to_uppercase() + &symbol[1..];
                let element = Test::Element(element::from_symbol(&capitalized)?);
                Test::All(vec![element, form])
            }
        })
    }
}

fn not(test: Test) -> Test {
    Test::Not(Box::new(test))
}
