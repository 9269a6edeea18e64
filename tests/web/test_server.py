import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import airparade as ap
from support import DATA, python

pytest.importorskip("starlette")
httpx = pytest.importorskip("httpx")

from starlette.testclient import TestClient  # noqa: E402

from airparade.games.drawing.scene import overlays_of  # noqa: E402
from airparade.web import rooms  # noqa: E402
from airparade.web.app import create_app  # noqa: E402


@pytest.fixture
def client():
    with TestClient(create_app(), base_url="http://localhost") as client:
        yield client


def start(client, **choices):
    scene = client.post("/api/games", json=choices).json()
    return f"/api/games/{scene.pop('id')}", scene


@pytest.mark.parametrize("preset", ["air-parade", "tower"])
def test_no_reply_tells_hidden_cards_or_the_seed(client, preset, monkeypatch):
    made, seed = [], 987654321012345
    monkeypatch.setattr(rooms.Shelf, "add", lambda shelf, room: made.append(room) or "key")
    monkeypatch.setattr(rooms.Shelf, "get", lambda shelf, key: made[0])
    url, scene = start(client, preset=preset, seed=str(seed))
    seating = made[0].seating
    while not scene["done"]:
        assert client.get(f"{url}/record").status_code == 409
        real, replies = seating.state, []
        # The same requests, with every hidden card dealt anew, must get the same bytes.
        for world in real.view(seating.seat).sample(ap.Rng(real.turn)), real:
            seating.state = world
            replies.append(client.get(url).text)
            if scene["legal"] and real.turn < 6:
                body = {"turn": real.turn, "rollouts": 60}
                replies[-1] += client.post(f"{url}/suggest", json=body).text
        assert replies[0] == replies[1] and str(seed) not in replies[0]
        assert all(slot["card"] is None for slot in scene["hands"][scene["seat"]])
        body = {"turn": scene["turn"], "action": scene["legal"] and scene["legal"][0]["action"]}
        scene = client.post(f"{url}/{'move' if scene['legal'] else 'bot'}", json=body).json()
    assert scene["seed"] == str(seed)
    assert ap.Record.from_dict(client.get(f"{url}/record").json()).replay() == seating.state


@pytest.mark.parametrize(("preset", "seed"), [("air-parade", 92), ("hanabi", 1), ("tower", 1)])
def test_the_bots_reasons_wait_for_the_end(client, preset, seed):
    url, scene = start(client, preset=preset, seed=seed)
    while not scene["done"]:
        assert not any(move["reason"] for move in scene["history"])
        body = {"turn": scene["turn"], "action": scene["legal"] and scene["legal"][0]["action"]}
        path = "move" if scene["legal"] else "bot"
        scene = client.post(f"{url}/{path}", json=body | {"skip": True}).json()
    assert all(move["reason"] for move in scene["history"] if move["player"] != scene["seat"])


def test_an_overlay_of_a_hidden_card_lists_just_what_can_be_there():
    end = ap.load("tower").new(1).play_out("trader", ap.Rng(0))
    for view in (end.at_turn(turn).view(2) for turn in range(end.turn)):
        for seat in 0, 2:
            chances = view.marginals_of(seat)
            possible = [{it for it in view.game.cards if slot[it.identity]} for slot in chances]
            if seat == 2 or not all(view.visible_hands[seat]):
                assert [set(it) for it in overlays_of(view)["cards"][seat]] == possible


def test_one_bad_game_does_not_refuse_a_file(client):
    good = (DATA / "records-v1.jsonl").read_bytes().splitlines()[0]
    upload = client.post("/api/records", content=b"\n".join([good, b'{"format": 1}', good])).json()
    assert (upload["games"], upload["skipped"], len(upload["complaints"])) == (2, 1, 1)


def test_a_user_s_bot_can_be_watched_with_its_beliefs_and_values():
    with TestClient(
        create_app(bots={"mine": ap.bot("piers")}), base_url="http://localhost"
    ) as client:
        choices = {"preset": "hanabi", "bots": ["mine", "mine"], "seed": 4}
        url = f"/api/records/{client.post('/api/watch', json=choices).json()['id']}"
        end = ap.load("hanabi").new(4).play_out("piers", ap.Rng(4))
        best = client.get(f"{url}/best").json()["best"]
        assert best == sorted(best, reverse=True) and (len(best), best[-1]) == (
            end.turn + 1,
            end.score,
        )
        thoughts = client.get(f"{url}/thoughts?turn=9").json()
        assert [it["action"] for it in thoughts["moves"] if it["made"]] == [end.actions[9]]
        assert len(thoughts["cards"]) == 5
        judged = client.get(f"{url}/verdicts?moves=12").json()["moves"]
        expected = ap.review(ap.Record(end.at_turn(12)), conventions="piers")
        assert [it["loss"] for it in judged] == [it.loss for it in expected]


def test_verdicts_come_move_by_move_and_by_the_chosen_conventions():
    state = ap.load("hanabi").new(deck="R1 G1 B1 Y2 Y3  R5 G2 B2 W2 W3")
    state.apply_all(["hint +1 5", "hint +1 1", "play 0", "discard 0", "play 0"])
    record = ap.Record(state, abandoned=True)
    with TestClient(create_app(), base_url="http://localhost") as client:
        url = f"/api/records/{client.post('/api/records', content=record.to_json()).json()['id']}"
        offered = client.get(url).json()["conventions"]
        assert offered[0] == "none" and "expert" in offered and "search" not in offered
        whole = client.get(f"{url}/verdicts").json()["moves"]
        assert client.get(f"{url}/verdicts?moves=2").json()["moves"] == whole[:2]
        assert [it["loss"] for it in whole] == [it.loss for it in ap.review(record)]
        by_tips = client.get(f"{url}/verdicts?conventions=tips").json()["moves"]
        expected = ap.review(record, conventions="tips")
        assert [it["loss"] for it in by_tips] == [it.loss for it in expected]
        thoughts = [client.get(f"{url}/thoughts?turn={it}&conventions=tips") for it in (0, 4)]
        assert [it.json()["reads_partners"] for it in thoughts] == [True, False]
        refused = client.get(f"{url}/verdicts?conventions=mine.py:policy")
        assert refused.status_code == 400 and "choose" in refused.json()["error"]


def test_a_repeated_or_stale_request_makes_no_second_move(address):
    with httpx.Client(base_url=address, trust_env=False) as client:
        url, _ = start(client, preset="hanabi", players=3, seed=1)

        def repeat(route, **body):
            with ThreadPoolExecutor(6) as pool:
                replies = pool.map(lambda _: client.post(f"{url}/{route}", json=body), range(6))
                return sorted(reply.status_code for reply in replies)

        assert repeat("move", turn=0, action=5) == [200] + [409] * 5
        assert repeat("move", turn=1, action=5) == [409] * 6
        assert repeat("bot", turn=1) == [200] * 6
        assert client.get(url).json()["turn"] == 2


def test_one_game_s_search_does_not_stall_another(client, monkeypatch):
    begun, release = threading.Event(), threading.Event()
    monkeypatch.setattr(rooms.Room, "suggest", lambda *_: [begun.set(), release.wait(60)])
    (slow, _), (other, _) = (start(client, preset="hanabi") for _ in range(2))
    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(client.post, f"{slow}/suggest", json={"turn": 0})
        assert begun.wait(60)
        assert client.post(f"{other}/move", json={"turn": 0, "action": 5}).json()["turn"] == 1
        assert client.post(f"{other}/bot", json={"turn": 1}).json()["turn"] == 2
        assert client.post(f"{slow}/suggest", json={"turn": 0}).status_code == 429
        assert not search.done()
        release.set()
    assert search.result().json()["moves"] == [None, True]


def test_hosts_and_origins(client):
    assert client.get("/").status_code == 200
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert client.get("/", headers={"host": "table.example"}).status_code == 400
    for origin, status in ("http://localhost", 201), ("http://table.example", 403), ("null", 403):
        assert client.post("/api/games", json={}, headers={"origin": origin}).status_code == status
    named = TestClient(create_app(["table.example"]), base_url="http://table.example")
    assert named.get("/").status_code == 200


def test_caps(client):
    urls = [start(client, preset="hanabi")[0] for _ in range(rooms.MAX_KEPT + 1)]
    assert min(len(url.rpartition("/")[2]) for url in urls) >= 22
    assert [client.get(url).status_code for url in urls[:2]] == [404, 200]
    assert client.post("/api/games", content=b" " * 20_000).status_code == 413
    assert client.post("/api/records", content=iter([b" " * 1_000_000] * 3)).status_code == 413
    reply = client.post(f"{urls[-1]}/suggest", json={"turn": 0, "rollouts": 10**7})
    assert reply.status_code == 400 and "rollouts must be" in reply.text


@pytest.mark.parametrize(
    "body",
    [
        b"[",
        b"[]",
        b"\xff",
        b'{"preset": 3}',
        b'{"players": 9}',
        b'{"bots": ["tips"]}',
        b'{"bots": [[], {}, 1]}',
        b'{"preset": "tower", "bots": ["tips", "tips", "tips"]}',
        b'{"seed": -1}',
        b'{"seed": "99999999999999999999"}',
        b'{"ring": true}',
    ],
)
def test_bad_requests_name_a_cause(client, body):
    reply = client.post("/api/games", content=body)
    assert reply.status_code == 400 and reply.json()["error"]


def test_records(client):
    assert "cut off" in client.post("/api/records", content=b'{"players": [').json()["error"]
    upload = client.post("/api/records", content=(DATA / "records-v1.jsonl").read_bytes()).json()
    url = f"/api/records/{upload['id']}"
    for game in range(1, upload["games"] + 1):
        assert client.get(url, params={"game": game, "turn": 1, "seat": 1}).json()["turn"] == 1
    for query in "turn=9999", "seat=77", "turn=x":
        assert client.get(f"{url}?{query}").status_code == 400


def test_without_the_extra_notebooks_draw_and_serve_says_how_to_install_it():
    script = """
import sys
sys.modules.update(starlette=None, uvicorn=None, anyio=None)
import airparade as ap, airparade.cli
assert "ap-card" in ap.load().new(0)._repr_html_()
sys.stderr = sys.stdout
assert airparade.cli.run(["serve"]) == 2
"""
    assert 'pip install ".[web]"' in python("-c", script)


def test_a_bot_s_error_is_shown_with_the_game_up_to_it():
    def failing(view, rng):
        return view.legal_actions()[-1] if view.turn < 3 else 1 // 0

    with TestClient(create_app(bots={"mine": failing}), "http://127.0.0.1") as client:
        choices = {"preset": "hanabi", "players": 2, "bots": ["mine"] * 2}
        watched = client.post("/api/watch", json=choices).json()
        scene = client.get(f"/api/records/{watched['id']}").json()
        assert scene["turns"] == 3 and "ZeroDivisionError" in scene["failure"]["traceback"]
        refused = client.get(f"/api/records/{watched['id']}/thoughts?turn=2")
        assert refused.status_code == 400 and "ZeroDivisionError" in refused.json()["error"]


@pytest.mark.parametrize(
    "choices", [{"preset": "tower"}, {"preset": "hanab-live", "variant": "4 Suits"}]
)
def test_a_kept_game_goes_on_under_a_new_server(tmp_path, choices):
    with TestClient(create_app(folder=tmp_path), "http://localhost") as first:
        url, scene = start(first, **choices)
        for _ in range(3):
            body = {
                "turn": scene["turn"],
                "action": scene["legal"] and scene["legal"][-1]["action"],
            }
            scene = first.post(f"{url}/{'move' if scene['legal'] else 'bot'}", json=body).json()
    with TestClient(create_app(folder=tmp_path), "http://localhost") as second:
        assert second.get(url).json() == scene
        assert start(second, **scene["choices"])[1]["cards"] == scene["cards"]
        assert second.get("/api/games/..%2Fother").status_code == 404
    for file in tmp_path.iterdir():
        file.write_text("{")
    with TestClient(create_app(folder=tmp_path), "http://localhost") as third:
        assert "cannot go on" in third.get(url).json()["error"]


def test_a_folder_that_cannot_be_written_stops_no_game(tmp_path, caplog):
    (tmp_path / "file").touch()
    with TestClient(create_app(folder=tmp_path / "file" / "games"), "http://localhost") as client:
        assert client.post("/api/games", json={}).status_code == 201
    assert "cannot be kept" in caplog.text
