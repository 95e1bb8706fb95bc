//! Tells a program's options from its operands, as `getopt` does.

#[derive(Default)]
pub(super) struct Arguments<'a> {
    /// Each option, by its letter or its long name, with its value.
    options: Vec<(&'a str, &'a str)>,
    pub(super) operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// Reads all of `words`. `valued` has the letters and long names of the options that take a
    /// value, with spaces between them.
    pub(super) fn new(words: &'a [String], valued: &str) -> Self {
        let (mut all, mut rest) = (Self::default(), words);
        while !rest.is_empty() {
            let (after, has_ended) = all.take_options(rest, valued);
            let count = if has_ended { after.len() } else { after.len().min(1) };
            all.operands.extend(after[..count].iter().map(String::as_str));
            rest = &after[count..];
        }
        all
    }

    /// Reads the options before the first operand, and gives the words from there on.
    pub(super) fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut leading = Self::default();
        let (rest, _) = leading.take_options(words, valued);
        (leading, rest)
    }

    /// Gives the words after the options, and whether `--` ended those.
    fn take_options(&mut self, words: &'a [String], valued: &str) -> (&'a [String], bool) {
        let mut rest = words.iter();
        loop {
            let here = rest.as_slice();
            let Some(word) = rest.next().and_then(|word| word.strip_prefix('-')) else {
                return (here, false);
            };
            let mut next_word = || rest.next().map_or("", String::as_str);
            match word.strip_prefix('-') {
                Some("") => return (rest.as_slice(), true),
                Some(long) => self.options.push(long.split_once('=').unwrap_or_else(|| {
                    (long, if is_listed(valued, long) { next_word() } else { "" })
                })),
                None => {
                    for (at, letter) in word.char_indices() {
                        let (name, attached) = word[at..].split_at(letter.len_utf8());
                        if !is_listed(valued, name) {
                            self.options.push((name, ""));
                            continue;
                        }
                        let value = if attached.is_empty() { next_word() } else { attached };
                        self.options.push((name, value));
                        break;
                    }
                }
            }
        }
    }

    /// The values of the options that `names` lists.
    pub(super) fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(name, _)| is_listed(names, name)).map(|(_, value)| *value)
    }

    pub(super) fn has(&self, names: &str) -> bool {
        self.values(names).next().is_some()
    }
}

/// Whether `name` is one of the words of `list`.
pub(super) fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}
