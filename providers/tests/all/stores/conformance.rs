//! What every store must do. Each function here runs once on each.

use turnwise_providers::stores::{MemoryStore, SqliteStore};

use super::*;

macro_rules! on_every_store {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            async fn run(store: &dyn Store) {
                store.start(no_hints()).await.unwrap();
                super::$test(store).await;
                store.close().await.unwrap();
            }

            #[tokio::test]
            async fn in_memory() {
                run(&MemoryStore::new()).await;
            }

            #[tokio::test]
            async fn on_sqlite() {
                let folder = tempfile::tempdir().unwrap();
                run(&SqliteStore::open(folder.path().join("store.db")).await.unwrap()).await;
            }

            #[cfg(feature = "postgres")]
            #[tokio::test]
            #[ignore = "needs PostgreSQL: set TURNWISE_TEST_POSTGRES"]
            async fn on_postgres() {
                run(&postgres::replica(&postgres::fresh_url().await).await).await;
            }
        }
    )*};
}

on_every_store! {
    a_commit_comes_back_as_it_was_written,
    only_the_next_commit_goes_through,
    a_conflict_fails_no_other_commit_of_its_group,
    a_long_log_is_read_from_any_place_or_message,
    earlier_records_are_rewritten_in_place,
    wake_ups_are_claimed_once_and_earliest_first,
    a_new_runtime_finds_the_work_that_was_under_way,
    lists_are_filtered_ordered_and_paged,
    each_lane_of_the_outbox_keeps_its_order,
    versions_and_counts_are_kept,
    erasure_takes_one_conversation_whole,
    retention_spares_what_is_recent_or_pending,
}

async fn a_commit_comes_back_as_it_was_written(store: &dyn Store) {
    let id = "sms:+44 'Ünï' \"x\"; --";
    assert_eq!(load(store, id).await, None);
    let every_byte: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    let author = begin(store, id, |it| {
        (it.incarnation, it.last_seq, it.record) = (i64::MIN, Seq(3), Some(every_byte.clone()));
        it.snapshot = vec![0, 255];
        it.listing = Listing {
            owner: Owner::Agent("human".into()),
            status: Some(Status::AwaitingConfirmation),
            queue: Some("billing".into()),
            awaits_approval: true,
            since: Time(900),
        };
    })
    .await;

    let Author { incarnation, at, last_seq, snapshot, listing, .. } = author;
    let expected = Loaded {
        head: Head { incarnation, position: 1, at, last_seq, snapshot, listing },
        records: vec![Record { position: 1, at, bytes: every_byte }],
        id_blocks: Vec::new(),
        held_elsewhere: false,
        has_inbox: false,
    };
    assert!(load(store, id).await == Some(expected));
    assert_eq!(store.load(id, 0, Time(0)).await.unwrap().unwrap().records, []);
    store.health().await.unwrap();
}

async fn only_the_next_commit_goes_through(store: &dyn Store) {
    let mut author = begin(store, "a", |_| {}).await;
    author.commit(store).await;
    let before = load(store, "a").await;

    for (id, position, incarnation) in
        [("a", 0, 7), ("a", 1, 7), ("a", 3, 7), ("a", 2, 8), ("b", 1, 7)]
    {
        let outbox = vec![(Lane::Customer, b"reply".to_vec())];
        let mut wrong = Author { position, incarnation, outbox, ..Author::new(id) };
        assert_eq!(wrong.try_commit(store).await, Err(StoreError::Conflict), "{id} {position}");
    }
    assert_eq!(load(store, "a").await, before);
    assert_eq!(load(store, "b").await, None);
    assert_eq!(store.outbox_len().await, Ok(0));
}

async fn a_conflict_fails_no_other_commit_of_its_group(store: &dyn Store) {
    let rivals: Vec<_> = (0..200)
        .map(|number| Author::new(&number.to_string()))
        .map(|mut author| (author.clone().queue(store), author.queue(store)))
        .collect();
    for (first, second) in rivals {
        assert_eq!(first.outcome().await, Ok(()));
        assert_eq!(second.outcome().await, Err(StoreError::Conflict));
    }
}

async fn a_long_log_is_read_from_any_place_or_message(store: &dyn Store) {
    let (mut author, mut other) = (Author::new("long"), Author::new("other"));
    let (mut commits, mut log) = (Vec::new(), Vec::new());
    for position in 1..=150 {
        // Some steps say nothing, and so does one whole block of them.
        author.last_seq.0 += if (60..100).contains(&position) { 0 } else { position % 3 };
        author.at.0 += 10;
        commits.extend([author.queue(store), other.queue(store)]);
        let record = Record { position, at: author.at, bytes: author.record_at(position) };
        log.push((author.last_seq, record));
    }
    all_commit(commits).await;
    let expected = |from: &dyn Fn(Seq, Position) -> bool, limit| -> Vec<Record> {
        let rest = log.iter().skip_while(|(seq, record)| !from(*seq, record.position));
        rest.take(limit).map(|(_, record)| record.clone()).collect()
    };

    for number in (1..=152).chain([u64::MAX]) {
        for limit in [1, 40, usize::MAX] {
            let read = store.read("long", Start::At(number), limit).await.unwrap();
            assert_eq!(read, expected(&|_, position| position >= number, limit), "at {number}");
        }
        let after = Seq(number - 1);
        let read = store.read("long", Start::AfterMessage(after), 3).await.unwrap();
        assert_eq!(read, expected(&|seq, _| seq > after, 3), "after message {after}");
    }
    assert_eq!(store.read("unknown", Start::At(1), 5).await.unwrap(), []);

    let loaded = store.load("long", 45, log[63].1.at).await.unwrap().unwrap();
    assert_eq!(loaded.records, expected(&|_, position| position > 105, 45));
    let blocks = [64, 96, 128].map(|at| IdBlock { position: at, bytes: at.to_string().into() });
    assert_eq!(loaded.id_blocks, blocks);
}

async fn earlier_records_are_rewritten_in_place(store: &dyn Store) {
    let mut author = Author::new("a");
    all_commit((0..70).map(|_| author.queue(store)).collect()).await;
    let rewritten = [1, 32, 33, 70];
    author.rewrites = rewritten.map(|position| (position, b"masked".into())).into();
    author.commit(store).await;

    let expected = (1..=71)
        .map(|it| if rewritten.contains(&it) { b"masked".into() } else { author.record_at(it) });
    assert!(load(store, "a").await.unwrap().records.into_iter().map(|it| it.bytes).eq(expected));
}

async fn wake_ups_are_claimed_once_and_earliest_first(store: &dyn Store) {
    let mut late = begin(store, "late", |it| it.wake_at = Some(Time(300))).await;
    for (id, at) in [("second", Some(200)), ("first", Some(100)), ("never", None)] {
        begin(store, id, |it| it.wake_at = at.map(Time)).await;
    }
    let claim = async |now, limit| store.claim_due(Time(now), Time(5_000), limit).await.unwrap();
    assert_eq!(claim(99, 9).await, Due { conversations: vec![], next: Some(Time(100)) });
    let expected =
        Due { conversations: vec!["first".into(), "second".into()], next: Some(Time(300)) };
    assert_eq!(claim(300, 2).await, expected);

    late.reindex = false;
    late.commit(store).await;
    store.set_wake("late", 1, None).await.unwrap();
    assert_eq!(claim(300, 9).await.conversations, ["late"], "a stale position changes nothing");

    store.set_wake("late", 2, Some(Time(400))).await.unwrap();
    store.set_wake("first", 1, None).await.unwrap();
    assert_eq!(claim(5_000, 9).await.conversations, ["late", "second"]);
}

async fn a_new_runtime_finds_the_work_that_was_under_way(store: &dyn Store) {
    begin(store, "working", |it| it.working = true).await;
    let mut done = begin(store, "done", |it| it.working = true).await;
    (done.working, done.outbox) = (false, vec![(Lane::Customer, b"reply".into())]);
    done.commit(store).await;
    let claim = async || store.claim_outbox(Time(10), Time(9_000), 9).await.unwrap().len();
    assert_eq!((due(store, 10).await.len(), claim().await, claim().await), (0, 1, 0));

    store.start(no_hints()).await.unwrap();
    assert_eq!(due(store, 10).await, ["working"]);
    assert_eq!(claim().await, 1);
}

async fn lists_are_filtered_ordered_and_paged(store: &dyn Store) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pick = |count| random.usize(..count);
    let mut authors: Vec<_> = ["a", "B", "é", "_"]
        .iter()
        .flat_map(|start| (0..12).map(move |number| Author::new(&format!("{start}{number}"))))
        .collect();
    let owners = [Owner::Human, Owner::Agent("desk".into()), Owner::Flow("menu".into())];
    for _ in 0..2 {
        let relisted = authors.iter_mut().map(|author| {
            author.listing = Listing {
                owner: owners[pick(3)].clone(),
                status: [None, Some(Status::Waiting), Some(Status::TimedOut)][pick(3)],
                queue: [None, Some("bill'ing")][pick(2)].map(Into::into),
                awaits_approval: pick(4) == 0,
                since: Time(pick(5) as i64),
            };
            author.queue(store)
        });
        all_commit(relisted.collect()).await;
    }
    authors.sort_by_key(|author| (author.listing.since, author.id.clone()));

    for options in 0..64 {
        let on = |bit: u32| options >> bit & 1 == 1;
        let filter = Filter {
            owner: on(0).then(|| owners[pick(3)].name().into()),
            status: on(1).then_some(Status::TimedOut),
            queue: on(2).then(|| "bill'ing".into()),
            awaits_approval: on(3),
            needs_person: on(4),
            newest_first: on(5),
        };
        let admitted = authors.iter().filter(|author| filter.admits(&author.listing));
        let mut expected: Vec<_> = admitted.map(|it| (it.id.clone(), it.listing.clone())).collect();
        if filter.newest_first {
            expected.reverse();
        }
        let mut after = None;
        for page in expected.chunks(7).chain([&[][..]]) {
            let listed = store.list(&filter, after.as_ref(), 7).await.unwrap();
            let listed: Vec<_> =
                listed.into_iter().map(|it| (it.conversation, it.head.listing)).collect();
            assert_eq!(listed, page, "{filter:?}");
            after =
                page.last().map(|(id, it)| Cursor { since: it.since, conversation: id.clone() });
        }
    }
    let odd = Filter { owner: Some("a\0b".into()), ..Filter::default() };
    assert_eq!(store.list(&odd, None, 7).await.unwrap(), []);
}

async fn each_lane_of_the_outbox_keeps_its_order(store: &dyn Store) {
    let entries = [(Lane::Customer, "1"), (Lane::Business, "note"), (Lane::Customer, "2")];
    let mut author =
        begin(store, "a", |it| it.outbox = entries.map(|(lane, text)| (lane, text.into())).into())
            .await;
    let claim = async |now| {
        let mut entries = store.claim_outbox(Time(now), Time(now + 100), 9).await.unwrap();
        entries.sort_by_key(|entry| entry.lane);
        entries
    };

    let [first, note] = &claim(0).await[..] else { panic!("one entry of each lane is due") };
    assert_eq!((&first.bytes[..], &note.bytes[..]), (&b"1"[..], &b"note"[..]));
    assert_eq!((first.conversation.as_str(), first.attempts, first.progress), ("a", 0, 0));
    assert_eq!((claim(99).await, store.outbox_len().await), (vec![], Ok(3)));

    store.finish_outbox(note.id).await.unwrap();
    store.postpone_outbox(first.id, Time(500), 2, u32::MAX).await.unwrap();
    author.outbox = vec![(Lane::Customer, "3".into())];
    author.commit(store).await;
    assert_eq!(claim(499).await, []);
    assert_eq!(
        claim(500).await,
        [OutboxEntry { attempts: 2, progress: u32::MAX, ..first.clone() }]
    );

    let mut last = first.id;
    for text in ["2", "3"] {
        store.finish_outbox(last).await.unwrap();
        let [next] = &claim(500).await[..] else { panic!("the next entry is due") };
        assert_eq!(next.bytes, text.as_bytes());
        store.finish_outbox(last).await.unwrap();
        assert_eq!(claim(500).await, [], "finishing twice does not end the next one's claim");
        last = next.id;
    }
    store.finish_outbox(last).await.unwrap();
    assert_eq!(store.outbox_len().await, Ok(0));

    author.outbox = vec![(Lane::Customer, "4".into())];
    author.commit(store).await;
    assert!(claim(500).await[0].id > last, "an id is never used again");
}

async fn versions_and_counts_are_kept(store: &dyn Store) {
    let version = turnwise_engine::VersionId(u64::MAX);
    assert_eq!(store.version(version).await, Ok(None));
    store.put_version(version, b"first").await.unwrap();
    store.put_version(version, b"second").await.unwrap();
    assert_eq!(store.version(version).await, Ok(Some(b"first".into())));

    store.add_counts(&[("b".into(), 1), ("a".into(), 2)]).await.unwrap();
    store.add_counts(&[("b".into(), 5)]).await.unwrap();
    assert_eq!(store.counts().await, Ok(vec![("a".into(), 2), ("b".into(), 6)]));
}

async fn erasure_takes_one_conversation_whole(store: &dyn Store) {
    let mut authors = ["kept", "erased"].map(Author::new);
    let mut commits = Vec::new();
    for _ in 0..40 {
        for author in &mut authors {
            (author.wake_at, author.outbox) = (Some(Time(5)), vec![(Lane::Business, vec![1])]);
            commits.push(author.queue(store));
        }
    }
    all_commit(commits).await;
    let kept = load(store, "kept").await;

    assert_eq!((store.erase("erased").await, store.erase("erased").await), (Ok(true), Ok(false)));
    assert_eq!((load(store, "erased").await, load(store, "kept").await), (None, kept));
    assert_eq!(store.list(&Filter::default(), None, 9).await.unwrap().len(), 1);
    assert_eq!((due(store, 5).await, store.outbox_len().await), (vec!["kept".into()], Ok(40)));
    assert_eq!(authors[1].try_commit(store).await, Err(StoreError::Conflict));

    begin(store, "erased", |it| it.incarnation = 8).await;
    let again = load(store, "erased").await.unwrap();
    assert_eq!((again.records.len(), again.id_blocks.len()), (1, 0));
}

async fn retention_spares_what_is_recent_or_pending(store: &dyn Store) {
    begin(store, "working", |it| it.working = true).await;
    begin(store, "human", |it| it.listing.owner = Owner::Human).await;
    begin(store, "approval", |it| it.listing.awaits_approval = true).await;
    begin(store, "timer", |it| it.wake_at = Some(Time(9_000))).await;
    begin(store, "reply", |it| it.outbox = vec![(Lane::Customer, vec![1])]).await;
    let mut recent = begin(store, "recent", |_| {}).await;
    (recent.at, recent.reindex) = (Time(2_000), false);
    recent.commit(store).await;
    for id in ["old 1", "old 2", "old 3"] {
        begin(store, id, |_| {}).await;
    }

    let mut erased = store.erase_older(Time(2_000), 2).await.unwrap();
    assert_eq!(erased.len(), 2);
    erased.extend(store.erase_older(Time(2_000), 9).await.unwrap());
    erased.sort();
    assert_eq!(erased, ["old 1", "old 2", "old 3"]);
    assert_eq!(store.list(&Filter::default(), None, 99).await.unwrap().len(), 6);
}
