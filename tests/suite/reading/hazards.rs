//! Files in which the obvious reading gives a wrong number.

use serde_json::json;

use super::{cell, has_note, outline, project, read, row};

#[test]
fn a_failed_run_has_a_reason_and_no_numbers() {
    for (name, text, reason) in [
        ("a.csv", "batch,ms,status\n1,1.31,ok\n2,0,OOM\n", "out of memory"),
        ("a.csv", "batch,ms\n1,1.31\n2,FAILED\n", "failed"),
        ("a.csv", "batch,ms\n1,1.31\n2,\n", "no measurements"),
        ("a.csv", "batch,tok_s,ttft_ms\n1,31.2,9.1\n2,0,0\n", "no time or rate above zero"),
        ("a.json", r#"{"1": {"ms": 1.31}, "4": {"ms": 2.72}, "2": {"error": "no such device"}}"#, "no such device"),
    ] {
        let experiment = read(name, text);
        let failed = row(&experiment["datasets"][0], "2");
        assert_eq!((&failed["failed"], failed.get("cells")), (&json!(reason), None), "{text}");
        assert!(has_note(&experiment, "failed-run"));
    }
}

#[test]
fn a_failed_repeat_is_left_out_of_its_mean() {
    let experiment = read("a.csv", "impl,run,ms,success\na,1,2.5,true\na,2,0.1,false\na,3,3.5,true\nb,1,4.1,true\n");
    assert_eq!(cell(&experiment, "a", "time")["runs"], json!([2.5, 3.5]));
    assert!(has_note(&experiment, "failed-run"));
}

#[test]
fn failed_requests_are_counted_and_left_out() {
    let experiment =
        read("a.csv", "users,request_id,ttft_ms,success\n1,0,2.5,true\n1,1,3.5,true\n4,0,0.1,false\n4,1,7.5,true\n");
    let value = |levels, metric| &cell(&experiment, levels, metric)["value"];
    assert_eq!(
        [value("1", "failed_requests"), value("4", "failed_requests"), value("4", "ttft.mean")],
        [0.0, 1.0, 7.5]
    );
}

#[test]
fn marked_warm_ups_are_left_out_with_a_note() {
    for (key, warm, real) in [("warmup", "true", "false"), ("phase", "warm-up", "measure")] {
        let text = format!(
            "impl,{key},ms\na,{warm},90.1\na,{real},2.5\na,{real},3.5\nb,{warm},70.3\nb,{real},4.1\nb,{real},4.3\n"
        );
        let experiment = read("a.csv", &text);
        assert_eq!(cell(&experiment, "a", "time")["runs"], json!([2.5, 3.5]));
        assert!(has_note(&experiment, "reading"));
    }
}

#[test]
fn a_very_long_level_is_still_a_level() {
    let long = "wide ".repeat(90);
    let experiment = read("a.csv", &format!("variant,threads,ms\na,1,1.31\n{long},1,9.72\na,2,0.83\n{long},2,5.14\n"));
    assert_eq!(outline(&experiment), ["variant:treatment threads:sweep | time:ms:lower"]);
}

#[test]
fn a_unit_keeps_its_factor() {
    let experiment = read(
        "a.csv",
        "impl,metric,value,unit\na,latency,9.1,ms\na,rate,1.2,k tok/s\nb,latency,7.3,ms\nb,rate,0.9,k tok/s\n",
    );
    assert_eq!(outline(&experiment), ["impl:treatment | latency:ms:lower rate:k tok/s:higher"]);
}

#[test]
fn gaps_are_no_failures() {
    assert!(!has_note(&read("a.csv", "model,1,4\na,37.6,66.3\nb,27.3,\n"), "failed-run"));
    assert!(!has_note(&read("a.csv", "batch,ms,accuracy,max_error\n1,1.31,N/A,0.02\n2,2.72,N/A,0.03\n"), "failed-run"));
}

#[test]
fn an_infinite_setting_is_a_level_and_an_infinite_measurement_a_note() {
    let experiment = read(
        "a.json",
        r#"[{"request_rate": Infinity, "ttft_ms": 91.3, "tpot_ms": NaN}, {"request_rate": 2, "ttft_ms": 40.2, "tpot_ms": 9.1}]"#,
    );
    assert_eq!(experiment["datasets"][0]["dimensions"][0]["levels"], json!([2, "inf"]));
    assert!(cell(&experiment, "inf", "tpot").is_null() && has_note(&experiment, "non-finite"));
}

#[test]
fn repeats_that_differ_in_a_setting_are_named() {
    let text = "impl,run,driver,ms\na,1,535.1.2,2.5\na,2,550.2.1,2.7\nb,1,535.1.2,4.1\nb,2,535.1.2,4.3\nc,1,535.1.2,3.1\nc,2,535.1.2,3.3\n";
    let experiment = read("a.csv", text);
    assert_eq!(row(&experiment["datasets"][0], "a")["attributes"]["driver"], "535.1.2, 550.2.1");
    assert!(has_note(&experiment, "hidden-setting"));
}

#[test]
fn ids_labels_and_observed_counts_are_no_dimensions() {
    let rows = ["a", "b"].iter().flat_map(|engine| {
        [1, 2, 4].iter().flat_map(move |batch| {
            [0, 1].map(|rep| {
                format!(
                    "{engine}_b{batch}_r{rep},{engine},{batch},{rep},{},{}.31\n",
                    113 + batch * 7 + rep * 3,
                    batch + rep
                )
            })
        })
    });
    let experiment = read("a.csv", &format!("job,engine,batch,rep,output_tokens,ms\n{}", rows.collect::<String>()));
    assert_eq!(outline(&experiment), ["engine:treatment batch:sweep | output_tokens time:ms:lower"]);
    assert!(!has_note(&experiment, "hidden-setting"));
}

#[test]
fn token_counts_in_a_long_log_fill_a_grid_by_chance() {
    let line = |n: u64| format!("{n},{},{},{}.37\n", 1 << (n / 2000), 20 + (n * n / 7 + n / 3) % 40, 90 + n * 17 % 101);
    let lines: String = (0..6000).map(line).collect();
    let experiment = read("a.csv", &format!("request_id,users,output_tokens,ttft_ms\n{lines}"));
    assert!(outline(&experiment)[0].starts_with("users:sweep | "));
}

#[test]
fn rows_that_only_an_irregular_input_tells_apart_are_no_repeats() {
    let experiment =
        read("a.csv", "input_tokens,output_tokens,ttft_ms\n130,128,9.1\n517,128,21.7\n1031,256,40.3\n2055,256,88.2\n");
    assert_eq!(outline(&experiment), ["input_tokens:sweep | output_tokens ttft:ms:lower"]);
}

#[test]
fn a_setting_may_be_named_like_a_measurement() {
    let rows = ["a", "b"].iter().flat_map(|name| [10, 20, 50].map(|qps| format!("{name},{qps},{qps}.37\n")));
    let experiment = read("a.csv", &format!("system,qps,p99_ms\n{}", rows.collect::<String>()));
    assert_eq!(outline(&experiment), ["system:treatment qps:sweep | latency.p99:ms:lower"]);
}

#[test]
fn a_stored_summary_is_no_further_run() {
    let in_rows = read("a.csv", "impl,run,ms\na,1,2.5\na,2,3.5\na,mean,3\nb,1,4.5\nb,2,5.5\nb,mean,5\n");
    let beside = r#"{"raw": [{"impl": "a", "ms": 2.5}, {"impl": "a", "ms": 3.5}, {"impl": "b", "ms": 4.5}, {"impl": "b", "ms": 5.5}],
                     "summary": {"a": {"mean_ms": 3.0}, "b": {"mean_ms": 5.0}}}"#;
    for experiment in [in_rows, read("a.json", beside)] {
        let found = cell(&experiment, "b", "time");
        assert_eq!((&found["runs"], &found["reported"]), (&json!([4.5, 5.5]), &json!({"mean": 5.0})));
        assert_eq!(outline(&experiment).len(), 1);
    }
}

#[test]
fn a_file_that_lists_all_runs_again_counts_once() {
    let (a, b) = (r#"{"batch": 1, "latency_ms": 1.312345}"#, r#"{"batch": 2, "latency_ms": 2.723456}"#);
    let experiment = project(&[("1.json", a), ("2.json", b), ("all.json", &format!("[{a}, {b}]"))]).experiment();
    assert_eq!(outline(&experiment), ["batch:sweep | latency:ms:lower"]);
    assert_eq!(cell(&experiment, "2", "latency")["n"], 1);
    assert!(has_note(&experiment, "reading"));
}

#[test]
fn one_field_in_two_units_is_converted() {
    let a = r#"{"engine": "a", "batch": 1, "model": "m", "gpu": "g", "ttft_ms": 41.5}"#;
    let b = r#"{"engine": "b", "batch": 1, "model": "m", "gpu": "g", "ttft_s": 0.25}"#;
    let experiment = project(&[("a.json", a), ("b.json", b)]).experiment();
    assert_eq!(cell(&experiment, "b", "ttft")["value"], 250.0);
    assert_eq!(cell(&read("a.csv", "impl,build_time\na,0m12.5s\nb,1m3.25s\n"), "b", "build_time")["value"], 63.25);
}

#[test]
fn sizes_with_and_without_a_unit_stay_apart() {
    let experiment = read("a.csv", "size,ns\n1,1.31\n512,9.72\n1kB,18.3\n");
    assert_eq!(experiment["datasets"][0]["dimensions"][0]["levels"], json!([1, 512, "1kB"]));
}

#[test]
fn minus_one_among_times_is_no_measurement() {
    let experiment = read("a.csv", "n,parse_ms,total_ms,delta_ms\n1,1.5,2.5,0.5\n2,-1,4.5,-1\n4,3.5,8.5,1.5\n");
    let cells = &row(&experiment["datasets"][0], "2")["cells"];
    assert_eq!((cells.get("parse"), &cells["total"]["value"]), (None, &json!(4.5)));
    assert_eq!(cells["delta"]["value"], -1.0);
    assert!(has_note(&experiment, "reading") && !has_note(&experiment, "failed-run"));

    let log = read("a.csv", "users,request_id,ttft_ms,e2e_ms\n1,0,2.5,9.1\n1,1,-1,9.3\n1,2,3.5,9.2\n4,0,7.5,9.9\n");
    assert_eq!(cell(&log, "1", "ttft.mean")["value"], 3.0);
}

#[test]
fn std_is_a_deviation_only_of_something() {
    let alone = read("a.csv", "n,quick_ms,std_sort_ms\n100,0.041,0.026\n200,0.093,0.057\n");
    assert_eq!(outline(&alone), ["n:sweep | quick:ms:lower std_sort:ms:lower"]);
    let paired = read("a.csv", "n,mean_sort_ms,std_sort_ms\n100,0.041,0.002\n200,0.093,0.005\n");
    assert_eq!(cell(&paired, "100", "sort")["sd"], 0.002);
}

#[test]
fn columns_without_a_header_are_not_levels_of_one_quantity() {
    let experiment = read("a.csv", "naive,64,39.13,54.9,2.1\ntiled,64,2.61,821.1,32.3\nnaive,128,277.93,61.8,0.9\n");
    assert_eq!(cell(&experiment, "tiled 64", "column_4")["value"], 821.1);
}

#[test]
fn a_latency_of_zero_is_no_measurement_unless_it_may_be_rounded() {
    let table =
        |least: f64| read("a.csv", &format!("threads,qps,latency_us\n1,35.2,{least}\n2,68.1,54.2\n4,131.5,0\n"));
    assert!(cell(&table(27.1), "4", "latency").is_null());
    assert_eq!(cell(&table(0.1), "4", "latency")["value"], 0.0);
}

#[test]
fn a_score_takes_the_unit_beside_it() {
    let experiment = read("a.csv", "impl,score,unit\na,20.5,ns/op\nb,41.25,ns/op\n");
    assert_eq!(outline(&experiment), ["impl:treatment | score:ns/op:lower"]);
}

#[test]
fn a_text_that_mentions_a_size_names_no_metric() {
    let experiment = read("a.csv", "case,old,fix\nscan,427.97,index (301 MB)\njoin,43.28,range index (144 kB)\n");
    assert_eq!(experiment["datasets"][0]["metrics"][0].get("unit"), None);
}

#[test]
fn user_and_system_time_are_no_rivals() {
    let experiment = read("a.csv", "window,cpu_user_us,cpu_sys_us\n8,99712,941\n16,104133,873\n");
    assert_eq!(outline(&experiment), ["window:sweep | cpu_user:us:lower cpu_sys:us:lower"]);
}
