"""People who draw and pan while a scene classifies, for the load test and its benchmark."""

import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count, product

import shapely

from tests.support.tiles import tile_position
from vereda_server import accounts
from vereda_server.models import Member
from vereda_server.settings import Settings
from vereda_server.site import Site

_PAUSE_S = 1  # on average, after each save and each pan
_NEW_TILES = (4, 2)  # what a pan brings into view


class Person:
    """An editor with a token and a connection of their own. Any error ends their work."""

    def __init__(self, http, study, seed):
        self.http, self.study, self.random = http, study, random.Random(seed)
        layer = study.get(f"scenes/{study.scene.id}")["layer"]
        self.layer = self._ask("GET", f"layers/{layer}/tilejson").json()
        self.saved, self.save_seconds = {}, []

    def work(self, rounds, panning=True):
        for turn in range(rounds):
            self._pause()
            place = self._place()
            if panning:
                self._pan(*place)
                self._pause()
            geometry = shapely.Point(place).buffer(0.001, quad_segs=3).__geo_interface__
            class_id = self.study.sample["properties"]["class_id"]
            if turn % 3 == 2:
                last = self.saved[max(self.saved)]
                change = {"id": last["id"], "revision": last["properties"]["revision"]}
                self._save("update", change | {"geometry": geometry})
            else:
                drawn = {"geometry": geometry, "class_id": class_id}
                self._save("create", drawn | {"set_id": self.study.spare_set})

    def _save(self, verb, edit):
        began = time.perf_counter()
        (sample,) = self._ask("POST", "samples/edits", json={verb: [edit]}).json()[f"{verb}d"]
        self.save_seconds.append(time.perf_counter() - began)
        self.saved[sample["id"]] = sample

    def _pan(self, lon, lat):
        z = self.layer["native_zoom"] - self.random.randrange(2)
        x, y = map(int, tile_position(lon, lat, z))
        for across, down in product(*map(range, _NEW_TILES)):
            self._ask("GET", self.layer["tiles"][0].format(z=z, x=x + across - 1, y=y + down))
        view = f"{lon - 0.02},{lat - 0.02},{lon + 0.02},{lat + 0.02}"
        self._ask("GET", "samples", params={"bbox": view})

    def _place(self):
        west, south, east, north = self.layer["bounds"]
        return self.random.uniform(west, east), self.random.uniform(south, north)

    def _pause(self):
        time.sleep(self.random.uniform(0, 2 * _PAUSE_S))

    def _ask(self, method, path, **options):
        return self.http.request(method, path, **options).raise_for_status()


def invite(deployment, study, number):
    database_url = deployment.settings.get("VEREDA_DATABASE_URL", "")
    site, tokens = Site(Settings(data_dir=deployment.data, database_url=database_url)), []
    with site.session.begin() as session:
        for place in range(number):
            user = accounts.add_user(session, f"editor-{place}")
            tokens.append(accounts.issue(session, "token", user)[1])
            session.add(Member(project_id=study.project.id, user_id=user.id, role="editor"))
    site.engine.dispose()
    path = f"projects/{study.project.id}/"
    return [Person(deployment.http(path, token=t), study, seed) for seed, t in enumerate(tokens)]


def work_while_classifying(study, people, rounds, trees):
    """One forest follows another until the people are done. Returns the jobs, once ended."""
    jobs = []
    with ThreadPoolExecutor(len(people)) as pool:
        working = [pool.submit(person.work, rounds) for person in people]
        for seed in count():
            body = {"scene_id": study.scene.id, "params": {"trees": trees, "seed": seed}}
            jobs.append(study.ended(study.post("classifications", body)["id"]))
            if not wait(working, timeout=0).not_done:
                break
    for outcome in working:
        outcome.result()
    return jobs


def lost_edits(study, people):
    """The samples that the server holds otherwise than it last acknowledged them."""
    listed = study.get("samples", set_id=study.spare_set, limit=10_000)["items"]
    stored = {sample["id"]: _essence(sample) for sample in listed}
    saved = {key: _essence(one) for person in people for key, one in person.saved.items()}
    return [key for key in stored | saved if stored.get(key) != saved.get(key)]


def _essence(sample):
    return sample["geometry"], sample["properties"]["revision"], sample["properties"]["author"]
