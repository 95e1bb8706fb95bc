//! The files in which `install` leaves each module's rules for `taskflow gate`.
//!
//! A line is `VERB HARNESS,HARNESS RULE`, and stands by itself. So a broken definition, a damaged
//! line or the marks of a merge conflict switch no other rule off.

use std::fmt;

use taskflow_schema::{Harness, HarnessSet};

use crate::rule::{Effect, Rule};

/// The verb of an `ask` in a harness that has no way to put it to a person.
const REFUSE: &str = "refuse";

/// The rules of one module.
#[derive(Debug, Clone, Default)]
pub struct Listing(pub Vec<Listed>);

/// A rule, and the harnesses that it holds in.
#[derive(Debug, Clone)]
pub struct Listed {
    /// The rule.
    pub rule: Rule,
    /// Where it holds.
    pub harnesses: HarnessSet,
    /// Whether they can ask a person about a call that is spelled as the rule is.
    pub can_ask: bool,
}

impl Listing {
    /// The folder of the listings, in a project and in the global one.
    pub const FOLDER: &str = ".agents/policies";

    /// The end of a listing's name.
    pub const SUFFIX: &str = ".rules";

    /// Reads every line of `text` that is a rule.
    pub fn read(text: &str) -> Self {
        let lines = text.lines().filter_map(|line| {
            let mut words = line.trim_start_matches('\u{feff}').trim().splitn(3, ' ');
            let (verb, harnesses, text) = (words.next()?, words.next()?, words.next()?);
            let effect = Effect::ALL.into_iter().find(|effect| effect.key() == verb);
            let effect = effect.or((verb == REFUSE).then_some(Effect::Ask))?;
            let is_listed = |it: &Harness| harnesses.split(',').any(|name| name == it.as_str());
            Some(Listed {
                rule: Rule::new(effect, text.parse().ok()?),
                harnesses: HarnessSet::ALL.iter().filter(is_listed).collect(),
                can_ask: verb != REFUSE,
            })
        });
        Self(lines.collect())
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Written by `taskflow install` for `taskflow gate`. Do not edit it.")?;
        for Listed { rule, harnesses, can_ask } in &self.0 {
            let is_refused = rule.effect == Effect::Ask && !can_ask;
            let verb = if is_refused { REFUSE } else { rule.effect.key() };
            let names: Vec<_> = harnesses.iter().map(Harness::as_str).collect();
            writeln!(f, "{verb} {} {}", names.join(","), rule.text)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_costs_no_other_line() {
        let rules = "deny claude,codex Bash(git tag *)\nrefuse codex Edit(/a b/**)\n";
        let damaged = "\u{feff}deny claude,codex,later Bash(git tag *)\r\n=======\r\n\
                       deny claude Bash(x\r\n>>>>>>> their branch\r\nrefuse codex Edit(/a b/**)";
        let written = Listing::read(damaged).to_string();
        assert_eq!(written.split_once('\n').unwrap().1, rules);
        assert_eq!(Listing::read(&written).to_string(), written);
    }
}
