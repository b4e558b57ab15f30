//! What is compared, on which metric, and what a page says where it cannot tell.

use serde_json::Value;

use super::{assert_withheld, has_winner, study, texts};
use crate::support::project;

fn said(page: &Value) -> String {
    texts(&page["findings"], "text").join(" ")
}

#[test]
fn many_solvers_are_the_rivals_beside_a_default_tolerance() {
    let rows = |solver: u32| {
        let row = |(settings, by): (&str, f64)| {
            format!(
                "{},{settings},{}\n",
                char::from(b'a' + solver as u8).to_string().repeat(3),
                f64::from(solver + 2) * by
            )
        };
        [("default", 1.13), ("loose", 0.71), ("tight", 1.93)].map(row).concat()
    };
    let page = study(&format!("solver,settings,runtime_s\n{}", (0..14).map(rows).collect::<String>()));
    assert_eq!(page["findings"][0]["winner"], "aaa", "{}", said(&page));
}

#[test]
fn the_parts_of_a_profile_are_neither_ranked_nor_averaged() {
    let text = "precision,layer_type,time_ms\nfp32,linear,911.3\nfp32,activation,1.21\nfp32,other,2.57\n\
                int4,linear,392.1\nint4,activation,2.93\nint4,other,5.11\n";
    let page = study(text);
    assert!(!has_winner(&page) && said(&page).contains("parts of one run"), "{}", said(&page));
}

#[test]
fn of_nameless_times_the_one_that_differs_leads() {
    let rows = |size: f64| {
        let row = |(broker, prepared, sent): (&str, f64, f64)| {
            format!("{broker},{size},{},{}\n", prepared * size, sent * size)
        };
        [("oak", 15.29, 25.84), ("elm", 15.31, 13.24)].map(row).concat()
    };
    let page = study(&format!("broker,size,building_ms,delivery_ms\n{}", [1.0, 2.0, 4.0].map(rows).concat()));
    assert_eq!(page["findings"][0]["winner"], "elm", "{}", said(&page));
    let whole = study("broker,total_ms,gc_time_ms\noak,101.3,50.7\nelm,199.6,10.1\n");
    assert_eq!(whole["findings"][0]["winner"], "oak", "{}", said(&whole));
}

#[test]
fn a_gap_in_one_of_two_cases_is_no_lead() {
    let page = |second: f64| {
        study(&format!(
            "method,dataset,latency_ms\noak,mail,6471.3\nelm,mail,10912.7\nash,mail,11203.9\n\
             oak,news,6604.4\nelm,news,{second}\nash,news,9910.1\n"
        ))
    };
    assert!(!has_winner(&page(6609.4)), "{}", said(&page(6609.4)));
    assert!(has_winner(&page(8609.4)));
}

#[test]
fn a_score_that_leads_only_without_its_failures_names_no_winner() {
    let page = |failed: usize| {
        let item = |model: &str, at: usize, right: usize, failed: usize| {
            let status = if at >= 100 - failed { "error" } else { "ok" };
            format!("{model},{status},{}\n", at < right)
        };
        let items = (0..100).map(|at| item("oak", at, 78, failed) + &item("elm", at, 80, 0));
        study(&format!("model,status,correct\n{}", items.collect::<String>()))
    };
    assert!(!has_winner(&page(20)), "{}", said(&page(20)));
    assert!(said(&page(20)).contains("oak leads where its failures are left out, and elm where they count as wrong"));
    assert!(!said(&page(0)).contains("failures"));
}

#[test]
fn a_change_within_the_scatter_is_not_split_into_shares() {
    let row =
        |(length, prefill, decode): (u32, f64, f64)| format!("{length},{prefill},{decode},{}\n", prefill + decode);
    let rows = [(10, 0.315, 1.035), (50, 0.212, 1.241), (200, 0.231, 1.069), (1000, 0.309, 1.112)].map(row).concat();
    let page = study(&format!("input_length,prefill_time_s,decode_time_s,total_time_s\n{rows}"));
    assert!(said(&page).contains("accounts for") && !said(&page).contains("of the increase"), "{}", said(&page));
}

#[test]
fn quoted_rivals_with_unlike_answers_say_so() {
    let file = |tokens: f64, rate: f64| format!("concurrency,tok_s,avg_tokens_generated\n8,{rate},{tokens}\n");
    let page = project(&[("raw_output.csv", &file(1495.2, 778.3)), ("burst.csv", &file(30.1, 960.4))]).experiment();
    assert!(!has_winner(&page));
    assert!(
        said(&page).contains("mean tokens generated is 30.1 for burst and 1,495 for raw_output"),
        "{}",
        said(&page)
    );
}

#[test]
fn engines_that_were_swept_over_different_loads_are_no_one_line() {
    let row = |(engine, load): (&str, u32)| format!("{engine},{load},{}\n", f64::from(load) * 11.3);
    let rows =
        [("oak", 1), ("oak", 2), ("oak", 4), ("oak", 8), ("elm", 16), ("elm", 32), ("elm", 64)].map(row).concat();
    assert_withheld(&study(&format!("engine,concurrency,tok_s\n{rows}")), &["the engine changes along concurrency"]);
}

#[test]
fn many_unlike_rivals_still_give_one_series() {
    let of_run = |(name, at): (&str, u32)| {
        let (gpu, loads) =
            (["A10", "L4", "H100"][at as usize % 3], if at == 1 { &[1, 2, 4, 8][..] } else { &[1, 2, 4] });
        let row = |load: &u32| format!("{name},{gpu},{},{load},{}\n", at % 4, f64::from(load * at) * 11.3);
        loads.iter().map(row).collect::<String>()
    };
    let names = ["oak", "elm", "ash", "fir", "yew", "bay", "box", "fig", "gum"];
    let rows: String = names.into_iter().zip(1..).map(of_run).collect();
    let page = study(&format!("id,gpu,quantization,concurrency,tok_s\n{rows}"));
    let wanted = "(one of 9 series), throughput is 11.3 tok/s at concurrency 1 and 90.4 tok/s at concurrency 8.";
    assert_withheld(&page, &[wanted]);
}

#[test]
fn test_sets_with_their_own_totals_are_the_cases() {
    let file = |gain: f64| {
        let set = |name: &str, accuracy: f64, total: u32| {
            format!("\"{name}\": {{\"accuracy\": {}, \"total\": {total}}}", accuracy + gain)
        };
        format!("{{{}, {}, {}}}", set("sums", 71.4, 1319), set("proofs", 51.6, 503), set("riddles", 27.8, 1324))
    };
    let page = project(&[("oak.json", &file(0.0)), ("elm.json", &file(3.1))]).experiment();
    assert_eq!(page["findings"][0]["winner"], "elm", "{}", said(&page));
}

#[test]
fn the_first_quotation_names_its_case() {
    let row = |(name, task, rate, wait): (&str, &str, f64, f64)| format!("{name},{task},{rate},{wait}\n");
    let file = |rows: [(&str, &str, f64, f64); 2]| format!("name,task,tok_s,latency_ms\n{}", rows.map(row).concat());
    let raw = file([("raw_output", "chat", 0.0, 119.3), ("raw_output", "code", 0.0, 374.1)]);
    let text = raw + &[("burst", "chat", 41.7, 88.2), ("burst", "code", 52.3, 201.9)].map(row).concat();
    let page = study(&text);
    assert!(said(&page).starts_with("At c"), "{}", said(&page));
}

#[test]
fn a_list_of_precisions_is_no_shared_setting() {
    let text = r#"{"quantization": "Q2_K, Q4_K_M", "runs": [{"engine": "oak", "tok_s": 15.96}, {"engine": "elm", "tok_s": 13.06}]}"#;
    let shown = |text: &str| project(&[("a.json", text)]).succeed(&["show"]).stdout.lines().nth(1).unwrap().to_owned();
    assert!(!shown(text).contains("Q2_K"), "{}", shown(text));
    assert!(shown(&text.replace(", Q4_K_M", "")).contains("Q2_K"));
}

#[test]
fn a_count_of_wins_says_that_it_leaves_ties_out() {
    let rows = |task: u32| {
        let score = |(model, passed): (&str, u32)| format!("{model},task {task},{}\n", u32::from(task < passed));
        [("oak", 9), ("elm", 5), ("ash", 2)].map(score).concat()
    };
    let page = study(&format!("method,task,accuracy\n{}", (0..10).map(rows).collect::<String>()));
    assert!(page.to_string().contains("Cases with the highest accuracy, ties aside"));
}

#[test]
fn the_number_of_requests_is_no_axis_beside_a_load_that_changes() {
    let text = "num_prompts,concurrency,median_e2el_ms\n8,1,15203.1\n16,1,2031.7\n32,4,23517.9\n64,4,3521.3\n";
    assert_withheld(&study(text), &["only says how much was measured"]);
}
