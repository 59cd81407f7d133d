"""The judge names each way in which the linter can be wrong, and passes it when it is right."""

import collections
import unittest

from contracts import Execution
from judge import BAD_FIX, DEAD_CODE, FALSE_PROOF, FALSE_WARNING, MISS, RAGGED_MISS, WRONG_SET, apply_fix, judge
from programs import Run

ALLOC = "tcgen05.alloc"
ONE_WARP, TWO_WARPS = 2**32 - 1, 2**64 - 1
EDIT = {"begin": 0, "end": 1, "text": "y"}


def executed(*runs, operation=ALLOC, named=0, unnamed=0, live=0):
    truth = collections.defaultdict(list)
    truth[operation] = [Run(True, [Execution(threads, named, unnamed, 1, live)]) for threads in runs]
    return truth


def site(status, threads, operation=ALLOC, exact=True):
    return {"is": "site", "operation": operation, "status": status, "reason": "",
            "threads": f"{threads:x}", "exact": exact}


def warning(threads, at_least=False, **more):
    return {"is": "finding", "operation": ALLOC, "nobody": False, "threads": f"{threads:x}",
            "at_least": at_least, **more}


def problems(records, truth, *after_fixes):
    return {kind for kind, _ in judge("// inputs: none", records, truth, after_fixes).problems}


class JudgeTest(unittest.TestCase):
    def test_right_verdicts_pass(self):
        self.assertEqual(problems([site("proved", ONE_WARP)], executed(ONE_WARP)), set())
        records = [site("faulty", TWO_WARPS), warning(TWO_WARPS, edits=[EDIT])]
        self.assertEqual(problems(records, executed(TWO_WARPS), executed(ONE_WARP)), set())

    def test_one_correct_run_makes_a_warning_false(self):
        records = [site("faulty", TWO_WARPS, exact=False), warning(TWO_WARPS)]
        self.assertEqual(problems(records, executed(TWO_WARPS, ONE_WARP)), {FALSE_WARNING})

    def test_one_faulty_run_makes_a_proof_false(self):
        records = [site("proved", TWO_WARPS, exact=False)]
        self.assertEqual(problems(records, executed(ONE_WARP, TWO_WARPS)), {FALSE_PROOF})

    def test_a_site_must_hold_the_executed_threads(self):
        for records in ([site("proved", TWO_WARPS)], [site("proved", 1, exact=False)], []):
            self.assertEqual(problems(records, executed(ONE_WARP)), {WRONG_SET})

    def test_a_warning_must_count_the_executed_threads(self):
        def judged(finding):
            return problems([site("faulty", 0b111), finding], executed(0b111))

        self.assertEqual(judged(warning(0b11)), {WRONG_SET})
        self.assertEqual(judged(warning(0b11, at_least=True)), set())
        self.assertEqual(judged(warning(0b1111, at_least=True)), {WRONG_SET})

    def test_an_undecided_fault_is_a_miss(self):
        self.assertEqual(problems([site("undecided", TWO_WARPS)], executed(TWO_WARPS)), {MISS})

    def test_a_fix_must_cure_the_operation_and_keep_it(self):
        records = [site("faulty", TWO_WARPS), warning(TWO_WARPS, edits=[EDIT])]
        for after in (executed(TWO_WARPS), executed(), None):
            self.assertEqual(problems(records, executed(TWO_WARPS), after), {BAD_FIX})

    def test_code_that_was_dead_may_stay_so(self):
        records = [site("faulty", TWO_WARPS), warning(TWO_WARPS, edits=[EDIT])]
        self.assertEqual(problems(records, executed(), executed()), {DEAD_CODE})

    def test_only_live_threads_are_waited_for(self):
        for operation in ("__syncthreads", "__syncwarp"):
            for live, expected in ((1, set()), (0b11, {FALSE_PROOF, MISS})):
                truth = executed(1, operation=operation, named=ONE_WARP, live=live)
                self.assertEqual(problems([site("proved", 1, operation)], truth), expected)

    def test_a_witness_must_break_the_contract_and_be_allowed(self):
        def judged(size, threads):
            records = [site("faulty", TWO_WARPS, exact=False),
                       warning(TWO_WARPS, witness={"numbers": {"n": size}, "block": 0})]
            outcome = judge("// inputs: ragged; n is a multiple of 4", records, executed(TWO_WARPS), [threads])
            return {kind for kind, _ in outcome.problems}

        self.assertEqual(judged(100, executed(TWO_WARPS)), set())
        for size, threads in ((100, executed(ONE_WARP)), (100, executed()), (33, executed(TWO_WARPS))):
            self.assertEqual(judged(size, threads), {FALSE_WARNING})

    def test_a_fault_at_one_size_must_be_found(self):
        records = [site("undecided", TWO_WARPS, exact=False)]
        outcome = judge("// inputs: ragged", records, executed(ONE_WARP, TWO_WARPS), [])
        self.assertEqual([kind for kind, _ in outcome.problems], [RAGGED_MISS])

    def test_edits_apply_at_their_original_offsets(self):
        self.assertEqual(apply_fix("x + x", [{**EDIT, "text": "long"}, {**EDIT, "begin": 4, "end": 5}]),
                         "long + y")
        self.assertIsNone(apply_fix("x", [{**EDIT, "begin": -1}]))


if __name__ == "__main__":
    unittest.main()
