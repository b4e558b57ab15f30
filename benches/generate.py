"""Writes the benchmark's inputs. The same arguments give the same bytes."""

import json
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

SERVING = Path(__file__).resolve().parent.parent / "content/results/l4-serving.json"
ENGINES = ("baseline", "fused", "paged", "speculative")
CONCURRENCIES = (1, 2, 4, 8, 16)
SAMPLES_PER_RECORD = 2000


def experiments(folder: Path, count: int) -> None:
    """One folder for each experiment, with a copy of the serving example whose measurements are perturbed."""
    original = SERVING.read_text(encoding="utf-8")
    for index in range(count):
        noise = random.Random(index)
        results = json.loads(original)
        for variant in (*results["load"].values(), *results["rate"].values()):
            variant["points"] = [_perturbed_point(point, noise) for point in variant["points"]]
        _write(folder / f"experiment-{index:04}" / SERVING.name, json.dumps(results, indent=1))


def _perturbed_point(point: dict[str, Any], noise: random.Random) -> dict[str, Any]:
    # One factor for all the latencies and one for all the rates keep each median under its p99.
    latency, rate = noise.uniform(0.9, 1.1), noise.uniform(0.9, 1.1)
    return {
        key: value if key == "x" else _scaled(value, latency if key.endswith("_ms") else rate)
        for key, value in point.items()
    }


def _scaled(value: object, factor: float) -> object:
    if isinstance(value, dict):
        return {key: _scaled(item, factor) for key, item in value.items()}
    if isinstance(value, list):
        return [_scaled(item, factor) for item in value]
    return round(value * factor, 2) if isinstance(value, float) else value


def run_files(folder: Path, count: int) -> None:
    """One file for each run. Every setting is run five times, so more files make more rows."""
    noise = random.Random(0)
    settings = product(range(1, count + 1), ENGINES, CONCURRENCIES, range(5))
    for index, (step, engine, concurrency, repeat) in zip(range(count), settings, strict=False):
        ttft = _ttft(engine, concurrency) * (1 + step / 10) * noise.gauss(1, 0.02)
        run = {
            "engine": engine,
            "concurrency": concurrency,
            "input_len": 128 * step,
            "repeat": repeat,
            "median_ttft_ms": ttft,
            "p99_ttft_ms": ttft * noise.gauss(2, 0.04),
            "median_tpot_ms": (20 + concurrency) * noise.gauss(1, 0.02),
            "output_throughput": 1000 * concurrency / (20 + concurrency) * noise.gauss(1, 0.02),
        }
        _write(folder / f"run-{index:05}.json", json.dumps(run, indent=1))


def sample_arrays(folder: Path, megabytes: int) -> None:
    """One JSON file of records, each with two arrays of per-request samples."""
    with _created(folder / "samples.json").open("w", encoding="utf-8") as file:
        for record in _sampled_records():
            file.write(("[" if file.tell() == 0 else ",\n") + json.dumps(record))
            if file.tell() >= megabytes * 1_000_000:
                break
        file.write("]\n")


def _sampled_records() -> Iterator[dict[str, object]]:
    noise = random.Random(0)

    def samples(typical: float) -> list[float]:
        return [round(typical * noise.lognormvariate(0, 0.3), 4) for _ in range(SAMPLES_PER_RECORD)]

    for step, engine, concurrency, repeat in product(range(1, 1000), ENGINES, CONCURRENCIES, range(3)):
        yield {
            "engine": engine,
            "concurrency": concurrency,
            "input_len": 128 * step,
            "repeat": repeat,
            "ttft_ms": samples(_ttft(engine, concurrency) * (1 + step / 10)),
            "tpot_ms": samples(20 + concurrency),
        }


def request_log(folder: Path, count: int) -> None:
    """One JSON Lines file with a line for each request."""
    noise = random.Random(0)
    settings = list(product(ENGINES, CONCURRENCIES))
    with _created(folder / "requests.jsonl").open("w", encoding="utf-8") as file:
        for index in range(count):
            engine, concurrency = settings[index * len(settings) // count]
            ttft, tokens = _ttft(engine, concurrency) * noise.lognormvariate(0, 0.3), noise.randrange(32, 512)
            request = {
                "request_id": index,
                "engine": engine,
                "concurrency": concurrency,
                "output_tokens": tokens,
                "ttft_ms": round(ttft, 3),
                "latency_ms": round(ttft + tokens * (20 + concurrency) * noise.gauss(1, 0.05), 3),
            }
            file.write(json.dumps(request) + "\n")


def mdbook(folder: Path, page: str, count: int) -> None:
    """A book for mdBook in which every chapter is this ready-made page."""
    _write(folder / "book.toml", '[book]\ntitle = "Benchmark"\n')
    _write(folder / "src/SUMMARY.md", "".join(f"- [Page {index}](page-{index}.md)\n" for index in range(count)))
    for index in range(count):
        _write(folder / f"src/page-{index}.md", page)


def _ttft(engine: str, concurrency: int) -> float:
    return (100 - 10 * ENGINES.index(engine)) * (1 + concurrency / 8)


def _created(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _write(path: Path, text: str) -> None:
    _created(path).write_text(text, encoding="utf-8")
