//! The stable name of each kind of problem.

use std::fmt;

use serde::{Serialize, Serializer};

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// A kind of problem. Its name, such as `unknown-key`, is the same in every version.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(with = "String"))]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Code {
            /// The name that messages, JSON and the config's `accept` have for it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    AmbiguousHandover = "ambiguous-handover",
    AmbiguousId = "ambiguous-id",
    AmbiguousMove = "ambiguous-move",
    AmbiguousTask = "ambiguous-task",
    AutoCycle = "auto-cycle",
    BadEncoding = "bad-encoding",
    BadName = "bad-name",
    Blocked = "blocked",
    BranchDiverged = "branch-diverged",
    BranchMissing = "branch-missing",
    BranchTaken = "branch-taken",
    BrokenBlock = "broken-block",
    BrokenDefinition = "broken-definition",
    BrokenLink = "broken-link",
    BundleCycle = "bundle-cycle",
    Cancelled = "cancelled",
    CannotCompose = "cannot-compose",
    CannotEdit = "cannot-edit",
    Changed = "changed",
    ChangedDuringCheck = "changed-during-check",
    ChangesChecks = "changes-checks",
    Claimed = "claimed",
    Collision = "collision",
    Conflict = "conflict",
    CrlfScript = "crlf-script",
    Cycle = "cycle",
    DamagedEvent = "damaged-event",
    DeadEnd = "dead-end",
    DeadHandover = "dead-handover",
    Diverged = "diverged",
    DivergedDoc = "diverged-doc",
    Drift = "drift",
    DroppedComment = "dropped-comment",
    DuplicateId = "duplicate-id",
    DuplicateKey = "duplicate-key",
    Exists = "exists",
    Fetch = "fetch",
    ForPeople = "for-people",
    ForeignRequest = "foreign-request",
    ForeignTransition = "foreign-transition",
    GateClosed = "gate-closed",
    Git = "git",
    GitIgnored = "git-ignored",
    GitVisible = "git-visible",
    IgnoredByHarness = "ignored-by-harness",
    IgnoredFile = "ignored-file",
    IgnoredScope = "ignored-scope",
    IgnoredTarget = "ignored-target",
    InTheWay = "in-the-way",
    InUse = "in-use",
    IncludeCycle = "include-cycle",
    IncludeOfOutput = "include-of-output",
    IncompleteTask = "incomplete-task",
    Install = "install",
    InstallsNothing = "installs-nothing",
    Internal = "internal",
    InvalidDefinition = "invalid-definition",
    InvalidFlow = "invalid-flow",
    InvalidPatch = "invalid-patch",
    InvalidValue = "invalid-value",
    Io = "io",
    KeptToHarness = "kept-to-harness",
    LandingFailed = "landing-failed",
    Limit = "limit",
    ListedAgain = "listed-again",
    LiteralSecret = "literal-secret",
    Locked = "locked",
    LockedNotInstalled = "locked-not-installed",
    LostInImport = "lost-in-import",
    MaskedValue = "masked-value",
    MergeConflict = "merge-conflict",
    MissingAgent = "missing-agent",
    MissingEvidence = "missing-evidence",
    MissingFile = "missing-file",
    MissingFolder = "missing-folder",
    MissingInclude = "missing-include",
    MissingKey = "missing-key",
    MissingPack = "missing-pack",
    MissingVar = "missing-var",
    Moved = "moved",
    NewerFormat = "newer-format",
    NoBackup = "no-backup",
    NoBase = "no-base",
    NoBranch = "no-branch",
    NoChecks = "no-checks",
    NoGate = "no-gate",
    NoQuestion = "no-question",
    NoRemote = "no-remote",
    NoRepository = "no-repository",
    NoSuchMove = "no-such-move",
    NoTask = "no-task",
    NoToken = "no-token",
    NotAPack = "not-a-pack",
    NotAProject = "not-a-project",
    NotAnOverride = "not-an-override",
    NotCancelled = "not-cancelled",
    NotExpressible = "not-expressible",
    NotFactored = "not-factored",
    NotInstalled = "not-installed",
    NotLandable = "not-landable",
    NotOwn = "not-own",
    NotPlaced = "not-placed",
    NothingToExport = "nothing-to-export",
    OldGit = "old-git",
    OpenComment = "open-comment",
    OpenQuestion = "open-question",
    OriginalKept = "original-kept",
    OtherFolder = "other-folder",
    OutOfTurn = "out-of-turn",
    OutdatedDoc = "outdated-doc",
    OutrankedRule = "outranked-rule",
    OutsideProject = "outside-project",
    Overridden = "overridden",
    PackEdited = "pack-edited",
    PatchFailed = "patch-failed",
    PortUnavailable = "port-unavailable",
    PushRefused = "push-refused",
    RedBase = "red-base",
    Released = "released",
    RepeatedFolder = "repeated-folder",
    ReservedId = "reserved-id",
    Respelled = "respelled",
    ReusedId = "reused-id",
    Reverted = "reverted",
    Sandboxed = "sandboxed",
    SecretInConfig = "secret-in-config",
    SecretInclude = "secret-include",
    SetupFailed = "setup-failed",
    ShallowClone = "shallow-clone",
    SparseCheckout = "sparse-checkout",
    SpilledDescription = "spilled-description",
    SkippableStep = "skippable-step",
    StaleApproval = "stale-approval",
    StaleOverride = "stale-override",
    StaleRevision = "stale-revision",
    StaleTask = "stale-task",
    StillWanted = "still-wanted",
    Sync = "sync",
    Syntax = "syntax",
    TaskCycle = "task-cycle",
    Template = "template",
    Uncommitted = "uncommitted",
    UndeclaredHandover = "undeclared-handover",
    Undone = "undone",
    UnfinishedRun = "unfinished-run",
    UnknownCheck = "unknown-check",
    UnknownComment = "unknown-comment",
    UnknownDoc = "unknown-doc",
    UnknownEvent = "unknown-event",
    UnknownId = "unknown-id",
    UnknownKey = "unknown-key",
    UnknownPack = "unknown-pack",
    UnknownRevision = "unknown-revision",
    UnknownStatus = "unknown-status",
    UnknownTask = "unknown-task",
    UnownedCommits = "unowned-commits",
    UnportableName = "unportable-name",
    Unreachable = "unreachable",
    UnreachableAgent = "unreachable-agent",
    UnreadableOutput = "unreadable-output",
    UnusedAccept = "unused-accept",
    UnusedBaseline = "unused-baseline",
    UnusedSkip = "unused-skip",
    UnusedVar = "unused-var",
    Unwatched = "unwatched",
    Usage = "usage",
    WorktreeKept = "worktree-kept",
    WrongKind = "wrong-kind",
    WrongTaskflowVersion = "wrong-taskflow-version",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
