"""How often a check errs, and how long it takes: python -m tests.bench.checking [FIRST_SEED]"""

import resource
import sys
from collections import Counter
from time import perf_counter, process_time

import numpy as np
from threadpoolctl import threadpool_limits

import nnviz
from nnviz.files.lesson_file import open_lesson
from nnviz.lessons.mini_batch import MiniBatch
from tests.bench.window import report, timed
from tests.checking.learners import any_form, batch_for, exercise_4, marked, spoiled, worked
from tests.helpers import random_lesson

LESSONS, FORMS_PER_LESSON = 1000, 10
PRECISION_GROUPS = {
    **dict.fromkeys(("float64", "float32"), "unrounded"),
    **dict.fromkeys(("printed", "each term rounded"), "four decimals"),
}


def count_errors(first_seed):
    counts, times = Counter(), []
    for seed in range(first_seed, first_seed + LESSONS):
        batch, rng = batch_for(seed), np.random.default_rng(seed)
        for _ in range(FORMS_PER_LESSON):
            form, steps, layout = any_form(batch, rng)
            result = marked(batch, layout(steps))
            precision = PRECISION_GROUPS.get(form[0], "two or three digits")
            counts[f"correct answers, {precision}: {result.status}"] += 1
            if result.status == "wrong":
                print(seed, form, result.message)
        answers = spoiled(layout(steps), rng, form[0])
        start = perf_counter()
        result = marked(batch, answers)
        times.append(perf_counter() - start)
        counts[f"random errors: {'named' if result.mistakes else result.status}"] += 1
        if result.mistakes or result.correct:
            print(seed, form, "spoiled:", result.message[:200])
    for name, count in sorted(counts.items()):
        print(f"{count:>7,} {name}")
    report("a check of a random error", times)


def time_lessons():
    """Gradients that nothing explains are the slowest case, because every pair is tried."""
    rng = np.random.default_rng(0)
    for name in ("forward", "backprop", "check-me", "spiral", "mnist", "mnist-relu"):
        batch = MiniBatch.of(open_lesson(name))
        right = {step: each for step, each in worked(batch).items() if step.startswith("grad")}
        cases = {
            "right": right,
            "one mistake": {step: -each for step, each in right.items()},
            "unexplained": {n: v * rng.normal(1, 0.3, v.shape) for n, v in right.items()},
        }
        times = (f"{case} {timed(marked, batch, each):.2f} s" for case, each in cases.items())
        print(f"{name:<11}", ", ".join(times))


def time_exercise_4():
    """Random numbers in its sizes, with Y − a for a − Y."""
    functions, settings = ("sigmoid", "sigmoid", "cross-entropy"), {"batch_size": 5000, "lambda": 0}
    batch = MiniBatch.of(random_lesson(functions, (400, 25, 10), 5000, labelled=True, **settings))
    steps = {
        name: -each if name.lower().startswith(("delta", "grad")) else each
        for name, each in worked(batch).items()
        if not name.endswith("_new")
    }
    finals = {name: steps[name] for name in ("J", "grad1", "grad2")}
    for case, answers in (("J and the gradients", finals), ("every step", steps)):
        start = process_time()
        named = marked(batch, exercise_4(answers)).mistakes
        print(f"exercise 4, {case}: {named} in {process_time() - start:.1f} s of CPU")


def time_largest_check():
    """A wrong value in every backward step, near the limits of both weights and activations."""
    lesson = {"data": "mnist", "layers": [784, 1500, 800, 10], "batch_size": 800, "lambda": 1}
    steps, rng = dict(nnviz.trace(lesson := lesson | {"start": "scaled"})), np.random.default_rng(0)
    for name in [name for name in steps if name.lower().startswith(("delta", "grad"))]:
        steps[name] *= rng.normal(1, 0.3, steps[name].shape)
    gradients = {name: values for name, values in steps.items() if name.startswith("grad")}
    for case, answers in (("the gradients", gradients), ("every step", steps)):
        seconds = timed(nnviz.check, lesson, answers)
        peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"784-1500-800-10, {case}: {seconds:.1f} s, peak {peak_megabytes:,} MB")


if __name__ == "__main__":
    threadpool_limits(1)
    time_lessons()
    time_exercise_4()
    time_largest_check()
    count_errors(int(sys.argv[1]) if sys.argv[1:] else 10_000)
