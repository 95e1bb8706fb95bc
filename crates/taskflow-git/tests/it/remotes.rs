//! Another repository: a pack's commit, and the ref through which clones exchange files.

use taskflow_git::{Exchange, GitError, Outgoing, Patience, Repository, Snapshot};

use crate::{Checkout, path};

#[test]
fn a_snapshot_has_the_files_of_the_one_commit_that_is_named() {
    let origin = Checkout::new();
    origin
        .run("tag v1; switch -c next; write a.txt next; save; switch main; write a.txt main; save");
    for (rev, text) in [
        (None, Some("main")),
        (Some("v1"), Some("a")),
        (Some("next"), Some("next")),
        (Some("missing"), None),
        (Some("^v1"), None),
        (Some("--all"), None),
    ] {
        match (Snapshot::fetch(&origin.top, ".", rev), text) {
            (Ok(snapshot), Some(text)) => {
                let files = snapshot.files(|name| name == "a.txt").unwrap();
                assert_eq!(snapshot.read(&files).unwrap(), [text.as_bytes()]);
            }
            (Err(GitError::UnknownRevision(_)), None) => {}
            (other, _) => panic!("{rev:?} gave {other:?}"),
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_a_snapshot_counts_only_if_it_leads_to_files_of_the_commit() {
    for (target, found) in [
        ("../a.txt", Some("pack/link")),
        ("../lib", Some("pack/link/b.txt")),
        ("../../a.txt", None),
        ("/a.txt", None),
        ("link", None),
        (".", None),
    ] {
        let origin = Checkout::new();
        origin.run("write lib/b.txt b");
        fs_err::create_dir(origin.top.join("pack")).unwrap();
        std::os::unix::fs::symlink(target, origin.top.join("pack/link")).unwrap();
        origin.run("save");
        let snapshot = Snapshot::fetch(&origin.top, ".", None).unwrap();
        match (snapshot.files(|name| name == "pack").as_deref(), found) {
            (Ok([file]), Some(found)) => assert_eq!(file.path, found),
            (Err(GitError::BadLink(_)), None) => {}
            (other, _) => panic!("{target} gave {other:?}"),
        }
    }
}

#[test]
fn the_clone_that_sends_second_must_fetch_again_and_nothing_is_lost() {
    let (ada, bob) = (Checkout::new(), Checkout::new());
    ada.run("init --bare --template= ../remote");
    let remote = ada.top.with_file_name("remote");
    let (ada, bob) = (ada.repository(), bob.repository());
    let fetch = |clone| {
        let remote = Repository::remote(clone, remote.as_str(), Patience::Long);
        remote.exchange(&remote.list().unwrap()).unwrap()
    };
    let send = |mut exchange: Exchange<'_>, name, text: &str| {
        let added = vec![(path(name), text.into())];
        exchange
            .send(exchange.commit(&Outgoing { added, purged: Vec::new() }).unwrap(), Patience::Long)
            .is_ok()
    };

    let outdated = fetch(&bob);
    assert!(send(fetch(&ada), "top/a", "from Ada"));
    assert!(!send(outdated, "top/b", "from Bob"));
    assert!(send(fetch(&bob), "top/b", "from Bob"));

    let exchange = fetch(&ada);
    let files = exchange.files(&["top".to_owned()]).unwrap();
    assert_eq!(exchange.read(&Vec::from_iter(&files)).unwrap(), [b"from Ada", b"from Bob"]);
}
