//! Finds paragraphs that were once copies and have drifted apart, without comparing every pair.
//!
//! This is MinHash. Each paragraph is a set of word pairs. Two sets that mostly overlap very likely
//! have the same minimum under one of a few hash functions, so only sets that share a minimum are
//! compared.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

const HASH_FUNCTIONS: u64 = 12;

/// The share of their word pairs that two paragraphs must have in common.
const LEAST_OVERLAP: f64 = 0.5;

/// Shorter paragraphs are skipped, because there one changed word makes a different statement.
const FEWEST_PAIRS: usize = 7;

/// Groups the indexes of the near-copies among `paragraphs`, no two of which may be equal.
pub(super) fn groups(paragraphs: &[&str]) -> Vec<Vec<usize>> {
    let sets: Vec<_> = paragraphs.iter().map(|text| word_pairs(text)).collect();
    let mut first_with: HashMap<(u64, u64), usize> = HashMap::new();
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.len() >= FEWEST_PAIRS) {
        let least = (0..HASH_FUNCTIONS)
            .filter_map(|seed| Some((seed, set.iter().map(|pair| mixed(*pair, seed)).min()?)));
        let least: Vec<_> = least.collect();
        let mut candidates = least.iter().filter_map(|key| first_with.get(key).copied());
        match candidates.find(|other| overlap(set, &sets[*other]) >= LEAST_OVERLAP) {
            Some(first) => groups.entry(first).or_insert_with(|| vec![first]).push(index),
            None => least.into_iter().for_each(|key| _ = first_with.entry(key).or_insert(index)),
        }
    }
    groups.into_values().collect()
}

/// The sorted hashes of each two words that follow each other, in lower case.
fn word_pairs(text: &str) -> Vec<u64> {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut pairs: Vec<_> = words.windows(2).map(hash_of).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn hash_of(words: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    words.hash(&mut hasher);
    hasher.finish()
}

/// Scrambles `hash`, so that each `seed` orders the hashes differently.
fn mixed(hash: u64, seed: u64) -> u64 {
    hash.rotate_left(seed as u32 * 5).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn overlap(one: &[u64], other: &[u64]) -> f64 {
    let shared = one.iter().filter(|pair| other.binary_search(pair).is_ok()).count();
    shared as f64 / (one.len() + other.len() - shared) as f64
}
