//! What cannot be proved is never reported as found.

use eii_constants::Constants;
use eii_recover::{Package, recover};
use rand::Rng;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::program::Program;
use crate::stand_in::{self, Field, Layout, Shape, random};
use crate::{recovered, seeds};

fn empty() -> Program {
    Program::new(0x40_0000, 0x2000, 0x3_0000)
}

fn with_groups() -> Program {
    let (mut program, rng) = (empty(), &mut random(0));
    Layout::likely().put(&mut program.rdata, &stand_in::groups(rng, 60, 0), rng);
    program
}

#[track_caller]
fn assert_ambiguous(table: &Value, candidates: usize) {
    assert_eq!(
        (&table["status"], &table["found"], &table["value"]),
        (&json!("ambiguous"), &json!(false), &Value::Null)
    );
    assert_eq!(table["candidates"].as_array().unwrap().len(), candidates, "{}", table["candidates"]);
}

#[test]
fn decoys_are_not_found() {
    for seed in seeds(3) {
        let (mut program, rng) = (with_groups(), &mut random(seed));
        stand_in::add_decoys(&mut program.data, rng);
        program.data.bytes.extend((0..20_000).map(|_| rng.random::<u8>()));
        // Sixty S-boxes, each with a pointer to its start and one into its middle.
        let mut s_box: Vec<usize> = (0..256).collect();
        let mut put_s_box = |_| {
            s_box.shuffle(rng);
            let start = program.data.put(1, &s_box) as usize;
            [start, start + 150]
        };
        let pointers: Vec<_> = (0..60).flat_map(&mut put_s_box).collect();
        program.data.put_table(4, &pointers);
        program.data.put_table(1, &(0..256).map(|byte| byte ^ byte >> 1).collect::<Vec<_>>());
        program.data.put_table(1, &(0..256).map(|byte| byte % 16 * 16 + byte / 16).collect::<Vec<_>>());
        let constants = recovered(&program).1;
        assert!(constants.groups.is_some(), "seed {seed}");
        assert_eq!(Constants { groups: None, ..constants }, Constants::default(), "seed {seed}");
    }
}

#[test]
fn look_alikes_in_an_unrelated_program_are_not_even_candidates() {
    let (mut program, rng) = (empty(), &mut random(0));
    program.data.put_table(4, &stand_in::slips(rng));
    program.data.put_table(1, &stand_in::comb(4, 0));
    let tables = recovered(&program).0;
    assert!(tables.as_object().unwrap().values().all(|table| table["status"] == "not found"), "{tables}");
}

#[test]
fn two_tables_that_fit_equally_are_ambiguous() {
    let (mut program, rng) = (with_groups(), &mut random(1));
    Layout::likely().put(&mut program.rdata, &stand_in::groups(rng, 60, 0), rng);
    for teeth in [3, 4] {
        program.data.put_table(4, &stand_in::quota_words(&stand_in::quota(rng)));
        program.data.put_table(2, &stand_in::slips(rng));
        program.data.put_table(1, &stand_in::comb(teeth, 0));
    }
    let (tables, constants) = recovered(&program);
    ["groups", "quota", "slip_array", "fill_order"].iter().for_each(|name| assert_ambiguous(&tables[name], 2));
    assert_eq!(constants, Constants::default());
}

#[test]
fn a_table_whose_extent_is_open_is_ambiguous() {
    let rng = &mut random(2);
    let (quota, slips) = (stand_in::quota_words(&stand_in::quota(rng)), stand_in::slips(rng));
    let allowed: Vec<_> = (0..256).map(|depth| slips.iter().filter(|&&opens| opens <= depth).count()).collect();
    let mut depth_of_cell: Vec<usize> = (0..256).collect();
    depth_of_cell.sort_by_key(|&depth| stand_in::comb(4, 0)[depth]);
    for (name, width, words, candidates) in [
        ("quota", 4, quota[..quota.len() - 2].to_vec(), 1),
        ("quota", 4, [&[3, 0], &quota[..]].concat(), 1),
        ("slip_array", 1, [&slips[..], &[255]].concat(), 1),
        ("slip_array", 4, allowed, 2),
        ("fill_order", 1, depth_of_cell, 1),
    ] {
        let mut program = with_groups();
        program.data.put_table(width, &words);
        assert_ambiguous(&recovered(&program).0[name], candidates);
    }
}

#[test]
fn lists_with_nothing_to_divide_them_are_ambiguous() {
    let mut program = empty();
    for group in stand_in::groups(&mut random(3), 60, 0) {
        program.rdata.put(1, &[group.good, group.bad].concat());
    }
    assert_ambiguous(&recovered(&program).0["groups"], 1);
}

#[test]
fn a_damaged_table_is_never_trimmed_or_mended() {
    for seed in seeds(12) {
        let rng = &mut random(seed);
        let (mut groups, layout) = (stand_in::groups(rng, 60, 0), Layout::random(rng, 0));
        let group = &mut groups[[0, 59, rng.random_range(0..60)][seed as usize % 3]];
        group.good[rng.random_range(0..130)] = group.bad[rng.random_range(0..60)];
        let mut program = empty();
        layout.put(&mut program.rdata, &groups, rng);
        assert!(recovered(&program).1.groups.is_none(), "seed {seed}: {layout:?}");
    }
}

#[test]
fn counts_that_disagree_with_the_lists_are_not_overruled() {
    let rng = &mut random(4);
    let mut groups = stand_in::groups(rng, 60, 0);
    let mut program = empty();
    let table = Layout::likely().put(&mut program.rdata, &groups, rng).unwrap();
    program.rdata.bytes[(table - program.rdata.address) as usize + 16 * 20 + 4] -= 9;
    assert_ambiguous(&recovered(&program).0["groups"], 1);

    // With all four corners a group has 255 pieces, and 253 of them are not the group.
    for group in &mut groups {
        group.bad.extend((0..4).filter(|corner| !group.good.contains(corner)));
    }
    let one_count = Shape::Structs(vec![Field::Pointer(0), Field::Pointer(1), Field::Count(0)]);
    for layout in [Layout::likely(), Layout { shape: one_count, ..Layout::likely() }] {
        let mut program = empty();
        layout.put(&mut program.rdata, &groups, rng);
        assert!(recovered(&program).1.groups.is_none(), "{layout:?}");
    }
}

#[test]
fn the_check_notices_every_edit() {
    let rng = &mut random(5);
    let package =
        Package::from_bytes(stand_in::like_version_one(&stand_in::groups(rng, 60, 0), &stand_in::quota(rng)).link())
            .unwrap();
    let recovery = recover(&package).unwrap();
    type Edit = fn(&mut Constants);
    let edits: [(Edit, &str); 4] = [
        (|file| file.groups.as_mut().unwrap().list[7].bad.swap(0, 1), "is not what offset"),
        (|file| file.quota.as_mut().unwrap().points.truncate(3), "it has 6 numbers"),
        (
            |file| {
                let group = &mut file.groups.as_mut().unwrap().list[0];
                group.good.push(group.bad.remove(0));
            },
            "divided",
        ),
        (
            |file| *file = Constants::from_toml(&file.to_toml().replace("0x42f000", "0x42f008")).unwrap(),
            "recorded place",
        ),
    ];
    for (edit, complaint) in edits {
        let mut file = recovery.constants().unwrap();
        edit(&mut file);
        let check = recovery.check(&file);
        assert!(!check.matches && check.to_string().contains(complaint), "{check}");
    }
    assert!(!recovery.check(&eii_constants::published()).matches);
}
