"""No order of collection, closing or threads may crash or leak."""

import copy
import gc
import itertools
import os
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path

import sinew
from support import BVH, FLAG_POSITIONS, Case, arm, flag_gltf


def thread_count():
    return len(os.listdir("/proc/self/task"))


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


class Lifetimes(Case):
    def test_each_object_outlives_the_others(self):
        uses = {
            "model": lambda model: model.clip(0).matrices(0),
            "clip": lambda clip: clip.matrices(0),
            "graph": lambda graph: sinew.Crowd(graph).matrices()[0],
            "crowd": lambda crowd: crowd.matrices()[0],
            "selection": lambda selection: selection.matrices()[0],
        }
        for order in itertools.permutations(uses):
            alive = {"model": sinew.load(BVH)}
            alive["clip"] = alive["model"].clip(0)
            alive["graph"] = sinew.make_graph(
                alive["model"], {"root": {"type": "clip", "clip": alive["clip"].name}}
            )
            alive["crowd"] = sinew.Crowd(alive["graph"], 2)
            alive["selection"] = alive["crowd"][1]
            for name in order[:-1]:
                del alive[name]
            sinew.load(BVH, scale=7)  # It would take over memory that was freed too soon.
            self.assertEqual(uses[order[-1]](alive[order[-1]])[2, :, 3].tolist(), [30, 150, 0, 1])

    def test_arrays_own_their_memory(self):
        positions = sinew.load(flag_gltf()).surfaces[0].positions
        with sinew.Crowd(sinew.load(BVH)) as crowd:
            crowd.play(crowd.model.clip(0).name)
            crowd.step(0)
            matrices = crowd.matrices()
            crowd.step(0.5)
        del crowd
        self.assertTrue(positions.flags.owndata and matrices.flags.owndata)
        self.same(positions, FLAG_POSITIONS)
        self.same(matrices[0, 2, :3, 3], [30, 150, 0])

    def test_a_closed_crowd_refuses_everything(self):
        crowd = sinew.Crowd(arm(), 2)
        selection = crowd[0]
        self.assertRaises(TypeError, copy.copy, crowd)
        crowd.close()
        crowd.close()
        self.fails(ValueError, "closed", crowd.step, 0)
        for (
            name
        ) in "matrices pose vertices hashes states save dump places place reset montages".split():
            self.fails(ValueError, "closed", getattr(selection, name))

    def test_threads_end_with_close_or_the_last_reference(self):
        before = thread_count()
        closed, dropped = (sinew.Crowd(arm(), threads=3) for _ in range(2))
        self.assertEqual(thread_count(), before + 4)
        closed.close()
        del dropped
        # The kernel may list a thread for a moment after it has been joined.
        for _ in range(1000):
            if thread_count() == before:
                break
            time.sleep(0.01)
        self.assertEqual(thread_count(), before)

    def test_closing_while_other_threads_step(self):
        crowd, endings, started = (
            sinew.Crowd(sinew.load(BVH), 500, threads=2),
            [],
            threading.Semaphore(0),
        )

        def work():
            try:
                while True:
                    crowd.step(0.01)
                    crowd.matrices()
                    started.release()
            except Exception as error:
                endings.append(str(error))
                started.release(20)

        workers = [threading.Thread(target=work) for _ in range(3)]
        for worker in workers:
            worker.start()
        for _ in range(20):
            started.acquire()
        crowd.close()
        for worker in workers:
            worker.join()
        self.assertEqual(endings, ["the crowd is closed"] * 3)

    def test_objects_that_a_finalizer_brings_back(self):
        rescued = []

        class Cycle:
            def __del__(self):
                rescued.extend(self.held)

        cycle = Cycle()
        cycle.held, cycle.own = (sinew.Crowd(arm()), sinew.load(BVH).clip(0)), cycle
        del cycle
        gc.collect()
        self.fails(ValueError, "collected", rescued[0].matrices)
        self.fails(ValueError, "collected", rescued[1].matrices, 0)

    def test_a_forked_child(self):
        plain, threaded = sinew.Crowd(arm()), sinew.Crowd(arm(), threads=2)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if not child:
            status = 1
            try:
                plain.step(0.1)
                self.fails(RuntimeError, "fork", threaded.step, 0.1)
                threaded.close()
                status = 0
            finally:
                os._exit(status)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_exit_with_everything_alive(self):
        program = f"""
import sinew, threading
crowd = sinew.Crowd(sinew.load({BVH!r}), 100, threads=2)
crowd.own, other = crowd, sinew.Crowd(crowd.graph, threads=2)
threading.Thread(target=lambda: [crowd.step(0.01) for _ in iter(int, 1)], daemon=True).start()
"""
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_memory_goes_back_with_no_collector(self):
        model, times = arm(), list(range(3000))
        gc.disable()
        self.addCleanup(gc.enable)

        def churn():
            clip = model.make_clip(
                "long", times, translations={"hand": [[i % 2, 0, 0] for i in times]}
            )
            sinew.Crowd(model.with_clips(clip), 20).save()

        churn()
        before = resident_bytes()
        for _ in range(100):
            churn()
        # A leak of the clip alone would come to 4.8 MB.
        self.assertLess(resident_bytes() - before, 2e6)
