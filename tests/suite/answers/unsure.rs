//! Where the question is a guess that the files do not bear out, a page gives the values and stops.

use super::{assert_says, assert_withheld, csv, grid, has_winner, study};
use crate::support::{self, Project};

const MIXED_NAMES: &str = "config,time_ns\npush_ring,41.5\npush_list,125.2\nsum_ring,83.1\nsum_list,42.7\n";

fn built(project: &Project, flags: &[&str]) -> String {
    project.succeed(&[&["build", "--paper"], flags].concat());
    project.read("output/bench/index.md")
}

#[test]
fn an_unsure_page_has_no_ratio_and_keeps_every_file() {
    let project = support::project(&[("bench.csv", MIXED_NAMES)]);
    let page = built(&project, &[]);
    assert!(page.contains("A guess at the question") && page.contains("| sum_list | 42.7 |"), "{page}");
    assert!(!page.contains('×') && !page.contains("results-config-ratios"), "{page}");
    assert!(project.read("output/bench/tables/results-config-ratios.csv").contains("sum_list"));
    assert!(project.read("output/paper/bench/results-config-ratios.tex").contains("sum"));
    assert!(project.read("output/index.md").contains("No winner is named, as the names mix two things"));
}

#[test]
fn the_flag_that_the_page_names_gives_the_full_page() {
    let project = support::project(&[("bench.csv", MIXED_NAMES)]);
    assert!(built(&project, &[]).contains("state the question, as in --compare config."));
    let page = built(&project, &["--compare", "config"]);
    assert!(page.contains("results-config-ratios") && !page.contains("guess"), "{page}");
}

#[test]
fn a_page_that_its_author_wrote_about_keeps_its_comparisons() {
    let text = "engine,latency_s,output_tokens\nfox,2.41,60\nowl,6.12,200\nelk,6.93,200\n";
    let book = Project::new().with("book.toml", "").with("content/bench.md", "Three engines.\n");
    let page = built(&book.with("content/results/bench.csv", text), &[]);
    assert!(page.contains("rank nothing") && !page.contains("untested)") && !page.contains("Outcome"), "{page}");
}

#[test]
fn values_that_may_be_no_repeats_are_not_averaged() {
    let text = "name,time_ms\nfox,10.5\nfox,16.5\nfox,13.5\nowl,41.2\nowl,29.8\nowl,35.5\nowl,33.1\n";
    let page = built(&support::project(&[("bench.csv", text)]), &[]);
    assert!(page.contains("Time is 10.5–16.5 ms for fox") && page.contains("| fox | 3 | 10.5–16.5"), "{page}");
    assert!(!page.contains("13.5") && !page.contains("<img") && !page.contains("!["), "{page}");
}

#[test]
fn equally_many_noisy_runs_of_each_engine_are_repeats() {
    let page = study("engine,time_ms\nfox,10.5\nfox,16.5\nfox,13.5\nowl,41.2\nowl,29.8\nowl,35.5\n");
    assert_eq!(page["findings"][0]["winner"], "fox");
}

#[test]
fn a_patchwork_of_cases_is_no_contest() {
    let page = |is_run: fn(usize, usize) -> bool| {
        let rows = grid(grid(0..3, 0..3), ["cold", "warm"]).into_iter();
        study(&csv("engine,workload,phase,time_ms", rows.filter(|((e, w), _)| is_run(*e, *w)), |((e, w), phase)| {
            let time = (e + 1) as f64 * (w + 2) as f64 * if phase == "cold" { 7.3 } else { 1.1 };
            format!("{},{},{phase},{time:.1}", ["fox", "owl", "elk"][e], ["mail", "maps", "news"][w])
        }))
    };
    assert!(has_winner(&page(|_, _| true)));
    assert_withheld(&page(|engine, workload| engine != workload), &["not all measured in the same cases"]);
}

#[test]
fn two_baselines_are_two_experiments() {
    let page = study("config,tok_s\nsmall baseline,24.9\nlarge baseline,6.3\ndrafted,12.4\n");
    assert_withheld(&page, &["more than one baseline: small baseline and large baseline"]);
}

#[test]
fn labels_whose_runs_differ_in_many_settings_are_not_ranked() {
    let run = |(cache, pool, codec, rate): (&str, &str, &str, f64)| {
        format!(r#"{{"cache": "{cache}", "pool": "{pool}", "wire": "{codec}", "requests_per_second": {rate}}}"#)
    };
    let [fox, owl, elk] =
        [("lru", "fixed", "zip", 910.5), ("arc", "lazy", "raw", 420.1), ("lru", "lazy", "zip", 77.4)].map(run);
    let page = support::project(&[("fox.json", &fox), ("owl.json", &owl), ("elk.json", &elk)]).experiment();
    assert_withheld(&page, &["they differ in cache, pool and wire"]);
}

#[test]
fn scores_on_sets_of_other_sizes_are_not_ranked() {
    let text = "model,f1,support\nfox,0.822,31900\nowl,0.756,1990\nelk,0.734,1990\n";
    assert_withheld(&study(text), &["scored on different examples: support is 1,990 for one, and 31,900 for another"]);
    assert!(has_winner(&study(&text.replace("31900", "1990"))));
}

#[test]
fn one_of_several_unknown_numbers_is_not_followed_as_the_result() {
    let page = study("depth,glorp,snarf\n1,9976.5,3.25\n2,2255.5,7.75\n4,7073.5,1.25\n8,5422.5,9.5\n");
    assert_says(&page, &["nothing says that glorp is the result", "--x depth"]);
}

#[test]
fn a_curve_that_still_rises_ends_at_its_last_point() {
    let page = study(&csv(
        "method,epoch,val_acc",
        grid([("fox", 0.30, 0.02), ("owl", 0.03, 0.051)], 1..=10),
        |((name, start, step), epoch)| format!("{name},{epoch},{:.3}", start + step * f64::from(epoch)),
    ));
    assert_says(&page, &["0.54", "0.5"]);
    assert_eq!(page["findings"][0]["winner"], "owl");
}

#[test]
fn a_study_beside_the_main_one_needs_a_plain_question() {
    let main = csv("engine,batch,tok_s", grid([("fox", 3.1), ("owl", 2.3)], [1, 2, 4, 8]), |((name, rate), batch)| {
        format!("{name},{batch},{:.1}", rate * f64::from(batch))
    });
    let index = |beside: &str| {
        let project = support::project(&[("results/engines.csv", &main), ("probe/trace.csv", beside)]);
        project.succeed(&["build"]);
        project.read("output/index.md")
    };
    let unclear = index("label,wait\nnear,12.5\nmid,31.7\nfar,88.1\n");
    assert!(
        unclear.contains("fox has 1.35×") && unclear.contains("The files give wait for near, mid and far, in 3 rows."),
        "{unclear}"
    );
    assert!(index("codec,wait_ms\nnear,12.5\nmid,31.7\nfar,88.1\n").contains("near has the lowest"));
}

#[test]
fn the_slowest_sample_names_no_winner() {
    assert_withheld(&study("server,max_latency_ms\nfox,43.5\nowl,116.5\nelk,204.5\n"), &["rests on one sample"]);
}

#[test]
fn a_setting_that_moved_with_the_axis_is_named() {
    let page = study("input_length,output_length,latency_s\n128,128,0.73\n512,512,2.91\n2048,2048,11.6\n");
    assert_says(&page, &["Output length was changed with it."]);
}

#[test]
fn a_page_that_is_unsure_of_its_metrics_calls_them_as_the_file_does() {
    let main = csv("engine,batch,tok_s", grid([("fox", 3.1), ("owl", 2.3)], [1, 2, 4, 8]), |((name, rate), batch)| {
        format!("{name},{batch},{:.1}", rate * f64::from(batch))
    });
    let probe = r#"{"duration_s": 91.5, "samples": {"power_w": 184, "temp_c": 184}}"#;
    let project = support::project(&[("results/engines.csv", &main), ("probe/thermal.json", probe)]);
    project.succeed(&["build"]);
    let page = project.read("output/probe-thermal/index.md");
    assert!(page.contains("power_w | 184 |") && !page.contains("| W |") && !page.contains("!["), "{page}");
}

#[test]
fn runs_of_two_days_are_no_rivals() {
    let run = |scale: f64| csv("size,time_ms", [8, 16, 32], |size| format!("{size},{}", f64::from(size) * scale));
    let project =
        support::project(&[("test_20260102_101500/t.csv", &run(1.13)), ("test_20260105_214800/t.csv", &run(2.31))]);
    assert!(project.succeed(&["show"]).stdout.contains("runs of different times"));
}

#[test]
fn speed_ups_of_two_machines_are_not_ranked() {
    let page = study("gpu,workload,speedup\nfox,mail,57.2\nfox,maps,3.4\nowl,mail,12.1\nowl,maps,2.9\n");
    assert_withheld(&page, &["each may have its own reference"]);
}

#[test]
fn a_sawtooth_joins_two_kinds_of_row() {
    let page = study(&csv("length,time_ms", 1..=12, |length| {
        format!("{length},{:.2}", if length % 3 == 2 { 40.5 } else { 0.8 } + f64::from(length) / 9.0)
    }));
    assert_says(&page, &["time leaps up and down along length"]);
}

#[test]
fn an_adapters_rank_counts_no_workers() {
    assert_eq!(study("rank,duration_s\n4,73.1\n8,77.5\n16,84.9\n")["question"]["design"], "sweep");
    assert_eq!(study("ranks,duration_s\n4,73.1\n8,41.5\n16,24.9\n")["question"]["design"], "scaling");
}

#[test]
fn runs_with_scores_of_other_names_are_of_other_tasks() {
    let page = study(
        "model,macro_f1,f1_cat,f1_dog,f1_oak,f1_elm\nfox,0.71,0.69,0.73,,\nowl,0.64,0.61,0.67,,\nelk,0.32,,,0.31,0.33\n",
    );
    assert_withheld(&page, &["fox and elk have scores of different names"]);
}

#[test]
fn many_patchy_cases_stand_side_by_side_under_a_figure_of_one() {
    let rows = grid(grid(0..4, 0..8), ["cold", "warm"]).into_iter().filter(|((engine, work), _)| work % 4 != *engine);
    let text = csv("engine,workload,phase,time_ms", rows, |((engine, work), phase)| {
        let time = (engine + 2) as f64 * (work + 3) as f64 * if phase == "cold" { 7.3 } else { 1.1 };
        format!(
            "{},{},{phase},{time:.1}",
            ["fox", "owl", "elk", "yak"][engine],
            ["ant", "bee", "cod", "doe", "eel", "fly", "gnu", "hen"][work]
        )
    });
    let page = built(&support::project(&[("bench.csv", &text)]), &[]);
    let lead = page.split("](figures/").nth(1).unwrap();
    assert!(lead.starts_with("results-one-case.svg") && page.contains("| fox (ms) | owl (ms) |"), "{page}");
    assert!(!page.contains("Bold marks"), "{page}");
}

#[test]
fn kinds_of_file_are_no_rivals() {
    let table = |fox: f64, owl: f64| format!("model,latency_s\nfox,{fox}\nowl,{owl}\n");
    let project = support::project(&[("raw_outputs.csv", &table(12.5, 21.3)), ("again.csv", &table(14.1, 24.9))]);
    assert_withheld(&project.experiment(), &["raw_outputs seems to name a kind of file"]);
}

#[test]
fn one_measurement_on_several_rows_is_not_several_wins() {
    let rows = grid([("reference", 11.91732), ("packed", 12.40215)], [512, 1024, 2048, 4096]);
    let page =
        study(&csv("method,length,perplexity", rows, |((name, value), length)| format!("{name},{length},{value}")));
    assert_withheld(&page, &["the same values of perplexity stand in several cases"]);
}

#[test]
fn a_tie_at_the_ceiling_does_not_count_against_a_lead() {
    let text = "policy,workload,accuracy\nfox,mail,1\nowl,mail,1\nelk,mail,1\nfox,maps,0.79\nowl,maps,0.76\nelk,maps,0.4\n\
                fox,news,0.91\nowl,news,0.62\nelk,news,0.5\nfox,shop,0.88\nowl,shop,0.86\nelk,shop,0.7\n";
    assert_eq!(study(text)["findings"][0]["winner"], "fox");
}

#[test]
fn a_setting_that_was_read_as_a_result_stops_the_verdict() {
    let rows = grid([("fox", 0.71), ("owl", 0.52), ("elk", 0.44)], [5.0_f64, 10.0, 20.0, 40.0]);
    let page = study(&csv("ratio,method,f1", rows, |((name, score), ratio)| {
        format!("{ratio},{name},{:.4}", score - ratio / 400.0)
    }));
    assert!(page["question"]["x"] == "ratio" || !has_winner(&page), "{}", page["findings"]);
}

#[test]
fn a_speed_on_far_longer_prompts_is_not_ranked() {
    let text =
        "config,tok_s,prompt_tokens,total_time_s\nfox,17.9,159,56.7\nowl,17.6,159,58.1\nelk,7.37,131339,2003.5\n";
    assert!(!study(text)["findings"][0]["text"].as_str().unwrap().contains("the last, elk"));
}

#[test]
fn a_total_is_not_averaged_with_its_parts() {
    let text =
        "model,split,accuracy\nfox,all,0.99\nowl,all,0.97\nfox,seen,0.995\nowl,seen,0.98\nfox,new,0.61\nowl,new,0.72\n";
    assert_withheld(&study(text), &["the case “all” seems to sum up the others"]);
}

#[test]
fn a_reference_does_not_win_on_likeness_to_itself() {
    let page = study("method,cosine_similarity\nfp16,1.0\nrotor,0.897\nturbo,0.712\n");
    assert_withheld(&page, &["fp16 is exactly 1"]);
}

#[test]
fn the_moments_of_a_run_are_no_cases() {
    let rows = grid([("tuned", 250.5), ("stock", 231.5)], 1..=12);
    let page = study(&csv("engine,elapsed_time_min,tok_s", rows, |((name, rate), minute)| {
        format!("{name},{minute},{}", rate + f64::from((minute * name.as_bytes()[0] as u16) % 47))
    }));
    assert!(!page["findings"].to_string().contains("cases;") && !has_winner(&page), "{}", page["findings"]);
}

#[test]
fn a_rival_with_keys_of_its_own_is_never_passed_over() {
    let page = study(
        r#"{"plain": {"avg_time": 6.38, "tok_per_sec": 20.1}, "short": {"avg_time": 14.8, "tok_per_sec": 8.73},
            "long": {"avg_time": 9.1, "tok_per_sec": 14.2},
            "cascade": {"avg_time": 3.63, "tok_per_sec": 35.3, "cost_ratio": 0.52, "exits": {"8": 21, "16": 33, "full": 74}}}"#,
    );
    assert_says(&page, &["35.3 tok/s", "cascade"]);
    assert_ne!(page["findings"][0]["winner"], "plain");
}

#[test]
fn a_file_without_the_rivals_column_is_no_control() {
    let policies = csv(
        "policy,batch,latency_ms",
        grid([("fifo", 12.5), ("short", 9.5), ("fair", 11.5)], [1, 2, 4]),
        |((name, wait), batch)| format!("{name},{batch},{}", wait * f64::from(batch)),
    );
    let other = "batch,latency_ms\n1,3.5\n2,7.1\n4,13.9\n";
    let said = support::project(&[("unified.csv", &policies), ("cache.csv", other)]).succeed(&["show"]).stdout;
    assert!(!said.contains("policy none has") && !said.contains("against policy none"), "{said}");
}

#[test]
fn siblings_beneath_an_overview_keep_their_findings() {
    let project = (0..20).fold(Project::new(), |project, at| {
        let text =
            csv("engine,batch,tok_s", grid([("fox", 3.1), ("owl", 2.3)], [1, 2, 4, 8]), |((name, rate), batch)| {
                format!("{name},{batch},{:.2}", rate * f64::from(batch) * f64::from(20 + at))
            });
        project.with(&format!("rig-{}/engines.csv", char::from(b'a' + at)), text)
    });
    project.succeed(&["build"]);
    assert_eq!(project.json("output/rig-c-engines/data.json")["findings"][0]["winner"], "fox");
}

#[test]
fn a_stray_last_sample_is_no_trend() {
    let page = study(&csv("position,gap_ms", 1..=200, |at| {
        format!("{at},{:.3}", if at == 200 { 0.17 } else { 3.7 + f64::from(at) / 400.0 })
    }));
    assert_says(&page, &["1 to 199", "rises"]);
}
